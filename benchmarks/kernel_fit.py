"""One QSVM fit at 20 qubits, and its solver against scikit-learn's SVC.

    python benchmarks/kernel_fit.py EVENTS.parquet [--events 50000]

The file comes from "photrig generate", with twice that many rows. Jets have only 15 independent
features, so their pT, eta and three logarithms are added.
"""

import argparse
import resource
import time

import numpy as np
import pyarrow.parquet as pq
from sklearn.svm import SVC

from photrig import QSVM
from photrig.learn.svm.smo import TOLERANCE
from photrig.learn.weights import compute_balanced_weights
from photrig.metrics.roc import auc

QUBITS = 20


def read_events(path):
    table = pq.read_table(path)
    columns = {name: table[name].to_numpy() for name in table.column_names}
    y = np.isin(columns.pop("class"), ["t", "tth"]).astype(int)
    event = columns.pop("event", np.arange(len(y)))
    if "mass_mmdt" in columns:
        columns |= {f"log {n}": np.log1p(columns[n]) for n in ("mass_mmdt", "multiplicity", "pt")}
    X = np.column_stack(list(columns.values()))
    first = np.random.default_rng(0).random(event.max() + 1)[event] < 0.5
    return X[first], y[first], X[~first], y[~first]


def time_large_fit(X, y, X_test, y_test):
    start = time.perf_counter()
    model = QSVM(QUBITS, max_events=len(y)).fit(X, y)
    fitted = time.perf_counter()
    scores = model.decision_function(X_test)
    print(
        f"fit of {model.n_events_:,} events, with cross-validation: {fitted - start:.0f} s",
        f"scoring of {len(scores):,}: {time.perf_counter() - fitted:.0f} s",
        f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB",
        f"C = {model.C_:g}, {len(model.dual_coef_):,} support vectors",
        f"test AUC {auc(y_test, scores):.4f}",
        sep="\n",
    )


def compare_with_svc(X, y, X_test):
    model = QSVM(QUBITS).fit(X, y)
    angles = model.angles(X)
    gram, test_gram = model.kernel_(angles), model.kernel_(model.angles(X_test), angles)
    exact, default = (
        SVC(kernel="precomputed", C=model.C_, tol=tol)
        .fit(gram, y, compute_balanced_weights(y))
        .decision_function(test_gram)
        for tol in (1e-8, TOLERANCE)
    )
    print(f"At {len(y):,} events, the largest difference in score from SVC with tol=1e-8:")
    for name, scores in ("QSVM", model.decision_function(X_test)), ("SVC", default):
        print(f"  {name} with tol={TOLERANCE}: {np.abs(scores - exact).max():.1e}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--events", type=int, default=50_000)
    arguments = parser.parse_args()
    events = read_events(arguments.file)
    time_large_fit(*(part[: arguments.events] for part in events))
    compare_with_svc(*(part[:5000] for part in events[:3]))
