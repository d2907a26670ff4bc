"""Seeded features with the distributions of trigger inputs, and tasks that depend on them."""

import numpy as np

FEATURE_KINDS = ("power law", "log-normal", "zero-padded", "integer", "flag", "periodic")


def generate_objects(event_count, seed=0):
    """Return pT, isolation and eta, and labels. The signal's power law in pT is much harder."""
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 2, event_count)
    signal_pt = 20 * (1 + rng.pareto(1.2, event_count)) + 15 * rng.random(event_count)
    pt = np.where(y, signal_pt, 10 * (1 + rng.pareto(3, event_count))).clip(0, 7000)
    isolation = rng.exponential(np.where(y, 0.15, 0.4))
    return np.column_stack([pt, isolation, rng.normal(0, np.where(y, 1.1, 1.6))]), y


def generate_calibration(event_count, seed=0):
    """Return a raw pT with a response of 0.9 ± 0.05 and eta, and the true pT of a power law."""
    rng = np.random.default_rng(seed)
    true_pt = 20 * (1 + rng.pareto(1.5, event_count)).clip(0, 250)
    raw_pt = true_pt * rng.normal(0.9, 0.05, event_count)
    return np.column_stack([raw_pt, rng.normal(0, 1.5, event_count)]), true_pt


def generate_slots(event_count, slot_count, min_occupancy, seed=0):
    """Return pT, eta and phi of ever rarer zero-padded slots, and a log-distance from the mean."""
    rng = np.random.default_rng(seed)
    columns = []
    for occupancy in np.geomspace(1, min_occupancy, slot_count):
        is_present = rng.random(event_count) < occupancy
        columns += [
            is_present * (15 + rng.exponential(20, event_count)),
            is_present * rng.normal(0, 1.5, event_count),
            is_present * rng.uniform(-np.pi, np.pi, event_count),
        ]
    X = np.column_stack(columns)
    return X, np.log(np.sum(((X - X.mean(axis=0)) / X.std(axis=0)) ** 2, axis=1))


def generate_feature(kind, event_count, rng):
    """Return a feature of `kind` in a random unit, and a function of it with a scale of about 1."""
    unit = 10 ** rng.uniform(-3, 3)
    match kind:
        case "power law":
            values = 1 + rng.pareto(rng.uniform(1.2, 3), event_count)
            return unit * values, 2 * np.log(values)
        case "log-normal":
            normal = rng.normal(size=event_count)
            return unit * np.exp(rng.uniform(0.5, 1.5) * normal), normal
        case "zero-padded":
            is_present = rng.random(event_count) < 10 ** rng.uniform(-2, -0.7)
            values = is_present * (1 + rng.exponential(size=event_count))
            return unit * values, 2 * values
        case "integer":
            values = rng.geometric(rng.uniform(0.03, 0.4), event_count) - 1.0
            return values, values / values.std()
        case "flag":
            values = 1.0 * (rng.random(event_count) < 10 ** rng.uniform(-2, -0.3))
            return values, 3 * values
        case "periodic":
            phi = rng.uniform(-np.pi, np.pi, event_count)
            return phi, 1.5 * np.cos(phi)
    raise ValueError(f"unknown feature kind {kind!r}")


def generate_task(kinds, task, event_count, seed):
    """Return features of `kinds`, their labels or targets for `task`, and the noise-free sum."""
    rng = np.random.default_rng(seed)
    columns, effects = zip(*(generate_feature(k, event_count, rng) for k in kinds), strict=True)
    X, total = np.column_stack(columns), np.sum(effects, axis=0)
    noisy = total + rng.normal(0, 0.5, event_count)
    if task == "regression":
        return X, noisy, total
    boundaries = np.quantile(noisy, [0.5] if task == "binary" else [1 / 3, 2 / 3])
    return X, np.digitize(noisy, boundaries), total


def generate_tagged_jets(event_count, seed=0):
    """Return raw pT, eta and width, three classes that the width separates, and the true pT.

    The response falls with |eta| and rises with the true pT, and is smeared by 5%.
    """
    rng = np.random.default_rng(seed)
    true_pt = 30 * (1 - 0.98 * rng.random(event_count)) ** (-1 / 1.2)
    eta, classes = rng.uniform(-3, 3, event_count), rng.integers(0, 3, event_count)
    raw_pt = true_pt * compute_jet_response(true_pt, eta) * rng.normal(1, 0.05, event_count)
    return np.column_stack([raw_pt, eta, rng.normal(classes, 0.5)]), classes, true_pt


def compute_jet_response(true_pt, eta):
    return (0.95 - 0.04 * eta**2) * (1 - 0.15 * (30 / true_pt) ** 0.5)
