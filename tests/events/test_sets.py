import logging

import awkward as ak
import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import uproot
from hypothesis import given, settings
from hypothesis import strategies as st

from photrig.design.feature_profile import compute_feature_profiles
from photrig.design.input_ranges import InputRanges, check_input_ranges
from photrig.emulator.encoding import to_feature_matrix
from photrig.errors import InputError
from photrig.events import set_plan
from photrig.events.dataset import open_dataset
from photrig.events.options import DataOptions, DataRequest
from photrig.set_layout import SetLayout

ROW_COUNT = 40
_rng = np.random.default_rng(0)
COUNTS = np.append([0, 6], _rng.integers(0, 7, ROW_COUNT - 2))
PT, ETA = (ak.unflatten(np.float32(_rng.uniform(1, 9, COUNTS.sum())), COUNTS) for _ in range(2))
SCALARS = {"label": np.arange(ROW_COUNT) % 2, "mass": np.arange(ROW_COUNT) + 10.0}


def pad_sets(size, *features):
    """The reference: (rows, size, features), built element by element."""
    padded = np.zeros((len(features[0]), size, len(features)))
    for column, lists in enumerate(features):
        for row, values in enumerate(ak.to_list(lists)):
            padded[row, : len(values[:size]), column] = values[:size]
    return padded


def open_sets(path, saved=None, *, chunk_size=7, keep_rejected=False, **options):
    request = DataRequest((str(path),), DataOptions(**options), chunk_size=chunk_size)
    return open_dataset(request, saved, keep_rejected=keep_rejected)


def read_sets(path, saved=None, **options):
    dataset = open_sets(path, saved, **options)
    return dataset.options.set_layout.split_features(dataset.read().X)[1]


def write_parquet(path, **columns):
    ak.to_parquet(ak.Array(columns), path, extensionarray=False)
    return path


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sets")
    lists = {"pt": PT, "eta": ETA} | SCALARS
    write_parquet(directory / "lists.parquet", **lists)
    write_parquet(directory / "structs.parquet", p=ak.zip({"pt": PT, "eta": ETA}), **SCALARS)
    elements = ak.concatenate([PT[..., None], ETA[..., None]], axis=2)
    write_parquet(directory / "rows.parquet", p=ak.to_regular(elements, 2), **SCALARS)
    write_parquet(directory / "nested.parquet", p=ak.from_regular(elements, 2), **SCALARS)
    narrow, wide = np.float32(pad_sets(6, PT, ETA)), np.float32(pad_sets(150, PT, ETA))
    write_parquet(directory / "fixed.parquet", p=narrow, **SCALARS)
    with uproot.recreate(directory / "tree.root") as file:
        file.mktree("Events", lists)
    with uproot.recreate(directory / "ntuple.root") as file:
        file.mkrntuple("Events", lists)
    np.savez(directory / "narrow.npz", p=narrow, **SCALARS)
    np.savez(directory / "wide.npz", p=wide, **SCALARS)
    np.savez(directory / "matrices.npz", pt=wide[..., 0], eta=wide[..., 1], **SCALARS)
    with h5py.File(directory / "wide.h5", "w") as file:
        file.update({"p": wide, **SCALARS})
    for name, pattern in ("brackets.csv", "{}[{}]"), ("suffixes.csv", "{}_{}"):
        names = [pattern.format(feature, k) for k in range(6) for feature in ("pt", "eta")]
        frame = pd.DataFrame(np.float64(narrow).reshape(ROW_COUNT, -1), columns=names)
        frame.assign(**SCALARS).to_csv(directory / name, index=False)
    return directory


