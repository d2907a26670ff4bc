import hashlib
from dataclasses import replace

import numpy as np
import pytest
from event_files import generate_toy_columns, open_event_files, read_events, write_events

from photrig.errors import InputError
from photrig.events.dataset import open_dataset
from photrig.events.options import DataOptions, DataRequest
from photrig.events.sample import load_jets


@pytest.fixture
def toy_path(tmp_path):
    return write_events(tmp_path / "toy.csv", generate_toy_columns())


def test_default_features_are_numeric_columns_with_no_other_role(tmp_path):
    columns = generate_toy_columns(4) | {
        "EventId": range(4),
        "w": [1, -2, 3, 4],
        "note": list("abcd"),
    }
    data = open_event_files(write_events(tmp_path / "a.csv", columns), weight="w", drop=("width",))
    assert data.features == ("mass", "tracks")
    assert data.read().weights.tolist() == [1, -2, 3, 4]


def test_unknown_column_suggests_the_closest_name(toy_path):
    with pytest.raises(InputError, match=r'toy\.csv: no column "mas"; the closest is "mass"'):
        open_event_files(toy_path, features=("mas",))


def test_column_order_and_case_may_differ_between_files(toy_path, tmp_path):
    columns = {name.upper(): values for name, values in reversed(generate_toy_columns().items())}
    events = read_events(toy_path, write_events(tmp_path / "b.parquet", columns))
    assert np.array_equal(events.X[:600], events.X[600:])


def test_signal_and_background_files_define_the_labels(tmp_path):
    signal, background = (write_events(tmp_path / f"{n}.csv", {"a": range(n)}) for n in (2, 3))
    events = open_dataset(
        DataRequest(signal_files=(signal,), background_files=(background,))
    ).read()
    assert events.y.tolist() == [1, 1, 0, 0, 0]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_non_finite_feature_is_located(tmp_path, suffix, value):
    columns = generate_toy_columns()
    columns["width"][412] = value
    with pytest.raises(InputError, match=rf'a\.{suffix}: column "width" in row 413 is'):
        read_events(write_events(tmp_path / f"a.{suffix}", columns), chunk_size=100)


def test_typo_in_a_numeric_column_is_an_error(tmp_path):
    (tmp_path / "a.csv").write_text("a,b,label\n1,2,0\n3,4O,1\n5,6,1\n")
    with pytest.raises(InputError, match='column "b" in row 2 is "4O", not a number'):
        read_events(tmp_path / "a.csv")


def test_empty_data_set_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no events"):
        read_events(write_events(tmp_path / "a.csv", generate_toy_columns(0)))


def test_label_cannot_be_a_feature(toy_path):
    with pytest.raises(InputError, match="cannot be a feature"):
        open_event_files(toy_path, features=("mass", "LABEL"))


def test_label_and_weight_operands_are_not_default_features(toy_path):
    options = {"label": "heavy", "define": ("heavy=mass>110",), "weight": "2 * tracks"}
    assert open_event_files(toy_path, drop=("label",), **options).features == ("width",)


def test_explicit_options_override_saved_options(toy_path):
    saved_options = DataOptions(label="label", features=("width", "mass"), seed=5, weight="gone")
    request = DataRequest((toy_path,))
    assert open_dataset(request, saved_options).options == DataOptions(
        label="label", features=("width", "mass"), seed=5
    )
    assert (
        open_dataset(replace(request, explicit_options=("seed",)), saved_options).options.seed == 0
    )


def test_explicit_features_cannot_reorder_saved_features(toy_path):
    def resolve_features(*names):
        request = DataRequest((toy_path,), DataOptions(features=names))
        return open_dataset(request, DataOptions(features=("width", "mass"))).features

    assert resolve_features("mass", "width") == ("width", "mass")
    assert resolve_features("tracks", "mass") == ("tracks", "mass")
    with pytest.raises(InputError, match="one for each of width, mass"):
        resolve_features("mass", "tracks")


def test_file_digests_are_sha256(toy_path, tmp_path):
    content = (tmp_path / "toy.csv").read_bytes()
    assert open_event_files(toy_path).compute_file_digests() == {
        toy_path: hashlib.sha256(content).hexdigest()
    }


def test_embedded_sample_has_16_features_and_two_classes():
    X, y = load_jets()
    assert X.shape == (len(y), 16)
    assert len(y) >= 30_000
    assert set(y) == {0, 1}


@pytest.mark.parametrize("suffix", ["root", "parquet", "h5"])
def test_empty_table_needs_no_columns(tmp_path, suffix):
    empty = write_events(tmp_path / f"empty.{suffix}", {"run": np.uint32([])})
    full = write_events(tmp_path / "a.root", generate_toy_columns(20))
    assert len(read_events(full, empty)) == len(read_events(empty, full)) == 20
    with pytest.raises(InputError, match='no column "mass"'):
        read_events(full, write_events(tmp_path / f"other.{suffix}", {"run": [1]}))
