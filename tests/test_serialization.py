import pickle
import zipfile

import h5py
import pytest
from cli_runner import run_cli


@pytest.mark.parametrize("command", ["quantize", "emulate"])
@pytest.mark.parametrize(
    ("name", "description"),
    [
        ("m.keras", "is a ZIP archive, such as a Keras"),
        ("m.h5", "is an HDF5 file, such as a Keras"),
        ("m.pkl", "is a pickle"),
        ("m.onnx", "is not a photrig model or design"),
    ],
)
def test_binary_file_is_not_a_model_or_design(tmp_path, command, name, description):
    with zipfile.ZipFile(tmp_path / "m.keras", "w") as archive:
        archive.writestr("config.json", "{}")
    h5py.File(tmp_path / "m.h5", "w").close()
    (tmp_path / "m.pkl").write_bytes(pickle.dumps({}))
    (tmp_path / "m.onnx").write_bytes(b"\x08\x09\x12\xff\xfe")
    output_path = tmp_path / ("d.json" if command == "quantize" else "scores.csv")
    result = run_cli(command, tmp_path / name, "--out", output_path)
    assert result.exit_code == 2
    is_imported = command == "quantize" and name != "m.pkl"
    assert (f"{name}: " if is_imported else f"{name} {description}") in result.stderr
    assert "codec" not in result.stderr
