"""The assumptions about hls4ml's writers. A failure here means that hls4ml has changed."""

import inspect

import pytest
import yaml
from designs import build_quadratic_design, build_table_design
from hls4ml.converters.keras_v3 import layer_handlers
from hls4ml.writer import VitisWriter, VivadoWriter, get_writer

from photrig.backends.hls.hls4ml_writer import PORT_PRAGMA, ProjectWriter
from photrig.backends.hls.options import HlsOptions
from photrig.backends.hls.project import write_firmware

OVERRIDDEN_METHODS = [name for name in vars(ProjectWriter) if not name.startswith("_")]


def describe_parameters(function):
    return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]


@pytest.mark.parametrize("stock_class", [VivadoWriter, VitisWriter])
@pytest.mark.parametrize("name", OVERRIDDEN_METHODS)
def test_each_override_has_the_signature_of_the_hls4ml_method(stock_class, name):
    expected = describe_parameters(getattr(stock_class, name))
    assert describe_parameters(getattr(ProjectWriter, name)) == expected


@pytest.mark.parametrize(
    ("tool", "stock_class"), [("vivado", VivadoWriter), ("vitis", VitisWriter)]
)
def test_the_stock_writer_emits_one_port_pragma_and_no_handshake(tool, stock_class, tmp_path):
    graph = write_firmware(build_table_design(), tmp_path, HlsOptions("top", hls_tool=tool))
    stock_writer = get_writer(graph.config.backend.name)
    assert type(stock_writer) is stock_class
    stock_writer.write_project_cpp(graph)
    source = (tmp_path / "firmware/top.cpp").read_text()
    assert source.count(PORT_PRAGMA) == source.count("#pragma HLS INTERFACE") == 1


def test_a_changed_port_pragma_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr("photrig.backends.hls.hls4ml_writer.PORT_PRAGMA", "#pragma HLS OTHER ")
    with pytest.raises(RuntimeError, match="wrote 0 lines with"):
        write_firmware(build_table_design(), tmp_path, HlsOptions())


@pytest.mark.parametrize("tool", ["vivado", "vitis"])
def test_hls4ml_calls_every_override(tool, tmp_path):
    handlers_before = dict(layer_handlers)
    options = HlsOptions("top", hls_tool=tool, port_protocol="ap_none")
    write_firmware(build_quadratic_design(), tmp_path, options)
    top = (tmp_path / "firmware/top.cpp").read_text()
    assert "INTERFACE ap_ctrl_hs port=return" in top
    assert "INTERFACE ap_none port=features," in top
    assert "\nnamespace " not in top
    assert "\nnamespace  {\n" in (tmp_path / "firmware/parameters.h").read_text()
    assert '#include "top_ports.h"' in (tmp_path / "firmware/top.h").read_text()
    assert not (tmp_path / "top_test.cpp").exists()
    config = yaml.safe_load((tmp_path / "hls4ml_config.yml").read_text())
    assert (config["OutputDir"], config["WriterConfig"]["Namespace"]) == (".", None)
    assert layer_handlers == handlers_before
