"""The choice of a cut's ports and thresholds, checked against the exact cut on a sample.

A code that holds values on both sides of a constant fails, so rounding never accepts a row that
fails the cut. Ports are refined until that loses at most MAX_LOST_FRACTION of the rows that pass.
"""

import logging
import math
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from dataclasses import replace as replace_fields
from functools import reduce

import numpy as np
from msgspec.structs import replace

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.design.cut import CompiledCut
from photrig.design.design import Design
from photrig.emulator.encoding import encode_features
from photrig.errors import InputError
from photrig.events.options import DataOptions
from photrig.ir.formats import Format
from photrig.ir.ports import MAX_INPUT_BITS, FeaturePort
from photrig.lowering.cut.code_tests import CodeTest, build_code_test
from photrig.lowering.cut.conditions import Comparison, Condition, combine_results
from photrig.lowering.cut.layers import Gate, build_cut_layers
from photrig.lowering.cut.parsing import ParsedCut, build_cut_error

MAX_LOST_FRACTION = 0.005

_RESOLUTION_BITS = 8  # Of a new port, below the smallest constant that it is compared with.
_REFINEMENT_BITS = 2  # With one, rounding twice would change a quarter of a feature's codes.
_MAX_EXACT_BITS = 16  # A new port holds every value of the sample exactly if this width does.

log = logging.getLogger(__name__)


def plan_cut_ports(
    cut: ParsedCut, feature_count: int, fixed_ports: Mapping[str, FeaturePort]
) -> dict[int, FeaturePort]:
    """Return the ports that need no sample, by column index: bit fields and required formats.

    Args:
        cut: The cut.
        feature_count: The number of leading columns that already have a port.
        fixed_ports: The ports that the user requires, by column name.
    """
    ports = {}
    for index, name in enumerate(cut.columns[feature_count:], feature_count):
        masks = cut.list_masks(index)
        bit_masks = [mask for mask in masks if mask is not None and mask > 0]
        if name in fixed_ports:
            ports[index] = fixed_ports[name]
        elif masks and bit_masks == masks:
            mask = reduce(operator.or_, bit_masks)
            lowest_bit = (mask & -mask).bit_length() - 1
            if (bits := mask.bit_length() - lowest_bit) > MAX_INPUT_BITS or mask >> 64:
                reason = f'the tested bits of "{name}" span over {MAX_INPUT_BITS}, or exceed bit 63'
                raise build_cut_error(cut.text, reason)
            format = Format.from_bits(bits, lowest_bit, signed=False)
            ports[index] = FeaturePort(name, format, is_fixed=True, is_bit_field=True)
    return ports


def compile_cut(
    design: Design,
    cut: ParsedCut,
    planned_ports: Mapping[int, FeaturePort],
    samples: Sequence[FloatArray],
    options: DataOptions,
) -> Design:
    """Return `design` with `cut` in its accept bits.

    Args:
        design: A design without a cut.
        cut: The cut. Its leading columns are the features of `design`.
        planned_ports: The result of `plan_cut_ports`.
        samples: Raw values, each shaped (rows, columns). The limit on lost rows holds in each.
        options: Defines the missing values of `samples`.

    Raises:
        InputError: No ports of up to MAX_INPUT_BITS, with the required formats, compute the cut.
    """
    # All elements of a set share their formats, so the cut takes their codes as they are.
    layout = design.data.find_set_layout(design.features)
    set_columns = layout.set_columns if layout else slice(0)
    ports = list(design.inputs)
    ports[set_columns] = (replace(port, is_fixed=True) for port in ports[set_columns])
    try:
        search = _PortSearch(cut, dict(enumerate(ports)) | dict(planned_ports), samples, options)
        tests = search.find_tests(len(design.inputs))
        search.ports[set_columns] = design.inputs[set_columns]
        layers = build_cut_layers(search.build_logic(cut.condition, tests), search.ports)
        compiled = design.attach_cut(CompiledCut(cut.text, design.inputs, layers), search.ports)
    except InputError as error:
        raise build_cut_error(cut.text, str(error)) from None
    read_columns = {index for item in cut.comparisons for index in item.columns}
    for index in sorted(read_columns.intersection(range(len(ports))[set_columns])):
        port = ports[index]
        log.info('The cut reads "%s" in the steps of its set feature, %g.', port.name, port.step)
    for old, new in zip(design.inputs, compiled.inputs, strict=False):
        if old.format != new.format:
            log.info(
                'For the cut, input "%s" has %d bits in steps of %g instead of %d in steps of %g.',
                *(old.name, new.format.bits, new.step, old.format.bits, old.step),
            )
    return compiled