LIST_FILES = (
    *("lists.parquet", "tree.root", "ntuple.root"),
    *("matrices.npz", "brackets.csv", "suffixes.csv"),
)
ARRAY_FILES = (
    "rows.parquet",
    "nested.parquet",
    "fixed.parquet",
    "narrow.npz",
    "wide.npz",
    "wide.h5",
)
FILES = {
    **dict.fromkeys(LIST_FILES, ("pt", "eta")),
    **dict.fromkeys(ARRAY_FILES, ("p.x0", "p.x1")),
    "structs.parquet": ("p.pt", "p.eta"),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_sets(name, directory):
    pt, eta = FILES[name]
    for size in 4, 9:
        actual = read_sets(directory / name, set_features=(eta, pt), set_size=size)
        assert actual.tolist() == pad_sets(size, ETA, PT).tolist()
    formulas = (f"log({pt})", f"{pt} / mass + 1", f"{pt} / sum({pt})")
    expected = pad_sets(5, np.log(PT), PT / SCALARS["mass"] + 1, PT / ak.sum(PT, axis=1))
    actual = read_sets(directory / name, set_features=formulas, set_size=5)
    assert actual == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("name", [*ARRAY_FILES, "structs.parquet"])
def test_an_array_stands_for_its_features_and_has_a_default_size(name, directory):
    dataset = open_sets(directory / name, set_features=("p",))
    assert dataset.options.set_layout == SetLayout((), FILES[name], 6)
    assert dataset.read().X.tolist() == pad_sets(6, PT, ETA).reshape(ROW_COUNT, -1).tolist()
    assert (
        open_sets(directory / name, dataset.options, set_features=("p",)).features
        == dataset.features
    )


def test_elements_may_be_on_the_last_axis(tmp_path):
    np.savez(tmp_path / "a.npz", p=pad_sets(6, PT, ETA).swapaxes(1, 2), **SCALARS)
    actual = read_sets(tmp_path / "a.npz", define=("eta=p[1]",), set_features=("eta",))
    assert actual.tolist() == pad_sets(6, ETA).tolist()
    jets = {
        name: ak.unflatten(pad_sets(6, lists)[..., 0], [0, 1, ROW_COUNT - 1])
        for name, lists in {"pt": PT, "eta": ETA}.items()
    }
    path = write_parquet(tmp_path / "a.parquet", **jets, label=[0, 1, 0])
    assert read_sets(path, set_features=("pt", "eta")).tolist() == pad_sets(6, PT, ETA).tolist()


def test_hls4ml_constituents_have_names(tmp_path):
    with h5py.File(tmp_path / "jets.h5", "w") as file:
        file["jetConstituentList"] = pad_sets(150, ETA, PT)
        file["particleFeatureNames"] = np.array([b"j1_etarel", b"j1_pt", b"j1_pdgid"])
        file["jets"] = np.column_stack([SCALARS["mass"], SCALARS["label"], 1 - SCALARS["label"]])
        file["jetFeatureNames"] = np.array([b"j_pt", b"j_g", b"j_t"])
    options = {"signal": ("t",), "set_size": 3}
    actual = read_sets(tmp_path / "jets.h5", set_features=("j1_pt/j_pt", "j1_etarel"), **options)
    assert actual == pytest.approx(pad_sets(3, PT / SCALARS["mass"], ETA))
    dataset = open_sets(tmp_path / "jets.h5", set_features=("jetConstituentList",), **options)
    assert dataset.options.set_features == ("j1_etarel", "j1_pt")


def test_plain_features_come_first_and_a_cut_reads_the_padded_elements(directory):
    dataset = open_sets(
        directory / "lists.parquet",
        features=("mass", "len(pt)"),
        define=("gev = pt / 2",),
        set_features=("gev",),
        set_size=2,
        set_sort="pt",
        cut="gev[1] < 3",
    )
    padded = pad_sets(2, ak.sort(PT, ascending=False) / 2)[..., 0]
    expected = np.column_stack([SCALARS["mass"], COUNTS, padded])[padded[:, 1] < 3]
    assert dataset.features == ("mass", "len(pt)", "gev[0]", "gev[1]")
    assert dataset.read().X.tolist() == expected.tolist()
    wider = dataset.select_inputs((*dataset.features, "label"), dataset.options.cut)
    assert wider.options.set_layout == dataset.options.set_layout
    assert wider.read().X[:, :-1].tolist() == expected.tolist()


def test_saved_options_are_kept_or_renamed(directory):
    options = {"features": ("mass",), "set_features": ("pt", "eta"), "set_size": 3}
    saved = open_sets(directory / "lists.parquet", **options).options
    expected = pad_sets(3, PT, ETA).tolist()
    assert read_sets(directory / "tree.root", saved).tolist() == expected
    assert read_sets(directory / "tree.root", saved, **options).tolist() == expected
    assert (
        read_sets(directory / "tree.root", saved, set_features=("eta", "pt")).tolist() == expected
    )
    assert read_sets(directory / "wide.h5", saved, set_features=("p",)).tolist() == expected
    for change, message in (
        ({"set_size": 4}, "`set_size` is 4, but the model has 3"),
        ({"set_features": ("pt",)}, "one for each of pt, eta"),
        ({"features": ("mass", "label")}, "one for each of mass,"),
    ):
        with pytest.raises(InputError, match=message):
            open_sets(directory / "tree.root", saved, **change)
    with pytest.raises(InputError, match="the model has no set"):
        open_sets(directory / "tree.root", DataOptions(features=("mass",)), set_features=("pt",))


@pytest.mark.parametrize("name", ["lists.parquet", "rows.parquet", "narrow.npz", "wide.npz"])
def test_unnamed_set_features_match_the_only_candidates(name, directory):
    layout = SetLayout((), ("x0", "x1"), 3)
    saved = DataOptions(features=layout.feature_names, set_features=("x0", "x1"), set_size=3)
    assert read_sets(directory / name, saved).tolist() == pad_sets(3, PT, ETA).tolist()


JET_PT = [[100.0, 50.0, 20.0], [], [10.0], [40.0, 80.0]]
JET_SETS = [[3.0, 1.0], [4.0], [], [6.0, 7.0], [9.0], [8.0]]


@pytest.fixture(scope="module")
def nanoaod_path(directory):
    columns = {
        "FatJet_pt": JET_PT,
        "FatJet_label": [[1, 0, 1], [], [0], [1, 0]],
        "Jet_pt": [[1.0], [1.0], [1.0], [1.0]],
        "met": [1.0, 2.0, 3.0, 4.0],
        "PFCands_pt": [[4.0, 3.0, 2.0, 1.0], [5.0], [6.0, 7.0], [8.0, 9.0]],
        "PFCands_fatJetIdx": [[1, 0, -1, 0], [-1], [0, 0], [1, 0]],
        "FatJetPFCands_jetIdx": [[0, 1, 0], [], [0, 0], [0, 1]],
        "FatJetPFCands_pFCandsIdx": [[1, 0, 3], [], [0, 1], [1, 0]],
        "FatJetPFCands_pt": [[3.0, 4.0, 1.0], [], [6.0, 7.0], [9.0, 8.0]],
        "FatJet_nested": [JET_SETS[:3], [], JET_SETS[3:4], JET_SETS[4:]],
    }
    return write_parquet(directory / "nanoaod.parquet", **columns)


LINK = {"set_index": "FatJetPFCands_jetIdx", "set_link": "FatJetPFCands_pFCandsIdx"}


@pytest.mark.parametrize("chunk_size", [1, 10])
@pytest.mark.parametrize(
    ("pt", "options"),
    [
        ("PFCands_pt", {"set_index": "PFCands_fatJetIdx"}),
        ("PFCands_pt", LINK),
        ("FatJetPFCands_pt", LINK),
        ("FatJet_nested", {}),
    ],
)
def test_each_jet_is_a_row_with_its_own_particles(pt, options, chunk_size, nanoaod_path):
    options = options | {"label": "FatJet_label", "set_features": (pt, f"{pt} / FatJet_pt * met")}
    dataset = open_sets(nanoaod_path, chunk_size=chunk_size, **options)
    events, sets = dataset.read(), ak.Array(JET_SETS)
    factors = np.array([1, 1, 1, 3, 4, 4]) / ak.flatten(JET_PT)
    assert pytest.approx(pad_sets(2, sets, sets * factors).reshape(6, -1)) == events.X
    assert events.y.tolist() == [1, 0, 1, 0, 1, 0]
    assert pd.factorize(events.event_keys)[0].tolist() == [0, 0, 0, 1, 2, 2]
    assert dataset.has_objects
    options |= {"set_size": 2, "set_sort": pt, "cut": f"{pt}[0] > 3 && FatJet_pt < 60"}
    counted = open_sets(nanoaod_path, keep_rejected=True, **options).read()
    assert counted.selected.tolist() == [False, True, False, False, True, True, False]
    assert counted.X[counted.selected, 0].tolist() == [4, 7, 9]


@pytest.mark.parametrize("options", [{"set_index": "PFCands_fatJetIdx"}, LINK])
def test_parent_is_inferred_from_the_name_of_the_index(options, nanoaod_path):
    request = DataRequest(
        (str(nanoaod_path),), DataOptions(set_features=("PFCands_pt",), **options)
    )
    assert open_dataset(request, labelled=False).options.set_parent == "FatJet_pt"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"set_features": ("met",)}, "no list for each entry; a plain feature belongs in"),
        ({"set_features": ("PFCands_pt", "Jet_pt")}, 'row 1: "PFCands_pt" has 4 .* "Jet_pt" has 1'),
        ({"set_features": ("FatJet_nested[0]",)}, "ambiguous; write FatJet_nested.x0"),
        ({"set_features": ("FatJet_nested.x0",)}, "row 1 has an element with 0 features"),
        ({"features": ("FatJet_pt",)}, "own set with `set_index`"),
        ({"set_link": "Jet_pt"}, "`set_link` needs `set_index`"),
        ({"set_index": "Jet_pt"}, "name any of their lists in `set_parent`"),
        (LINK | {"set_parent": "Jet_pt"}, 'row 1 has the index 1, but "Jet_pt" has 1 elements'),
        (LINK | {"set_features": ("Jet_pt",)}, '"FatJetPFCands_pFCandsIdx" in row 1 has the index'),
        (LINK | {"set_features": ("FatJet_pt",)}, "expected lists of the elements"),
        ({"set_features": (), "set_size": 3}, "`set_size` needs `set_features`"),
        ({"missing": 0}, "zeros are padding"),
        ({"set_size": 257}, "from 1 to 256, not 257"),
        ({"set_features": ("met", "met")}, "listed twice"),
    ],
)
def test_invalid_sets_are_rejected(options, message, nanoaod_path):
    with pytest.raises(InputError, match=message):
        read_sets(nanoaod_path, **{"target": "met", "set_features": ("PFCands_pt",)} | options)


