"""Arrays with several axes, records, optional values and joined trees."""

import re

import awkward as ak
import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import uproot
from event_files import (
    compute_formulas,
    generate_toy_columns,
    open_event_files,
    read_events,
    write_events,
)

from photrig.errors import InputError
from photrig.events.formats import table

CUBE = np.arange(5 * 19 * 4.0).reshape(5, 19, 4)
LABELS = np.array([0, 1, 0, 1, 1])


def write_awkward(directory, events, layout):
    if layout == "Parquet":
        ak.to_parquet(ak.Array(events), directory / "a.parquet")
        return directory / "a.parquet"
    with uproot.recreate(directory / "a.root") as file:
        file.mkrntuple("Events", ak.Array(events))
    return directory / "a.root"


def write_arrays(path, arrays):
    if path.suffix == ".npz":
        np.savez(path, **arrays)
    else:
        with h5py.File(path, "w") as file:
            file.update(arrays)
    return path


@pytest.mark.parametrize(("name", "order"), [("a.h5", "C"), ("a.npz", "C"), ("a.npz", "F")])
def test_each_element_of_a_small_array_is_a_feature(tmp_path, monkeypatch, name, order):
    monkeypatch.setattr(table, "_VALUES_PER_RANGE", 200)
    path = write_arrays(tmp_path / name, {"P": np.array(CUBE, order=order), "label": LABELS})
    assert open_event_files(path).features[-2:] == ("P[18][2]", "P[18][3]")
    assert np.array_equal(read_events(path).X, CUBE.reshape(5, 76))
    assert compute_formulas(path, "2 * P[3][1]") == [(2 * CUBE[:, 3, 1]).tolist()]


def test_single_numpy_array_with_three_axes(tmp_path):
    np.save(tmp_path / "a.npy", CUBE)
    assert compute_formulas(tmp_path / "a.npy", "x[3][1]") == [CUBE[:, 3, 1].tolist()]


@pytest.mark.parametrize("name", ["a.h5", "a.npz"])
def test_large_array_is_indexed_but_is_no_default_feature(tmp_path, name):
    image = np.arange(5 * 30 * 20).reshape(5, 30, 20)
    path = write_arrays(tmp_path / name, {"image": image, "pt": CUBE[:, 0, 0], "label": LABELS})
    assert open_event_files(path).features == ("pt",)
    expected = [image[:, 7, -1], image[:, 2].sum(1), image.sum((1, 2)), np.full(5, 30)]
    formulas = ("image[7][-1]", "sum(image[2])", "sum(image)", "len(image)")
    assert compute_formulas(path, *formulas, chunk_size=2) == np.array(expected).tolist()


def test_hdf5_records_with_arrays_and_variable_length_lists(tmp_path):
    jets = np.zeros(2, [("cell", ">f4", (2, 3)), ("p4", [("e", "f8")])])
    jets["cell"][:, 1, 2], jets["p4"]["e"] = [1, 2], [3, 4]
    tracks = np.rec.fromarrays([np.arange(6).reshape(2, 3)], names="d0")
    path = write_arrays(tmp_path / "a.h5", {"jets": jets, "tracks": tracks})
    with h5py.File(path, "a") as file:
        file.create_dataset("hits", (2,), h5py.vlen_dtype(np.uint64))[0] = np.uint64([1, 2**64 - 1])
    formulas = ("cell[1][2]", "p4.e", "tracks.d0[1]", "hits[1]")
    assert compute_formulas(path, *formulas) == [[1, 2], [3, 4], [1, 4], [2**64 - 1, -999]]


@pytest.mark.parametrize("layout", ["RNTuple", "Parquet"])
@pytest.mark.parametrize("chunk_size", [1, 3])
def test_nested_lists(tmp_path, layout, chunk_size):
    path = write_awkward(tmp_path, {"v": [[[1, 2], [], [3]], [], [[4], [5, 6, 7]]]}, layout)
    expected = {
        "v[0][1]": [2, -999, -999],
        "v[-1][-1]": [3, -999, 7],
        "len(v)": [3, 0, 2],
        "len(v[1])": [0, 0, 3],
        "sum(v)": [6, 0, 22],
        "sum(v[1] > 5)": [0, 0, 2],
        "(10 * v)[0][0]": [10, -999, 40],
    }
    assert compute_formulas(path, *expected, chunk_size=chunk_size) == list(expected.values())
    assert compute_formulas(path, "v[0]", chunk_size=chunk_size) == [[1, 2, 4]]
    with pytest.raises(InputError, match=r'"v\[0\]\[0\]" contains one number per entry'):
        compute_formulas(path, "v[0][0][0]")


