import numpy as np

from photrig.tables.modes import AddressField, compute_couplings
from photrig.tables.substrate import DISPLACEMENT_PER_CODE, MeasuredMode


def test_measured_mode_matches_the_gaussian_circuit():
    mode = (AddressField(0, True, 3), AddressField(1, False, 2), AddressField(2, True, 1))
    measured, codes = MeasuredMode(mode, 0, np.zeros(64)), [5, 2, 1]
    transform = np.eye(4)  # Of the x quadratures; the measured mode is the last.
    for source, coupling in enumerate(compute_couplings(mode)):
        transform[3] += coupling * transform[source]
    mean = transform[3] @ [*(DISPLACEMENT_PER_CODE * np.array(codes)), 0]
    assert np.digitize(mean, measured.edges) == 0b101_10_1
    assert measured.variance == (transform @ transform.T / 2)[3, 3]