def test_unequal_lengths_name_the_file_the_row_and_the_columns(tmp_path):
    pt = [[1.0, 2.0]] * 20
    path = write_parquet(
        tmp_path / "a.parquet", pt=pt, eta=[*pt[:17], [1.0], *pt[:2]], y=[0, 1] * 10
    )
    with pytest.raises(InputError, match=r'a\.parquet: .* row 18: "pt" has 2 .* "eta" has 1'):
        read_sets(path, set_features=("pt", "eta"), set_size=1)


def test_missing_values_are_handled_as_in_flat_columns(tmp_path):
    columns = {
        "pt": [[1.0, -999.0, -999.0], [2.0, float("nan"), 3.0], None],
        "charge": [[1, 1, -999], [None, None, 1], None],
        "label": [0, 1, 1],
    }
    pq.write_table(pa.table(columns), path := tmp_path / "a.parquet")
    options = {"set_features": ("pt * 2", "charge"), "set_size": 3}
    with pytest.raises(InputError, match=r'"charge\[0\]" in row 2 is empty or NaN'):
        read_sets(path, **options)
    assert read_sets(path, nan_is_missing=True, **options).tolist() == [
        [[2, 1], [-999, 1], [0, 0]],
        [[4, -999], [0, 0], [6, 1]],
        [[0, 0]] * 3,
    ]


