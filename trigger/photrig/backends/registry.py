"""The back ends by name. A back end's modules are imported only when they are used.

To add a back end, write its module in this package and add one line to `BACKENDS`. `export`,
`verify` and their commands take the choices, options and verifiers from that table.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from photrig.backends.options import ExportOptions
from photrig.errors import InputError, format_unknown_name


@dataclass(frozen=True)
class Backend:
    """The parts of a back end, each as "module:name".

    Attributes:
        writer: A function in `photrig.backends`, called as
            `write(design, codes, output_directory, options)`. `codes` are the test vectors, shaped
            (events, inputs), and the directory is empty.
        options: The class of its `options`, in `photrig.backends`: `ExportOptions` or a subclass.
            `photrig export --help` imports this module.
        verifier: A function in `photrig.verify`, if there is one, called as
            `check(design, codes, options)` with `VerificationOptions`. It returns a
            `VerificationResult`.
    """

    writer: str
    options: str = "options:ExportOptions"
    verifier: str | None = None


BACKENDS = {
    "qkeras": Backend("qkeras.model:write_qkeras_model", verifier="qkeras:check_qkeras"),
    "hls": Backend("hls.project:write_hls_project", "hls.options:HlsOptions", "hls:check_hls"),
    "cmssw": Backend("cmssw.plugin:write_cmssw_plugin", "cmssw.options:CmsswOptions"),
    "emp": Backend("emp.patterns:write_pattern_files", "emp.options:EmpOptions"),
    "verilog": Backend("rtl.project:write_verilog", "options:FirmwareOptions", "rtl:check_verilog"),
    "vhdl": Backend("rtl.project:write_vhdl", "options:FirmwareOptions", "rtl:check_vhdl"),
    "qonnx": Backend("qonnx.model:write_qonnx_model", verifier="qonnx:check_qonnx"),
}


def load_writer(backend_name: str) -> Callable[..., None]:
    """Import and return the writer of the back end `backend_name`."""
    return resolve_name(f"photrig.backends.{_get_backend(backend_name).writer}")


def load_options_class(backend_name: str) -> type[ExportOptions]:
    """Import and return the class of the options of the back end `backend_name`."""
    return resolve_name(f"photrig.backends.{_get_backend(backend_name).options}")


def build_options(backend_name: str, /, **values: Any) -> ExportOptions:
    """Return the validated options of a back end.

    Args:
        backend_name: A key of `BACKENDS`.
        values: Option values by name. An option of another back end is accepted only with its
            default value, because any other value would be ignored.
    """
    options_class = load_options_class(backend_name)
    defaults = options_class.get_defaults()
    for name, value in values.items():
        if name not in defaults:
            _check_foreign_option(backend_name, name, value)
    return options_class(**{name: values[name] for name in defaults if name in values})


def _get_backend(backend_name: str) -> Backend:
    if backend_name not in BACKENDS:
        raise InputError(format_unknown_name("back end", backend_name, BACKENDS))
    return BACKENDS[backend_name]


def _check_foreign_option(backend_name: str, name: str, value: object) -> None:
    for owner in BACKENDS:
        if name in (defaults := load_options_class(owner).get_defaults()):
            if value != defaults[name]:
                raise InputError(f'`{name}` is for `to`="{owner}", not `to`="{backend_name}"')
            return
    known_names = load_options_class(backend_name).get_defaults()
    raise InputError(format_unknown_name("export option", name, known_names))
