import numpy as np
import pytest
from cli_runner import run_cli
from event_files import write_events


@pytest.mark.parametrize(
    ("options", "expected_status"),
    [((), 2), (("--drop", "j_g,j_q"), 0), (("--features", "mass,j_g,j_q"), 0)],
)
def test_remaining_one_hot_columns_are_reported_as_a_leak(options, expected_status, tmp_path):
    rng = np.random.default_rng(0)
    class_indices = rng.integers(3, size=600)
    columns = {"mass": rng.normal(class_indices), "btag": rng.integers(2, size=600)}
    columns |= {f"j_{name}": (class_indices == k) * 1 for k, name in enumerate("gqt")}
    events_path = write_events(tmp_path / "events.csv", columns)
    result = run_cli(
        "fit", events_path, "--label", "j_t", *options, "--out", tmp_path / "model.json"
    )
    assert result.exit_code == expected_status
    assert ("the flags j_g, j_q together" in result.output) == bool(expected_status)
