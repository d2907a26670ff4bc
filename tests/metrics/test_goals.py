import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photrig.errors import InputError
from photrig.metrics.goals import RateOptions, WorkingPointGoal
from photrig.metrics.turn_on import TurnOnAxis

RATE_SAMPLE = {"rate_sample": ("minbias.root",)}


def test_goals_have_units_and_names():
    assert RateOptions(rate=("10kHz",), **RATE_SAMPLE).goals == (
        WorkingPointGoal("default", "rate", 1e4),
    )
    assert RateOptions(
        rate=("tight=500 Hz", "1.5MHz"), threshold=("raw=-7",), **RATE_SAMPLE
    ).goals == (
        WorkingPointGoal("tight", "rate", 500),
        WorkingPointGoal("1.5MHz", "rate", 1.5e6),
        WorkingPointGoal("raw", "threshold", -7),
    )
    assert [goal.value for goal in RateOptions(mistag=("2%", "1e-3")).goals] == [0.02, 0.001]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rate": ("10kHz",)}, "`rate` needs `rate_sample`"),
        ({"rate": ("32MHz",), **RATE_SAMPLE}, "above the bunch-crossing rate, 31.04 MHz"),
        ({"rate": ("20kHz",), "bunches": 1, **RATE_SAMPLE}, "above the bunch-crossing rate"),
        ({"rate": ("10",), **RATE_SAMPLE}, "Hz, kHz or MHz"),
        ({"rate": ("10mHz",), **RATE_SAMPLE}, "Hz, kHz or MHz"),
        ({"rate": ("0kHz",), **RATE_SAMPLE}, "positive rate"),
        ({"mistag": ("5",)}, "not a fraction"),
        ({"mistag": ("a=1%", "a=2%")}, '2 working points are named "a"'),
        ({"mistag": ("1%",), **RATE_SAMPLE}, "as `rate`, not `mistag`"),
        ({"threshold": ("0.5",)}, "not an integer"),
        ({"min_objects": 0}, "`min_objects` must be from 1 to 1024, not 0"),
        ({"bunches": 0}, "`bunches` must be from 1 to 3564, not 0"),
        ({"rate_precision": float("nan")}, "`rate_precision` must be from 1e-6 to 1, not nan"),
        ({"rate_events": -1, **RATE_SAMPLE}, "`rate_events` must be a positive number, not -1"),
        ({"rate_events": 9, "weights_in_hz": True, **RATE_SAMPLE}, "omit `rate_events`=9"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        RateOptions(**options)


@given(st.text("0123456789.eE+-=%:, kMHz²٣", max_size=12) | st.text())
def test_any_text_parses_to_a_valid_value_or_raises_input_error(text):
    with contextlib.suppress(InputError):
        assert 0 < RateOptions(rate=(text,), **RATE_SAMPLE).goals[0].value < 4e7
    with contextlib.suppress(InputError):
        assert 0 < RateOptions(mistag=(text,)).goals[0].value < 1
    with contextlib.suppress(InputError):
        assert isinstance(RateOptions(threshold=(text,)).goals[0].value, int)
    with contextlib.suppress(InputError):
        edges = TurnOnAxis.parse(text).edges
        assert sorted(set(edges)) == list(edges)
