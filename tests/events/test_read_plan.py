import awkward as ak
import numpy as np
import pytest
import uproot
from event_files import generate_toy_columns, open_event_files, read_events, write_events

from photrig.errors import InputError
from photrig.events.dataset import open_dataset
from photrig.events.options import DataOptions, DataRequest

PT = [[50.0, 40.0, 35.0], [], [20.0], [], [60.0, 10.0]]
JETS = {
    "Jet_pt": ak.Array(PT),
    "Jet_id": ak.Array([[6, 2, 6], [], [0], [], [2, 6]]),
    "Tau_pt": ak.Array([[1.0], [], [], [], []]),
    "met": np.array([1.0, 2, 3, 4, 5]),
    "label": np.array([1, 0, 0, 1, 1]),
}


@pytest.fixture(scope="module", params=["TTree", "RNTuple", "Parquet"])
def jets(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("jets")
    if request.param == "Parquet":
        ak.to_parquet(ak.Array(JETS), directory / "a.parquet")
        return directory / "a.parquet"
    with uproot.recreate(directory / "a.root") as file:
        (file.mktree if request.param == "TTree" else file.mkrntuple)("Events", JETS)
    return directory / "a.root"


def test_list_elements_lengths_and_sums(jets):
    features = ("Jet_pt[1]", "Jet_pt[-1]", "Jet_pt[1] / met", "len(Jet_pt)", "sum(Jet_pt)")
    assert read_events(jets, features=features, chunk_size=2).X.T.tolist() == [
        [40, -999, -999, -999, 10],
        [35, -999, 20, -999, 10],
        [40, -999, -999, -999, 2],
        [3, 0, 1, 0, 2],
        [125, 0, 20, 0, 70],
    ]
    assert read_events(jets, features=("Jet_pt[1] + 1",), absent=0).X.T.tolist() == [
        [41, 1, 1, 1, 11]
    ]


@pytest.mark.parametrize("cut", ["Jet_pt[1] < 100", "Jet_pt[1] != 0", "Jet_id[1] & 2"])
def test_absent_element_fails_a_cut(jets, cut):
    assert read_events(jets, features=("met",), cut=cut).X.T.tolist() == [[1, 5]]


def test_unreduced_lists_give_a_row_per_object(jets):
    data = open_event_files(
        jets, features=("Jet_pt", "Jet_pt / Jet_pt[0]", "met"), cut="Jet_id & 4"
    )
    events = data.read()
    assert events.X.tolist() == [[50, 1, 1], [35, 0.7, 1], [10, 1 / 6, 5]]
    assert data.has_grouped_rows
    assert events.event_keys[0] == events.event_keys[1] != events.event_keys[2]


def test_keep_rejected_retains_cut_and_empty_events(jets):
    request = DataRequest(
        (jets,), DataOptions(features=("Jet_pt",), cut="Jet_pt > 30"), chunk_size=3
    )
    events = open_dataset(
        request, labelled=False, extra_columns=("met",), keep_rejected=True
    ).read()
    assert len(set(events.event_keys)) == 5
    assert events[events.selected].X.T.tolist() == [[50, 40, 35, 60]]
    assert events[events.selected].columns["met"].tolist() == [1, 1, 1, 5]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"features": ("Jet_pt", "Tau_pt")}, '"Tau_pt" in row 1 differs in length from "Jet_pt"'),
        ({"features": ("met",), "cut": "Jet_pt > 30"}, r"use Jet_pt\[0\], or len"),
        ({"features": ("sum(Jet_pt[Jet_pt > 30])",)}, "multiply by a condition"),
        ({"features": ("sum(Jet_pt * Tau_pt)",)}, "differs in length"),
        ({"features": ("met",), "weight": "Jet_pt[0]"}, "in row 2 is empty"),
        ({"features": ("met",), "target": "Jet_pt[5]"}, "is missing in every row"),
        ({"features": ("met",), "cut": "truth > 9"}, 'no column "truth".*in the cut'),
        ({"features": ("met[0]",)}, "contains one number per entry"),
        ({"features": ("met",), "cut": "met > 9"}, "no event passes the cut"),
        ({"features": ("log(met - 2)",)}, r'"log\(met - 2\)" in row 1 is empty or NaN'),
    ],
)
def test_invalid_column_use_is_rejected(jets, options, message):
    with pytest.raises(InputError, match=message):
        read_events(jets, **options)


