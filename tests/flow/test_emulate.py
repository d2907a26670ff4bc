import csv
import resource

import numpy as np
import pytest
from cli_runner import run_cli
from designs import build_quadratic_design, draw_codes
from event_files import compute_formulas, write_events

from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.events.formats import text


def draw_features(design, event_count=50):
    X = draw_codes(design, event_count) * np.array([port.format.step for port in design.inputs])
    return X, dict(zip(design.features, X.T, strict=True))


def run_emulate(tmp_path, design, columns, *options):
    """Return the columns of the CSV file that `photrig emulate` writes, as text."""
    design.save(tmp_path / "d.json")
    path, output_path = write_events(tmp_path / "in.parquet", columns), tmp_path / "out.csv"
    result = run_cli("emulate", tmp_path / "d.json", path, "--out", output_path, *options)
    assert result.exit_code == 0, result.stderr
    with output_path.open() as file:
        return {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}


@pytest.mark.parametrize("event_count", [0, 1, 50])
def test_output_holds_the_exact_emulator_results_in_input_order(tmp_path, event_count):
    design = build_quadratic_design()
    X, columns = draw_features(design, event_count)
    table = run_emulate(tmp_path, design, dict(reversed(columns.items())), "--chunk-size", 7)
    assert list(table) == ["code", "score", "accept"]
    assert list(map(int, table["code"])) == design.emulate(X).tolist()
    assert list(map(float, table["score"])) == design.decision_function(X).tolist()
    assert list(map(int, table["accept"])) == design.accept(X).tolist()


def test_each_output_and_working_point_has_its_columns(tmp_path):
    points = (WorkingPoint("loose", -(10**4)), WorkingPoint("tight", 10**4, output=1))
    design = build_quadratic_design(outputs=2).replace(working_points=points)
    X, columns = draw_features(design)
    table = run_emulate(tmp_path, design, columns)
    assert " ".join(table) == (
        "code_class0 code_class1 score_class0 score_class1 accept_loose accept_tight"
    )
    assert list(map(int, table["accept_tight"])) == design.accept(X)[:, 1].tolist()


def test_identifiers_are_exact_and_text_stays_text(tmp_path):
    design = build_quadratic_design()
    columns = draw_features(design, 2)[1] | {"id": [2**60 + 1, 2], "=1+1": ["=2+2", 'a,"b']}
    table = run_emulate(tmp_path, design, columns, "--event-id", "id,=1+1")
    assert table["id"] == [str(2**60 + 1), "2"]
    assert table["'=1+1"] == ["'=2+2", 'a,"b']


def test_failure_in_a_later_chunk_preserves_the_previous_output(tmp_path):
    design = build_quadratic_design()
    _, columns = draw_features(design)
    run_emulate(tmp_path, design, columns)
    before = (tmp_path / "out.csv").read_bytes()
    columns["x1"][40] = np.nan
    path = write_events(tmp_path / "in.parquet", columns)
    result = run_cli(
        "emulate", tmp_path / "d.json", path, "--out", tmp_path / "out.csv", "--chunk-size", 7
    )
    assert (result.exit_code, 'column "x1" in row 41' in result.stderr) == (2, True)
    assert (tmp_path / "out.csv").read_bytes() == before
    assert len(list(tmp_path.iterdir())) == 3


def test_input_codes_bypass_the_encoding(tmp_path):
    design = build_quadratic_design()
    codes = draw_codes(design, 20)
    table = run_emulate(
        tmp_path, design, dict(zip(design.features, codes.T, strict=True)), "--codes"
    )
    assert list(map(int, table["code"])) == design.run(codes)[:, 0].tolist()
    codes[3, 2] = design.inputs[2].format.high + 1
    path = write_events(tmp_path / "in.csv", dict(zip(design.features, codes.T, strict=True)))
    result = run_cli("emulate", tmp_path / "d.json", path, "--codes", "--out", tmp_path / "out.csv")
    assert 'column "x2" in row 4 is 256, not an integer code from -256 to 255' in result.stderr


def test_rows_selected_by_a_cut_have_their_entry_index(tmp_path):
    design = build_quadratic_design()
    X, columns = draw_features(design)
    options = ("--cut", "n % 20 == 1", "--define", "twice=2*n", "--keep", "twice")
    table = run_emulate(tmp_path, design, columns | {"n": np.arange(50)}, *options)
    assert (table["entry"], table["twice"]) == (["1", "21", "41"], ["2", "42", "82"])
    assert list(map(int, table["code"])) == design.emulate(X[1::20]).tolist()


def test_missing_value_of_the_files_may_differ_from_the_design(tmp_path):
    design = build_quadratic_design()
    X, columns = draw_features(design)
    X[::2, 0] = -999
    expected = list(map(str, design.emulate(X)))
    for missing in ("nan", "-12345"):
        columns["x0"][::2] = float(missing)
        assert run_emulate(tmp_path, design, columns, "--missing", missing)["code"] == expected


