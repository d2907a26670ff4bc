"""Every consumer of a graph rejects an operation that it does not implement, by name."""

import re
from pathlib import Path

import numpy as np
import pytest
from designs import build_affine, build_design

from photrig import Format, InputError, Target, assess, export
from photrig.backends.qkeras.limits import qkeras_obstacle
from photrig.backends.registry import BACKENDS, load_writer
from photrig.backends.request import Request
from photrig.budget.estimate import estimate_latency_and_resources, estimate_lut_upper_bound
from photrig.budget.hls_estimate import estimate_hls_project
from photrig.emulator.compiled import CompiledEvaluator
from photrig.flow.verify import verify
from photrig.ir.operations import BaseOperation
from photrig.ir.ports import FeaturePort
from photrig.ir.registers import build_register_map

MESSAGE = r'Negate of layer "negated"'
CODES = np.zeros((64, 2), np.int64)


class Negate(BaseOperation, frozen=True):
    def derive_formats(self, inputs):
        return tuple(Format(-source.high, -source.low, source.exponent) for source in inputs)

    def apply(self, codes, inputs):
        return -codes


@pytest.fixture(scope="module")
def design():
    ports = [FeaturePort(name, Format.from_bits(4)) for name in "ab"]
    readout = build_affine("readout", ["negated"], [[1, 2]], [0], 0)
    return build_design(ports, [Negate("negated", ("input",)), readout])


CONSUMERS = {
    "emulate": lambda design: design.emulate(CODES),
    "llvm evaluator": lambda design: CompiledEvaluator(design.firmware_graph)(CODES, raw=False),
    "register map": lambda design: build_register_map(design.firmware_graph),
    "rtl estimate": lambda design: estimate_latency_and_resources(design, Target()),
    "lut bound": lambda design: estimate_lut_upper_bound(design, Target()),
    "hls estimate": lambda design: estimate_hls_project(design, Request()),
    "assess": assess,
    "verify": verify,
}


@pytest.mark.parametrize("consumer", CONSUMERS)
def test_evaluators_and_estimators_reject_it(design, consumer):
    with pytest.raises(InputError, match=MESSAGE):
        CONSUMERS[consumer](design)


@pytest.mark.parametrize("backend", BACKENDS)
def test_back_ends_reject_it_and_write_nothing(design, backend, tmp_path):
    with pytest.raises(InputError, match=MESSAGE):
        export(design, backend, tmp_path / "out")
    assert not list(tmp_path.iterdir())
    with pytest.raises(InputError, match=MESSAGE):  # Without the emulator's earlier rejection.
        load_writer(backend)(design, CODES, tmp_path, Request())


def test_qkeras_names_it_as_the_obstacle(design):
    assert MESSAGE in qkeras_obstacle(design)


def test_the_manual_lists_every_file_that_dispatches_on_operations():
    root = Path(__file__).parents[1]
    package = root / "trigger" / "photrig"
    expected = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if "reject_operation(" in path.read_text()
    }
    section = (root / "docs" / "architecture.md").read_text().split("### A new operation")[1]
    section = section.partition("\n## ")[0]
    assert set(re.findall(r"`([\w/]+\.py)`", section)) == expected
