import os
import subprocess
import time
from functools import partial

import pytest

from photrig import InputError
from photrig.budget.clock import Duration
from photrig.flow.subprocess_call import start_subprocess_call


def test_the_result_comes_from_another_process():
    with start_subprocess_call(os.getppid) as wait_for_result:
        assert wait_for_result() == os.getpid()


def test_a_function_that_cannot_be_pickled_runs_in_this_process():
    with start_subprocess_call(lambda: (os.getpid(),)) as wait_for_result:
        assert wait_for_result() == (os.getpid(),)


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (partial(Duration.parse, "soon"), InputError, '"soon" is not a time'),
        (partial(int, "x"), ChildProcessError, "exit status 1: ValueError"),
    ],
)
def test_a_failure_is_raised_in_the_caller(function, error, message):
    with start_subprocess_call(function) as wait_for_result, pytest.raises(error, match=message):
        wait_for_result()


def test_the_subprocess_ends_with_the_block(monkeypatch):
    processes, start_process = [], subprocess.Popen

    def record_process(*arguments, **options):
        processes.append(start_process(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", record_process)
    with start_subprocess_call(partial(time.sleep, 600)):
        assert processes[0].poll() is None
    assert processes[0].poll()
