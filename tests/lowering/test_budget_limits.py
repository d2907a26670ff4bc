import re
from dataclasses import replace

import numpy as np
import pytest
from cli_runner import run_cli
from event_files import generate_toy_columns, write_events

from photrig import QELM, Budget, InputError, assess, load, quantize
from photrig.budget.clock import Duration
from photrig.budget.limits import Allowance, Overhead
from photrig.lowering.budget_limits import build_search_goal
from photrig.lowering.goal import AssessmentOptions, Goal

CYCLE_NS = 1000 / 360
BUDGET = Budget(
    Duration(20, "cycles"),
    overheads=(Overhead("link", Duration(5, "cycles")),),
    allowances={"lut": Allowance(1200, percent=False)},
    objects=12,
    time_multiplexing=6,
)


@pytest.mark.parametrize(
    ("instances", "options", "max_luts", "max_cycles"),
    [
        (1, {}, 1200, 4),
        (4, {}, 300, 13),
        (1, {"top": "event"}, 100, 15),
        (6, {"elements_per_cycle": 8}, 800, 8),  # 4 cycles of queue, and 3 for the last elements.
    ],
)
def test_limits_are_net_of_overheads_and_the_queue(instances, options, max_luts, max_cycles):
    budget = replace(BUDGET, instances=instances)
    goal = Goal(form="compact", budget=budget, assessment_options=AssessmentOptions(**options))
    limits = build_search_goal(goal, set_size=32)
    assert limits.max_luts == max_luts
    assert limits.max_latency_ns == pytest.approx(max_cycles * CYCLE_NS)
    assert build_search_goal(replace(goal, max_luts=50), set_size=32).max_luts == 50


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"objects": 16}, "the queue take 55.56 ns"),
        ({"time_multiplexing": 1}, "needs 12 cycles for each event, and events are 9 cycles apart"),
    ],
)
def test_a_budget_that_no_design_can_meet_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        build_search_goal(Goal(form="compact", budget=replace(BUDGET, **changes)), None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": BUDGET}, "only the compact form"),
        ({"curve_point": 1}, 'needs `form`="compact"'),
        ({"form": "compact", "curve_point": 0}, "an integer from 1"),
        ({"form": "compact", "curve_point": 1, "max_luts": 9}, "omit `max_luts`"),
    ],
)
def test_contradictory_goals_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Goal(**options)


@pytest.fixture(scope="module")
def columns():
    return generate_toy_columns(1500)


@pytest.mark.parametrize(
    ("budget", "pattern", "build_budget"),
    [
        (Budget(Duration(2)), r"latency of ([\d.]+) ns", lambda text: f"{text}ns"),
        (
            Budget(allowances={"lut": Allowance(1, percent=False)}, instances=3),
            r"(\d+) LUTs for all instances",
            lambda text: Budget(allowances={"lut": Allowance.parse(text)}, instances=3),
        ),
    ],
    ids=["latency", "luts"],
)
def test_the_limit_that_the_error_names_is_feasible(columns, budget, pattern, build_budget):
    X, y = np.column_stack([columns["mass"], columns["width"]]), columns["label"]
    model = QELM().fit(X, y)
    options = {"form": "compact", "clock": 640, "reloadable": True}
    with pytest.raises(InputError, match=pattern) as error:
        quantize(model, X, y, budget=budget, **options)
    feasible = build_budget(re.search(pattern, str(error.value))[1])
    design = quantize(model, X, y, budget=feasible, **options)
    assert not assess(design, budget=feasible, clock=640).failed


def test_quantize_counts_the_working_points_and_instances(columns, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_events("train.csv", columns)
    run_cli("fit train.csv --out model.json", expected_status=0)
    limits = "--budget 6cycles --allow lut=60 --objects 4 --instances 2"
    points = "--mistag 10% --mistag 20% --mistag 30%"
    command = f"quantize model.json train.csv {limits} {points} --out design.json"
    assert "pass --form compact" in run_cli(command, expected_status=2).stderr
    run_cli(f"{command} --form compact", expected_status=0)
    assert len(load("design.json").working_points) == 3
    run_cli(f"budget design.json {limits}", expected_status=0)
