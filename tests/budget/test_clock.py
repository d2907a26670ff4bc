import pytest

from photrig.budget.clock import Clock, Duration
from photrig.errors import InputError


@pytest.mark.parametrize(
    ("text", "ns"), [("50", 50), ("50ns", 50), (".5 µs", 500), ("2BX", 50), ("18 cycles", 50)]
)
def test_durations_are_parsed_in_every_unit(text, ns):
    assert Duration.parse(text).to_ns(Clock(360)) == pytest.approx(ns)


@pytest.mark.parametrize("text", ["", "-5ns", "nan", "1e999", "5 minutes"])
def test_an_invalid_duration_is_rejected(text):
    with pytest.raises(InputError, match="is not a time"):
        Duration.parse(text)


@pytest.mark.parametrize(("mhz", "cycles"), [(40, 1), (360, 9), (360.72, 9), (100.2, 2.5)])
def test_clocks_near_a_multiple_of_the_bunch_clock_are_locked_to_it(mhz, cycles):
    assert Clock(mhz).cycles_per_crossing == pytest.approx(cycles)


@pytest.mark.parametrize(("period", "mhz"), [(2.78, 360), (2.77, 360), (2.08, 480), (4, 250)])
def test_a_rounded_period_gives_the_nominal_clock(period, mhz):
    assert Clock.from_reported_period(period).mhz == mhz
