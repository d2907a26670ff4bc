"""Small synthetic events with a set, for the tests of SetQELM."""

import numpy as np


def generate_sets(event_count, set_size=6, class_count=2, seed=0):
    """Return sets (events, set size, 2) of an energy and an angle, and each event's class.

    The class sets the spread of the angles, so no linear function of the columns separates them.
    Some sets are empty.
    """
    rng = np.random.default_rng(seed)
    y = np.arange(event_count) % class_count
    energies = 1 + rng.exponential(20, (event_count, set_size))
    angles = rng.normal(size=(event_count, set_size)) * 0.1 * 2.5 ** y[:, None]
    counts = rng.binomial(set_size, 0.7, event_count)
    counts[::97] = 0
    is_present = np.arange(set_size) < counts[:, None]
    return np.stack([energies, angles], axis=2) * is_present[..., None], y


def scatter_elements(X, padding_count, seed):
    """Return the sets `X` with more padding, and with each event's slots in a random order."""
    padded = np.pad(X, ((0, 0), (0, padding_count), (0, 0)))
    order = np.random.default_rng(seed).random(padded.shape[:2]).argsort(axis=1)
    return np.take_along_axis(padded, order[..., None], axis=1)