def test_cut_preserves_splits_and_may_remove_invalid_values(tmp_path):
    columns = generate_toy_columns()
    uncut, passed = read_events(write_events(tmp_path / "a.csv", columns)), columns["tracks"] > 5
    columns["mass"][~passed] = np.nan
    events = read_events(write_events(tmp_path / "a.csv", columns), cut="tracks > 5")
    assert np.array_equal(events.X, uncut.X[passed])
    assert np.array_equal(events.split, uncut.split[passed])


def test_missing_values_propagate_through_arithmetic(tmp_path):
    path = write_events(tmp_path / "a.root", {"m": np.float32([-99.9, 4]), "label": [0, 1]})
    events = read_events(path, define=("root=sqrt(m)", "known=m > 0"), missing=-99.9)
    assert events.X.tolist() == [[-99.9, -99.9, 0], [4, 2, 1]]


@pytest.mark.parametrize("chunk_size", [1, 2, 5])
def test_formulas_over_lists_are_reduced(jets, chunk_size):
    expected = {
        "sum(Jet_pt > 30)": [3, 0, 0, 0, 1],
        "sum(Jet_pt * (Jet_id == 6)) / met": [85, 0, 0, 0, 2],
        "max(Jet_pt / met)": [50, -999, 20 / 3, -999, 12],
        "min(Jet_pt - max(Jet_pt))": [-15, -999, 0, -999, -50],
        "(Jet_pt + Jet_id)[-1]": [41, -999, 20, -999, 16],
    }
    events = read_events(jets, features=tuple(expected), chunk_size=chunk_size)
    assert events.X.T.tolist() == list(expected.values())


def test_redefined_list_is_used_by_reductions(jets):
    define = ("raw = Jet_pt[0]", "Jet_pt = Jet_pt / 10")
    events = read_events(jets, features=("raw", "Jet_pt[0]", "sum(Jet_pt)"), define=define)
    assert events.X[0].tolist() == [50, 5, 12.5]


def test_reductions_skip_missing_padding(tmp_path):
    padded = {"pt": np.array([[30.0, 20], [10, -999], [-999, -999]]), "label": np.array([0, 1, 0])}
    with uproot.recreate(tmp_path / "a.root") as file:
        file.mktree("Events", padded)
    events = read_events(tmp_path / "a.root", features=("sum(pt)", "min(pt / 10)"))
    assert events.X.tolist() == [[50, 2], [10, 1], [0, -999]]


def test_rows_with_a_missing_target_are_excluded(jets, caplog):
    caplog.set_level("INFO")
    events = read_events(jets, features=("met",), target="Jet_pt[0]")
    assert (events.X.T.tolist(), events.y.tolist()) == ([[1, 3, 5]], [50, 20, 60])
    assert "Excluded 2 rows whose target is missing" in caplog.text


def test_weights_and_labels_are_never_missing(tmp_path):
    path = write_events(tmp_path / "a.csv", {"m": [-1, 4], "sign": [-1, 1], "qcd": [-1, 1]})
    events = read_events(path, features=("m",), label="-qcd", weight="sign / 4", missing=-1)
    assert (events.weights.tolist(), events.y.tolist()) == ([-0.25, 0.25], [1, 0])


def test_new_definitions_apply_to_saved_definitions(tmp_path):
    path = write_events(tmp_path / "a.csv", {"pt": [2000], "label": [1]})
    saved_options = DataOptions(features=("pt", "square"), define=("square = pt**2",))

    def read_first_row(*define, extra=()):
        events = open_dataset(
            DataRequest((path,), DataOptions(define=define)), saved_options, extra_columns=extra
        )
        return [*events.read().X[0], *(values[0] for values in events.read().columns.values())]

    assert read_first_row("pt = pt / 1000", "half = square / 2", extra=["half"]) == [2, 4, 2]
    assert read_first_row("square = pt") == [2000, 2000]
    with pytest.raises(InputError, match='"pt" is defined twice'):
        read_first_row("pt = pt / 10", "pt = pt / 100")
