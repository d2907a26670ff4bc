"""The classical SVM with linear, polynomial and RBF kernels, tuned as in the kernel paper."""

from typing import override

import msgspec

from photrig.kernels.classical import RBF, Polynomial
from photrig.kernels.gram import compute_gram_matrix
from photrig.learn.parameters import get_scalar_parameters, parse_parameters
from photrig.learn.standardise import DEFAULT_MISSING_VALUE
from photrig.learn.svm.base import (
    KernelCandidate,
    KernelExpansion,
    SupportVectorMachine,
    SVMTrainingSet,
    train_svm,
)
from photrig.learn.svm.settings import DEFAULT_MAX_EVENTS, DEFAULT_TUNING_EVENTS, SVMSettings


class FittedSVM(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The learned state of an `SVM`.

    Attributes:
        kernel: The selected kernel.
        expansion: The decision function.
    """

    kernel: Polynomial | RBF
    expansion: KernelExpansion


class SVM(SupportVectorMachine):
    """A binary SVM on standardised features. Cross-validation selects parameters that are None.

    Args:
        kernel: "linear", "poly" or "rbf".
        degree: The polynomial's degree. Firmware represents degrees 1 and 2 exactly.
        gamma: The factor on x.y or |x - y|^2.
        C: The cost of a margin violation, for an event of mean weight.
        max_events: The maximum number of training events. A larger set is sampled at random.
        tuning_events: The number of those events that cross-validation uses.
        missing: The value that marks a missing feature.
        random_state: The seed of the samples and the folds.

    Attributes:
        fitted_: The kernel and the decision function.
    """

    FittedState = FittedSVM
    fitted_: FittedSVM

    def __init__(
        self,
        kernel: str | None = None,
        *,
        degree: int | None = None,
        gamma: float | None = None,
        C: float | None = None,
        max_events: int = DEFAULT_MAX_EVENTS,
        tuning_events: int = DEFAULT_TUNING_EVENTS,
        missing: float = DEFAULT_MISSING_VALUE,
        random_state: int | None = 0,
    ) -> None:
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.C = C
        self.max_events = max_events
        self.tuning_events = tuning_events
        self.missing = missing
        self.random_state = random_state

    @property
    @override
    def kernel_(self) -> Polynomial | RBF:
        return self.fitted_.kernel

    @override
    def check_fitted_state(self) -> None:
        self._parse_sampling_settings()
        self.fitted_.expansion.check_dimensions(self.n_features_in_, self.n_features_in_)

    @override
    def _parse_settings(self) -> SVMSettings:
        return parse_parameters(get_scalar_parameters(self), SVMSettings)

    @override
    def _fit_standardised(self, events: SVMTrainingSet) -> FittedSVM:
        settings = self._parse_settings()
        tuning_inputs = events.X[: settings.tuning_events]
        kernels = settings.build_candidate_kernels(self.n_features_in_)
        candidates = (
            KernelCandidate(kernel, compute_gram_matrix(kernel, tuning_inputs))
            for kernel in kernels
        )
        return FittedSVM(*train_svm(candidates, events, settings.C))
