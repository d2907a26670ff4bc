import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_and_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path)

    def list_files(source):
        found = (path for path in source.glob("photrig/**/*") if path.is_file())
        return {path.relative_to(source) for path in found if "__pycache__" not in path.parts}

    assert list_files(tmp_path) == list_files(ROOT / "trigger")
    script = "import photrig; print(photrig.__file__, len(photrig.load_jets()[1]) >= 30_000)"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output.split() == [str(tmp_path / "photrig" / "__init__.py"), "True"]
