import pytest
from designs import build_table_design

from photrig.backends.identifiers import check_name
from photrig.backends.registry import BACKENDS
from photrig.errors import InputError
from photrig.flow.export import export

INVALID_NAMES = [
    "my-model",
    "2jet",
    "int",
    "module",
    "Entity",
    "",
    "a__b",
    "top_",
    "../x",
    "tóp",
    "x" * 65,
]


@pytest.mark.parametrize(
    "name", [*INVALID_NAMES, "top\n", "main", "w2", "result_t", "parameters", "clk"]
)
@pytest.mark.parametrize("backend", BACKENDS)
def test_an_invalid_name_is_rejected_before_anything_is_written(name, backend, tmp_path):
    with pytest.raises(InputError, match="is not a valid design name"):
        export(build_table_design(), backend, tmp_path / "out", name=name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["top", "TopTagger_v2", "qelm", "myproject", "x"])
def test_ordinary_names_are_accepted(name):
    assert check_name(name) == name
