"""A shared library with `create_model` and `destroy_model` that wraps the HLS project's C++."""

import math
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from photrig.arrays import IntArray
from photrig.backends.cmssw.cpp_types import (
    CppScalarType,
    iterate_scalar_members,
    parse_pointee_type,
    parse_scalar_type,
)
from photrig.backends.cmssw.options import CmsswOptions
from photrig.backends.element_stream import plan_element_stream
from photrig.backends.fixed_point import (
    FixedPointType,
    convert_to_integer_formats,
    format_ap_int_type,
)
from photrig.backends.hls.interface import TopInterface
from photrig.backends.hls.options import HlsOptions
from photrig.backends.hls.project import write_firmware
from photrig.backends.hls.testbench import write_vectors
from photrig.backends.port_names import escape_markdown
from photrig.backends.templates import render_template
from photrig.design.design import Design
from photrig.design.port_table import list_external_logic
from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.ir.ports import INPUT_LAYER, FeaturePort
from photrig.ir.registers import build_register_map

_DOUBLE_SIGNIFICAND_BITS = 53


def write_cmssw_plugin(
    design: Design, codes: IntArray, output_directory: Path, options: CmsswOptions
) -> None:
    """Write the plug-in's sources, its Makefile, its README and the test vectors.

    Args:
        design: The design to export. The HLS back end must support all of its operations.
        codes: The test vectors, shaped (events, inputs).
        output_directory: An empty directory.
        options: The model's name and version, and the caller's C++ types.
    """
    model_name = f"{options.name}_v{options.model_version}"
    # The plug-in takes whole events. With all elements at once, the bits are the same, and there
    # are no static accumulators that CMSSW's threads would share.
    plan_element_stream(design, options.elements_per_cycle)
    hls_options = HlsOptions(
        options.name,
        options.target,
        top=options.top,
        objects=options.objects,
        min_objects=options.min_objects,
    )
    interface = TopInterface(design, hls_options)
    files = {
        f"{model_name}_emulator.cpp": "emulator.cpp",
        "Makefile": "Makefile",
        "README.md": "README.md",
    }
    if options.top == "array":
        input_type = _resolve_input_type(design, options).type_name
        output_type = FixedPointType.from_formats(design.output_formats).to_ap_fixed()
        result_type, result_count = parse_pointee_type(
            options.result_type or f"{output_type}[{len(design.output_formats)}]"
        )
        results = _map_outputs_to_members(design, result_type, result_count)
    else:
        input_type, result_type, results = f"{model_name}::inputs_t", f"{model_name}::outputs_t", []
        files[f"{model_name}_interface.h"] = "ports.h"
    registers = _split_register_values(design, interface)
    for file_name, template in files.items():
        text = render_template(
            f"cmssw/{template}.j2",
            design=design,
            options=options,
            interface=interface,
            name=options.name,
            model=model_name,
            input_type=input_type,
            set_type=_format_set_type(interface, input_type) if options.top == "array" else None,
            result_type=result_type,
            results=results,
            registers=registers,
            arguments=_list_arguments(interface, list(registers)),
            external_logic=list_external_logic(design),
            escape=escape_markdown,
        )
        (output_directory / file_name).write_text(text, "utf-8")
    with TemporaryDirectory(dir=output_directory) as project:
        write_firmware(design, Path(project), hls_options, namespace=model_name)
        Path(project, "firmware").rename(output_directory / "firmware")
    write_vectors(design, codes, output_directory, options)


def _format_set_type(interface: TopInterface, input_type: str) -> str | None:
    """Return the C++ type of an event with a set of any length, or None if there is no set."""
    if not (feature_count := len(interface.set_features)):
        return None
    elements = f"std::vector<std::array<{input_type}, {feature_count}>>"
    other_count = len(interface.inputs) - feature_count
    others = f"std::array<{input_type}, {other_count}>"
    return f"std::pair<{others}, {elements}>" if other_count else elements


def _split_register_values(design: Design, interface: TopInterface) -> dict[str, list[int]]:
    """Return the constants of each register array of the top function, by the array's name."""
    values = (register.value for register in build_register_map(design.firmware_graph))
    arrays = interface.arrays.registers.variables if interface.arrays.registers else {}
    return {name: list(islice(values, size)) for name, size in arrays.items()}


def _list_arguments(interface: TopInterface, register_names: list[str]) -> list[str]:
    """Return the C++ expression that the plug-in passes for each parameter of the top function."""
    registers = [f"{name}_" for name in register_names]
    if interface.options.top == "array":
        return ["codes_", *registers, "outputs_"]
    inputs = [port.identifier for port in interface.inputs]
    outputs = interface.outputs
    if interface.options.top == "event":
        inputs, outputs = [*inputs, "object_valid"], interface.accept_bits
    return [
        *(f"inputs_.{name}" for name in inputs),
        *registers,
        *(f"outputs_.{port.identifier}" for port in outputs),
    ]


def _resolve_input_type(design: Design, options: CmsswOptions) -> CppScalarType:
    code_formats = convert_to_integer_formats(design.formats[INPUT_LAYER])
    default = "double" if options.caller_passes == "values" else format_ap_int_type(code_formats)
    input_type = parse_scalar_type(options.input_type or default)
    if input_type.bits - input_type.signed > _DOUBLE_SIGNIFICAND_BITS:
        raise InputError(
            f"`input_type`={input_type.type_name} has more than {_DOUBLE_SIGNIFICAND_BITS} bits"
        )
    if options.caller_passes == "codes":
        # A code that wraps in the caller's type would be read as a different, valid code.
        for port, code_format in zip(design.inputs, code_formats, strict=True):
            if not input_type.can_represent(code_format):
                raise InputError(
                    f'`input_type`={input_type.type_name} cannot hold the codes of "{port.name}", '
                    f"{code_format.low} to {code_format.high}; widen it, or see `input_formats` "
                    "and `caller_passes`"
                )
    else:
        for port in design.inputs:
            _check_value_type(input_type, port)
    return input_type


def _check_value_type(input_type: CppScalarType, port: FeaturePort) -> None:
    """Reject a type in which the caller's values would wrap, or be coarser than the port's step."""
    # The port's values, rounded outwards to the power of two at or below its step.
    low, high = (port.format.low * port.scale, port.format.high * port.scale)
    values = Format(math.floor(low), math.ceil(high), port.format.exponent)
    if not input_type.can_represent(values):
        raise InputError(
            f'`input_type`={input_type.type_name} cannot hold the values of "{port.name}", '
            f"{port.format.low * port.step:g} to {port.format.high * port.step:g} in steps of "
            f"{port.step:g}; use a wider type, such as double, or see `input_formats`"
        )


def _map_outputs_to_members(
    design: Design, result_type: str, result_count: int
) -> list[tuple[str, CppScalarType]]:
    """Return the C++ expression and type of the result's member for each of the first outputs."""
    output_formats = design.output_formats
    all_members = (
        member
        for index in range(result_count)
        for member in iterate_scalar_members(result_type, f"result[{index}]")
    )
    members = list(islice(all_members, len(output_formats) + 1))
    if len(members) > len(output_formats):
        raise InputError(
            f"`result_type` holds more numbers than the design's {len(output_formats)} outputs "
            "(its scores, then its accept bits)"
        )
    for index, ((_, scalar_type), output) in enumerate(zip(members, output_formats, strict=False)):
        if not scalar_type.can_represent(output):
            raise InputError(
                f"{scalar_type.type_name} in `result_type` cannot hold output {index}, which is "
                f"an {FixedPointType.from_formats([output]).to_ap_fixed()}; widen it, or quantize "
                "with `score_format`"
            )
    return members
