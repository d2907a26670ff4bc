import operator

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import uproot
from event_files import compute_formulas, read_events, write_events
from hypothesis import given
from hypothesis import strategies as st

from photrig.errors import InputError
from photrig.events.formulas import parse_formula

EDGES = [0, 1, 2**31, 2**53, 2**53 + 1, 2**63 - 1]
UNSIGNED = st.sampled_from([*EDGES, 2**63, 2**64 - 1]) | st.integers(0, 2**64 - 1)
SIGNED = st.sampled_from([*EDGES, -1, -(2**63)]) | st.integers(-(2**63), 2**63 - 1)
REFERENCES = {
    **{"a + b": operator.add, "b - a": lambda a, b: b - a, "a * b": operator.mul},
    **{"a & b": operator.and_, "a | b": operator.or_, "min(a, b)": min, "max(a, b)": max},
    **{"a < b": operator.lt, "a == b": operator.eq, "a != b": operator.ne},
    "abs(b)": lambda a, b: abs(b),
    "-a": lambda a, b: -a,
    "a % b": lambda a, b: a % b if b else None,
    "b // a": lambda a, b: b // a if a else None,
    "b // -1": lambda a, b: -b,
    "(a >> 52) & 0xfff": lambda a, b: a >> 52,
    "a & (1 << 63)": lambda a, b: a & 2**63,
    "b << 3": lambda a, b: b << 3,
    "a & ~1": lambda a, b: a & ~1,
    "a > 9007199254740992.0": lambda a, b: a > 2**53,
    "a == 2**53 + 1": lambda a, b: a == 2**53 + 1,
    "a < 0xffffffffffffffff": lambda a, b: a < 2**64 - 1,
    "where(b > 0, a, b)": lambda a, b: a if b > 0 else b,
    "(a + 1) - a": lambda a, b: 1,
}


@given(st.lists(st.tuples(UNSIGNED, SIGNED), max_size=4))
def test_formulas_match_python_integers(rows):
    columns = {"a": np.uint64([a for a, _ in rows]), "b": np.int64([b for _, b in rows])}
    for text, reference in REFERENCES.items():
        result = parse_formula(text, columns).evaluate(columns)
        assert result.tolist() == [reference(*row) for row in rows], text


@pytest.mark.parametrize(
    "text",
    [
        *("a > 1", "a != 1", "!a", "a + 1 < 9", "a & 2", "(a >> 1) & 1", "a / 2"),
        *("a * a", "max(a, 0)", "where(a > 2, a, -1)", "where(a > 2, 1, a)", "sqrt(a)"),
    ],
)
def test_masked_integer_behaves_like_nan(text):
    expression = parse_formula(text, ["a"])
    integers = expression.evaluate({"a": np.ma.array([3, 7, 1], mask=[0, 1, 0])})
    floats = expression.evaluate({"a": np.array([3, np.nan, 1])})
    np.testing.assert_array_equal(
        *(np.ma.filled(x.astype(float), np.nan) for x in (integers, floats))
    )


def test_list_elements_and_reductions_are_exact(tmp_path):
    top, path = 2**64 - 1, tmp_path / "a.root"
    words = ak.unflatten(np.uint64([2**60 + 1, 2**60 + 2, top, top - 1]), [2, 0, 2])
    with uproot.recreate(path) as file:
        file.mktree("Events", {"words": words, "top": np.uint64([top, 2**63, 0])})
    expected = {
        "words[0] & 1": [1, 0, 1],
        "top > 0": [1, 1, 0],
        "words[1]": [2**60 + 2, -999, top - 1],
        "words[0] - words[1]": [-1, -999, 1],
        "words[0] >> 60": [1, -999, 15],
        "sum(words)": [2**61 + 3, 0, 2 * top - 1],
        "min(words)": [2**60 + 1, -999, top - 1],
        "sum(words % 2)": [1, 0, 1],
    }
    for chunk_size in (1, 3):
        assert compute_formulas(path, *expected, chunk_size=chunk_size) == list(expected.values())
    assert compute_formulas(path, "top", cut=f"words[0] == {top}") == [[0]]
    assert compute_formulas(path, "words[0]", absent=0) == [[2**60 + 1, 0, top]]
    assert read_events(path, features=("words[0]",), label="top > 0").X[1] == -999


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1152921504606846977", ""], [2**60 + 1, None]),
        (["18446744073709551615", "NA"], [2**64 - 1, None]),
        (["+1152921504606846977", "  "], [2**60 + 1, None]),
        (["1152921504606846977.0", "-7.00"], [2**60 + 1, -7]),
        (["18446744073709551615", "-1"], [2**64 - 1, -1]),
    ],
)
def test_integers_in_text_are_exact(tmp_path, cells, expected):
    (tmp_path / "a.csv").write_text("x,id\n" + "".join(f"1,{cell}\n" for cell in cells))
    assert compute_formulas(tmp_path / "a.csv", "id + 0") == [expected]


def test_identifiers_next_to_an_empty_cell_stay_distinct(tmp_path):
    columns = {"id": [2**60, 2**60 + 1, None], "x": [1, 2, 3], "label": [0, 1, 1]}
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    events = read_events(tmp_path / "a.parquet", event_id=("id",), cut="x < 3")
    assert len(set(events.event_keys)) == 2
    with pytest.raises(InputError, match='"id" in row 3 is empty'):
        read_events(tmp_path / "a.parquet", event_id=("id",))
    with pytest.raises(InputError, match='"id" in row 3 is empty'):
        read_events(tmp_path / "a.parquet", label="id", signal=(str(2**60),))


def test_large_labels_stay_distinct(tmp_path):
    path = write_events(tmp_path / "a.csv", {"x": [1, 2], "label": [2**60, 2**60 + 1]})
    assert read_events(path, signal=(str(2**60 + 1),)).y.tolist() == [0, 1]
