"""The emulator's kernel as machine code, which is compiled once and cached on disk."""

import hashlib
import platform
import sys
from collections.abc import Callable
from contextlib import suppress
from ctypes import CFUNCTYPE, c_bool, c_int64, c_void_p
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np
from platformdirs import user_cache_path

from photrig.emulator.elf import load_elf_function
from photrig.files import stage_file

type Kernel = Callable[..., bool]  # It takes `llvm_state.KernelArguments`.

AVX2_CPU = "x86-64-v3"

_SIGNATURE = CFUNCTYPE(c_bool, *[c_void_p] * 5, *[c_int64] * 5)
_DIGEST_SIZE = 32

_kernels: dict[str, Kernel] = {}
_lock = Lock()


def load_kernel(cpu: str | None = None) -> Kernel:
    """Return the kernel for the LLVM processor `cpu`, by default this one; compile it if needed."""
    cpu = cpu or detect_cpu()
    with _lock:
        if cpu not in _kernels:
            code = _read_cached_code(cpu) or _compile_and_cache(cpu)
            _kernels[cpu] = _SIGNATURE(_load_code(code, cpu))
        return _kernels[cpu]


def is_kernel_compiled() -> bool:
    """Return whether this processor's kernel is in memory or in the cache."""
    return detect_cpu() in _kernels or _get_cache_path(detect_cpu()).is_file()


@cache
def detect_cpu() -> str:
    """Return LLVM's name for the instruction set of this processor, as NumPy detected it."""
    extensions = np.show_config("dicts").get("SIMD Extensions", {})
    available = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    levels = {"X86_V3": AVX2_CPU, "X86_V2": "x86-64-v2"}
    return next((cpu for level, cpu in levels.items() if level in available), "generic")


def _load_code(code: bytes, cpu: str) -> int:
    is_x86_linux = sys.platform == "linux" and platform.machine() == "x86_64"
    if is_x86_linux and (address := load_elf_function(code)):
        return address
    from photrig.emulator.llvm_compiler import load_object_file

    return load_object_file(code, cpu)


@cache
def _hash_sources() -> str:
    directory, digest = Path(__file__).parent, hashlib.sha256()
    for source in sorted([directory / "bytecode.py", *directory.glob("llvm_*.py")]):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:32]


def _get_cache_path(cpu: str) -> Path:
    name = f"{sys.platform}-{platform.machine()}-{cpu}-{_hash_sources()}"
    return user_cache_path("photrig") / "emulators" / name


def _read_cached_code(cpu: str) -> bytes | None:
    """Return the cached object file if its leading SHA-256 digest matches."""
    with suppress(OSError):
        content = _get_cache_path(cpu).read_bytes()
        if hashlib.sha256(content[_DIGEST_SIZE:]).digest() == content[:_DIGEST_SIZE]:
            return content[_DIGEST_SIZE:]
    return None


def _compile_and_cache(cpu: str) -> bytes:
    from photrig.emulator.llvm_compiler import compile_kernel

    code = compile_kernel(cpu, has_avx2=cpu == AVX2_CPU)
    with suppress(OSError), stage_file(_get_cache_path(cpu)) as path:  # It may be read-only.
        path.write_bytes(hashlib.sha256(code).digest() + code)
    return code
