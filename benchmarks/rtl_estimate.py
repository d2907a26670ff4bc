"""The instant estimate against Yosys, on trained designs of both forms.

python benchmarks/rtl_estimate.py [--data DIR]
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from main_job import CASES

from photrig.backends.request import Request
from photrig.backends.rtl.languages import VERILOG
from photrig.backends.rtl.project import RtlProject
from photrig.budget.estimate import estimate_latency_and_resources, estimate_lut_upper_bound
from photrig.budget.yosys import map_verilog
from photrig.events.dataset import open_dataset
from photrig.events.options import DataOptions, DataRequest
from photrig.flow.fit import fit_model
from photrig.flow.lowering import quantize
from photrig.report.section import Table

DESIGNS = [
    ("Embedded jets", "substrate", {}, {}),
    ("Embedded jets", "compact", {}, {"form": "compact"}),
    ("Top", "histogram", {"measurement": "histogram"}, {}),
    ("Top", "substrate, 10 bits", {}, {"bits": 10}),
    ("Top", "compact, at most 30 LUTs", {}, {"form": "compact", "max_luts": 30}),
    ("Higgs-10", "substrate", {}, {}),
    ("Higgs-10", "substrate, reloadable", {}, {"reloadable": True}),
    ("Higgs-10", "compact, at most 100 LUTs", {}, {"form": "compact", "max_luts": 100}),
    ("Higgs-10", "compact, reloadable", {}, {"form": "compact", "reloadable": True}),
    ("Embedded jets", "compact, event of 12 objects", {}, {"form": "compact"}),
]
INTERFACES = {"compact, event of 12 objects": {"top": "event", "objects": 12, "min_objects": 2}}


def train_design(directory, case, model_options, options):
    files, data = CASES[case]
    paths = tuple(str(directory / file) for file in files)
    dataset = open_dataset(DataRequest(paths, DataOptions(**data, seed=7)))
    events = dataset.read().development
    return quantize(fit_model(dataset, **model_options), events.X, events.y, **options)


def map_design(design, request, preamble=""):
    with TemporaryDirectory() as directory:
        source = RtlProject(design, request, VERILOG).write_source(Path(directory))
        source.write_text(preamble + source.read_text())
        return map_verilog([source], request.name, dsp=True)


def compare_estimate(design, request):
    start = time.process_time()
    latency, estimated = estimate_latency_and_resources(design, request.target, request)
    seconds = time.process_time() - start
    cells = map_design(design, request)
    synthesised = cells.to_resources()
    generic = map_design(design, request, "`define PHOTRIG_GENERIC\n").to_resources()
    pairs = [
        f"{getattr(estimated, k):,} / {getattr(synthesised, k):,}"
        for k in ("lut", "ff", "carry", "dsp")
    ]
    bound = "" if request.objects else f"{estimate_lut_upper_bound(design, request.target):,}"
    counts = cells.count_cells(["INV"]), synthesised.depth, generic.lut, latency.cycles
    return [*pairs, bound, *(f"{count:,}" for count in counts), f"{seconds:.2f}"]


def measure_row(directory, case, name, *options):
    design = train_design(directory, case, *options)
    return [f"{case}, {name}", *compare_estimate(design, Request(**INTERFACES.get(name, {})))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    directory = parser.parse_args().data
    rows = [measure_row(directory, *entry) for entry in DESIGNS]
    header = ["estimate / Yosys", "LUT", "FF", "carry", "DSP", "bound", "INV", "depth"]
    print(Table([*header, "generic LUT", "cycles", "estimate's CPU s"], rows))


if __name__ == "__main__":
    main()