def test_deltaphi_wraps(tmp_path):
    path = write_parquet(tmp_path / "a.parquet", phi=[[3.0], [1.0]], axis=[-3, 2], label=[0, 1])
    actual = read_sets(path, set_features=("deltaphi(phi, axis)",))
    assert actual.ravel() == pytest.approx([6 - 2 * np.pi, -1])


def test_copies_of_a_set_share_a_split(tmp_path, caplog):
    rows = np.tile(np.arange(ROW_COUNT), 3)
    path = write_parquet(tmp_path / "a.parquet", pt=PT[rows], label=rows % 2)
    with caplog.at_level(logging.INFO):
        splits = open_sets(path, set_features=("pt",)).read().split.reshape(3, -1)
    assert (splits == splits[0])[:, COUNTS > 0].all()
    assert "equal an earlier row" in caplog.text


def test_chunks_and_tasks_shrink_with_the_width(directory, monkeypatch):
    monkeypatch.setattr(set_plan, "_VALUES_PER_CHUNK", 25)
    options = {"set_features": ("pt", "eta"), "set_size": 6, "chunk_size": 100}
    (plan,) = open_sets(directory / "lists.parquet", **options).read_plans
    tasks = [[chunk for chunk, _ in task.iterate_chunks()] for task in plan.split_into_tasks()]
    assert list(map(len, tasks)) == [8, 8, 4]
    values = np.concatenate([chunk.columns["eta[1]"] for chunks in tasks for chunk in chunks])
    assert values.tolist() == pad_sets(2, ETA)[:, 1, 0].tolist()


