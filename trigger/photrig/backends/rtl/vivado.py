"""The constraints and the script that implement an RTL export in Vivado, out of context."""

from pathlib import Path

from photrig.backends.options import ExportOptions
from photrig.backends.rtl.languages import HdlSyntax
from photrig.backends.templates import render_template

VIVADO_DIRECTORY = "vivado"  # Within an export. It is the working directory of `VIVADO_COMMAND`.
VIVADO_COMMAND = ("vivado", "-mode", "batch", "-nojournal", "-source", "build.tcl")


def write_vivado_files(output_directory: Path, options: ExportOptions, language: HdlSyntax) -> None:
    """Write the script and the constraints of an export.

    Args:
        output_directory: The directory of the export.
        options: The name of the top level, the part and the clock.
        language: The language of the source.
    """
    directory = output_directory / VIVADO_DIRECTORY
    directory.mkdir(exist_ok=True)
    # The clock-to-output delay of the register that drives an input.
    input_delay_ns = 0.45 if options.target.device.family.is_7_series else 0.1
    for template, file_name in (("build.tcl", "build.tcl"), ("ooc.xdc", f"{options.name}_ooc.xdc")):
        text = render_template(
            f"rtl/templates/{template}.j2",
            name=options.name,
            target=options.target,
            language=language,
            input_delay_ns=input_delay_ns,
            command=" ".join(VIVADO_COMMAND),
        )
        (directory / file_name).write_text(text)
