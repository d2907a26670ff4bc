import pytest

from photrig.errors import InputError
from photrig.learn.weights import compute_balanced_weights


def test_balanced_weights_are_positive_with_equal_class_totals():
    assert compute_balanced_weights([0, 0, 1], [100, -200, 1]) == pytest.approx([0.5, 1, 1.5])
    with pytest.raises(InputError, match="every weight of class 1 is zero"):
        compute_balanced_weights([0, 1], [1, 0])
