"""A new back end needs its module and one entry in the registry."""

import json
import sys
from dataclasses import fields

import pytest
from cli_runner import run_cli
from designs import build_table_design

import photrig.backends
import photrig.cli.export
import photrig.verify
from photrig.backends.hls.options import HlsOptions
from photrig.backends.registry import BACKENDS, Backend, build_options
from photrig.backends.request import Request
from photrig.errors import InputError
from photrig.flow.export import export

WRITER_SOURCE = """
from dataclasses import fields, dataclass, field

from photrig.backends.options import ExportOptions


@dataclass(frozen=True)
class DummyOptions(ExportOptions):
    dialect: str = field(default="old", metadata={"help": "A dialect.", "choices": ("old", "new")})
    line_count: int = field(default=1, metadata={"help": "The number of lines."})
    terse: bool = field(default=False, metadata={"help": "Omit comments."})


def write_dummy(design, codes, output_directory, options):
    values = options.dialect, options.line_count, options.terse, codes.shape[1]
    (output_directory / f"{options.name}.txt").write_text(repr(values))
"""
VERIFIER_SOURCE = """
from photrig.verify.results import compare_outputs


def check_dummy(design, codes, options):
    return compare_outputs(design, codes, design.run(codes))
"""


@pytest.fixture
def dummy_backend(tmp_path, monkeypatch):
    """Install a back end named "dummy", and save design.json in the working directory."""
    sources = {photrig.backends: WRITER_SOURCE, photrig.verify: VERIFIER_SOURCE}
    for package, source in sources.items():
        (directory := tmp_path / package.__name__).mkdir()
        (directory / "dummy.py").write_text(source)
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(directory)])
    backend = Backend("dummy:write_dummy", "dummy:DummyOptions", "dummy:check_dummy")
    monkeypatch.setitem(BACKENDS, "dummy", backend)
    # The export command caches its options, so the test gets a new one.
    monkeypatch.setattr(photrig.cli, "export", photrig.cli.export)
    monkeypatch.delitem(sys.modules, "photrig.cli.export")
    monkeypatch.chdir(tmp_path)
    build_table_design().save("design.json")
    yield
    for package in sources:
        sys.modules.pop(f"{package.__name__}.dummy", None)
        vars(package).pop("dummy", None)


@pytest.mark.usefixtures("dummy_backend")
class TestNewBackend:
    def test_export_passes_its_options(self):
        output_directory = export(build_table_design(), "dummy", "out", name="top", dialect="new")
        assert (output_directory / "top.txt").read_text() == "('new', 1, False, 4)"
        with pytest.raises(InputError, match='no `dialect` "newer"'):
            export(build_table_design(), "dummy", "out", dialect="newer")

    def test_the_cli_offers_its_options(self, tmp_path):
        options = "--to dummy --dialect new --line-count 3 --terse --name top --out out"
        run_cli(f"export design.json {options}", expected_status=0)
        assert (tmp_path / "out/top.txt").read_text() == "('new', 3, True, 4)"
        assert "--dialect [old|new]" in run_cli("export --help").stdout

    def test_its_options_are_rejected_for_other_back_ends(self):
        result = run_cli("export design.json --to emp --dialect new --out out", expected_status=2)
        assert "--dialect is for --to dummy, not --to emp" in result.stderr

    def test_its_verifier_runs(self):
        result = run_cli("verify design.json --backends dummy --json", expected_status=0)
        assert json.loads(result.stdout)["verify"]["dummy"]["mismatches"] == 0

    def test_the_top_level_help_does_not_import_it(self):
        run_cli("--help", expected_status=0)
        assert "photrig.backends.dummy" not in sys.modules


def test_a_writer_gets_only_its_own_options():
    request = Request("top", handshake="ap_ctrl_none")
    assert build_options("hls", **vars(request)) == HlsOptions("top", handshake="ap_ctrl_none")


def test_request_keeps_the_released_order_of_its_arguments():
    assert [option.name for option in fields(Request) if not option.kw_only] == [
        *("name", "target", "hls_tool", "handshake", "port_protocol", "model_version"),
        *("input_type", "result_type", "caller_passes", "links"),
    ]


@pytest.mark.parametrize(
    ("backend_name", "options", "message"),
    [
        ("keras", {}, 'closest is "qkeras"'),
        ("hls", {"handshake": "ctrl_none"}, '"ap_ctrl_none"'),
        ("hls", {"handshak": "ap_ctrl_none"}, 'closest is "handshake"'),
    ],
)
def test_a_mistyped_name_suggests_the_closest(backend_name, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        export(build_table_design(), backend_name, tmp_path, **options)
