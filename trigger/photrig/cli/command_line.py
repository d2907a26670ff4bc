"""The command line of this process, for a report's provenance."""

import shlex
import sys


def format_command_line() -> str:
    """Return the command line, quoted for a POSIX shell."""
    return shlex.join(["photrig", *sys.argv[1:]])
