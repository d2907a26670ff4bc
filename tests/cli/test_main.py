import subprocess
import sys

LOGGING_SCRIPT = """
import logging, photrig.cli.main as cli
cli.photrig = lambda **_: [logging.getLogger("photrig.a").info("note %d", k) for k in (1, 2)]
cli.main()
"""


def test_info_records_are_printed_to_stderr():
    result = subprocess.run([sys.executable, "-c", LOGGING_SCRIPT], capture_output=True, check=True)
    assert (result.stdout, result.stderr) == (b"", b"note 1\nnote 2\n")
