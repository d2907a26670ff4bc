"""The inputs and results of each method. The peers import this too, without photrig."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

TRAIN, VALIDATION, TEST = range(3)
SCORE_RANGE = 0.04  # A curve runs from its best validation metric down by this much.
PT_BIN_COUNT = 20
# The true pT, in GeV, of the jets on which the resolution is measured. Near the ends of the
# generated range, a model gains by never predicting beyond them, which no real spectrum allows.
FIDUCIAL_PT = (40, 700)
PARTICLE_FEATURE_COUNT = 3
POINTS = 7  # At most this many of a peer's designs are synthesised.


@dataclass(frozen=True)
class BenchmarkCase:
    """One split of one data set, as the codes on the firmware's ports."""

    codes: np.ndarray
    low: np.ndarray
    high: np.ndarray
    y: np.ndarray
    split: np.ndarray
    metric: str = "auc"

    @classmethod
    def load(cls, path: Path) -> BenchmarkCase:
        return cls(**np.load(path))

    @property
    def targets(self) -> np.ndarray:
        """One column of 0 and 1 for two classes; one a class for more; or the true pT."""
        if self.metric == "resolution":
            return self.y[:, None]
        one_hot = np.eye(self.y.max() + 1)[self.y]
        return one_hot[:, 1:] if one_hot.shape[1] == 2 else one_hot

    @property
    def weights(self) -> np.ndarray:
        """Weights of mean one that give the classes, or the bins of log pT, equal totals."""
        groups = self.y
        if self.metric == "resolution":
            edges = np.geomspace(self.y.min(), self.y.max(), PT_BIN_COUNT + 1)
            groups = np.digitize(self.y, edges[1:-1])
        counts = np.bincount(groups)
        return (counts.mean() / counts)[groups]

    def compute_metric(self, scores: np.ndarray, part: int) -> float:
        """Return the metric of the scores of one part's events; higher is better.

        "auc" is the mean one-against-rest AUC, and "accuracy" that of the highest score.
        "resolution" is one minus the RMS relative error in FIDUCIAL_PT, with `weights`.
        """
        rows = self.split == part
        if self.metric == "accuracy":
            return float(np.mean(scores.argmax(axis=1) == self.y[rows]))
        if self.metric == "resolution":
            y = self.y[rows]
            weights = self.weights[rows] * (y.clip(*FIDUCIAL_PT) == y)
            return float(1 - np.sqrt(np.average((scores.ravel() / y - 1) ** 2, weights=weights)))
        targets = self.targets[rows]
        return float(roc_auc_score(targets, scores.reshape(targets.shape)))


@dataclass(frozen=True)
class DesignResult:
    """A design, whose top module `name` is in `name`.v, and its bit-exact metrics.

    photrig's also have the estimated `latency_ns`, and the `rank` that the search gave them on the
    validation events, where higher is better.
    """

    name: str
    validation_score: float
    test_score: float
    float_score: float | None = None
    estimate: int | None = None
    latency_ns: float | None = None
    rank: float | None = None


def write_results(directory: Path, entries: list[DesignResult], seconds: float) -> None:
    """Record a curve and the CPU time that finding it took."""
    curve = {"seconds": round(seconds, 2), "entries": [asdict(entry) for entry in entries]}
    (directory / "curve.json").write_text(json.dumps(curve, indent=1))


def select_spaced_designs(sizes: list[float], metrics: list[float], count: int) -> list[int]:
    """The designs of best validation metric under `count` limits, spaced evenly in log size."""
    size, metric = np.array(sizes), np.array(metrics)
    useful_sizes = size[(metric >= metric.max() - SCORE_RANGE) & (size > 0)]
    limits = np.geomspace(useful_sizes.min(), size[metric.argmax()], count) * (1 + 1e-9)
    best = (int(np.where(size <= limit, metric, -np.inf).argmax()) for limit in limits)
    return list(dict.fromkeys(best))
