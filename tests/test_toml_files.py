import pytest

from photrig.errors import InputError
from photrig.toml_files import MAX_TOML_BYTES, read_toml


def parse_count(document):
    return int(document["count"])


def test_a_file_as_windows_saves_it_is_read(tmp_path):
    (tmp_path / "a.toml").write_bytes("# µs\r\ncount = 3\r\n".encode("utf-8-sig"))
    assert read_toml(tmp_path / "a.toml", "counter", parse_count) == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"count = ", "is not a valid counter: Invalid value"),
        (b"count = 'x'", "is not a valid counter: invalid literal"),
        (b"# \xb5s", "is not a valid counter: 'utf-8' codec"),
        (b"count = " + b"[" * 5000, "is not a valid counter"),
        (b"#" * (MAX_TOML_BYTES + 1), "is over 1 MiB, the limit for a counter"),
    ],
    ids=["syntax", "value", "encoding", "depth", "size"],
)
def test_an_error_names_the_file(tmp_path, content, cause):
    (tmp_path / "a.toml").write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.toml {cause}"):
        read_toml(tmp_path / "a.toml", "counter", parse_count)