@dataclass(frozen=True)
class _EncodedSample:
    """The sample as the current ports see it. Each array is shaped (rows, columns)."""

    codes: IntArray
    is_missing_code: BoolArray
    is_saturated: BoolArray
    is_rounded: BoolArray


class _PortSearch:
    def __init__(
        self,
        cut: ParsedCut,
        known_ports: Mapping[int, FeaturePort],
        samples: Sequence[FloatArray],
        options: DataOptions,
    ) -> None:
        self._cut, self._missing = cut, options.missing
        self._sample_indices = np.repeat(np.arange(len(samples)), list(map(len, samples)))
        self._X = np.asfortranarray(np.concatenate(samples), np.float64)
        self._columns = sorted({index for item in cut.comparisons for index in item.columns}) or [0]
        self._is_missing = np.equal(self._X, options.missing)
        # A formula sees the missing value as a number, but NaN and an absent element as NaN.
        element_names = set(options.set_layout.element_names if options.set_layout else ())
        is_nan = [
            options.nan_is_missing
            or (name.endswith("]") and options.absent is None and name not in element_names)
            for name in cut.columns
        ]
        self._missing_values = np.where(is_nan, np.nan, options.missing)
        for index in self._columns:
            self._check_values(index, known_ports.get(index))
        self.ports = [known_ports.get(i) or self._create_port(i) for i in range(len(cut.columns))]
        values = np.where(self._is_missing, self._missing_values, self._X)
        for index, port in enumerate(self.ports):
            if port.is_fixed:  # The electronics has rounded the value before any cut can see it.
                codes = encode_features(self._X[:, [index]], [port], np.nan)[:, 0]
                np.copyto(values[:, index], codes * port.step, where=~self._is_missing[:, index])
        self._expected = {item: item.evaluate(values) for item in cut.comparisons}
        self._ties = {
            item: passes & ~replace_fields(item, is_strict=True).evaluate(values)
            for item, passes in self._expected.items()
        }

    def find_tests(self, feature_count: int) -> dict[Comparison, CodeTest]:
        """Adjust `ports` until they compute the cut, and return the test of each comparison."""
        for index in self._columns:
            self._cover_boundaries(index)
            if index >= feature_count:
                self._choose_fill(index)
        while True:
            sample = self._encode_sample()
            tests = {item: self._fit_test(item, sample) for item in self._expected}
            results = {item: self._apply_test(item, test, sample) for item, test in tests.items()}
            if not (is_wrong := self._find_unacceptable_rows(results)).any():
                return tests
            errors = {item: is_wrong & (results[item] != self._expected[item]) for item in tests}
            worst = max(errors, key=lambda item: errors[item].sum())
            self._improve_ports(worst, errors[worst], sample)

    def build_logic(
        self, condition: Condition, tests: Mapping[Comparison, CodeTest]
    ) -> Gate | CodeTest:
        """Return `condition` on codes, with tests for the missing code where one is reserved."""
        if not isinstance(condition, Comparison):
            operands = (self.build_logic(operand, tests) for operand in condition.conditions)
            return Gate(condition.requires_all, tuple(operands))
        logic: Gate | CodeTest = tests[condition]
        for index, passes in self._list_missing_results(condition):
            low, sign = self.ports[index].format.low, -1 if passes else 1
            code_test = CodeTest((((index, 0), sign),), -low if passes else low + 1)
            logic = Gate(not passes, (logic, code_test))
        return logic

    def _list_missing_results(self, comparison: Comparison) -> list[tuple[int, bool]]:
        """Return each column with a missing code, and the result that it forces; failures last."""
        results = [
            (index, self._evaluate_missing(comparison, index))
            for index in comparison.columns
            if self.ports[index].has_missing_code
        ]
        return sorted(results, key=lambda result: not result[1])

    def _evaluate_missing(self, comparison: Comparison, index: int) -> bool:
        row = np.where(np.arange(len(self.ports)) == index, self._missing_values, 0)
        return bool(comparison.evaluate(row[None])[0])

    def _get_present_values(self, index: int) -> FloatArray:
        return self._X[~self._is_missing[:, index], index]

    def _list_boundaries(self, index: int) -> list[float]:
        boundaries = (item.boundary for item in self._cut.comparisons if item.columns == [index])
        return [value for value in boundaries if value is not None and value != self._missing]

    def _check_values(self, index: int, port: FeaturePort | None) -> None:
        name, values = self._cut.columns[index], self._get_present_values(index)
        if port and port.is_bit_field:
            return
        if np.abs(values).max(initial=0) >= 2**MAX_INPUT_BITS:
            raise InputError(
                f'"{name}" has values of over {MAX_INPUT_BITS} bits, which only a column that is '
                "no feature and occurs only in bit tests may have"
            )
        has_mask = any(mask is not None for mask in self._cut.list_masks(index))
        if has_mask and (np.any(values != np.rint(values)) or (port and port.scale != 1)):
            raise InputError(f'it tests bits of "{name}", whose values are not integers')
        if index in self._cut.flag_columns and not np.isin(values, (0, 1)).all():
            raise InputError(f'"{name}" is an operand of "&", but has values besides 0 and 1')

    def _create_port(self, index: int) -> FeaturePort:
        """Return a port that covers the sample, and one step beyond each constant."""
        values, boundaries = self._get_present_values(index), self._list_boundaries(index)
        name, magnitude = self._cut.columns[index], np.abs(values).max(initial=0)
        if len(values) and np.isin(values, (0, 1)).all() and max(boundaries, default=0) <= 1:
            return FeaturePort(name, Format.from_bits(1, signed=False))
        lowest_exact_exponent = min(math.frexp(magnitude)[1] - _MAX_EXACT_BITS, 0)
        for exponent in range(0, max(lowest_exact_exponent, -64) - 1, -1):
            if len(values) and not np.any(np.ldexp(values, -exponent) % 1):
                break
        else:
            scale = min(filter(None, map(abs, boundaries)), default=0) or float(
                np.median(np.abs(values[values != 0])) if values.any() else 1
            )
            exponent = math.frexp(scale)[1] - 1 - _RESOLUTION_BITS
            exponent = max(exponent, math.frexp(magnitude)[1] - 2 * _MAX_EXACT_BITS)
        port = FeaturePort(name, Format.from_bits(1, exponent, signed=False))
        highest = max([0, *boundaries]) + port.step
        return _cover_values(port, np.append(values, highest))

    def _cover_boundaries(self, index: int) -> None:
        """A port that saturates before a constant would make its comparison constant."""
        port = self.ports[index]
        low, high = port.format.low * port.step, port.format.high * port.step
        for boundary in self._list_boundaries(index):
            if boundary > high or (boundary < low and port.format.signed):
                if port.is_fixed:
                    raise InputError(
                        f'the format required for "{port.name}" saturates at {low:g} and '
                        f"{high:g}, before {boundary:g}; widen its `input_format`"
                    )
                beyond = boundary + math.copysign(port.step, boundary)
                self.ports[index] = _cover_values(self.ports[index], np.array([beyond]))

    def _choose_fill(self, index: int) -> None:
        """Give a port that only the cut reads the fill that behaves most like a missing value."""
        port = self.ports[index]
        comparisons = [item for item in self._cut.comparisons if index in item.columns]
        expected = np.array([[self._evaluate_missing(item, index)] for item in comparisons])
        missing_bits = 0 if np.isnan(self._missing_values[index]) else int(self._missing)
        if port.is_bit_field:
            self.ports[index] = replace(port, fill=float(missing_bits & port.mask))
            return
        rows = np.zeros((3, len(self.ports)))
        rows[:, index] = np.array([port.format.low, port.format.high, 0]) * port.step
        matches = np.sum([item.evaluate(rows) for item in comparisons] == expected, axis=0)
        self.ports[index] = replace(port, fill=float(rows[matches.argmax(), index]))
        expects_missing = np.isnan(self._missing_values[index])
        if matches.max() < len(comparisons) and expects_missing and not port.is_fixed:
            self._reserve_missing_code(index)

    def _reserve_missing_code(self, index: int) -> None:
        port = replace(self.ports[index], has_missing_code=True)
        self.ports[index] = _cover_values(port, self._get_present_values(index))

    def _encode_sample(self) -> _EncodedSample:
        X, ports = self._X[:, self._columns], [self.ports[index] for index in self._columns]
        codes = np.zeros(self._X.shape, np.int64, order="F")
        codes[:, self._columns] = encode_features(X, ports, self._missing)
        sample = _EncodedSample(codes, *np.zeros((3, *codes.T.shape), bool).transpose(0, 2, 1))
        for index, port in zip(self._columns, ports, strict=True):
            if port.has_missing_code:
                sample.is_missing_code[:, index] = codes[:, index] == port.format.low
            if not port.is_fixed:
                errors = np.abs(self._X[:, index] / port.step - codes[:, index])
                errors[self._is_missing[:, index]] = 0
                is_saturated = (errors > 0.5) | sample.is_missing_code[:, index]
                sample.is_saturated[:, index] = is_saturated & ~self._is_missing[:, index]
                sample.is_rounded[:, index] = (errors > 0) & ~is_saturated
        return sample

    def _fit_test(self, comparison: Comparison, sample: _EncodedSample) -> CodeTest:
        """Return the test that no failing row passes, unless it is saturated or missing."""
        rounded_ports = set(np.flatnonzero(sample.is_rounded.any(axis=0)).tolist())
        test = build_code_test(comparison, self.ports, rounded_ports)
        sums, passes = test.compute_sums(sample.codes), self._expected[comparison]
        is_regular = ~(self._is_missing | sample.is_saturated)[:, comparison.columns].any(axis=1)
        # Rows that equal the constant, such as zero padding, pass if no failure shares their code.
        threshold = sums[is_regular & self._ties[comparison]].min(initial=test.threshold)
        threshold = sums[is_regular & ~passes].max(initial=threshold - 1) + 1
        return CodeTest(test.weights, int(threshold))

    def _apply_test(
        self, comparison: Comparison, test: CodeTest, sample: _EncodedSample
    ) -> BoolArray:
        passes = test.compute_sums(sample.codes) >= test.threshold
        for index, result in self._list_missing_results(comparison):
            passes[sample.is_missing_code[:, index]] = result
        return passes

    def _find_unacceptable_rows(self, results: dict[Comparison, BoolArray]) -> BoolArray:
        """Return the rows that pass wrongly, and the lost rows of samples that lose too many."""
        expected = combine_results(self._cut.condition, self._expected)
        actual = combine_results(self._cut.condition, results)
        lost_counts = np.bincount(self._sample_indices, expected & ~actual)
        is_lossy = lost_counts > MAX_LOST_FRACTION * np.bincount(self._sample_indices, expected)
        return (actual != expected) & (actual | is_lossy[self._sample_indices])

    def _improve_ports(
        self, comparison: Comparison, is_wrong: BoolArray, sample: _EncodedSample
    ) -> None:
        """Remove one cause of the wrong results `is_wrong` of `comparison`."""
        for index in comparison.columns:
            port = self.ports[index]
            if (is_wrong & self._is_missing[:, index]).any() and not port.has_missing_code:
                if port.is_fixed:
                    raise InputError(
                        f'the format required for "{port.name}" has no code for a missing value, '
                        "so the cut cannot tell one from its replacement"
                    )
                return self._reserve_missing_code(index)
            if (is_wrong & sample.is_saturated[:, index]).any():
                self.ports[index] = _cover_values(port, self._get_present_values(index))
                return None
        weights = dict(build_code_test(comparison, self.ports).weights)
        rounded = [i for i in comparison.columns if sample.is_rounded[is_wrong, i].any()]
        if not rounded:
            names = ", ".join(f'"{self.ports[index].name}"' for index in comparison.columns)
            raise InputError(f"integer arithmetic on {names} does not reproduce it")
        index = max(rounded, key=lambda index: abs(weights.get((index, 0), 0)))
        port = self.ports[index]
        bits, exponent = (
            port.format.bits + _REFINEMENT_BITS,
            port.format.exponent - _REFINEMENT_BITS,
        )
        self.ports[index] = _resize_port(port, bits, exponent)
        return None


def _cover_values(port: FeaturePort, values: FloatArray) -> FeaturePort:
    """Return `port` with the same step, widened to hold `values` above any missing code."""
    low = math.floor(values.min() / port.step) if len(values) else 1
    low = min(low - port.has_missing_code, port.format.low)
    high = max(math.ceil(values.max(initial=0) / port.step), port.format.high)
    bits = max(~low, high).bit_length() + (low < 0)
    return _resize_port(port, bits, port.format.exponent, signed=low < 0)


def _resize_port(
    port: FeaturePort, bits: int, exponent: int, *, signed: bool | None = None
) -> FeaturePort:
    if bits > MAX_INPUT_BITS:
        raise InputError(f'"{port.name}" would need a port of over {MAX_INPUT_BITS} bits')
    signed = port.format.signed if signed is None else signed
    format = Format.from_bits(bits, exponent, signed=signed)
    fill = format.low * format.step if port.has_missing_code else port.fill
    return replace(port, format=format, fill=fill)
