"""Compilation of the kernel with llvmlite, numba's back end."""

from typing import Any

import llvmlite.binding as llvm

from photrig.emulator.llvm_kernel import build_kernel_module

_engines: list[Any] = []  # An engine frees its code when it is deleted.


def compile_kernel(cpu: str, *, has_avx2: bool) -> bytes:
    """Return the kernel's object file for the LLVM processor `cpu`, which `has_avx2` or not."""
    machine = _create_machine(cpu)
    return machine.emit_object(optimize_module(build_kernel_module(has_avx2=has_avx2), machine))


def optimize_module(assembly: str, machine: Any) -> Any:
    """Return the module of the LLVM `assembly`, optimised for the target `machine`."""
    module = llvm.parse_assembly(assembly)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    # The standard pipelines would unroll loops, and turn portable byte shuffles into loads.
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    return module


def load_object_file(code: bytes, cpu: str) -> int:
    """Load the object file `code` for the processor `cpu`, and return the kernel's address."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _create_machine(cpu))
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return engine.get_function_address("run")


def _create_machine(cpu: str) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_default_triple()
    return target.create_target_machine(cpu, reloc="pic", codemodel="small", jit=True)
