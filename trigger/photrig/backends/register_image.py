"""The file that loads the registers of a reloadable design."""

from photrig.design.design import Design
from photrig.errors import InputError
from photrig.files import PathLike, stage_file
from photrig.ir.registers import build_register_image


def write_register_image(design: Design, path: PathLike) -> None:
    """Write the registers of `design` to `path`, one hexadecimal word per line, for `$readmemh`."""
    if not design.reloadable:
        raise InputError("this design has no registers; quantize it with `reloadable`=True")
    text = "".join(f"{word:08x}\n" for word in build_register_image(design.firmware_graph))
    with stage_file(path) as temporary_path:
        temporary_path.write_text(text)
