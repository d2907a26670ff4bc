"""The names that the manual of version 0.1.0 shows keep their import paths."""

from importlib import import_module

import pytest

RELEASED_NAMES = {
    "photrig": [
        "Budget",
        "Design",
        "Format",
        "Hardware",
        "InputError",
        "QELM",
        "QELMRegressor",
        "QSVM",
        "QuantumKernel",
        "SVM",
        "Target",
        "Widths",
        "assess",
        "assess_project",
        "export",
        "load",
        "load_budget",
        "load_jets",
        "quantize",
        "retrain",
    ],
    "photrig.backends.qkeras.limits": ["qkeras_obstacle"],
    "photrig.backends.request": ["Request"],
    "photrig.backends.rtl.languages": ["VERILOG"],
    "photrig.verify.rtl": ["check"],
    "photrig.budget.clock": ["Duration"],
    "photrig.budget.limits": ["Allowance", "Budget", "Overhead"],
    "photrig.budget.yosys": ["map_verilog", "synthesise"],
    "photrig.events.cluster": ["using"],
    "photrig.events.dataset": ["open_dataset"],
    "photrig.events.options": ["DataOptions", "DataRequest"],
    "photrig.events.sample": ["load_jets"],
    "photrig.flow.fit": ["fit_model"],
    "photrig.flow.quantize": ["quantize_events"],
    "photrig.flow.rate": ["set_working_points"],
    "photrig.flow.run": ["Job", "run"],
    "photrig.flow.verify": ["verify"],
    "photrig.lowering.goal": ["Goal"],
    "photrig.kernels.hardware": ["repair"],
    "photrig.optics.simulators": ["to_pennylane", "to_strawberryfields"],
    "photrig.optics.timing": ["Bench"],
    "photrig.metrics.goals": ["RateOptions"],
    "photrig.metrics.roc": ["auc", "auc_error", "efficiency_at", "roc_curve"],
    "photrig.report.budget": ["budget_section", "budget_text"],
    "photrig.report.page": ["write_page"],
    "photrig.report.rate": ["rate_section"],
    "photrig.report.section": ["Section", "Table"],
    "photrig.report.style": ["Plot"],
    "photrig.studies.figures": ["Figure"],
    "photrig.studies.kinds": ["Kind"],
    "photrig.studies.study": ["open_study"],
}


@pytest.mark.parametrize("module_name", RELEASED_NAMES)
def test_released_names_are_defined_in_their_modules(module_name):
    module = import_module(module_name)
    for name in RELEASED_NAMES[module_name]:
        assert module_name in ("photrig", getattr(module, name).__module__), name
