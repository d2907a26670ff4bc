"""The common form of imported boosted trees and forests."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.errors import InputError

LEAF = -1  # The feature index of a leaf.
MIN_PROBABILITY = 0.01  # Keeps the log-odds of a forest's unanimous vote finite.


class Tree(NamedTuple):
    """One tree. Each array is shaped (nodes,), and node 0 is the root.

    Attributes:
        output: The index of the score to which it adds.
        features: The feature that each node tests, or LEAF.
        limits: The highest value of that feature that goes to the left child.
        missing_goes_left: Whether a missing value goes there too.
        left: The index of the left child.
        right: The index of the right child.
        values: The value of each leaf.
    """

    output: int
    features: NDArray[Any]
    limits: NDArray[Any]
    missing_goes_left: NDArray[Any]
    left: NDArray[Any]
    right: NDArray[Any]
    values: NDArray[Any]


@dataclass(frozen=True)
class TreeEnsemble:
    """Each score is its bias plus the leaf values of its trees.

    Attributes:
        input_count: The number of features.
        roots: The node index of each tree's root, shaped (trees,).
        outputs: The index of each tree's score, shaped (trees,).
        features, limits, missing_goes_left, values: Those of `Tree` for all trees, shaped (nodes,).
        children: The left and the right child of each node, shaped (nodes, 2).
        bias: Shaped (outputs,).
        sums_probabilities: Whether the sums are probabilities, whose log-odds are the scores.
    """

    input_count: int
    roots: IntArray
    outputs: IntArray
    features: IntArray
    limits: FloatArray
    missing_goes_left: BoolArray
    children: IntArray
    values: FloatArray
    bias: FloatArray
    sums_probabilities: bool = False

    @classmethod
    def from_trees(cls, trees: Sequence[Tree], input_count: int, bias: ArrayLike) -> Self:
        """Join and validate trees.

        Args:
            trees: The trees.
            input_count: The number of features.
            bias: The constant of each score, shaped (outputs,).
        """
        if not trees:
            raise InputError("it has no tree")
        bias = np.array(bias, np.float64).ravel()
        for tree in trees:
            _check_tree(tree, input_count, len(bias))
        sizes = [len(tree.features) for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]], dtype=np.int64)
        outputs, *arrays = zip(*trees, strict=True)
        features, limits, missing_goes_left, left, right, values = map(np.concatenate, arrays)
        children = np.column_stack([left, right]).astype(np.int64) + roots.repeat(sizes)[:, None]
        return cls(
            input_count,
            roots,
            np.array(outputs, np.int64),
            features.astype(np.int64),
            limits.astype(np.float64),
            missing_goes_left.astype(bool),
            children,
            np.where(features == LEAF, values, 0).astype(np.float64),
            bias,
        )

    @property
    def output_count(self) -> int:
        """The number of scores."""
        return len(self.bias)

    def compute_sums(self, X: FloatArray) -> FloatArray:
        """Return the sums (events, outputs) for features `X` (events, features); NaN is missing."""
        from photrig.frontends.tree_kernel import add_leaf_values  # numba takes a second to start.

        sums = np.tile(self.bias, (len(X), 1))
        nodes = self.features, self.limits, self.missing_goes_left, self.children, self.values
        add_leaf_values(np.ascontiguousarray(X, np.float64), self.roots, self.outputs, *nodes, sums)
        return sums

    def compute_scores(self, X: FloatArray) -> FloatArray:
        """Return the scores (events, outputs) for `X` as in `compute_sums`."""
        sums = self.compute_sums(X)
        return compute_log_odds(sums) if self.sums_probabilities else sums

    def scale_inputs(self, gains: FloatArray, offsets: FloatArray) -> Self:
        """Return these trees applied to X * `gains` + `offsets`, both shaped (features,)."""
        limits = (self.limits - offsets[self.features]) / gains[self.features]
        # A value that equals a limit must still go left after these rounding errors.
        margins = 1e-14 * (np.abs(offsets / gains)[self.features] + np.abs(limits))
        return replace(self, limits=limits + np.where(np.isfinite(limits), margins, 0))

    def route_missing_as(self, values: ArrayLike) -> Self:
        """Return these trees with each missing feature read as `values`, shaped (features,)."""
        node_values = np.broadcast_to(values, self.input_count)[self.features]
        return replace(self, missing_goes_left=node_values <= self.limits)


def compute_log_odds(probabilities: FloatArray) -> FloatArray:
    """Return the log-odds of `probabilities`, of any shape, shrunk by MIN_PROBABILITY."""
    shrunk = MIN_PROBABILITY + (1 - 2 * MIN_PROBABILITY) * probabilities.clip(0, 1)
    return np.log(shrunk / (1 - shrunk))


def convert_float32_limits(limits: NDArray[Any]) -> FloatArray:
    """Return the highest doubles that are at most `limits` after rounding to single precision."""
    with np.errstate(over="ignore"):
        rounded = limits.astype(np.float32)
        below = np.where(rounded > limits, np.nextafter(rounded, -np.float32(np.inf)), rounded)
        midpoints = (below.astype(np.float64) + np.nextafter(below, np.float32(np.inf))) / 2
        is_tie_below = midpoints.astype(np.float32) == below
    return np.where(is_tie_below, midpoints, np.nextafter(midpoints, -np.inf))


def _check_tree(tree: Tree, input_count: int, output_count: int) -> None:
    """Refuse indices out of range and cycles, which the compiled loop does not check."""
    is_split = tree.features != LEAF
    children = np.r_[tree.left[is_split], tree.right[is_split]]
    if not (
        0 <= tree.output < output_count
        and len({len(array) for array in tree[1:]}) == 1
        and np.all((tree.features >= LEAF) & (tree.features < input_count))
        and np.all((children > 0) & (children < len(is_split)))
        and len(np.unique(children)) == len(children)
    ):
        raise InputError("a tree has an invalid feature, output or child")
    if np.isnan(tree.limits[is_split]).any() or not np.isfinite(tree.values[~is_split]).all():
        raise InputError("a tree has a threshold or a leaf that is not a number")
