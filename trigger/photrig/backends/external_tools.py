"""Execution of compilers, simulators and synthesis tools."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from photrig.errors import MissingToolError

_INSTALL_COMMANDS = {
    "g++": "apt install g++",
    "ghdl": "apt install ghdl",
    "make": "apt install make",
    "verilator": "apt install verilator, or conda install -c conda-forge verilator",
    "yosys": "conda install -c conda-forge yosys",
}
_LOG_TAIL_LINE_COUNT = 15

ProcessResult = subprocess.CompletedProcess[str]


def require_tools(*programs: str) -> None:
    """Raise `MissingToolError`, with an install command, unless all `programs` are on the PATH."""
    for program in programs:
        if not shutil.which(program):
            raise MissingToolError(
                f"{program} is not on the PATH; try: {_INSTALL_COMMANDS[program]}"
            )


def run_tool(command: Sequence[str], working_directory: Path) -> ProcessResult:
    """Run `command` in `working_directory`. The result's `stdout` includes standard error."""
    return subprocess.run(
        command,
        cwd=working_directory,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )


def format_exit_message(process: ProcessResult) -> str:
    """Return the exit status of `process`, followed by the last lines of its output."""
    log_tail = "\n".join(process.stdout.strip().splitlines()[-_LOG_TAIL_LINE_COUNT:])
    return f"{process.args[0]} ended with status {process.returncode}:\n{log_tail}"
