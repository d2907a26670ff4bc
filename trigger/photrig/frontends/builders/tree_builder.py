"""The designs of imported trees: thresholds on the ports' codes, and rounded leaves."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import override

import numpy as np

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.design.design import Design
from photrig.emulator.encoding import encode_features, get_code_limits
from photrig.errors import InputError
from photrig.frontends.builders.layer_sequence import READOUT_LAYER
from photrig.frontends.builders.ports import PortPlanner, log_wide_ports
from photrig.frontends.builders.search import NoiseSearchBuilder
from photrig.frontends.builders.tree_tables import COMPARISON_LAYER, Split, TreeTables
from photrig.frontends.trees import LEAF, TreeEnsemble, compute_log_odds
from photrig.ir.formats import Format
from photrig.ir.operations import (
    Compare,
    Lookup,
    Operation,
    Requantize,
    Table,
    build_sparse_affine,
)
from photrig.ir.ports import INPUT_LAYER, FeaturePort
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.lowering.widths import Widths

MAX_SPLIT_COUNT = 100_000
MAX_TREE_DEPTH = 200
_BIAS_EVENT_COUNT = 4096
_PROBABILITY_BITS = 10
_LOG_ODDS_EXPONENT = -6
_LOG_ODDS_PER_PROBABILITY = 10  # A typical slope of a forest's score.


class TreeBuilder(NoiseSearchBuilder):
    """Builds the designs of a tree ensemble.

    Args:
        trees: The ensemble.
        calibration: Its training and validation events.
        goal: The limits and formats.
        feature_limits: Each feature's lowest and highest value, shaped (2, features).
        keeps_missing: Which features have missing values that the trees route, shaped (features,).
    """

    width_names = ("inputs", "readout")

    def __init__(
        self,
        trees: TreeEnsemble,
        calibration: CalibrationSet,
        goal: Goal,
        feature_limits: FloatArray,
        keeps_missing: BoolArray,
    ) -> None:
        if goal.reloadable:
            raise InputError(
                'trees have too many leaves for `reloadable`; distil them with `form`="compact"'
            )
        if (split_count := np.count_nonzero(trees.features != LEAF)) > MAX_SPLIT_COUNT:
            raise InputError(
                f"the trees have {split_count:,} splits, over the limit of {MAX_SPLIT_COUNT:,} for "
                'a fully parallel design; distil them with `form`="compact"'
            )
        required_ports = calibration.resolve_ports(goal.parse_input_ports())
        X = calibration.X.copy()
        for k in np.flatnonzero(keeps_missing):
            missing = calibration.data_options.missing
            if port := required_ports.get(calibration.feature_names[k]):
                missing = _find_missing_value(port, feature_limits[0, k], missing)
            X[X[:, k] == missing, k] = np.nan
        is_changed = keeps_missing.any() and required_ports
        super().__init__(
            calibration, goal, trees.compute_scores(X) if is_changed else calibration.scores
        )
        self._trees, self._X, self._keeps_missing = trees, X, keeps_missing
        self._planner = PortPlanner(calibration, feature_limits, required_ports, keeps_missing)

    @override
    def build_design(self, widths: Widths) -> Design:
        trees = self._trees
        ranges = np.maximum.reduceat(trees.values, trees.roots)
        ranges -= np.minimum.reduceat(trees.values, trees.roots)
        exponent = math.frexp(ranges.max() / (2**widths.readout - 1))[1]
        return self._build_rounded_design(self._planner.build_ports(widths.inputs), exponent)

    @override
    def build_noisy_design(self, noise: float, extra_port_bits: int) -> Design:
        trees = self._trees
        noise /= _LOG_ODDS_PER_PROBABILITY if trees.sums_probabilities else 1
        step = noise * math.sqrt(12 * trees.output_count / len(trees.roots))
        ports = self._planner.build_ports(self._port_widths + extra_port_bits)
        return self._build_rounded_design(ports, math.frexp(step)[1] - 1)

    @cached_property
    def _port_widths(self) -> IntArray:
        def compute_scores(
            ports: Sequence[FeaturePort], is_rounded: BoolArray, event_count: int
        ) -> FloatArray:
            trees, X = self._trees, self._X[:event_count]
            thresholds = self._compute_thresholds(ports)
            limits = np.where(is_rounded[trees.features], thresholds - 0.5, trees.limits)
            X = np.where(is_rounded, self._encode_events(X, ports), X)
            return replace(trees, limits=limits).compute_scores(X)

        may_widen = np.ones(self._trees.input_count, bool)
        widths = self._planner.find_sufficient_widths(
            compute_scores, self._are_rounded_scores_sufficient, may_widen
        )
        log_wide_ports(self._planner.build_ports(widths), widths)
        return widths

    @staticmethod
    def _encode_events(X: FloatArray, ports: Sequence[FeaturePort]) -> FloatArray:
        """Return the codes of `X`, with NaN for a missing value as in `X`."""
        return np.where(np.isnan(X), np.nan, encode_features(np.nan_to_num(X), ports, np.nan))

    @cached_property
    def _sorted_columns(self) -> list[FloatArray]:
        return [np.sort(column[~np.isnan(column)]) for column in self._X.T]

    def _compute_thresholds(self, ports: Sequence[FeaturePort]) -> IntArray:
        """Return the lowest code that goes right at each node, shaped (nodes,).

        A limit often equals a value that many events share, which its port may round to the other
        side. So each threshold moves by one code if that sends fewer events the wrong way.
        """
        trees = self._trees
        thresholds = np.zeros(len(trees.features), np.int64)
        for k, (port, column) in enumerate(zip(ports, self._sorted_columns, strict=True)):
            limits = trees.limits[nodes := np.flatnonzero(trees.features == k)]
            low, high = port.format.low + self._keeps_missing[k], port.format.high + 1
            candidates = (np.floor(limits / port.step) + np.array([[1], [0], [2]])).clip(low, high)
            codes = encode_features(column[:, None], [port], np.nan)[:, 0]
            errors = np.searchsorted(codes, candidates) - np.searchsorted(column, limits, "right")
            thresholds[nodes] = candidates[np.abs(errors).argmin(axis=0), np.arange(len(nodes))]
        return thresholds

    def _build_rounded_design(self, ports: tuple[FeaturePort, ...], exponent: int) -> Design:
        trees, thresholds = self._trees, self._compute_thresholds(ports)
        leaf_codes = np.rint(np.ldexp(trees.values, -exponent)).astype(np.int64)
        # The bias takes the mean rounding error of the leaves.
        errors = replace(trees, values=trees.values - np.ldexp(leaf_codes, exponent))
        mean_errors = errors.compute_sums(self._X[:_BIAS_EVENT_COUNT]).mean(axis=0)
        bias = [round(math.ldexp(value, -exponent)) for value in mean_errors]

        layers, elements = self._build_missing_layers(ports)
        builder = _SplitBuilder(trees, elements, thresholds, leaf_codes, get_code_limits(ports))
        roots = list(map(builder.build_node, trees.roots.tolist()))
        tables = TreeTables(len(builder.comparisons))
        rows: list[dict[int, int]] = [{} for _ in bias]
        for root, output in zip(roots, trees.outputs.tolist(), strict=True):
            first_table = tables.table_count
            bias[output] += tables.add_tree(root)
            rows[output] |= dict.fromkeys(range(first_table, tables.table_count), 1)
        sources, input_count = (INPUT_LAYER, *(layer.name for layer in layers[-1:])), len(ports)
        if tables.table_count:
            compared_elements, codes = zip(*builder.comparisons, strict=True)
            layers.append(Compare(COMPARISON_LAYER, sources, compared_elements, codes))
            layers += tables.build_layers(exponent)
            sources, input_count = (layers[-1].name,), tables.table_count
        else:
            layers, sources = [], (INPUT_LAYER,)
        exponents = [exponent] * len(bias)
        layers.append(
            build_sparse_affine(READOUT_LAYER, sources, input_count, rows, bias, exponents)
        )
        if trees.sums_probabilities:
            layers += _build_log_odds_layers(exponent, len(bias))
        return self.calibration.build_design(ports, tuple(layers))

    def _build_missing_layers(
        self, ports: Sequence[FeaturePort]
    ) -> tuple[list[Operation], IntArray]:
        """Return layers that copy features with their missing code last, and each node's input."""
        trees, count = self._trees, len(ports)
        reads_copy = self._keeps_missing[trees.features] & ~trees.missing_goes_left
        reads_copy &= trees.features != LEAF
        if not (features := np.unique(trees.features[reads_copy]).tolist()):
            return [], trees.features
        formats = [ports[k].format for k in features]
        present = Compare(
            "present", (INPUT_LAYER,), tuple(features), tuple(f.low + 1 for f in formats)
        )
        sizes = [format.code_count for format in formats]
        rows = [{k: 1, count + index: -sizes[index]} for index, k in enumerate(features)]
        copies = build_sparse_affine(
            "missing_last", (INPUT_LAYER, present.name), count + len(features), rows, sizes
        )
        copy_indices = count + np.searchsorted(features, trees.features)
        return [present, copies], np.where(reads_copy, copy_indices, trees.features)


