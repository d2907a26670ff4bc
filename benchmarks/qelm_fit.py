"""The time to fit a QELM, against the same model built from NumPy and scikit-learn.

    python benchmarks/qelm_fit.py [--events N]

The events are the embedded jets, drawn with replacement and smeared, half top and half QCD. They
keep the real features' correlations, which decide how hard the logistic fit is. Times are CPU
seconds, with one thread on both sides.
"""

import argparse
import time
import warnings
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits
from timing import measure_best_time

from photrig.events.sample import load_jets
from photrig.learn.qelm.estimators import QELM
from photrig.report.section import Table

PENALTY = 1e-3
LOSS_TOLERANCE = 1e-6
SOLVERS = ("newton-cholesky", "newton-cg", "lbfgs", "sag", "saga")
TRIAL_EVENTS = 20_000


def generate_smeared_jets(events):
    X, y = load_jets()
    rng = np.random.default_rng(0)
    labels = np.arange(events) % 2
    rows = np.where(labels, *(rng.choice(np.flatnonzero(y == k), events) for k in (1, 0)))
    return X[rows] * rng.normal(1, 0.02, (events, X.shape[1])), labels


measure_cpu_time = partial(measure_best_time, clock=time.process_time)


def compute_plain_features(model, X):
    """The model's inputs and 5M homodyne features, standardised, as one would first write them."""
    s, (x, p) = model.standardiser_, model.substrate_.output()
    z = np.clip(X - s.center, np.negative(s.half_width), s.half_width) / s.scale
    xs, ps = z @ x.gain, z @ p.gain
    features = np.hstack([z, xs, ps, xs**2 + x.variance, ps**2 + p.variance, xs * ps])
    return StandardScaler(copy=False).fit_transform(features)


def compute_tuned_features(model, X):
    """The same features, written in place into one array, column by column."""
    s, (x, p) = model.standardiser_, model.substrate_.output()
    features = np.empty((len(X), 6 * X.shape[1]), order="F")
    z, xs, ps, xx, pp, xp = np.split(features, 6, axis=1)
    np.subtract(X, s.center, out=z)
    np.clip(z, np.negative(s.half_width), s.half_width, out=z)
    z /= s.scale
    np.matmul(z, x.gain, out=xs)
    np.matmul(z, p.gain, out=ps)
    for left, right, out in ((xs, xs, xx), (ps, ps, pp), (xs, ps, xp)):
        np.multiply(left, right, out=out)
    features -= features.mean(axis=0)
    features /= np.sqrt(np.einsum("ef,ef->f", features, features) / len(X))
    return features


def time_ridge_fits(X, y):
    """The peers are given the inputs' means and spreads, and the penalty, which photrig finds."""
    photrig_seconds, model = measure_cpu_time(lambda: QELM().fit(X, y))
    ensemble_seconds, _ = measure_cpu_time(lambda: QELM().fit_substrates(X, y, range(100)))
    rows = [["ridge", f"{photrig_seconds:.2f}", "", ""]]
    for name, features in (("plain", compute_plain_features), ("tuned", compute_tuned_features)):
        ridge = Ridge(model.penalty_ * len(y), copy_X=False)
        peer_seconds, _ = measure_cpu_time(
            lambda r=ridge, f=features: r.fit(f(model, X), 2.0 * y - 1)
        )
        gap = np.abs(ridge.predict(features(model, X)) - model.decision_function(X)).max()
        times = f"{peer_seconds:.2f}", f"{peer_seconds / photrig_seconds:.1f}"
        rows.append([f"  {name} NumPy + Ridge", *times, f"scores within {gap:.0e}"])
    return [
        *rows,
        [
            "  100 substrates",
            f"{ensemble_seconds:.2f}",
            f"{ensemble_seconds / photrig_seconds:.1f}",
            "",
        ],
    ]


def compute_loss(scores, y, weights):
    return np.logaddexp(0, -scores * (2 * y - 1)).mean() + PENALTY / 2 * np.square(weights).sum()


def time_photrig_logistic(X, y):
    seconds, model = measure_cpu_time(lambda: QELM(readout="logistic", penalty=PENALTY).fit(X, y))
    feature_std = np.r_[
        model.standardiser_.transform(X).std(axis=0), model.transform(X).std(axis=0)
    ]
    return seconds, model, compute_loss(model.decision_function(X), y, model.coef_ * feature_std)


def time_solver(solver, features, y, target_loss, repeats):
    """The time and loss at the loosest tolerance that reaches the goal; infinite if none does."""
    for tolerance in (1e-3, 1e-4, 1e-5):
        peer = LogisticRegression(
            alpha=PENALTY * len(y), solver=solver, tol=tolerance, max_iter=300
        )
        seconds, _ = measure_cpu_time(partial(peer.fit, features, y), repeats)
        reached = compute_loss(peer.decision_function(features), y, peer.coef_)
        if reached < target_loss + LOSS_TOLERANCE or peer.n_iter_.max() >= peer.max_iter:
            break
    return (seconds if reached < target_loss + LOSS_TOLERANCE else np.inf), reached


def time_logistic_fits(X, y):
    """Every solver is tried on a part of the events, and the best two run on all of them."""
    X_trial, y_trial = X[:TRIAL_EVENTS], y[:TRIAL_EVENTS]
    _, model, target_loss = time_photrig_logistic(X_trial, y_trial)
    features = np.ascontiguousarray(compute_tuned_features(model, X_trial))
    ranked = sorted(
        SOLVERS, key=lambda solver: time_solver(solver, features, y_trial, target_loss, 1)
    )
    photrig_seconds, model, target_loss = time_photrig_logistic(X, y)
    features = np.ascontiguousarray(compute_tuned_features(model, X))
    rows = [["logistic", f"{photrig_seconds:.2f}", "", f"loss {target_loss:.7f}"]]
    for solver in ranked[:2]:
        peer_seconds, reached = time_solver(solver, features, y, target_loss, 1)
        name = f"  {solver}, given the features"
        rows.append(
            [
                name,
                f"{peer_seconds:.2f}",
                f"{peer_seconds / photrig_seconds:.1f}",
                f"loss {reached:.7f}",
            ]
        )
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=10**6)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    X, y = generate_smeared_jets(arguments.events)
    with threadpool_limits(1):
        rows = time_ridge_fits(X, y) + time_logistic_fits(X, y)
    print(Table(["fit", "seconds", "times photrig's", "check"], rows))


if __name__ == "__main__":
    main()
