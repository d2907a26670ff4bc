"""Every method's Verilog through photrig's one Yosys script, many designs to a process."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from photrig.budget.yosys import LUT_CELL_TYPES, SYNTHESIS_SCRIPT, MappedCells


def synthesise_designs(directory: Path, tops: list[str], flags: str = "") -> list[dict[str, int]]:
    """The cells of each top module, whose source is in the file of its name."""
    # Yosys takes seconds to load its cell library. So each design is flattened alone, as their
    # inner names clash, and all are then mapped side by side as modules that stay apart.
    steps = [
        f"read_verilog -sv {flags} source/{top}.v; hierarchy -top {top}; proc; flatten; "
        f"setattr -mod -unset top; setattr -mod -set keep_hierarchy 1 {top}; design -stash {top}"
        for top in tops
    ]
    steps += [f"design -copy-from {top} {top}" for top in tops]
    steps += [
        "read_verilog all.v",
        f"{SYNTHESIS_SCRIPT} -nodsp -top all",
        f"json -o all.json {' '.join(tops)}",
    ]
    instances = "".join(f"(* keep *) {top} the_{top}();\n" for top in tops)
    with TemporaryDirectory() as temporary_directory:
        Path(temporary_directory, "source").symlink_to(directory.resolve())
        Path(temporary_directory, "all.v").write_text(f"module all;\n{instances}endmodule\n")
        subprocess.run(
            ["yosys", "-qq", "-p", "; ".join(steps)], cwd=temporary_directory, check=True
        )
        modules = json.loads(Path(temporary_directory, "all.json").read_bytes())["modules"]
    return [_count_resources(MappedCells.from_yosys_module(modules[top])) for top in tops]


def _count_resources(cells: MappedCells) -> dict[str, int]:
    resources = cells.to_resources()
    return {
        "lut": resources.lut,
        "inverter": cells.count_cells(["INV"]),
        "ff": resources.ff,
        "depth": resources.depth,
        "lut_depth": cells.compute_depth(LUT_CELL_TYPES),
    }
