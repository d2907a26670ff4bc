import numpy as np
import pytest

from photrig.design.input_ranges import InputRanges, check_input_ranges, warn_of_lost_values
from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort

MISSING = -999.0
PORTS = [FeaturePort(name, Format.from_bits(8, -5)) for name in "abc"]  # From -4 to just under 4.
RANGES = InputRanges.from_ports(PORTS, MISSING)


@pytest.fixture
def X():
    return np.random.default_rng(0).normal(size=(2000, 3))


@pytest.mark.parametrize("factor", [1e3, 1e-3, 1e307, 1e-320])
def test_ports_without_profiles_refuse_another_unit(X, factor):
    check_input_ranges(RANGES, X * [0.05, 10, 1])
    with pytest.raises(InputError, match=r'^"b" is [^;]* but its input range is -4 to 3.969\.'):
        check_input_ranges(RANGES, X * [1, factor, 1])
    check_input_ranges(RANGES, X * [1, factor, 1], skip_range_check=["b"])


def test_port_that_is_far_wider_than_its_feature_passes(X):
    ranges = InputRanges.from_ports([FeaturePort("count", Format.from_bits(20, 0))])
    check_input_ranges(ranges, np.rint(X[:, :1] * 3))


def test_missing_values_are_not_counted(X):
    X[:, 0], X[:1990, 1:] = MISSING, MISSING
    check_input_ranges(RANGES, X)
    X[1990:] *= [1, 1e3, 1e-3]
    with pytest.raises(InputError, match=r'`skip_range_check`="b,c"'):
        check_input_ranges(RANGES, X)


@pytest.mark.parametrize("row_count", [0, 1, 4])
def test_too_few_rows_are_not_checked(X, row_count):
    check_input_ranges(RANGES, X[:row_count] * 1e3)


@pytest.mark.parametrize(("names", "message"), [("a", "a list of names"), (["d"], 'feature "d"')])
def test_invalid_names_to_skip_are_refused(X, names, message):
    with pytest.raises(InputError, match=message):
        check_input_ranges(RANGES, X, names)


@pytest.mark.parametrize(("saturated_count", "is_lost"), [(50, False), (51, True)])
def test_format_is_reported_if_more_than_half_of_the_values_saturate(
    X, caplog, saturated_count, is_lost
):
    X[:saturated_count, 0] = 10
    warn_of_lost_values(RANGES, X[:100])
    assert ('Most values of "a" are' in caplog.text) == is_lost


def test_coarse_format_is_reported_but_not_a_constant_or_sparse_feature(X, caplog):
    X[:, 0], X[20:, 1], X[:, 2] = 1.5, 0, X[:, 2] / 1000
    warn_of_lost_values(RANGES, X)
    assert 'Most values of "c" are' in caplog.text


def test_value_is_out_of_range_if_it_rounds_to_no_code():
    ranges = InputRanges.from_ports([FeaturePort("a", Format(0, 3, 0))], MISSING)
    values = np.array([[-0.6], [-0.5], [3.4], [3.5], [MISSING]])
    assert ranges.find_out_of_range(values).ravel().tolist() == [True, False, False, True, False]
