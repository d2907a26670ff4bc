"""The accuracy of the default model and design over ten seeds, on test events.

python benchmarks/main_job.py [--data DIR]
"""

import argparse
from pathlib import Path

import numpy as np

from photrig.backends.qkeras.limits import qkeras_obstacle
from photrig.events.dataset import open_dataset
from photrig.events.options import DataOptions, DataRequest
from photrig.flow.fit import fit_model
from photrig.flow.quantize import quantize_events
from photrig.lowering.goal import Goal
from photrig.metrics.goals import RateOptions
from photrig.metrics.roc import auc
from photrig.report.section import Table

HIGGS_10 = (
    *("DER_mass_MMC", "DER_mass_transverse_met_lep", "DER_mass_vis", "DER_pt_h"),
    *("DER_deltar_tau_lep", "DER_pt_tot", "DER_sum_pt", "DER_pt_ratio_lep_tau"),
    *("DER_met_phi_centrality", "PRI_tau_pt"),
)
CASES = {
    "Embedded jets": ((), {}),
    "Top": (("jets.csv",), {"label": "class", "signal": ("t",), "background": ("g", "q")}),
    "Higgs-10": (("higgsml.csv",), {"label": "Label", "signal": ("s",), "features": HIGGS_10}),
}


def evaluate_seed(paths, options):
    dataset = open_dataset(DataRequest(paths, options))
    model, events = fit_model(dataset), dataset.read()
    design = quantize_events(model, dataset, events, Goal(), RateOptions())[0].design
    test = events.test
    float_auc, fixed_auc = (
        auc(test.y, scorer.decision_function(test.X)) for scorer in (model, design)
    )
    return float_auc, abs(fixed_auc - float_auc), not qkeras_obstacle(design)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    directory, rows = parser.parse_args().data, []
    for name, (files, options) in CASES.items():
        paths = tuple(str(directory / file) for file in files)
        runs = [evaluate_seed(paths, DataOptions(**options, seed=seed)) for seed in range(10)]
        float_auc, gaps, exact = np.array(runs).T
        spread = f"{float_auc.mean():.4f} ± {float_auc.std(ddof=1):.4f}"
        rows.append([name, spread, f"{gaps.max():.4f}", f"{exact.sum():.0f} of {len(runs)}"])
    print(Table(["", "float AUC", "largest |fixed - float|", "within QKeras's range"], rows))


if __name__ == "__main__":
    main()
