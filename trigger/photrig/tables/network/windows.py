"""The candidate windows of a table network: ports, finer parts of them, and couplings."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.ir.formats import Format
from photrig.tables.windows import WINDOW_BITS, Window

_SAMPLE_EVENT_COUNT = 4000
_COUPLING_LUTS = 14
_ZOOM_TAIL_FRACTIONS = (0.12, 0.3)
_MIN_COUPLED_CORRELATION = 0.7


def select_windows(
    codes: IntArray,
    formats: Sequence[Format],
    port_indices: Sequence[int],
    compute_scores: Callable[[IntArray], FloatArray],
) -> tuple[list[Window], list[Window], list[Window]]:
    """Return the windows that cover the ports, the zooms and the couplings, the best ones first.

    Args:
        codes: Port codes in random order, shaped (events, ports).
        formats: The format of each port.
        port_indices: The ports to use.
        compute_scores: From port codes to the teacher's targets, shaped (outputs, events).
    """
    codes, weights = codes[:_SAMPLE_EVENT_COUNT], np.ones(min(len(codes), _SAMPLE_EVENT_COUNT))
    scores = compute_scores(codes)
    windows, zooms, errors = [], [], {}
    for index in port_indices:
        full = Window(((index, 1),), formats[index].low, formats[index].bits - WINDOW_BITS, 0)
        window = full.refine_range(codes, weights, tail_fraction=0.01, min_extra_bits=1) or full
        windows += [full] if window is full else [full, window]
        # The change of the scores when a port moves by one address of a 5-bit table.
        moved = codes.copy()
        moved[:, index] += 2 << max(window.shift, 0)
        errors[index] = np.mean((compute_scores(moved) - scores) ** 2, axis=0)
        for gain, zoom in _iterate_zooms(window, codes, errors[index]):
            zooms.append((gain * float(errors[index].mean()), zoom))
    couplings = [
        (gain * math.sqrt(errors[first].mean() * errors[second].mean()), window)
        for first, second in combinations(port_indices, 2)
        for gain, window in _iterate_couplings(first, second, codes)
    ]
    return windows, _sort_by_value(zooms), _sort_by_value(couplings)


def _sort_by_value(pairs: list[tuple[float, Window]]) -> list[Window]:
    return [window for _, window in sorted(pairs, key=lambda pair: -pair[0])]


def _iterate_zooms(
    window: Window, codes: IntArray, errors: FloatArray
) -> Iterator[tuple[float, Window]]:
    """Yield finer windows where the `errors` of the coarse one lie, with the fraction they save."""
    weights = errors + 1e-3 * errors.mean() + 1e-30
    for index, tail_fraction in enumerate(_ZOOM_TAIL_FRACTIONS):
        zoom = window.refine_range(codes, weights, tail_fraction=tail_fraction, min_extra_bits=1)
        if zoom:
            yield 4.0**-index, zoom
            window = zoom


def _iterate_couplings(first: int, second: int, codes: IntArray) -> Iterator[tuple[float, Window]]:
    """Yield the one-adder combination of two correlated ports that varies least, with its gain."""
    columns = codes[:, [first, second]].T
    (first_variance, covariance), (_, second_variance) = np.cov(columns)
    if covariance**2 <= _MIN_COUPLED_CORRELATION**2 * first_variance * second_variance:
        return
    exponent = round(math.log2(first_variance / second_variance) / 2)
    weights = 1 << max(-exponent, 0), -int(np.sign(covariance)) << max(exponent, 0)
    sums = np.array(weights) @ columns
    if sums.min() == sums.max():
        return
    shift = max(int(np.ptp(sums)).bit_length() + 1 - WINDOW_BITS, 0)
    taps = tuple(zip((first, second), weights, strict=True))
    full = Window(taps, int(sums.min()) >> shift << shift, shift, 0)
    window = full.refine_range(codes, np.ones(len(codes)), tail_fraction=0.02, min_extra_bits=1)
    window = replace(window or full, lut_count=_COUPLING_LUTS)
    yield weights[0] ** 2 * first_variance / sums.var(), window
