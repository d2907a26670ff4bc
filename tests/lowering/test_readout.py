import numpy as np

from photrig.lowering.readout import LUTS_PER_DIGIT, estimate_digit_luts, round_nearest_plane


def test_collinear_features_compensate_each_others_rounding_errors():
    gram = np.ones((3, 3)) + 1e-6 * np.eye(3)
    assert round_nearest_plane(np.full((3, 1), 0.4), gram, 7).sum() == 1


def test_lut_penalty_removes_signed_digits():
    weights, gram = np.array([[87.0], [-0.9]]), np.eye(2)
    rounded = [
        round_nearest_plane(weights, gram, 127, lut_penalty).ravel().tolist()
        for lut_penalty in (0, 1, 20)
    ]
    assert rounded == [[87, -1], [88, 0], [80, 0]]


def test_lut_estimate_counts_signed_digits():
    assert estimate_digit_luts(np.array([87, -1, 0, 112])) == LUTS_PER_DIGIT * (4 + 1 + 0 + 2)
