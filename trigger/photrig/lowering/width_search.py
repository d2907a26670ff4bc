"""The search for the widths and the pruning of the substrate form."""

import logging
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from photrig.arrays import FloatArray
from photrig.design.design import Design
from photrig.design.working_points import find_output_index
from photrig.errors import InputError
from photrig.learn.protocol import FloatModel, PooledTerms
from photrig.lowering.builder import DesignBuilder, SelfLoweringModel, has_nonzero_readout
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.error_budget import ErrorBudget
from photrig.lowering.fidelity import (
    DEFAULT_MAX_AUC_LOSS,
    FidelityChecker,
    RelativeErrorScale,
    compute_residual_limit,
)
from photrig.lowering.goal import Goal
from photrig.lowering.result import LoweringResult
from photrig.lowering.sets.builder import SetDesignBuilder
from photrig.lowering.substrate import SubstrateDesignBuilder
from photrig.lowering.widths import MAX_BITS, Widths, find_narrowest_widths

_MIN_RELOADABLE_BITS = 8  # A later task may need more precision than the current one.
_PRUNING_WIDTHS = Widths.from_uniform_bits(16)  # Wide enough to make rounding errors negligible.
_PRUNING_LOSS_FRACTION = 0.6  # Of the limits on loss. The remainder is for rounding.
_LUTS_PER_FEATURE = 25  # The first LUT penalty is the allowed residual divided among these.
_TOLERANCE_FACTORS = [1.5**k for k in range(1, 16)]

log = logging.getLogger(__name__)


def iterate_substrate_candidates(
    model: FloatModel, calibration: CalibrationSet, goal: Goal
) -> Iterator[LoweringResult]:
    """Yield the design at the goal's widths, or else the smallest within its limits on loss.

    Unless the goal sets `bits` or `max_auc_loss`, designs with larger losses follow, because
    `max_luts` takes precedence over the default limit on loss.

    Args:
        model: The trained model.
        calibration: Its training and validation events.
        goal: The limits, formats and working point.
    """
    metadata = model.get_metadata()
    for design in _iterate_designs(create_design_builder(model, calibration, goal), goal):
        yield LoweringResult(design.replace(readout=metadata.readout), model, metadata.name)


def create_design_builder(
    model: FloatModel, calibration: CalibrationSet, goal: Goal | None = None
) -> DesignBuilder:
    """Return the builder of the substrate form that suits `model`.

    Args:
        model: The trained model.
        calibration: Its training and validation events.
        goal: Only its `input_formats` and `reloadable` are used. By default, neither is set.
    """
    if isinstance(model, SelfLoweringModel):
        return model.create_design_builder(calibration, goal or Goal())
    if isinstance(terms := model.get_nonlinear_terms(), PooledTerms):
        return SetDesignBuilder(terms, calibration, goal or Goal())
    return SubstrateDesignBuilder(model, calibration, goal)


def _iterate_designs(builder: DesignBuilder, goal: Goal) -> Iterator[Design]:
    search = _WidthSearch(builder, goal)
    if not goal.widths and (designs := builder.search_designs(search.is_within_tolerance)):
        yield from designs
        return
    design = builder.build_design(goal.widths) if goal.widths else search.find_smallest_design(1)
    if not has_nonzero_readout(design):
        raise InputError(
            "every readout weight rounds to zero; use more `bits` or finer `input_formats`"
        )
    yield design
    if not (goal.widths or goal.max_auc_loss):
        yield from filter(has_nonzero_readout, map(search.find_smallest_design, _TOLERANCE_FACTORS))