@pytest.mark.parametrize("layout", ["RNTuple", "Parquet"])
def test_array_member_has_one_value_per_object(tmp_path, layout):
    tau = ak.from_numpy(np.arange(15.0).reshape(3, 5), regulararray=True)
    jets = ak.zip({"PT": [50.0, 40, 30], "Tau": tau}, depth_limit=1)
    path = write_awkward(tmp_path, {"Jet": ak.unflatten(jets, [2, 0, 1])}, layout)
    assert compute_formulas(path, "Jet.PT", "Jet.Tau[1]") == [[50, 40, 30], [1, 6, 11]]
    assert compute_formulas(path, "Jet.Tau[4][0]") == [[4, -999, 14]]


@pytest.mark.parametrize("layout", ["RNTuple", "Parquet"])
def test_optional_values_are_missing(tmp_path, layout):
    columns = {"x": [1.5, None], "n": [None, 2**60 + 1], "flag": [True, None], "v": [None, [3, 4]]}
    path = write_awkward(tmp_path, columns | {"label": [0, 1]}, layout)
    events = read_events(path, features=("x", "n % 2", "flag", "v[1]"), nan_is_missing=True)
    assert events.X.tolist() == [[1.5, -999, 1, -999], [-999, 1, -999, 4]]
    with pytest.raises(InputError, match='"n" in row 1 is empty'):
        read_events(path, features=("n",))


def test_awkward_extension_types_are_read_after_a_root_file(tmp_path):
    columns = generate_toy_columns(20)
    pq.write_table(
        ak.to_arrow_table(ak.Array(columns), extensionarray=True), tmp_path / "a.parquet"
    )
    events = read_events(write_events(tmp_path / "a.root", columns), tmp_path / "a.parquet")
    assert np.array_equal(events.X[:20], events.X[20:])