def test_units_are_checked_for_each_set_feature_without_the_padding():
    layout = SetLayout(("mass",), ("pt", "eta"), 150)
    X = np.column_stack([SCALARS["mass"], pad_sets(150, PT, ETA).reshape(ROW_COUNT, -1)])
    profiles = compute_feature_profiles(X, -999, set_layout=layout)
    assert [profile.values.count for profile in profiles] == [ROW_COUNT] * 3 + [0] * 298
    limits = np.ones(X.shape[1])
    ranges = InputRanges(
        layout.feature_names, -limits, limits, profiles=profiles, set_layout=layout
    )
    X[:, 1:] = pad_sets(150, PT, ETA)[:, ::-1].reshape(ROW_COUNT, -1)
    check_input_ranges(ranges, X)
    X[:, 1::2] *= 1000
    with pytest.raises(InputError, match=r'^"pt" is [^;]*$'):
        check_input_ranges(ranges, X)
    check_input_ranges(ranges, X, ["pt"])


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    sets=st.lists(
        st.lists(st.tuples(*[st.integers(-1, 1)] * 2), max_size=6), min_size=1, max_size=5
    ),
    set_size=st.integers(1, 7),
    chunk_size=st.integers(1, 4),
)
def test_files_and_memory_keep_the_same_leading_elements(sets, set_size, chunk_size, directory):
    columns = {
        name: pa.array([[element[k] for element in row] for row in sets], pa.list_(pa.int8()))
        for k, name in enumerate("ab")
    }
    pq.write_table(pa.table(columns), path := directory / "property.parquet")
    options = DataOptions(set_features=("a", "b"), set_size=set_size)
    dataset = open_dataset(
        DataRequest((str(path),), options, chunk_size=chunk_size), labelled=False
    )
    X = dataset.read().X
    assert X.tolist() == to_feature_matrix(pa.table(columns), dataset.features).tolist()
    for row, elements in zip(X.reshape(len(sets), set_size, 2).tolist(), sets, strict=True):
        assert list(filter(any, row)) == list(map(list, filter(any, elements)))[:set_size]
