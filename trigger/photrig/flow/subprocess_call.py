"""Calling a function in another Python process, while this one does other work.

Unlike `multiprocessing`, this neither forks a process with threads nor imports the user's script.
"""

import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from photrig.errors import InputError

_CALL_FILE, _RESULT_FILE, _LOG_FILE = "call.pickle", "result.pickle", "output.log"


@contextmanager
def start_subprocess_call[T](function: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Start `function` in a subprocess without logging, which is killed when the block ends.

    Args:
        function: Its result must be picklable. If the function is not, this process calls it
            when the result is needed.

    Yields:
        A function that waits for the result. It raises the InputError that `function` raised, or
        ChildProcessError for any other failure.
    """
    try:
        serialized_call = pickle.dumps(function)
    except pickle.PicklingError, AttributeError, TypeError:
        serialized_call = None
    if serialized_call is None:
        yield function
        return
    with TemporaryDirectory(prefix="photrig-") as name:
        directory = Path(name)
        (directory / _CALL_FILE).write_bytes(serialized_call)
        with (directory / _LOG_FILE).open("wb") as log_file:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, name],
                stdin=subprocess.DEVNULL,
                stdout=log_file,
                stderr=log_file,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )

        def wait_for_result() -> T:
            if status := process.wait():
                lines = (directory / _LOG_FILE).read_text(errors="replace").splitlines()
                raise ChildProcessError(": ".join([f"exit status {status}", *lines[-1:]]))
            result: T | InputError = pickle.loads((directory / _RESULT_FILE).read_bytes())
            if isinstance(result, InputError):
                raise result
            return result

        try:
            yield wait_for_result
        finally:
            process.kill()
            process.wait()


def _run_call(directory: Path) -> None:
    logging.disable()
    try:
        result = pickle.loads((directory / _CALL_FILE).read_bytes())()
    except InputError as error:
        result = InputError(str(error))
    (directory / _RESULT_FILE).write_bytes(pickle.dumps(result))


if __name__ == "__main__":
    _run_call(Path(sys.argv[1]))