class _WidthSearch:
    """In each method, `tolerance_factor` multiplies every limit on loss."""

    def __init__(self, builder: DesignBuilder, goal: Goal) -> None:
        self._builder, self._goal, self._calibration = builder, goal, builder.calibration
        output_names = builder.calibration.task.output_names
        self._output_index = find_output_index(output_names, goal.accept_output)
        self._fidelity = FidelityChecker(builder.calibration, builder.ideal_scores)
        self._error_scale = RelativeErrorScale.from_scores(builder.ideal_scores)
        self._max_loss = goal.max_auc_loss or DEFAULT_MAX_AUC_LOSS

    def find_smallest_design(self, tolerance_factor: float) -> Design:
        """Prune the terms unless the design is reloadable, then narrow the widths."""
        reloadable = self._goal.reloadable
        builder = self._builder
        if builder.is_prunable and not reloadable:
            builder = self._prune_terms(tolerance_factor)
        min_bits = _MIN_RELOADABLE_BITS if reloadable and tolerance_factor == 1 else 0

        def is_sufficient(widths: Widths) -> bool:
            return min(widths.to_dict().values()) >= min_bits and self.is_within_tolerance(
                builder.build_design(widths), tolerance_factor
            )

        if builder.error_fractions:
            max_residual = compute_residual_limit(tolerance_factor * self._max_loss)
            widths = self._error_budget.allocate_widths(max_residual, min_bits, is_sufficient)
        else:
            widths = find_narrowest_widths(is_sufficient, builder.width_names)
        if widths is None:
            raise InputError(
                f"no width up to {MAX_BITS} bits keeps the loss within {self._max_loss:g}, and the "
                f'largest errors come from feature "{self._find_limiting_feature(builder)}"; '
                "rescale or drop it, raise `max_auc_loss`, or pass `bits`"
            )
        log.info("Widths in bits: %s.", widths)
        return builder.build_design(widths)

    @cached_property
    def _error_budget(self) -> ErrorBudget:
        return ErrorBudget(self._builder)

    def _prune_terms(self, tolerance_factor: float) -> DesignBuilder:
        """Prune with the highest LUT penalty that leaves part of the tolerance for rounding."""
        lut_count = _LUTS_PER_FEATURE * len(self._calibration.feature_names)
        max_penalty = compute_residual_limit(tolerance_factor * self._max_loss) ** 2 / lut_count
        for step in range(8):
            builder = self._builder.prune_terms(max_penalty / 3**step)
            design = builder.build_design(_PRUNING_WIDTHS)
            if self.is_within_tolerance(design, _PRUNING_LOSS_FRACTION * tolerance_factor):
                return builder
        return self._builder

    def _find_limiting_feature(self, builder: DesignBuilder) -> str:
        """Return the feature whose distance from its mean correlates most with the errors."""
        calibration = self._calibration
        design = builder.build_design(Widths.from_uniform_bits(MAX_BITS))
        errors = np.abs(calibration.compute_design_scores(design) - builder.ideal_scores).sum(
            axis=1
        )
        distances = np.abs(calibration.X - calibration.X.mean(axis=0))
        distances -= distances.mean(axis=0)
        norms = np.linalg.norm(distances, axis=0)
        correlations = np.abs(errors @ distances) / np.where(norms > 0, norms, np.inf)
        return calibration.feature_names[correlations.argmax()]

    def _is_response_preserved(
        self, design: Design, scores: FloatArray, tolerance_factor: float
    ) -> bool:
        """Apply the limits to a regression's relative errors, in the events and along the ramps."""
        builder, scale, max_loss = (
            self._builder,
            self._error_scale,
            tolerance_factor * self._max_loss,
        )
        ideal, y = builder.ideal_scores, self._calibration.y[:, None]
        if scale.compute_rms(scores - y, ideal) > scale.compute_rms(ideal - y, ideal) + max_loss:
            return False
        probes, ideal = builder.get_tail_probes()
        if not len(probes):
            return True
        errors = design.decision_function(probes)[:, None] - ideal
        return scale.compute_rms(errors, ideal) <= compute_residual_limit(max_loss)

    def is_within_tolerance(self, design: Design, tolerance_factor: float) -> bool:
        scores, mistag = self._calibration.compute_design_scores(design), self._goal.mistag
        if not self._fidelity.is_within_tolerance(scores, tolerance_factor * self._max_loss):
            return False
        if not (
            self._calibration.task.is_classification
            or self._is_response_preserved(design, scores, tolerance_factor)
        ):
            return False
        return not mistag or self._fidelity.is_working_point_preserved(
            scores, mistag, self._output_index, tolerance_factor
        )