class _SplitBuilder:
    """Converts nodes to `Split`, without those that rounding has made redundant."""

    def __init__(
        self,
        trees: TreeEnsemble,
        elements: IntArray,
        thresholds: IntArray,
        leaf_codes: IntArray,
        code_limits: IntArray,
    ) -> None:
        self.comparisons: dict[tuple[int, int], int] = {}
        self._children, self._leaf_codes = trees.children.tolist(), leaf_codes.tolist()
        self._elements, self._thresholds = elements.tolist(), thresholds.tolist()
        self._low, self._high = code_limits.tolist()

    def build_node(self, node: int, depth: int = 0) -> Split | int:
        element, threshold = self._elements[node], self._thresholds[node]
        if element == LEAF:
            return self._leaf_codes[node]
        if depth == MAX_TREE_DEPTH:
            raise InputError(f'a tree is over {depth} nodes deep; distil it with `form`="compact"')
        children = self._children[node]
        if element < len(self._low) and not self._low[element] < threshold <= self._high[element]:
            return self.build_node(children[threshold <= self._low[element]], depth + 1)
        left, right = (self.build_node(child, depth + 1) for child in children)
        if left == right:
            return left
        index = self.comparisons.setdefault((element, threshold), len(self.comparisons))
        return Split(index, (left, right))


