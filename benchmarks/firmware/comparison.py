"""LUTs at equal test score: AUC, accuracy, or one minus the RMS relative error.

A curve is the designs that a method chose on validation events. Its size at a test score is
the size at which its designs first reach that score, interpolated in log size. The best peer is the
smallest at each score, chosen on the test events, which favours the peers.
"""

import math
from pathlib import Path

import numpy as np
from cases import LARGE_DATA_SETS
from exchange import SCORE_RANGE
from matplotlib.figure import Figure

PHOTRIG = "photrig"
METRIC_LABELS = {"auc": "AUC", "accuracy": "accuracy", "resolution": "1 - RMS relative error"}
CELLS = ("lut", "ff", "depth")
LEVELS = 200
PANEL_COLUMN_COUNT = 3


def interpolate_cell_counts(entries: list[dict], scores: np.ndarray, cell: str) -> np.ndarray:
    """The cells needed for each score: the smallest design's below it, and infinite above all."""
    front: list[dict] = []
    for entry in sorted(entries, key=lambda entry: (entry["lut"], -entry["test_score"])):
        if not front or entry["test_score"] > front[-1]["test_score"]:
            front.append(entry)
    reached, counts = np.array([(e["test_score"], max(e[cell], 1)) for e in front]).T
    return np.exp(np.interp(scores, reached, np.log(counts), right=np.inf))


def compare_curves(curves: dict[str, dict], score_range: float = SCORE_RANGE) -> dict[str, float]:
    """photrig's cells over the best peer's, at scores spaced evenly over the range of both.

    That range is at most `score_range` wide.
    """
    photrig_entries = curves[PHOTRIG]["entries"]
    peer_curves = [curve for method, curve in curves.items() if method != PHOTRIG]
    peers = [curve["entries"] for curve in peer_curves]
    sides = photrig_entries, [entry for peer in peers for entry in peer]
    photrig_best, peer_best = (max(entry["test_score"] for entry in side) for side in sides)
    smallest = (min(side, key=lambda entry: entry["lut"])["test_score"] for side in sides)
    top = min(photrig_best, peer_best)
    scores = np.linspace(max(*smallest, top - score_range), top, LEVELS)
    best = np.argmin([interpolate_cell_counts(peer, scores, "lut") for peer in peers], axis=0)
    ratios = {
        cell: interpolate_cell_counts(photrig_entries, scores, cell)
        / np.choose(best, [interpolate_cell_counts(p, scores, cell) for p in peers])
        for cell in CELLS
    }
    if "generic_lut" in photrig_entries[0]:
        ratios["generic"] = (
            ratios["lut"]
            * interpolate_cell_counts(photrig_entries, scores, "generic_lut")
            / interpolate_cell_counts(photrig_entries, scores, "lut")
        )
    return {cell: compute_geometric_mean(ratio) for cell, ratio in ratios.items()} | {
        "worst_lut": ratios["lut"].max(),
        "worst_depth": ratios["depth"].max(),
        "our_best": photrig_best,
        "their_best": peer_best,
        "our_seconds": curves[PHOTRIG]["seconds"],
        "their_seconds": sum(curve["seconds"] for curve in peer_curves),
    }


def compute_geometric_mean(values) -> float:
    return float(np.exp(np.mean(np.log(values))))


def group_by_case(results: dict[str, dict]) -> dict[tuple[str, str], dict[str, dict]]:
    """Return the curves of each case that has photrig's, by data set and split."""
    cases: dict[tuple[str, str], dict[str, dict]] = {}
    for key, curve in sorted(results.items()):
        name, split, method = key.split("/")
        cases.setdefault((name, split), {})[method] = curve
    return {case: curves for case, curves in cases.items() if PHOTRIG in curves}


def format_tables(results: dict[str, dict]) -> str:
    """The comparison in Markdown."""
    lines = [
        "| Data, split | LUTs | at worst | Generic LUTs | Depth | at worst | Flip-flops "
        "| Best score: photrig, baselines | CPU s: photrig, baselines |",
        "|---" * 9 + "|",
    ]
    rows = {case: compare_curves(curves) for case, curves in group_by_case(results).items()}
    columns = ("lut", "worst_lut", "generic", "depth", "worst_depth", "ff")
    for (name, split), row in rows.items():
        ratios = " | ".join(f"{row[column]:.2f}" if column in row else "" for column in columns)
        lines.append(
            f"| {name}, {split} | {ratios} | {row['our_best']:.4f}, {row['their_best']:.4f} "
            f"| {row['our_seconds']:.1f}, {row['their_seconds']:.0f} |"
        )
    overall = (
        (max if "worst" in column else compute_geometric_mean)(
            [row[column] for (name, _), row in rows.items() if name not in LARGE_DATA_SETS]
        )
        for column in columns
    )
    lines.append(
        f"| **All small cases** | {' | '.join(f'**{ratio:.2f}**' for ratio in overall)} | | |"
    )
    photrig_entries = [
        e for key, curve in results.items() if key.endswith(PHOTRIG) for e in curve["entries"]
    ]
    excess = [entry["lut"] - entry["estimate"] for entry in photrig_entries]
    lines.append(
        f"\nYosys - estimate, on {len(excess)} designs: {min(excess)} to {max(excess)} LUTs."
    )
    return "\n".join(lines)


def plot_curves(results: dict[str, dict], path: Path) -> None:
    cases = sorted(group_by_case(results).items(), key=lambda case: case[0][0] in LARGE_DATA_SETS)
    row_count = math.ceil(len(cases) / PANEL_COLUMN_COUNT)
    figure = Figure((4 * PANEL_COLUMN_COUNT, 2.8 * row_count), layout="constrained")
    for index, ((name, split), curves) in enumerate(cases):
        axes = figure.add_subplot(row_count, PANEL_COLUMN_COUNT, index + 1)
        peers = sorted(curves.keys() - {PHOTRIG})
        lines = [(method, method, "test_score", "o-") for method in (PHOTRIG, *peers)]
        for label, method, key, style in (
            *lines,
            ("its float model", PHOTRIG, "float_score", "C0:"),
        ):
            points = sorted((entry["lut"], entry[key]) for entry in curves[method]["entries"])
            axes.semilogx(*zip(*points, strict=True), style, markersize=3, label=label)
        top, label = axes.dataLim.y1, f"Test {METRIC_LABELS[LARGE_DATA_SETS.get(name, 'auc')]}"
        axes.set(title=f"{name}, split {split}", xlabel="LUTs (Yosys)", ylabel=label)
        axes.set_ylim(top - 1.25 * SCORE_RANGE, top + 0.002)
        if index == 0 or name in LARGE_DATA_SETS:
            axes.legend(fontsize="small")
    figure.savefig(path, dpi=80)
