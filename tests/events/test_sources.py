import gzip
import threading
import zlib
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
import uproot
from event_files import generate_toy_columns, open_event_files, read_events, write_events

from photrig.errors import InputError
from photrig.events.public_datasets import PUBLIC_DATASETS


class RangeHandler(SimpleHTTPRequestHandler):
    """Serves byte ranges, as storage servers do."""

    def do_GET(self):
        if "Range" not in self.headers or not Path(self.translate_path(self.path)).exists():
            super().do_GET()
            return
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        content = Path(self.translate_path(self.path)).read_bytes()[first : last + 1]
        self.send_response(206)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)


@pytest.fixture
def server(tmp_path, monkeypatch):
    """The address of a loopback server for `tmp_path`."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(RangeHandler, directory=tmp_path)) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def test_globs_are_sorted_and_file_lists_keep_their_order(tmp_path):
    for name, value in (("b", 2), ("a", 1), ("c[1]", 3)):
        write_events(tmp_path / f"{name}.root", {"a": [value], "label": [1]})
    (tmp_path / "files.txt").write_text("# Run 7\nc[1].root:Events\n\n[ab].root\n")
    assert read_events(tmp_path / "*.root:Events").X.T.tolist() == [[1, 2, 3]]
    assert read_events(f"@{tmp_path}/files.txt").X.T.tolist() == [[3, 1, 2]]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["*.root"], "no file matches"),
        (["a.csv", "b.csv"], r"b\.csv: no such file"),
        (["a.csv", "*.csv"], "given twice"),
        (["."], "is a directory"),
    ],
)
def test_invalid_paths_are_rejected(tmp_path, names, message):
    write_events(tmp_path / "a.csv", generate_toy_columns(5))
    with pytest.raises(InputError, match=message):
        open_event_files(*(tmp_path / name for name in names))


@pytest.mark.parametrize(
    "names",
    [
        ("a.root", "a.root:Events"),
        ("a.root:Events;1", "link.root:/Events"),
        ("a.rntuple.root", "a.rntuple.root:Events"),
        ("a.h5", "a.h5:/"),
    ],
)
def test_same_table_under_two_paths_is_rejected(tmp_path, names):
    for name in ("a.root", "a.rntuple.root", "a.h5"):
        write_events(tmp_path / name, generate_toy_columns(5))
    (tmp_path / "link.root").symlink_to("a.root")
    with pytest.raises(InputError, match="given twice, also as"):
        open_event_files(*(f"{tmp_path}/{name}" for name in names))


def test_two_trees_of_one_file_are_both_read(tmp_path):
    with uproot.recreate(tmp_path / "a.root") as file:
        file["Events"], file["more/Events"] = generate_toy_columns(5), generate_toy_columns(7)
    assert len(read_events(tmp_path / "a.root", tmp_path / "a.root:more/Events")) == 12


def test_truncated_file_among_many_fails_at_open(tmp_path):
    content = Path(write_events(tmp_path / "00.parquet", generate_toy_columns(5))).read_bytes()
    for index in range(100):
        (tmp_path / f"{index:02}.parquet").write_bytes(content[: -9 if index == 71 else None])
    with pytest.raises(InputError, match=r"71\.parquet cannot be read"):
        open_event_files(tmp_path / "*.parquet")


@pytest.mark.parametrize(
    "name", ["a.root", "a.rntuple.root", "a.parquet", "a.h5", "a.npz", "a.csv.gz"]
)
def test_remote_file_matches_local_file(tmp_path, server, name):
    local = open_event_files(write_events(tmp_path / name, generate_toy_columns()))
    remote = open_event_files(f"{server}/{name}" + ":Events" * name.endswith(".root"))
    assert np.array_equal(remote.read().X, local.read().X)
    assert [*remote.compute_file_digests().values()] == [*local.compute_file_digests().values()]
    with pytest.raises(InputError, match=f"gone{name}: no such file"):
        open_event_files(f"{server}/gone{name}")


@pytest.fixture
def higgsml(tmp_path, server, monkeypatch):
    """A small substitute for the public file, on a loopback mirror."""
    content = gzip.compress(b"EventId,m,Weight,Label,KaggleWeight\n1,125,0.1,s,0.2\n2,91,3,b,4\n")
    data = replace(
        PUBLIC_DATASETS["higgsml"], size_bytes=len(content), adler32=zlib.adler32(content)
    )
    monkeypatch.setitem(PUBLIC_DATASETS, "higgsml", data)
    monkeypatch.setenv("PHOTRIG_MIRROR", server)
    monkeypatch.setenv("PHOTRIG_DATA", str(tmp_path / "cache"))
    path = tmp_path / data.url.rpartition("/")[2]
    path.write_bytes(content)
    return path


def test_public_data_set_is_downloaded_once(higgsml):
    first = read_events("public:higgsml")
    higgsml.unlink()
    assert first.X.tolist() == read_events("public:higgsml").X.tolist() == [[125], [91]]
    assert first.y.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("corruption", "message"), [(slice(-1), "bytes"), (slice(None, None, -1), "checksum")]
)
def test_corrupt_download_is_not_cached(higgsml, tmp_path, corruption, message):
    higgsml.write_bytes(higgsml.read_bytes()[corruption])
    with pytest.raises(InputError, match=f"{message}.*\n.*public:higgsml=FILE"):
        open_event_files("public:higgsml")
    assert not list((tmp_path / "cache").iterdir())


def test_local_copy_gets_the_public_data_set_options(shared):
    assert np.bincount(read_events(f"public:jets={shared}/data/jets.csv").y).tolist() == [
        2475,
        1198,
    ]
    assert len(open_event_files(f"public:higgsml={shared}/data/higgsml.csv").features) == 30
    with pytest.raises(InputError, match='the closest is "higgsml"'):
        open_event_files("public:higgs")


@pytest.mark.parametrize("name", ["a.root", "a.parquet", "a.npz", "a.csv.gz"])
def test_server_without_range_requests(server, tmp_path, monkeypatch, name):
    monkeypatch.setattr(RangeHandler, "do_GET", SimpleHTTPRequestHandler.do_GET)
    path = write_events(tmp_path / name, generate_toy_columns())
    assert np.array_equal(read_events(f"{server}/{name}").X, read_events(path).X)
