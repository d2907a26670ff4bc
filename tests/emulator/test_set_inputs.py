import awkward as ak
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from photrig.emulator.encoding import to_feature_matrix
from photrig.emulator.set_inputs import check_flat_features, infer_set_layout
from photrig.errors import InputError
from photrig.set_layout import SetLayout

LAYOUT = SetLayout((), ("pt", "eta"), 3)
SETS = [[[1, 2], [3, 4]], [], [[5, 6], [7, 8], [9, 10], [11, 12]]]
EXPECTED = [[1, 2, 3, 4, 0, 0], [0] * 6, [5, 6, 7, 8, 9, 10]]
PADDED = np.array([[*elements, *[[0, 0]] * (5 - len(elements))] for elements in SETS])
LISTS = {
    name: [[element[k] for element in elements] for elements in SETS]
    for k, name in enumerate(LAYOUT.set_features)
}


@pytest.mark.parametrize(
    "X",
    [
        SETS,
        PADDED,
        PADDED.tolist(),
        EXPECTED,
        ak.Array(SETS),
        ak.Array(PADDED),
        ak.zip(LISTS),
        ak.Array(LISTS),
        LISTS,
        pd.DataFrame(LISTS).assign(name="text"),
        pa.table(LISTS),
        {"eta": PADDED[..., 1], "pt": PADDED[..., 0]},
        {"particles": PADDED},
        pd.DataFrame(EXPECTED, columns=LAYOUT.feature_names),
    ],
)
def test_every_form_gives_the_same_matrix(X):
    assert to_feature_matrix(X, LAYOUT.feature_names).tolist() == EXPECTED


def test_short_and_empty_arrays_are_padded():
    names = LAYOUT.feature_names
    assert to_feature_matrix(PADDED[:1, :2], names).tolist() == EXPECTED[:1]
    assert to_feature_matrix(PADDED[:1, :0], names).tolist() == [[0] * 6]
    assert to_feature_matrix(PADDED[:0], names).shape == (0, 6)


@pytest.mark.parametrize("sets", [LISTS, {"particles": SETS}])
def test_plain_features_and_cut_ports_surround_the_set(sets):
    names = ("mass", *LAYOUT.feature_names, "tau[0]")
    X = {"tau[0]": [4, 5, 6], "mass": [1.5, 2.5, 3.5], **sets}
    expected = np.column_stack([X["mass"], EXPECTED, X["tau[0]"]])
    assert to_feature_matrix(X, names).tolist() == expected.tolist()


def test_unnamed_set_features_match_by_index():
    names = SetLayout((), ("x0", "x1"), 3).feature_names
    assert to_feature_matrix(LISTS, names).tolist() == EXPECTED


def test_flat_inputs_reject_lists():
    check_flat_features(EXPECTED, LAYOUT.feature_names)
    with pytest.raises(InputError, match="the inputs are no set"):
        check_flat_features(LISTS, LAYOUT.feature_names)


def test_padding_displaces_no_element():
    shuffled = PADDED[:2, [4, 0, 3, 2, 1]]
    assert to_feature_matrix(shuffled, LAYOUT.feature_names).tolist() == EXPECTED[:2]


def test_members_are_selected_by_name():
    jets = ak.zip(LISTS | {"name": [["a"] * len(row) for row in SETS]}, depth_limit=2)
    names = SetLayout((), ("Jet.pt", "Jet.eta"), 3).feature_names
    assert to_feature_matrix(ak.Array({"Jet": jets}), names).tolist() == EXPECTED
    names = SetLayout((), ("a.x0", "b.x0"), 3).feature_names
    assert to_feature_matrix({"b": PADDED[..., ::-1], "a": PADDED}, names).tolist() == EXPECTED


def test_layout_is_inferred():
    assert infer_set_layout(PADDED) == SetLayout((), ("x0", "x1"), 5)
    assert infer_set_layout(LISTS | {"m": [1, 2, 3]}) == SetLayout(("m",), ("pt", "eta"), 4)
    assert infer_set_layout(ak.Array({"Jet": ak.zip(LISTS)}), 2).set_features[0] == "Jet.pt"
    assert infer_set_layout(EXPECTED) is None


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ({"pt": [[1], [2, 3]], "eta": [[1], [2]]}, 'row 1 of `X`: "pt" has 2 .* "eta" has 1'),
        ({"pt": [[1], [2]], "eta": [[1]]}, '"eta" of `X` has 1 rows, not 2'),
        ({"pt": [[1], [2]], "eta": [1, 2]}, '"eta" of `X` must hold a list'),
        ({"pt": [[1], [2]]}, 'no column "eta"'),
        ({"a": PADDED, "b": PADDED}, 'no column "pt"'),
        (np.zeros((2, 3, 4)), r"have 4 features; expected 2 \(pt, eta\)"),
        (np.zeros((2, 3, 2, 1)), "has 4 axes"),
        (np.zeros((2, 3, 2), complex), "real numbers"),
        (ak.Array([[[1, 2], [3]]]), "equally many"),
    ],
)
def test_invalid_sets_are_rejected(X, message):
    with pytest.raises(InputError, match=message):
        to_feature_matrix(X, LAYOUT.feature_names)
