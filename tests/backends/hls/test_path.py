from designs import build_quadratic_design, build_table_design

from photrig.backends.hls.path import HlsPath, select_hls_path
from photrig.backends.qkeras.limits import qkeras_obstacle
from photrig.flow.export import export


def test_a_design_that_qkeras_computes_takes_the_qkeras_path():
    path = select_hls_path(build_quadratic_design())
    assert path.key == "qkeras"
    assert "from the QKeras model" in path.description


def test_the_integer_path_states_the_obstacle():
    path = select_hls_path(build_table_design())
    assert path.key == "integer"
    assert path.description.endswith(f"{qkeras_obstacle(build_table_design())}.")


def test_the_writer_follows_the_selected_path(tmp_path, monkeypatch):
    integer_path = HlsPath("integer", "")
    monkeypatch.setattr("photrig.backends.hls.project.select_hls_path", lambda _: integer_path)
    project = export(build_quadratic_design(), "hls", tmp_path)
    assert not (project / "keras_model.keras").exists()
    assert "compute_clipped(" in (project / "firmware/photrig_top_layers.h").read_text()
