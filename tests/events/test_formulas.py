import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photrig.errors import InputError
from photrig.events.formulas import parse_formula

pt, eta, n = np.float32([10, 30, 50]), np.array([-3.0, 0.5, 1.0]), np.uint8([0, 5, 200])
COLUMNS = {
    "pt": pt,
    "eta": eta,
    "n": n,
    "class": np.array(["t", "g", "t"]),
    "m [GeV]": pt,
    "j.e": n,
}


def evaluate_formula(text, *definitions):
    expression = parse_formula(text, COLUMNS, definitions)
    if expression.reductions:
        raise InputError("these columns contain no lists")
    return expression.evaluate(COLUMNS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pt > 20 && abs(eta) < 0.8", [0, 1, 0]),
        ("pt > 40 or not n", [1, 0, 1]),
        ("(pt > 20) & (eta != 1)", [0, 1, 0]),
        ("!(pt > 20) || (n & 4) > 0", [1, 1, 0]),
        ("20 < PT <= 30", [0, 1, 0]),
        ('class == "t" && n % 2 == 0', [1, 0, 1]),
        ("class != 't'", [0, 1, 0]),
        ("n * n - n / 2", [0, 22.5, 39900]),
        ("TMath::Sqrt(pt) * cosh(eta)", np.sqrt([10, 30, 50]) * np.cosh(eta)),
        ("-pt ** 2 + pow(2, -1)", [-99.5, -899.5, -2499.5]),
        ("where(n, max(pt, 40), pi)", [np.pi, 40, 50]),
        ("(pt > 20) + (n > 9)", [0, 1, 2]),
        ("`m [GeV]` + j.e", [10, 35, 250]),
        ("n & ~4", [0, 1, 200]),
        ("m [GeV]", [10, 30, 50]),
    ],
)
def test_root_and_python_syntax(text, expected):
    assert evaluate_formula(text).astype(float) == pytest.approx(expected)


def test_definition_may_use_only_earlier_definitions():
    assert evaluate_formula("b", "a = pt / 10", "pt = a + pt", "b = pt + 1").tolist() == [
        12,
        34,
        56,
    ]
    assert evaluate_formula("ht + PT", "HT = 2 * pt", "pt = pt / 10").tolist() == [21, 63, 105]
    with pytest.raises(InputError, match='no column "a"'):
        evaluate_formula("a", "a = a + 1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("__import__('os')", "no function"),
        ("pt.__class__", "no column"),
        ("pt.sum()", "cannot contain"),
        ("[x for x in pt]", "cannot contain"),
        ("pt > 20 & eta < 1", "write && or ||"),
        ("pt ^ 2", r"a power is \*\*"),
        ("pt >", "well-formed"),
        ("ptt > 3", 'the closest is "pt"'),
        ("1 > 0", "uses no column"),
        ("class + 1", "wrong type"),
        ("sqrt(pt, eta)", "wrong number of arguments"),
        ("pt" + "+pt" * 1000, "the limit"),
        ("-" * 1500 + "pt", "nested too deeply|well-formed"),
    ],
    ids=range(13),
)
def test_invalid_formula_is_rejected(text, message):
    with pytest.raises(InputError, match=message):
        evaluate_formula(text)


def test_nested_powers_overflow_without_hanging():
    assert np.isinf(evaluate_formula("pt * 9**9**9**9")).all()


TOKENS = "pt n class 0 2.5 'a' ( ) , abs( where( - / % ** & ! && < == [0]"


@given(st.lists(st.sampled_from(TOKENS.split())))
def test_any_text_gives_a_value_per_row_or_an_input_error(tokens):
    with contextlib.suppress(InputError):
        assert evaluate_formula(" ".join(["pt", *tokens])).shape == (3,)
