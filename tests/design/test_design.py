import json
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from designs import build_quadratic_design, build_table_design, draw_codes
from hypothesis import given, settings
from hypothesis import strategies as st

from photrig import Design, InputError, load

FORMS = st.sampled_from([build_quadratic_design, build_table_design])


@given(FORMS, st.integers(0, 10**6), st.integers(1, 6), st.integers(1, 3))
def test_the_emulator_equals_big_integers_within_their_formats(form, seed, features, outputs):
    design = form(seed, features, outputs=outputs)
    codes = draw_codes(design, 40, seed)
    exact = design.trace(codes, object)
    assert design.run(codes).tolist() == np.hstack([exact["readout"], exact["accept"]]).tolist()
    for name, formats in design.formats.items():
        for column, format in zip(exact[name].T, formats, strict=True):
            assert format.low <= min(column) <= max(column) <= format.high


@pytest.mark.parametrize("events", [0, 1, 5])
@pytest.mark.parametrize(("features", "outputs"), [(1, 1), (4, 1), (4, 3)])
def test_output_shapes_follow_one_rule(events, features, outputs):
    design, X = (
        build_quadratic_design(features=features, outputs=outputs),
        np.ones((events, features)),
    )
    shape = (events,) if outputs == 1 else (events, outputs)
    assert design.emulate(X).shape == design.decision_function(X).shape == shape
    assert design.accept(X).shape == (events,)


def test_any_array_or_data_frame_gives_the_same_codes():
    design = build_table_design()
    X = np.random.default_rng(0).integers(-9, 99, (50, 4))
    frame = pd.DataFrame(X, columns=design.features).assign(other="text").iloc[:, ::-1]
    strided = np.repeat(X, 2, axis=1)[:, ::2]
    for form in (frame, strided, X.tolist(), np.asfortranarray(X, np.float16), X.astype(">f4")):
        assert np.array_equal(design.emulate(form), design.emulate(X))


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[0, 0, 0, 0], [0, np.nan, 0, 0]], 'feature "x1" is nan in row 1'),
        ([[0, 0, 0, np.inf]], 'feature "x3" is inf in row 0'),
        ([0, 0, 0, 0], r"shaped \(events, 4\)"),
        ([["a"] * 4], "must be numbers"),
        (pd.DataFrame({"X0": [1]}), 'no column "x0"'),
    ],
)
def test_bad_features_are_named(X, message):
    with pytest.raises(InputError, match=message):
        build_table_design().emulate(X)


@pytest.mark.parametrize("code", [-1, 32, 0.5, np.nan])
def test_codes_outside_their_port_are_refused(code):
    with pytest.raises(InputError, match='not a code of input "x0"'):
        build_table_design().run([[code, 0, 0, 0]])


@pytest.mark.parametrize(
    "design", [build_quadratic_design(reloadable=True), build_table_design(outputs=2)]
)
def test_a_saved_design_round_trips(tmp_path, design):
    design.save(tmp_path / "design.json")
    assert load(tmp_path / "design.json") == design


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a photrig model or design"),
        ("[" * 10**5, "not a photrig model or design"),
        ('{"photrig": "design", "version": 3, "content": {}}', "upgrade photrig"),
        ('{"photrig": "model", "version": 1, "content": {}}', "holds a model"),
        ('{"photrig": "design", "version": 1, "content": {}}', "missing required field"),
    ],
    ids=range(5),
)
def test_other_files_are_refused(tmp_path, text, message):
    (tmp_path / "design.json").write_text(text)
    with pytest.raises(InputError, match=message):
        Design.load(tmp_path / "design.json")


INVALID_VALUES = st.sampled_from(
    [None, "", "input", [], [[]], {}, 0, -1, 1, 62, 400, 2**62, -(2**63), 1e308]
)


@settings(max_examples=400)
@given(FORMS, st.data())
def test_a_damaged_file_is_refused_or_evaluated_exactly(tmp_path_factory, form, data):
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    form(features=2).save(path)
    document = json.loads(path.read_text())
    parent, key = document, "content"
    while parent[key] and isinstance(parent[key], list | dict) and data.draw(st.integers(0, 9)):
        parent = parent[key]
        key = data.draw(st.sampled_from(range(len(parent)) if type(parent) is list else [*parent]))
    parent[key] = data.draw(INVALID_VALUES)
    path.write_text(json.dumps(document))
    with suppress(InputError):
        design = Design.load(path)
        codes = draw_codes(design, 5)
        exact = design.trace(codes, object)[design.score_layer]
        assert design.run(codes)[:, :1].tolist() == exact.tolist()
