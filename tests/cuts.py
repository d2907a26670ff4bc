"""A small design and matching events, for the tests of compiled cuts."""

import numpy as np
from designs import build_affine
from event_files import write_events

from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.events.dataset import open_dataset
from photrig.events.options import DataOptions, DataRequest
from photrig.flow.rate import set_working_points
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort
from photrig.metrics.goals import RateOptions

FEATURES = ("pt", "iso")


def build_uncut_design(**data_options):
    """Return a design whose score is pt - 32 * iso, and whose pt port saturates at 127."""
    inputs = (
        FeaturePort("pt", Format.from_bits(7, signed=False), 20),
        FeaturePort("iso", Format.from_bits(6, -4, signed=False), 0.25),
    )
    score = build_affine("readout", ["input"], [[1, -2]], [0], 0)
    data = DataOptions(label="label", features=FEATURES, **data_options)
    return Design(inputs, (score,), (WorkingPoint("default", 30),), data=data)


def generate_columns(row_count=6000, seed=0):
    """Return objects with a power-law pt, real and integer columns, flags and a 64-bit word."""
    rng = np.random.default_rng(seed)
    label = rng.integers(0, 2, row_count)
    return {
        "label": label,
        "pt": (10 + 10 * label) * (1 + rng.pareto(1.5, row_count)),
        "iso": rng.exponential(0.3, row_count).round(3),
        "eta": rng.normal(0, 1.6, row_count),
        "met": rng.exponential(30, row_count) * (rng.random(row_count) < 0.7),
        "n": rng.integers(0, 9, row_count),
        "m": rng.integers(-20, 20, row_count),
        "quality": rng.integers(0, 256, row_count),
        "tight": rng.random(row_count) < 0.6,
        "central": rng.random(row_count) < 0.6,
        "word": rng.integers(0, 2**63, row_count),
    }


def compile_cut_on_file(design, path, cut, upstream_cut=None, **data_options):
    """Return `design` with `cut` compiled on the file `path`, and an accept bit for it alone."""
    request = DataRequest((path,), DataOptions(cut=cut, **data_options))
    options = RateOptions(
        threshold=(str(design.score_formats[0].low),),
        rate_sample=(path,),
        upstream_cut=upstream_cut,
    )
    return set_working_points(design, open_dataset(request, design.data), options)[0]


def read_exact_cut(path, cut, **data_options):
    """Return which rows of the file `path` pass `cut`, as the event reader evaluates it."""
    options = DataOptions(features=("label",), cut=cut, **data_options)
    dataset = open_dataset(DataRequest((path,), options), labelled=False)
    return dataset.include_rejected_rows().read().selected


def write_objects(path, **changes):
    """Write `generate_columns()` with the columns in `changes` replaced, and return them."""
    columns = generate_columns() | changes
    write_events(path, columns)
    return columns
