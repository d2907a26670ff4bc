import numpy as np
import pytest

from photrig.lowering.goal import Goal
from photrig.tables import pareto_front
from photrig.tables.pareto_front import ParetoFront, ParetoPoint

# Each is (LUTs, latency in ns, validation score).
SIZES = [(10, 5, 0.8), (20, 10, 0.9), (30, 5, 0.85), (40, 10, 0.88), (90, 15, 0.9005)]


@pytest.fixture(autouse=True)
def exact_upper_bound(monkeypatch):
    """The "design" of each point is its LUT count."""
    monkeypatch.setattr(pareto_front, "estimate_lut_upper_bound", lambda design, _: design)


def build_front(sizes, goal):
    points = [ParetoPoint(luts, luts, ns, None, score, "") for luts, ns, score in sizes]
    return ParetoFront.from_points(points, None, goal)


def test_a_larger_design_is_kept_only_if_it_is_better_or_faster():
    assert [point.lut_count for point in build_front(SIZES, Goal()).points] == [10, 20, 30, 90]


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({}, [20, 10]),
        ({"max_luts": 100}, [90, 20, 30, 10]),
        ({"max_luts": 35}, [20, 30, 10]),
        ({"max_latency_ns": 5}, [30, 10]),
        ({"max_latency_ns": 9, "max_luts": 25}, [10]),
        ({"max_latency_ns": 1, "max_luts": 100}, [30, 10]),
        ({"max_luts": 1}, [10]),
    ],
)
def test_candidates_are_the_best_designs_within_the_limits(limits, expected):
    goal = Goal(form="compact", **limits)
    candidates = build_front(SIZES, goal).iterate_candidates(goal)
    assert [candidate.design for candidate in candidates] == expected


@pytest.mark.parametrize("seed", range(20))
def test_selection_equals_an_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    sizes = [(1, 1, 0.0)] + [(*rng.integers(1, 20, 2).tolist(), rng.random()) for _ in range(30)]
    max_luts, max_ns = rng.integers(1, 20, 2).tolist()
    selected = build_front(
        sizes, Goal("compact", max_luts=max_luts, max_latency_ns=max_ns)
    ).selected
    expected = max(score for luts, ns, score in sizes if luts <= max_luts and ns <= max_ns)
    assert selected.validation_score == expected
