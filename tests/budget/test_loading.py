from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photrig.budget.clock import Duration
from photrig.budget.limits import Allowance, Budget, Overhead
from photrig.budget.loading import load_budget
from photrig.errors import InputError

BUDGET_TOML = """latency = "0.5us"
objects = 12
instances = 2
time_multiplexing = 6
before = [{name = "link", latency = 110.5}]
after = [{name = "sort", latency = "6 cycles"}]
allow = {lut = "5%", DSP = 0}
"""


def test_a_file_sets_every_field_of_the_budget(tmp_path):
    (tmp_path / "budget.toml").write_text(BUDGET_TOML)
    stages = Overhead("link", Duration(110.5)), Overhead("sort", Duration(6, "cycles"), True)
    allowances = {"lut": Allowance(5), "dsp": Allowance(0, percent=False)}
    expected = Budget(Duration(500), "budget.toml", stages, allowances, 12, 2, 6)
    assert load_budget(tmp_path / "budget.toml") == expected


def test_presets_are_loaded_by_name():
    assert load_budget("cms-phase2").latency == Duration(12_500)
    assert load_budget("atlas-l0").latency == Duration(10_000)
    with pytest.raises(InputError, match='closest is "cms-phase2"'):
        load_budget("cms-phase3")


@pytest.mark.parametrize(
    ("original", "replacement", "message"),
    [
        ("objects", "object", 'unknown field "object"'),
        ('latency = "0.5us"', "", 'missing required field "latency"'),
        ('"0.5us"', "0", "above zero"),
        ('"0.5us"', "inf", "not a time"),
        ("110.5", "-1", "not a time"),
        ("= 2", "= 0", '"instances" must be from 1'),
        ("lut", "luts", 'no resource "luts"'),
        ("5%", "500%", "a percentage such as 5%"),
    ],
)
def test_the_error_names_the_file_and_the_invalid_entry(tmp_path, original, replacement, message):
    (tmp_path / "budget.toml").write_text(BUDGET_TOML.replace(original, replacement))
    with pytest.raises(InputError, match=rf"budget\.toml .*{message}"):
        load_budget(tmp_path / "budget.toml")


@given(st.integers(0, len(BUDGET_TOML)), st.integers(0, 9), st.binary(max_size=6))
def test_a_corrupted_file_raises_only_input_errors(tmp_path_factory, start, length, replacement):
    path = tmp_path_factory.getbasetemp() / "corrupted.toml"
    path.write_bytes(
        BUDGET_TOML.encode()[:start] + replacement + BUDGET_TOML.encode()[start + length :]
    )
    with suppress(InputError):
        assert load_budget(path).latency.value > 0


def test_whitespace_in_a_stage_name_is_normalised(tmp_path):
    stage = '[[before]]\nname = "input\\nlink"\nlatency = 5'
    (tmp_path / "budget.toml").write_text(f"latency = 50\n{stage}")
    assert load_budget(tmp_path / "budget.toml").overheads[0].name == "input link"
