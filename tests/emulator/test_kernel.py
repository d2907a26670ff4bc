"""Compilation, caching and loading of the kernel, and the choice between it and NumPy."""

import os
import platform
import subprocess
import sys

import llvmlite.binding as llvm
import numpy as np
import pytest
from designs import build_table_design, draw_codes

from photrig import InputError
from photrig.emulator import evaluation, kernel, llvm_compiler
from photrig.emulator.compiled import CompiledEvaluator
from photrig.emulator.elf import load_elf_function
from photrig.emulator.llvm_kernel import build_kernel_module

only_on_x86_linux = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="it needs x86-64 Linux"
)


@pytest.fixture(scope="module")
def object_code():
    cpu = kernel.detect_cpu()
    return llvm_compiler.compile_kernel(cpu, has_avx2=cpu == kernel.AVX2_CPU)


@pytest.fixture
def compilations(tmp_path, monkeypatch, object_code):
    """Start with no kernel in memory or in the cache, and list the compilations."""
    cpus = []
    monkeypatch.setattr(kernel, "user_cache_path", lambda _: tmp_path / "photrig")
    monkeypatch.setattr(kernel, "_kernels", {})
    monkeypatch.setattr(evaluation._Emulator, "uncompiled_cost", 0)
    monkeypatch.setattr(
        llvm_compiler, "compile_kernel", lambda cpu, has_avx2: cpus.append(cpu) or object_code
    )
    return cpus


def assert_kernel_is_exact():
    design = build_table_design()
    codes = draw_codes(design, 200)
    scores = CompiledEvaluator(design.firmware_graph)(codes, raw=False)[:, :1]
    assert scores.tolist() == design.trace(codes, object)[design.score_layer].tolist()


def test_compilation_starts_at_the_threshold_and_errors_keep_their_row(compilations, monkeypatch):
    design = build_table_design()
    X = draw_codes(design, 600).astype(float)
    cost = CompiledEvaluator(design.firmware_graph).estimate_cost(X, raw=True)
    monkeypatch.setattr(evaluation, "MAX_UNCOMPILED_COST", 2.5 * cost)
    invalid = X.copy()
    invalid[599, 1] = np.inf
    results = []
    for expected_count in (0, 1):
        results.append(design.evaluate(X).tolist())
        assert len(compilations) == expected_count
        with pytest.raises(InputError, match='"x1" is inf in row 599'):
            design.evaluate(invalid)
    assert results[0] == results[1]


def test_code_is_cached_on_disk_and_a_corrupt_entry_is_recompiled(compilations, tmp_path):
    assert not kernel.is_kernel_compiled()
    assert_kernel_is_exact()
    kernel._kernels.clear()
    assert kernel.is_kernel_compiled()
    assert_kernel_is_exact()
    assert len(compilations) == 1
    (file,) = (tmp_path / "photrig" / "emulators").iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    kernel._kernels.clear()
    assert_kernel_is_exact()
    assert len(compilations) == 2


def test_an_unusable_cache_directory_is_ignored(compilations, tmp_path):
    (tmp_path / "photrig").write_text("a file instead of the directory")
    assert_kernel_is_exact()
    assert_kernel_is_exact()
    assert len(compilations) == 1


def test_llvm_loads_the_kernel_where_the_elf_loader_cannot(compilations, monkeypatch):
    monkeypatch.setattr(kernel, "load_elf_function", lambda code: None)
    assert_kernel_is_exact()


@only_on_x86_linux
def test_elf_loader_declines_a_reference_to_another_library(object_code):
    module = llvm.parse_assembly(
        "declare i32 @rand() define i32 @run() {call i32 @rand() ret i32 %1}"
    )
    assert load_elf_function(llvm_compiler._create_machine("generic").emit_object(module)) is None
    assert load_elf_function(object_code)


@only_on_x86_linux
def test_a_cached_kernel_runs_without_llvm(compilations, tmp_path):
    kernel.load_kernel()
    build_table_design().save(tmp_path / "design.json")
    script = """
import sys, numpy, photrig
from photrig.emulator import kernel
design = photrig.load(sys.argv[1])
design.emulate(numpy.zeros((3, len(design.inputs))))
assert kernel._kernels and "llvmlite" not in sys.modules
"""
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-c", script, tmp_path / "design.json"], env=environment, check=True
    )


def test_portable_kernel_compiles_to_vector_code_for_arm():
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple("aarch64-unknown-linux-gnu").create_target_machine()
    module = llvm_compiler.optimize_module(build_kernel_module(has_avx2=False), machine)
    assembly = machine.emit_assembly(module)
    assert "\tmla\tv" in assembly
    assert "\tbl\t" not in assembly  # It calls no library.
