"""Regenerate the reference models, designs and firmware from the embedded jets.

scripts/setup && .venv/bin/python firmware/regenerate.py
"""

import json
from pathlib import Path

from photrig import Design, assess, load_jets
from photrig.backends.registry import load_writer
from photrig.backends.request import Request
from photrig.events.dataset import open_dataset
from photrig.events.options import DataRequest
from photrig.flow.fit import fit_model
from photrig.flow.quantize import quantize_events
from photrig.lowering.goal import Goal
from photrig.metrics.goals import RateOptions
from photrig.metrics.roc import auc
from photrig.report.budget import budget_section
from photrig.report.section import format_sections_json
from photrig.verify.vectors import generate_test_vectors

GOALS = {
    "top_substrate": Goal(),
    "top_compact": Goal(form="compact", max_luts=100),
    "top_reloadable": Goal(form="compact", max_luts=600, reloadable=True),
}
VECTOR_COUNT = 256


def write_designs(models_directory: Path) -> None:
    """Train the model, quantize it for each goal, and save all in `models_directory`."""
    dataset = open_dataset(DataRequest())
    model, events = fit_model(dataset), dataset.read()
    model.save(models_directory / "top_qelm.json")
    for name, goal in GOALS.items():
        lowered, _ = quantize_events(model, dataset, events, goal, RateOptions())
        lowered.design.save(models_directory / f"{name}.json")


def report(design: Design) -> dict:
    test = open_dataset(DataRequest(), design.data).read().test
    budget = json.loads(format_sections_json([budget_section(assess(design))]))
    fixed = {"auc": round(auc(test.y, design.emulate(test.X)), 4), "events": len(test)}
    return {"fixed": fixed, "latency": budget["latency"], "resources": budget["resources"]}


def write_firmware(models_directory: Path, firmware_directory: Path) -> None:
    """Export the designs saved in `models_directory` to `firmware_directory`, with reports."""
    for name in GOALS:
        design = Design.load(models_directory / f"{name}.json")
        codes = generate_test_vectors(design, load_jets()[0][:2000])
        codes = codes[:: len(codes) // VECTOR_COUNT][:VECTOR_COUNT]
        for language in ("verilog", "vhdl") if name == "top_compact" else ("verilog",):
            load_writer(language)(
                design, codes, firmware_directory / name / language, Request(name)
            )
        (firmware_directory / name / "report.json").write_text(
            json.dumps(report(design), indent=1) + "\n"
        )


if __name__ == "__main__":
    root = Path(__file__).resolve().parents[1]
    write_designs(root / "models")
    write_firmware(root / "models", root / "firmware")