def test_parquet_maps_decimals_and_half_precision(tmp_path):
    columns = {
        "scores": pa.array([[(1, 0.5), (2, 1.5)], None], pa.map_(pa.int8(), pa.float64())),
        "id": pa.array([2**64 - 1, None], pa.decimal128(20, 0)),
        "x": pa.array(["0.3", "1.1"]).cast(pa.decimal128(5, 2)),
        "half": np.float16([1.5, 2]),
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    assert compute_formulas(tmp_path / "a.parquet", "sum(scores.value)", "id", "x", "half") == [
        [2, 0],
        [2**64 - 1, None],
        [0.3, 1.1],
        [1.5, 2],
    ]


def test_dimensions_in_branch_names(tmp_path):
    path = tmp_path / "a.root"
    with uproot.recreate(path, compression=None) as file:
        tree = file.mktree("Events", {"cellQQQ": ("f8", (4,)), "m": ("f8", (19, 4))})
        tree.extend({"cellQQQ": CUBE[:, 0], "m": CUBE})
    path.write_bytes(re.sub(rb"cellQQQ(?!\[)", b"cell[4]", path.read_bytes()))  # As ROOT names it.
    expected = [CUBE[:, 0, 0], CUBE[:, 0, 3], CUBE[:, 0, 1], CUBE[:, 7, 2]]
    formulas = ("cell[0]", "cell[3]", "cell[4][1]", "m[7][2]")
    assert compute_formulas(path, *formulas) == np.array(expected).tolist()


def test_leaf_list_with_an_array_leaf(tmp_path, monkeypatch):
    path = tmp_path / "a.root"
    with uproot.recreate(path) as file:
        file.mktree("Events", {"hit": ("f8", (4,))}).extend({"hit": CUBE[:, 0]})
    # uproot cannot write the leaf list "e/D:x[3]/D", but this branch has the same bytes.
    leaf_list = uproot.AsDtype([("e", ">f8"), ("x", ">f8", (3,))])
    monkeypatch.setattr(uproot.TBranch, "interpretation", leaf_list)
    assert compute_formulas(path, "hit.e", "hit.x[2]") == CUBE[:, 0, [0, 3]].T.tolist()


def test_list_of_unsplit_objects(tmp_path, monkeypatch):
    path = tmp_path / "a.root"
    with uproot.recreate(path) as file:
        values = ak.unflatten(np.arange(12.0), [8, 0, 4])
        file.mktree("Events", {"p4": "var * float64"}).extend({"p4": values})
    # uproot cannot write a vector<TLorentzVector>, so its records are laid over these numbers.
    lorentz_vector = [(member, ">f8") for member in ("fX", "fY", "fZ", "fE")]
    interpretation = uproot.AsJagged(uproot.AsDtype(lorentz_vector))
    monkeypatch.setattr(uproot.TBranch, "interpretation", interpretation)
    assert compute_formulas(path, "p4.fY", "p4.fE") == [[1, 5, 9], [3, 7, 11]]


def test_array_member_that_uproot_misreads_is_rejected(tmp_path, monkeypatch):
    path = write_events(tmp_path / "a.root", {"vertex": [1.0]})
    interpretation = uproot.AsJagged(uproot.AsDouble32(-30, 30, 16, (3,)))
    monkeypatch.setattr(uproot.TBranch, "interpretation", interpretation)
    with pytest.raises(InputError, match='cannot use "vertex"'):
        compute_formulas(path, "vertex[0]")


def test_entry_count_may_be_a_float(tmp_path, monkeypatch):
    path = write_events(tmp_path / "a.root", generate_toy_columns(20))
    monkeypatch.setattr(uproot.TTree, "num_entries", 20.0)
    assert len(read_events(path)) == 20


EVENT_TREE = "l1EventTree/L1EventTree"
HARDWARE_TREE = "l1UpgradeTree/L1UpgradeTree"
EMULATOR_TREE = "l1UpgradeEmuTree/L1UpgradeTree"


@pytest.fixture(scope="module")
def ntuples(tmp_path_factory):
    """A glob of two files whose trees have different basket boundaries."""
    directory = tmp_path_factory.mktemp("ntuples")
    for index in range(2):
        event = np.arange(100) + 100 * index
        with uproot.recreate(directory / f"{index}.root") as file:
            file.mktree(EVENT_TREE, {"event": event})
            file.mktree("short", {"x": event[1:]})
            for name, offset in ((HARDWARE_TREE, 0.5), (EMULATOR_TREE, 0.25)):
                tree = file.mktree(name, {"jetEt": "var * float64"})
                for part in np.array_split(event, int(2 / offset)):
                    tree.extend({"jetEt": ak.unflatten(part + offset, np.ones(len(part), int))})
    return f"{directory}/*.root"


def test_trees_are_joined_by_entry_in_each_file(ntuples, monkeypatch):
    monkeypatch.setattr(table, "_VALUES_PER_RANGE", 8 * 16)
    formulas = ("event", "jetEt[0] - event", "l1UpgradeTree.jetEt[0] - L1EventTree.event")
    values = compute_formulas(f"{ntuples}:{EVENT_TREE}+{HARDWARE_TREE}", *formulas)
    assert values == [list(range(200)), [0.5] * 200, [0.5] * 200]


def test_shared_column_name_must_be_qualified(ntuples):
    path = f"{ntuples}:{HARDWARE_TREE}+{EMULATOR_TREE}"
    assert compute_formulas(path, "l1UpgradeTree.jetEt - l1UpgradeEmuTree.jetEt") == [[0.25] * 200]
    message = 'is ambiguous; write "l1UpgradeTree.jetEt" or "l1UpgradeEmuTree.jetEt"'
    for formula in ("jetEt", "2 * jetEt[0]", "L1UpgradeTree.jetEt"):
        with pytest.raises(InputError, match=message):
            compute_formulas(path, formula)
    assert compute_formulas(f"{ntuples}:{EMULATOR_TREE}", "l1UpgradeEmuTree.jetEt")[0][0] == 0.25


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ([f"{EVENT_TREE}+short"], f'"{EVENT_TREE}" has 100 and "short" has 99'),
        ([f"{EVENT_TREE}+shor"], 'no tree "shor"; the closest is "short"'),
        (["short;1+short"], '"short" is listed twice'),
        ([EVENT_TREE, f"{HARDWARE_TREE}+{EVENT_TREE}"], "is given twice"),
        ([""], "or join several by entry"),
    ],
)
def test_invalid_join_is_rejected(ntuples, members, message):
    with pytest.raises(InputError, match=message):
        open_event_files(*(f"{ntuples}:{member}" for member in members))