def _find_missing_value(port: FeaturePort, lowest_value: float, missing: float) -> float:
    """Return the value of a required port's lowest code, which must be free for missing values."""
    codes = encode_features(np.array([[missing], [lowest_value]]), [port], np.nan)[:, 0]
    if not codes[0] == port.format.low < codes[1]:
        raise InputError(
            f'the trees read missing values of "{port.name}", which need the lowest code of its '
            f"format; in `input_formats`, give it a range that starts below {lowest_value:g} and "
            f"not below {missing:g}"
        )
    return port.format.low * port.step


def _build_log_odds_layers(exponent: int, output_count: int) -> list[Operation]:
    """Return the layers that convert a forest's probabilities, in steps of 2**exponent."""
    bits = min(max(-exponent, 1), _PROBABILITY_BITS)
    target = Format.from_bits(bits, -bits, signed=False)
    probabilities = Requantize("probabilities", (READOUT_LAYER,), (target,) * output_count)
    log_odds = compute_log_odds(np.arange(target.code_count, dtype=np.float64) * target.step)
    entries = tuple(np.rint(np.ldexp(log_odds, -_LOG_ODDS_EXPONENT)).astype(np.int64).tolist())
    lookups = tuple(Lookup((k,), entries, _LOG_ODDS_EXPONENT) for k in range(output_count))
    return [probabilities, Table("log_odds", (probabilities.name,), lookups)]
