"""Report sections on the effects of fixed point: score errors, flipped decisions and saturation."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from photrig.arrays import BoolArray, FloatArray
from photrig.design.input_ranges import InputRanges
from photrig.ir.ports import INPUT_LAYER
from photrig.report.feature_groups import group_ports
from photrig.report.layer_formats import (
    LAYER_COLUMNS,
    PORT_COLUMNS,
    format_layer_cells,
    format_port_cells,
    iterate_layers,
)
from photrig.report.run_result import RunResult, apply_thresholds
from photrig.report.saturation import (
    count_clipped_events,
    count_saturated_values,
)
from photrig.report.section import Section, Table, format_percentage
from photrig.report.style import BLUE, Plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_NAMED_FEATURES = 5
_SUBGRAPH_NOTE = " A layer with a slash in its name is computed for each element of the set."


def build_precision_section(result: RunResult) -> Section:
    """Return the section that compares the fixed and float scores and decisions of `result`."""
    design, event_count = result.design, len(result.y)
    differences = design.task.select_scores(result.fixed_score_matrix - result.float_score_matrix)
    rms, max_difference = float(np.sqrt(np.mean(differences**2))), float(np.abs(differences).max())
    score_std = float(design.task.select_scores(result.float_score_matrix).std())
    fixed_accepts = result.threshold_decisions
    float_accepts = apply_thresholds(design, result.float_score_matrix)
    decisions = {
        point.name: {
            "threshold": point.threshold,
            "score": point.threshold * design.score_formats[point.output].step,
            "accepted": int(result.accept_bits[:, k].sum()),
            "gained": int((fixed_accepts[:, k] & ~float_accepts[:, k]).sum()),
            "lost": int((float_accepts[:, k] & ~fixed_accepts[:, k]).sum()),
        }
        for k, point in enumerate(design.working_points)
    }
    flip_count = int((fixed_accepts != float_accepts).any(axis=1).sum())
    accepted_count = int(float_accepts.any(axis=1).sum())
    flips = f"{flip_count:,}"
    if flip_count and accepted_count:
        flips += f" ({format_percentage(flip_count / accepted_count)})"
    flips += f" against {accepted_count:,} {result.row_noun} that pass in float"
    return Section(
        "Fixed against float",
        f"The scores differ by {rms:.2g} RMS and at most {max_difference:.2g}; their standard "
        f"deviation is {score_std:.3g}. Among {event_count:,} test {result.row_noun}, "
        f"the flipped decisions number {flips}.",
        plots=[
            Plot(
                "differences",
                "The firmware's score minus the float model's.",
                partial(_draw_differences, differences),
                (5.4, 3.2),
            )
        ],
        tables=[
            Table(
                ["Working point", "Code", "Score", "Accepted", "Gained", "Lost"],
                [[name, *map(_format_number, row.values())] for name, row in decisions.items()],
                f"Each threshold as a code and as a score, the test {result.row_noun} that the "
                "firmware accepts, and those that it gains and loses relative to float.",
            )
        ],
        summary={"Flips": flips},
        data={
            "differences": {"rms": rms, "max": max_difference, "flipped": flip_count},
            "decisions": decisions,
        },
    )


def build_layers_section(result: RunResult) -> Section:
    """Return the section on each layer's formats and saturation in the test events of `result`."""
    design, event_count = result.design, len(result.y)
    out_of_range = InputRanges.from_design(design).find_out_of_range(result.X)
    saturation = count_saturated_values(design, result.X)
    saturation_counts = {name: counts.sum(axis=1) for name, counts in saturation.items()}
    saturation_counts[INPUT_LAYER] = out_of_range.sum(axis=1)
    clipped_counts = count_clipped_events(design, saturation)
    records, rows = {}, []
    for name, operation, formats in iterate_layers(design):
        counts = saturation_counts.get(name, 0)
        saturated_event_count = int(np.count_nonzero(counts))
        records[name] = {
            "operation": operation,
            "elements": len(formats),
            "bits": max(element.bits for element in formats),
            "saturated_values": int(np.sum(counts)),
            "saturated_events": saturated_event_count,
        }
        can_saturate = name in saturation_counts
        saturated = _format_count(saturated_event_count, event_count) if can_saturate else ""
        rows.append([*format_layer_cells(name, operation, formats), saturated])
    header = [*LAYER_COLUMNS, f"Test {result.row_noun} that saturate"]
    return Section(
        "Layers and formats",
        "Only the ports and the requantize layers round or saturate. Every other width is derived "
        "from exact intervals, so no value can overflow."
        + (_SUBGRAPH_NOTE if design.data.set_size else "")
        + _describe_clipping(clipped_counts, event_count),
        tables=[
            Table(header, rows, label_column_count=2),
            _build_ports_table(result, out_of_range, clipped_counts),
        ],
        data={"layers": records, "clipped_features": clipped_counts},
    )


def _build_ports_table(
    result: RunResult, out_of_range: BoolArray, clipped_counts: dict[str, int]
) -> Table:
    rows, event_count = [], len(out_of_range)
    for name, indices in group_ports(result.design).items():
        port, count = (
            result.design.inputs[indices[0]],
            int(out_of_range[:, indices].any(axis=1).sum()),
        )
        counts = count, clipped_counts.get(name, 0)
        rows.append(
            [*format_port_cells(name, port), *(_format_count(n, event_count) for n in counts)]
        )
    header = [*PORT_COLUMNS, f"Test {result.row_noun} beyond it", "Clipped inside the design"]
    return Table(header, rows)


def _describe_clipping(clipped_counts: dict[str, int], event_count: int) -> str:
    names = sorted(clipped_counts, key=clipped_counts.__getitem__, reverse=True)
    items = [
        f'"{name}" in {format_percentage(clipped_counts[name] / event_count)}'
        for name in names[:_MAX_NAMED_FEATURES]
    ]
    return (
        f" Inside the design, these features are clipped most: {', '.join(items)}." if items else ""
    )


def _format_number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.4g}"


def _format_count(count: int, total: int) -> str:
    return f"{count:,} ({format_percentage(count / total)})" if count else "0"


def _draw_differences(differences: FloatArray, axes: Axes) -> None:
    counts, edges = np.histogram(differences, 60)
    axes.stairs(counts, edges, fill=True, facecolor=BLUE + "44", edgecolor=BLUE, linewidth=1.4)
    axes.set(yscale="log", ylim=(0.5, None), xlabel="Fixed \N{MINUS SIGN} float", ylabel="Scores")
    axes.locator_params(axis="x", nbins=6)
