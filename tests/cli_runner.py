"""The one way in which tests invoke the command line."""

import shlex

from click.testing import CliRunner

from photrig.cli.main import photrig


def run_cli(*arguments, expected_status=None):
    """Invoke photrig in this process and return click's result. Unhandled exceptions propagate.

    A single string is split as a shell would split it. `expected_status` asserts the exit status.
    """
    if len(arguments) == 1 and isinstance(arguments[0], str):
        arguments = shlex.split(arguments[0])
    result = CliRunner().invoke(photrig, list(map(str, arguments)), catch_exceptions=False)
    assert expected_status in (None, result.exit_code), result.output
    return result
