import numpy as np
import pytest
from cuts import (
    build_uncut_design,
    compile_cut_on_file,
    generate_columns,
    read_exact_cut,
    write_objects,
)
from designs import build_quadratic_design, build_table_design, draw_codes
from hypothesis import given, settings
from hypothesis import strategies as st

from photrig.backends.qkeras.limits import qkeras_obstacle
from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.emulator.compiled import CompiledEvaluator
from photrig.errors import InputError
from photrig.events.options import DataOptions
from photrig.flow.verify import verify
from photrig.ir.operations import Affine, Requantize
from photrig.ir.ports import FeaturePort
from photrig.lowering.cut.compiler import compile_cut, plan_cut_ports
from photrig.lowering.cut.parsing import parse_cut

COLUMNS = generate_columns()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("cut") / "objects.parquet")
    write_objects(path)
    return path


def compile_in_memory(design, text, columns, fixed_ports=None, **data_options):
    """Compile `text` on `columns`, and give the design one accept bit for the cut alone."""
    cut = parse_cut(text, design.features, list(columns), ())
    ports = plan_cut_ports(cut, len(design.inputs), fixed_ports or {})
    sample = np.array(
        [
            columns[name] & ports[index].mask
            if index in ports and ports[index].is_bit_field
            else columns[name]
            for index, name in enumerate(cut.columns)
        ],
        float,
    ).T
    compiled = compile_cut(design, cut, ports, [sample], DataOptions(**data_options))
    point = WorkingPoint("cut", design.score_formats[0].low)
    return compiled.replace(working_points=(point,))


def assert_implies_cut(accepted, expected):
    assert 0 < expected.sum() < len(expected)
    assert not (accepted & ~expected).any()
    assert accepted.sum() >= 0.985 * expected.sum()


@pytest.mark.parametrize(
    "cut",
    [
        "n >= 2.5",
        "n == 3 || m != -4 && !(n < 7)",
        "2 < n <= 5",
        "n > m",
        "0.2 * m + 0.6 * n >= 2.5",
        "abs(m - n) < 4",
        "abs(abs(m) - 5) == n",
        "max(m, n) / 2 > 3 or min(m, 2 * n) < -9",
        "quality & 4",
        "(quality & 0x36) == 0x12",
        "(quality & 12) > (n & 5)",
        "(quality & ~3) < 100",
        "(m & 6) == 4 and m < 0",
        "quality % 8 == 5",
        "(word & 2305843009213693952) != 0",
        "word & 1",
        "(word >> 60) & 1 and (word >> 58) % 2 == 0",
        "word & (1 << 62) or word & 2**61",
        "quality // 16 > n",
        "(m >> 2) == -2",
        "tight",
        "tight & ~central",
        "((n > 2) | tight) & (m < 0)",
        "(n > 2) * (m < 0)",
    ],
)
def test_cut_on_discrete_values_is_exact(path, cut):
    design = compile_cut_on_file(build_uncut_design(), path, cut)
    accepted, expected = design.accept(COLUMNS), read_exact_cut(path, cut)
    assert 0 < expected.sum() < len(expected)
    assert accepted.tolist() == expected.tolist()
    assert qkeras_obstacle(design) is None


@pytest.mark.parametrize(
    "cut",
    [
        "iso < 0.1",
        "pt > 300",
        "pt <= 17.3",
        "abs(eta) < 2.4 && met > 0",
        "not (1.4442 < abs(eta) < 1.566)",
        "met < 0.7 * pt",
        "abs(eta) < pi / 4 * iso + 1",
        "30 < pt < 31",
        "met == 0",
        "iso == 0.1 || iso >= 0.5",
    ],
)
def test_cut_on_real_values_accepts_no_failing_row_and_loses_few(path, cut):
    design = compile_cut_on_file(build_uncut_design(), path, cut)
    unseen_path = path.replace("objects", "unseen")
    unseen = write_objects(unseen_path, **generate_columns(seed=1))
    assert_implies_cut(design.accept(COLUMNS), read_exact_cut(path, cut))
    accepted, expected = design.accept(unseen), read_exact_cut(unseen_path, cut)
    # Two columns can both saturate, and a tiny value can share the code of an exact zero.
    assert (accepted & ~expected).mean() <= (0.002 if "==" in cut or "* " in cut else 0)


