import pytest

from photrig.metrics.turn_on import TurnOnAxis


@pytest.mark.parametrize("column", ["pt", "TMath::Abs(eta)"])
def test_edges_follow_a_single_colon(column):
    assert TurnOnAxis.parse(column) == TurnOnAxis(column)
    assert TurnOnAxis.parse(f"{column}:0,1.5") == TurnOnAxis(column, (0, 1.5))
