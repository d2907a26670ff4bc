import pytest
from cuts import build_uncut_design, compile_cut_on_file, write_objects
from msgspec.structs import replace

from photrig.design.port_table import (
    describe_input_ports,
    describe_output_ports,
    list_external_logic,
)


def test_notes_name_the_cut_its_ports_and_the_missing_codes(tmp_path):
    write_objects(path := str(tmp_path / "objects.parquet"))
    design = compile_cut_on_file(build_uncut_design(), path, "quality & 48", "sqrt(met) < 9")
    assert [row.note for row in describe_input_ports(design)] == [
        "code 20 if missing",
        "code 4 if missing",
        "only for the cut; bits 5 to 4 of the word; code 1 if missing",
    ]
    assert describe_output_ports(design)[1].note == (
        "code of score >= -126; requires quality & 48; assumes sqrt(met) < 9 upstream"
    )
    assert list_external_logic(design) == [
        'The cut "sqrt(met) < 9" must be applied upstream of this firmware.'
    ]


@pytest.mark.parametrize(
    ("name", "definitions", "formula"),
    [
        ("sum(P_z * abs(P_dxy))", (), "a formula"),
        ("ht", ("ht = sum(pt)",), '"sum(pt)"'),
        ("ht", ("raw = sum(pt)", "ht = raw"), '"raw"'),
        ("ht", ("ht = ht / 1000",), '"ht / 1000"'),
        ("ht", ("ht = L1.HT",), None),
        ("Jet.PT[0]", (), None),
        ("jet pt", (), None),
    ],
)
def test_feature_that_is_a_formula_is_external_logic(name, definitions, formula):
    design = build_uncut_design(define=definitions)
    design = design.replace(inputs=(replace(design.inputs[0], name=name), design.inputs[1]))
    expected = [f'Input "{name}" is {formula}, which is computed outside this firmware.']
    assert list_external_logic(design) == (expected if formula else [])
    assert ("computed upstream" in describe_input_ports(design)[0].note) == bool(formula)


def test_selection_of_the_training_rows_is_external_logic():
    (sentence,) = list_external_logic(build_uncut_design(cut="pt > 20"))
    assert '"pt > 20"; this firmware does not apply that cut' in sentence
