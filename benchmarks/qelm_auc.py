"""Four-fold AUC of the QELM on the public Higgs and jet data, over five substrates.

python benchmarks/qelm_auc.py [--data DIR]
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedKFold

from photrig.events.options import DataRequest
from photrig.learn.qelm.estimators import QELM
from photrig.metrics.roc import auc
from photrig.report.section import Table
from photrig.studies.study import open_study

STUDIES = Path(__file__).parents[1] / "models"
VARIANTS = {
    "homodyne": {},
    "homodyne, phase 0": {"phase": 0},
    "pnr": {"measurement": "pnr"},
    "histogram": {"measurement": "histogram"},
}


def cross_validate(model, X, y):
    """The mean over folds and substrates, and the spread between the substrates."""
    folds = StratifiedKFold(4, shuffle=True, random_state=0).split(X, y)
    aucs = [
        [
            auc(y[test], fitted.decision_function(X[test]))
            for fitted in model.fit_substrates(X[train], y[train], range(5))
        ]
        for train, test in folds
    ]
    return f"{np.mean(aucs):.4f} ± {np.mean(aucs, axis=0).std(ddof=1):.4f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    directory = parser.parse_args().data
    columns = []
    for study, file in (("higgs", "higgsml.csv"), ("jets", "jets.csv")):
        request = DataRequest((str(directory / file),))
        events = open_study(STUDIES / f"photonic-{study}.toml", request).events
        columns += [
            [
                cross_validate(QELM(readout=readout, **v), events.X, events.y)
                for v in VARIANTS.values()
            ]
            for readout in ("ridge", "logistic")
        ]
    header = ["", "Higgs-10 ridge", "Higgs-10 logistic", "Top ridge", "Top logistic"]
    print(Table(header, list(zip(VARIANTS, *columns, strict=True))))


if __name__ == "__main__":
    main()
