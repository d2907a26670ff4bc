"""The substrate form of a SetQELM.

    input -> pooled -> pooled_addresses -> logarithms -> the second stage
      |         '----> raw_sums -> sums ------------------^  ^
      '----> plain ------------------------------------------'

The second stage is lowered like any QELM. The layers "plain", "sums" and "logarithms" give the
codes of what would be its ports.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import ClassVar, override

import msgspec
import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.design.design import Design
from photrig.emulator.encoding import encode_features
from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.ir.operations import (
    Lookup,
    Operation,
    Pool,
    Reduction,
    Requantize,
    Table,
    build_sparse_affine,
)
from photrig.ir.ports import INPUT_LAYER, FeaturePort
from photrig.learn.chunks import use_single_blas_thread
from photrig.learn.protocol import PooledTerms
from photrig.lowering.builder import DesignBuilder
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.lowering.ports import TAIL_HEADROOM, build_input_ports
from photrig.lowering.sets.element_layers import build_element_layers, select_feature_compander
from photrig.lowering.sets.tabulation import Compander, build_address_layers, select_compander
from photrig.lowering.substrate import SubstrateDesignBuilder
from photrig.lowering.terms import MAX_TABLE_BITS
from photrig.lowering.widths import WIDTH_FIELD_NAMES, Widths

_MAX_POOLED_ADDRESS_BITS = 12  # There is one such table for each moment, not for each element.
_MAX_QUADRATURE_BITS = 20
_MAX_COMPRESSION_BITS = 7  # By which a port may be finer than uniform steps of its address.
_SAMPLE_SIZE = 4096  # Of the values on which a compander is selected.
# The fraction of the scores' variance that a LUT of the second stage is worth. It is small, because
# the element stage saves more LUTs for the same error.
_HEAD_LUT_PENALTY = 2e-8
# The tables are specific to the first task, so another may need much larger weights on them.
_SPARE_WEIGHT_BITS = 4
_SCALE_BITS = 16  # The precision of a step that is not a power of two, in a raw sum.


class SetDesignBuilder(DesignBuilder):
    """Builds the designs of one SetQELM at any widths.

    Args:
        terms: The model's two stages.
        calibration: Its training and validation events.
        goal: Only its `input_formats` and `reloadable` are used.
    """

    # Every element repeats the first three, and a bit of a table's address doubles its size.
    error_fractions: ClassVar[Mapping[str, float]] = {
        "element_inputs": 0.48,
        "element_quadratures": 0.18,
        "element_moments": 0.04,
        "inputs": 0.08,
        "quadratures": 0.14,
        "moments": 0.03,
        "couplings": 0.03,
        "readout": 0.02,
    }
    width_names = tuple(error_fractions)

    def __init__(self, terms: PooledTerms, calibration: CalibrationSet, goal: Goal) -> None:
        layout, stage = calibration.set_layout, terms.element_stage
        if layout is None or len(layout.set_features) != len(stage.knots):
            raise InputError(f"this model needs {len(stage.knots)} `set_features`")
        self.calibration, self._layout, self._stage = calibration, layout, stage
        self._fixed_ports = goal.parse_input_ports()
        elements = (
            calibration.elements
            if len(calibration.elements)
            else np.array([[k[0] for k in stage.knots]])
        )
        self._elements = elements[: _SAMPLE_SIZE * 8 : 1 + min(len(elements) // _SAMPLE_SIZE, 7)]
        self._element_limits = self._compute_element_limits()

        head_calibration = self._pool_calibration(terms)
        plain_formats = {n: f for n, f in goal.input_formats.items() if n in layout.plain_features}
        head_goal = replace(goal, input_formats=plain_formats)
        head = SubstrateDesignBuilder(terms.head, head_calibration, head_goal, _SPARE_WEIGHT_BITS)
        if not goal.reloadable:
            head = head.prune_terms(_HEAD_LUT_PENALTY)
        self.ideal_scores = head.ideal_scores
        self._logarithms = head_calibration.X[:, -len(stage.moments) :]
        standardiser = terms.head.get_metadata().standardiser
        self._logarithm_ranges = standardiser.list_ranges()[-len(stage.moments) :]
        self._tabulate_logarithm = cache(self._compute_logarithm_table)
        # The search changes one width at a time, so most parts of a design are already built.
        self._build_head = cache(head.build_design)
        self._select_element_ports = cache(self._compute_element_ports)

    @override
    def build_design(self, widths: Widths) -> Design:
        with use_single_blas_thread():  # The products are too small to gain from threads.
            head = self._build_head(Widths(*(getattr(widths, name) for name in WIDTH_FIELD_NAMES)))
        plain_count, sum_count = len(self._layout.plain_features), len(self._stage.summed_features)
        set_ports, companders = self._select_element_ports(widths.element_inputs or widths.inputs)
        ports = head.inputs[:plain_count] + set_ports
        pool = self._build_pool_layer(set_ports, companders, widths)
        pooled_formats = pool.derive_formats([port.format for port in ports])

        groups: list[Sequence[Operation]] = []
        if plain_count:
            rows = [{index: 1} for index in range(plain_count)]
            exponents = [port.format.exponent for port in ports[:plain_count]]
            groups.append(
                [build_sparse_affine("plain", [INPUT_LAYER], len(ports), rows, None, exponents)]
            )
        if sum_count:
            sum_ports = head.inputs[plain_count : plain_count + sum_count]
            groups.append(self._build_sum_layers(set_ports, pooled_formats, sum_ports))
        logarithm_ports = head.inputs[plain_count + sum_count :]
        groups.append(self._build_logarithm_layers(pooled_formats, logarithm_ports, widths.inputs))
        sources = tuple(group[-1].name for group in groups)
        head_layers = (
            msgspec.structs.replace(layer, sources=sources)
            if layer.sources == (INPUT_LAYER,)
            else layer
            for layer in head.layers
        )
        front_layers = (layer for group in groups for layer in group)
        design = self.calibration.build_design(ports, (pool, *front_layers, *head_layers))
        return design.replace(may_overfit=self.calibration.task.is_classification)

    def _compute_element_limits(self) -> FloatArray:
        """Return the range (2, set features) of the curves, and of the events for a raw sum."""
        limits = np.array([(knots[0], knots[-1]) for knots in self._stage.knots]).T
        observed = self._layout.split_features(self.calibration.feature_limits)[1][:, 0]
        for k in self._stage.summed_features:
            low, high = TAIL_HEADROOM * observed[:, k]
            limits[:, k] = min(limits[0, k], low), max(limits[1, k], high)
        return limits

    def _pool_calibration(self, terms: PooledTerms) -> CalibrationSet:
        """Return the calibration set of the second stage."""
        calibration, layout, stage = self.calibration, self._layout, self._stage
        plain_count, summed = len(layout.plain_features), list(stage.summed_features)
        X = calibration.X
        if summed:  # A corrupt value saturates in its port.
            limits = np.array(
                [np.minimum(self._element_limits[0], 0), np.maximum(self._element_limits[1], 0)]
            )
            X = np.hstack(
                [X[:, :plain_count], X[:, plain_count:].clip(*np.tile(limits, layout.set_size))]
            )
        X = stage.pool_events(X, layout, np.nan, calibration.fill_values)
        limits = np.array([X.min(axis=0), X.max(axis=0)])
        limits[:, :plain_count] = calibration.feature_limits[:, :plain_count]
        # The calibration events may be a sample, without the most extreme sums.
        sum_limits = limits[:, plain_count : plain_count + len(summed)]
        sum_limits += [
            np.minimum(self._element_limits[0, summed], 0),
            np.maximum(self._element_limits[1, summed], 0),
        ]
        names = (
            *layout.plain_features,
            *(f"pooled sum of {layout.set_features[k]}" for k in summed),
            *(f"pooled moment {index}" for index in range(len(stage.moments))),
        )
        standardiser = terms.head.get_metadata().standardiser
        options = msgspec.structs.replace(
            calibration.data_options,
            features=(),
            set_features=(),
            set_size=None,
            missing=standardiser.missing,
        )
        return replace(
            calibration,
            X=X,
            feature_names=names,
            fill_values=np.array(standardiser.fill),
            data_options=options,
            unsampled_limits=limits,
        )

    def _compute_element_ports(
        self, bits: int
    ) -> tuple[tuple[FeaturePort, ...], dict[int, Compander]]:
        """Return the ports of all elements, and the compander of each feature that has a curve."""
        features = sorted({curve.feature for curve in self._stage.curves})
        address_bits = min(bits, MAX_TABLE_BITS)

        def select_companders(ports: Sequence[FeaturePort]) -> dict[int, Compander]:
            return {
                k: select_feature_compander(self._stage, k, ports[k], self._elements, address_bits)
                for k in features
            }

        # A port needs only one more bit than its compander reads, unless it is summed too.
        port_bits = np.full(len(self._stage.knots), bits + _MAX_COMPRESSION_BITS)
        for k, compander in select_companders(self._build_set_ports(port_bits)).items():
            if k not in self._stage.summed_features:
                port_bits[k] -= max(compander.finest_shift - 1, 0)
        is_unused = ~np.isin(np.arange(len(port_bits)), [*features, *self._stage.summed_features])
        ports = self._build_set_ports(np.where(is_unused, bits, port_bits))
        return ports, select_companders(ports)

    def _build_set_ports(self, bits: IntArray) -> tuple[FeaturePort, ...]:
        plain_count, set_size = len(self._layout.plain_features), self._layout.set_size
        plain_limits = np.tile([[0], [1]], plain_count)  # Their ports are discarded.
        low, high = np.hstack([plain_limits, np.tile(self._element_limits, set_size)])
        all_bits = [1] * plain_count + bits.tolist() * set_size
        ports = build_input_ports(self.calibration, low, high, all_bits, self._fixed_ports)
        return ports[plain_count:]

    def _build_pool_layer(
        self, set_ports: Sequence[FeaturePort], companders: dict[int, Compander], widths: Widths
    ) -> Pool:
        stage, moment_bits = self._stage, widths.element_moments or widths.moments
        layers = build_element_layers(
            stage,
            set_ports[: len(stage.knots)],
            companders,
            min(widths.element_quadratures or widths.quadratures, _MAX_QUADRATURE_BITS),
            np.ldexp(np.exp(self._logarithms).mean(axis=0), -moment_bits),
        )
        sums = (Reduction.SUM,) * len(stage.summed_features)
        reductions = (*sums, *(moment.reduction for moment in stage.moments))
        return Pool("pooled", (INPUT_LAYER,), self._layout.element_columns, layers, reductions)

    def _build_sum_layers(
        self,
        set_ports: Sequence[FeaturePort],
        pooled_formats: Sequence[Format],
        sum_ports: Sequence[FeaturePort],
    ) -> list[Operation]:
        rows, exponents = [], []
        for index, feature in enumerate(self._stage.summed_features):
            gain = Fraction(round(set_ports[feature].scale * 2**_SCALE_BITS), 2**_SCALE_BITS)
            rows.append({index: gain.numerator})
            exponents.append(pooled_formats[index].exponent + 1 - gain.denominator.bit_length())
        return [
            build_sparse_affine("raw_sums", ["pooled"], len(pooled_formats), rows, None, exponents),
            Requantize("sums", ("raw_sums",), tuple(port.format for port in sum_ports)),
        ]

    def _build_logarithm_layers(
        self, pooled_formats: Sequence[Format], ports: Sequence[FeaturePort], bits: int
    ) -> list[Operation]:
        first_index = len(self._stage.summed_features)
        address_bits = min(bits, _MAX_POOLED_ADDRESS_BITS)
        tables = [
            self._tabulate_logarithm(k, pooled_formats[first_index + k], port, address_bits)
            for k, port in enumerate(ports)
        ]
        companders, lookups = zip(*tables, strict=True)
        indexed = list(enumerate(companders, first_index))
        layers = build_address_layers("pooled", "pooled", len(pooled_formats), indexed)
        return [*layers, Table("logarithms", (layers[-1].name,), lookups)]

    def _compute_logarithm_table(
        self, index: int, source: Format, port: FeaturePort, address_bits: int
    ) -> tuple[Compander, Lookup]:
        """Return the table from the codes of moment `index` to those of `port`."""
        offset = self._stage.moments[index].offset
        center, _, half_width = self._logarithm_ranges[index]
        column = self._logarithms[:, index]
        # Beyond the clip, a ramp may still read the logarithm.
        limits = np.array([column.min(), column.max(), center - half_width, center + half_width])
        limits, column = np.array([limits.min(), limits.max()]), column[:_SAMPLE_SIZE]

        def convert_to_codes(logarithms: FloatArray) -> IntArray:
            codes = np.rint((np.exp(logarithms) - offset) / source.step)
            return codes.clip(source.low, source.high).astype(np.int64)

        def convert_to_logarithms(codes: FloatArray) -> FloatArray:
            return np.log(np.maximum(codes, 0) * source.step + offset)

        low, high = convert_to_codes(limits).tolist()
        compander = select_compander(
            convert_to_codes(column),
            (low, high),
            address_bits,
            lambda codes: float(np.square(convert_to_logarithms(codes) - column).sum()),
        )
        values = convert_to_logarithms(compander.compute_cell_centers())
        entries = encode_features(values[:, None], [port], np.nan)[:, 0].tolist()
        return compander, Lookup((index,), tuple(entries), port.format.exponent)
