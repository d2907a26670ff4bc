"""The embedded sample of simulated top and QCD jets."""

from photrig.arrays import FloatArray, IntArray
from photrig.events.dataset import open_dataset
from photrig.events.options import DataRequest


def load_jets() -> tuple[FloatArray, IntArray]:
    """Return the features, shaped (jets, 16), and the labels: 1 for top, 0 for quark or gluon."""
    events = open_dataset(DataRequest()).read()
    return events.X, events.y
