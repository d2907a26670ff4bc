from zipfile import ZipFile

import pytest
from event_files import open_event_files, read_events

from photrig.errors import InputError
from photrig.events.formats import text

CLEAN = "pt,eta,label\n30.5,-0.25,1\n41,1.5e-1,0\n52.125,2,1\n"
X = [[30.5, -0.25], [41, 0.15], [52.125, 2]]

LAYOUT_VARIANTS = {
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'pt,eta,label\n"30,5","-0,25",1\n41,"0,15",0\n"52,125",2,1\n',
    "tabs": CLEAN.replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "numpy.savetxt": "# " + CLEAN.replace(",", " "),
    "comments": "# Made by skim.py\n# cuts: pt>20, eta<2, isolated\n" + CLEAN,
    "comments and numpy's header": "# three jets\n# " + CLEAN.replace(",", " "),
    "aligned columns": "    pt     eta label\n  30.5   -0.25     1\n41 0.15 0\n52.125 2 1 \n",
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows": CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.strip(),
    "capitals": CLEAN.upper(),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
    "title": "Jets of run 7, skimmed\n\n" + CLEAN,
    "padded title": "Jets of run 7,,\n,,\n" + CLEAN,
    "Excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "index column": ",pt,eta,label\n0,30.5,-0.25,1\n1,41,0.15,0\n2,52.125,2,1\n",
    "empty last column": CLEAN.replace("\n", ",\n"),
    "aligned with tabs": "pt\t\teta\tlabel\n30.5\t-0.25\t1\n41\t\t0.15\t0\n52.125\t2\t\t1\n",
    "bars and decimal commas": CLEAN.replace(",", "|").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "semicolon in cells": "pt,eta,label,path\n30.5,-0.25,1,a;b\n41,0.15,0,a;c\n52.125,2,1,d;b\n",
    "note of two lines": 'pt,eta,label,note\n30.5,-0.25,1,"a,\nb"\n41,0.15,0,c\n52.125,2,1,d\n',
}


@pytest.fixture
def write_csv(tmp_path):
    def write_content(content):
        (tmp_path / "a.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "a.csv"

    return write_content


@pytest.mark.parametrize("name", LAYOUT_VARIANTS)
@pytest.mark.parametrize("block_size", [1, 2**20])
def test_layout_variant_gives_the_same_events(write_csv, monkeypatch, name, block_size):
    monkeypatch.setattr(text, "_BLOCK_CHARACTERS", block_size)
    events = read_events(write_csv(LAYOUT_VARIANTS[name]))
    assert (events.X.tolist(), events.y.tolist()) == (X, [1, 0, 1])
    assert events.event_keys.tolist() == read_events(write_csv(CLEAN)).event_keys.tolist()


def test_headerless_columns_are_numbered(write_csv):
    assert read_events(write_csv(CLEAN.partition("\n")[2]), label="x2").X.tolist() == X


def test_numbered_pandas_header_is_not_data(write_csv):
    assert read_events(write_csv(CLEAN.replace("pt,eta,label", "0,1,2")), label="2").X.tolist() == X


def test_integer_column_may_become_float_in_a_later_block(write_csv, monkeypatch):
    monkeypatch.setattr(text, "_BLOCK_CHARACTERS", 100)
    events = read_events(write_csv("a,label\n" + "1,0\n" * 500 + "2.5,1\n"))
    assert events.X[:, 0].tolist() == [1] * 500 + [2.5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a;label\n1,234;1\n2,345;0\n", '"1,234" may mark decimals or thousands'),
        ("a;label\n1,5;1\n2.345;0\n", '"2.345" among decimal commas'),
        ("a,a,label\n1,2,1\n", '2 columns are named "a"'),
        ("a,b,label\n1,2,1\n1,0\n3,4,0\n", "Expected 3 columns, got 2: 1,0"),
        ("a,label\n0,2,1\n1,3,0\n", "the header has 2 cells, but the rows have 3"),
        ("a,b,label\n1,,1\n", 'column "b" in row 1 is empty or NaN; .* `nan_is_missing`=True'),
        ("a,b,label\nGeV,GeV,0\n1,2,1\n3,4,0\n", 'row 1 is "GeV", not a number'),
        ("a,b,label\n1,?,1\n2,?,0\n3,4,0\n", 'row 1 is "[?]", not a number'),
        ("a,b,label\n1,2 GeV,1\n", 'row 1 is "2 GeV", not a number'),
        (CLEAN.encode("utf-16"), "save it as UTF-8"),
        ("1," * 2**20, "a line exceeds the limit"),
    ],
    ids=range(12),
)
def test_ambiguous_or_malformed_file_is_rejected(write_csv, content, message):
    with pytest.raises(InputError, match=message):
        read_events(write_csv(content))


def test_archive_of_several_files_is_rejected(tmp_path):
    with ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("train.csv", "test.csv"):
            archive.writestr(name, CLEAN)
    with pytest.raises(InputError, match="several files"):
        read_events(tmp_path / "a.zip")


def test_too_many_features_are_rejected_at_open(write_csv):
    with pytest.raises(InputError, match="300 features are over the limit of 256"):
        open_event_files(write_csv(",".join(f"a{k}" for k in range(300)) + ",label\n"))