def test_an_output_that_is_an_input_is_refused(tmp_path):
    design = build_quadratic_design()
    run_emulate(tmp_path, design, draw_features(design)[1])
    (tmp_path / "link.parquet").symlink_to(tmp_path / "in.parquet")
    for output_path in ("link.parquet", "d.json"):
        result = run_cli(
            "emulate", tmp_path / "d.json", tmp_path / "in.*", "--out", tmp_path / output_path
        )
        assert (result.exit_code, "also an input" in result.stderr) == (2, True)


@pytest.mark.parametrize("suffix", ["csv", "parquet", "root", "h5", "npz"])
def test_failed_write_leaves_no_output_file(tmp_path, suffix):
    design = build_quadratic_design()
    run_emulate(tmp_path, design, draw_features(design, 20_000)[1])
    before, limits = set(tmp_path.iterdir()), resource.getrlimit(resource.RLIMIT_FSIZE)
    arguments = (tmp_path / "d.json", tmp_path / "in.parquet", "--out", tmp_path / f"s.{suffix}")
    resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, limits[1]))
    try:
        result = run_cli("emulate", *arguments)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (result.exit_code, "File too large" in result.stderr) == (2, True)
    assert set(tmp_path.iterdir()) == before


def test_feature_in_another_unit_is_refused(tmp_path, caplog):
    design = build_quadratic_design()
    _, columns = draw_features(design, 200)
    run_emulate(tmp_path, design, columns | {"x0": np.full(200, -999)})
    assert not caplog.messages
    with pytest.raises(AssertionError, match=r'"x1" is .* but its input range is -64 to 63.88'):
        run_emulate(tmp_path, design, columns | {"x1": columns["x1"] * 1000}, "--chunk-size", 50)


def emulate_with_identifiers(tmp_path, cells, suffix, column="id"):
    """Copy the text `cells` through `photrig emulate`. Return the output's path."""
    design = build_quadratic_design()
    design.save(tmp_path / "d.json")
    _, columns = draw_features(design, len(cells))
    path = write_events(tmp_path / "in.csv", columns | {column: cells})
    output_path = tmp_path / f"out.{suffix}"
    result = run_cli("emulate", tmp_path / "d.json", path, "--out", output_path, "--keep", column)
    assert result.exit_code == 0, result.stderr
    return output_path


@pytest.mark.parametrize("suffix", ["csv", "parquet", "root", "rntuple.root", "h5", "npy", "npz"])
@pytest.mark.parametrize(("identifier", "marker"), [(2**60 + 1, -999), (2**64 - 1, 2**64 - 999)])
def test_identifiers_next_to_an_empty_cell_are_exact(tmp_path, caplog, suffix, identifier, marker):
    path = emulate_with_identifiers(tmp_path, [str(identifier), "", "7"], suffix)
    has_nulls = suffix in ("csv", "parquet")
    assert compute_formulas(path, "id") == [[identifier, None if has_nulls else marker, 7]]
    assert (f'those of "id" are {marker}' in caplog.text) != has_nulls


@pytest.mark.parametrize("last", [2**64 - 1, 0.5])
def test_copied_column_may_change_its_type_in_a_later_block(tmp_path, monkeypatch, last):
    monkeypatch.setattr(text, "_BLOCK_CHARACTERS", 200)
    path = emulate_with_identifiers(tmp_path, ["3"] * 150 + [str(last)], "parquet")
    assert compute_formulas(path, "id") == [[3] * 150 + [last]]


def test_copied_column_that_fits_no_type_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "_BLOCK_CHARACTERS", 200)
    with pytest.raises(AssertionError, match=r'column "id" changes from .*; write CSV'):
        emulate_with_identifiers(tmp_path, [str(2**60 + 1)] + ["3"] * 150 + ["0.5"], "h5")
    assert not (tmp_path / "out.h5").exists()


@pytest.mark.parametrize("suffix", ["root", "rntuple.root"])
def test_brackets_in_a_copied_name_do_not_become_a_root_dimension(tmp_path, suffix):
    path = emulate_with_identifiers(tmp_path, ["1", "2"], suffix, column="word[3]")
    assert compute_formulas(path, "word_3") == [[1, 2]]


def test_compiled_bit_test_sees_every_bit_of_a_word(tmp_path):
    design = build_quadratic_design()
    design.save(tmp_path / "plain.json")
    _, columns = draw_features(design, 4000)
    words = np.uint64(2**63) + np.random.default_rng(0).integers(0, 8, 4000, dtype=np.uint64)
    path = write_events(tmp_path / "minbias.parquet", columns | {"word": words})
    options = ("--rate-sample", path, "--cut", "word & 1", "--rate", "5MHz")
    result = run_cli("rate", tmp_path / "plain.json", *options, "--out", tmp_path / "cut.json")
    assert result.exit_code == 0, result.stderr
    cut_design = Design.load(tmp_path / "cut.json")
    table = run_emulate(tmp_path, cut_design, columns | {"word": words})
    is_accepted = np.array(table["accept"], int) == 1
    assert np.array_equal(is_accepted, cut_design.accept(columns | {"word": words}))
    assert set((words[is_accepted] & 7).tolist()) == {1, 3, 5, 7}
