import pytest
from event_files import read_events, write_events

from photrig.errors import InputError


def read_class_indices(tmp_path, labels, **options):
    path = write_events(tmp_path / "a.csv", {"a": range(len(labels)), "label": labels})
    return read_events(path, **options).y.tolist()


@pytest.mark.parametrize(
    "labels",
    [[1, 0], [1, -1], [1.0, 0.0], ["True", "false"], ["s", "b"], ["Signal", " background"]],
)
def test_conventional_labels_need_no_option(tmp_path, labels):
    assert read_class_indices(tmp_path, labels) == [1, 0]


def test_signal_background_and_classes_options(tmp_path):
    labels = ["t", "g", "w", "T", "q"]
    assert read_class_indices(tmp_path, labels, signal=("t",)) == [1, 0, 0, 1, 0]
    assert read_class_indices(tmp_path, labels, signal=("t",), background=("g", "q")) == [
        1,
        0,
        1,
        0,
    ]
    assert read_class_indices(tmp_path, labels, background=("g", "q")) == [1, 0, 1, 1, 0]
    assert read_class_indices(tmp_path, labels, classes=("w", "q", "t")) == [2, 0, 2, 1]


def test_exact_case_match_takes_precedence(tmp_path):
    assert read_class_indices(tmp_path, ["b", "B"], signal=("B",), background=("b",)) == [0, 1]


def test_numeric_label_matches_in_any_notation(tmp_path):
    assert read_class_indices(tmp_path, [5.0, 4.0], signal=("+5",)) == [1, 0]


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["top", "qcd"], {}, "has the labels qcd, top; name the signal in `signal`"),
        ([1, 2], {}, "name the signal in `signal`"),
        ([-1, 0, 1], {}, "name the signal in `signal`"),
        (["top", "qcd"], {"signal": ("tpo",)}, 'no label "tpo"; the closest is "top"'),
        (["t", "g"], {"signal": ("t",), "background": ("g", "q")}, 'no label "q"'),
        (["t", "", "g"], {"signal": ("t",)}, 'column "label" in row 2 is empty'),
        (range(2000), {}, "pass `target`"),
        (["t", "g"], {"signal": ("t",), "background": ("t",)}, "listed twice"),
        (["t", "g"], {"signal": ("t",), "classes": ("t", "g")}, "different tasks"),
    ],
)
def test_ambiguous_labels_are_rejected(tmp_path, labels, options, message):
    with pytest.raises(InputError, match=message):
        read_class_indices(tmp_path, labels, **options)