_TERMS = st.sampled_from(
    ["n", "m", "abs(m)", "(quality & 26)", "(m & 3)", "2 * n - m", "3", "-2.5"]
)
_COMPARISONS = st.builds(
    "(n + {} {} {})".format, _TERMS, st.sampled_from(["<", "<=", ">", ">=", "==", "!="]), _TERMS
)
_CONDITIONS = st.recursive(
    _COMPARISONS,
    lambda inner: st.one_of(
        st.builds("(not {})".format, inner),
        st.builds("({} {} {})".format, inner, st.sampled_from(["and", "or"]), inner),
    ),
    max_leaves=5,
)


@given(_CONDITIONS)
@settings(max_examples=100)
def test_random_integer_cuts_equal_python(cut):
    columns = {name: values[:150] for name, values in COLUMNS.items()}
    code = compile(cut, "cut", "eval")
    expected = [eval(code, {k: v[row].item() for k, v in columns.items()}) for row in range(150)]
    assert (
        compile_in_memory(build_uncut_design(), cut, columns).accept(columns).tolist() == expected
    )


def test_ports_are_added_and_changed_only_where_the_cut_needs_it():
    design = build_uncut_design()
    on_grid = COLUMNS | {"pt": COLUMNS["pt"].round()}
    compiled = compile_in_memory(design, "pt >= 40 and n > 2 and quality & 48", on_grid)
    assert compiled.inputs[:2] == design.inputs
    assert [(p.name, p.format.bits, p.step) for p in compiled.inputs[2:]] == [
        ("n", 4, 1),
        ("quality", 2, 16),
    ]
    widened = compile_in_memory(design, "pt > 300", on_grid)
    assert (widened.inputs[0].format.bits, widened.inputs[0].step) == (9, 1)
    assert widened.emulate(on_grid).tolist() == design.emulate(on_grid).tolist()


def test_a_finer_port_changes_a_score_only_by_double_rounding():
    design = build_uncut_design()
    compiled = compile_in_memory(design, "iso < 0.1", COLUMNS)
    differences = compiled.emulate(COLUMNS) - design.emulate(COLUMNS)
    assert compiled.inputs[1].step < design.inputs[1].step
    assert np.abs(differences).max() <= 2  # The weight of one code of iso.
    assert np.mean(differences != 0) <= 0.5 * compiled.inputs[1].step / 2**-4 + 0.01


def build_requantizing_design():
    design = build_uncut_design()
    rounding = Requantize("rounded", ("input",), tuple(port.format for port in design.inputs))
    readout = Affine("readout", ("rounded", "input"), ((1, 2, 3, 4),), (0,), (0,))
    return design.replace(layers=(rounding, readout))


@pytest.mark.parametrize(
    "design",
    [build_quadratic_design(reloadable=True), build_table_design(), build_requantizing_design()],
)
def test_any_form_keeps_its_scores_and_loses_the_cut_again(design, tmp_path):
    first, X = design.inputs[0], draw_codes(design, 500) * [port.step for port in design.inputs]
    columns = dict(zip(design.features, X.T, strict=True)) | {"n": COLUMNS["n"][:500]}
    limit = 3 * first.format.high * first.step
    compiled = compile_in_memory(design, f"{first.name} < {limit!r} and n > 3", columns)
    assert compiled.inputs[0].format.bits > first.format.bits
    assert compiled.emulate(X).tolist() == design.emulate(X).tolist()
    assert compiled.accept(columns).tolist() == (columns["n"] > 3).tolist()
    compiled.save(tmp_path / "design.json")
    restored = Design.load(tmp_path / "design.json").remove_cut()
    assert restored.replace(working_points=design.working_points) == design


@pytest.mark.parametrize("missing", [-999, np.nan])
@pytest.mark.parametrize(
    "cut",
    ["pt > 15", "pt < 40", "pt != -999 && n > 1", "!(n > 3)", "abs(m) < 9", "m > n", "quality & 9"],
)
def test_missing_value_gets_the_result_of_the_formula(tmp_path, cut, missing):
    rng, path = np.random.default_rng(0), str(tmp_path / "missing.parquet")
    changes = {
        name: np.where(rng.random(6000) < 0.2, missing, COLUMNS[name].round())
        for name in ("pt", "n", "m", "quality")
    }
    columns = write_objects(path, **changes)
    filled = {name: np.nan_to_num(values, nan=-999) for name, values in columns.items()}
    options, design = {"nan_is_missing": bool(np.isnan(missing))}, build_uncut_design()
    compiled = compile_cut_on_file(design, path, cut, **options)
    assert compiled.accept(filled).tolist() == read_exact_cut(path, cut, **options).tolist()
    assert compiled.emulate(filled).tolist() == design.emulate(filled).tolist()


def test_cut_on_a_required_format_compares_its_codes():
    port = FeaturePort.from_user_format("eta", "s8:0.0435")
    design = compile_in_memory(build_uncut_design(), "abs(eta) <= 1.479", COLUMNS, {"eta": port})
    assert (design.inputs[2].format, design.inputs[2].step) == (port.format, 0.0435)
    codes = np.arange(-128, 128)
    accepted = design.run(np.column_stack([0 * codes, 0 * codes, codes]))[:, 1]
    assert codes[accepted == 1].tolist() == list(range(-34, 35))


@pytest.mark.parametrize(
    ("cut", "message"),
    [
        ("sqrt(pt) > 3", r'contains "sqrt\(pt\)"'),
        ("iso / pt < 0.1", 'contains "iso / pt"'),
        ("pt * eta > 3", r'contains "pt \* eta"'),
        ("(n > 1) + (m > 1) >= 1", 'contains "n > 1"'),
        ("pt & 1", "not integers"),
        ("(n + m) & 1", "not of a column"),
        ("n & quality", "besides 0 and 1"),
        ("word > 5", "over 52 bits"),
        ("(word & 1152921504606846977) == 1", "span over 52"),
        ("pt < 1e40", "port of over 52 bits"),
        ("met > 300", "saturates at 0 and 255, before 300"),
        (" + ".join(f"abs(m - {k})" for k in range(9)) + " < 50", "over 128 comparisons"),
    ],
)
def test_other_cuts_are_refused_with_their_cause(cut, message):
    fixed_ports = {"met": FeaturePort.from_user_format("met", "u8")}
    with pytest.raises(InputError, match=f"cannot be compiled.*{message}.*`upstream_cut`"):
        compile_in_memory(build_uncut_design(), cut, COLUMNS, fixed_ports)


def test_word_that_has_been_rounded_to_a_double_is_refused():
    design = compile_in_memory(build_uncut_design(), "word & 1", COLUMNS)
    with pytest.raises(InputError, match="too large for a floating-point number"):
        design.accept(np.array([COLUMNS[name] for name in design.features]).T)


def test_back_ends_and_both_emulators_compute_the_cut():
    columns = COLUMNS | {"m": np.where(COLUMNS["n"] == 1, -999, COLUMNS["m"])}
    columns["pt"] = np.where(COLUMNS["n"] == 2, -999, COLUMNS["pt"])
    cut = "pt > 15 && iso < 0.4 && (abs(eta) < 2.4 || (quality & 41) == 8) && (m != n || tight)"
    design = compile_in_memory(build_uncut_design(), cut, columns)
    point = WorkingPoint("default", 30, accept_saturated=("iso",))
    design = design.replace(working_points=(*design.working_points, point))
    codes = design.encode(columns)
    expected = design.trace(codes, object)["accept"]
    assert 0 < expected[:, 1].sum() < expected[:, 0].sum() < len(codes)
    assert not (expected[:, 1] > expected[:, 0]).any()
    assert design.run(codes)[:, 1:].tolist() == expected.tolist()
    compiled_outputs = CompiledEvaluator(design.firmware_graph)(codes, raw=False)
    assert compiled_outputs[:, 1:].tolist() == expected.tolist()
    results = verify(design, codes=codes[:1000], backends=["qkeras", "hls", "rtl"])
    statuses = {result.status for result in results.values()}
    assert results["qkeras"].status == "passed"
    assert statuses <= {"passed", "tool missing"}, results
    if "tool missing" in statuses:
        pytest.skip("g++ or Verilator is not installed")
