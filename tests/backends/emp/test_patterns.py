import json
import re

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from cli_runner import run_cli
from designs import build_affine, build_design, build_quadratic_design
from hypothesis import given
from hypothesis import strategies as st
from set_designs import build_set_design, draw_set_codes

from photrig.backends.element_stream import plan_element_stream
from photrig.backends.emp import patterns
from photrig.backends.emp.options import EmpOptions
from photrig.errors import InputError
from photrig.flow.export import export
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort
from photrig.verify.vectors import generate_test_vectors

PORTS = [
    FeaturePort("pt", Format.from_bits(12, -2, signed=False)),
    FeaturePort("eta", Format.from_bits(8, -5)),
]
DESIGN = build_design(PORTS, [build_affine("readout", ["input"], [[1, 2]], [-16], 0)])


def export_patterns(directory, toml, design=DESIGN, **options):
    (directory / "links.toml").write_text(toml)
    return export(
        design, "emp", directory / "out", name="top", links=directory / "links.toml", **options
    )


def read_packets(path):
    """Return each packet as (first frame, channel, its words as one integer), in time order."""
    _, _, _, header, *lines = path.read_text().splitlines()
    columns = zip(*(re.split(r"\s\s+", line)[1:] for line in lines), strict=True)
    packets = []
    for channel, frames in zip(header.split()[1:], columns, strict=True):
        for index, frame in enumerate(frames):
            _, start, end, valid, word = re.fullmatch(
                r"(.)(.)(.)(.) ([0-9a-f]{16})", frame
            ).groups()
            if start == "1":
                first, bits = index, 0
            if valid == "1":
                bits |= int(word, 16) << 64 * (index - first)
            if end == "1":
                packets.append((first, int(channel), bits))
    return sorted(packets)


def test_a_small_pattern_file_matches_line_by_line(tmp_path):
    toml = """
        frames_per_bx = 2
        frames_per_file = 9
        [[inputs]]
        channels = [7, 12]
        offset = 1
        fields = ["pt", { name = "eta", at = 60, bits = 12 }]
        [[outputs]]
        channels = [3]
        offset = 2
        fields = ["accept", { name = "score", at = 16, bits = 16 }]
    """
    output_directory = export_patterns(tmp_path, toml, codes=[[0xABC, -2], [1, 0x35], [0, -128]])
    assert (output_directory / "top_input_0.txt").read_text().splitlines() == [
        "ID: top",
        "Metadata: (strobe,) start of orbit, start of packet, end of packet, valid",
        "",
        "      Link              007                    012        ",
        "Frame 0000    0000 0000000000000000  0000 0000000000000000",
        "Frame 0001    1101 e000000000000abc  0000 0000000000000000",
        "Frame 0002    0011 00000000000000ff  0000 0000000000000000",
        "Frame 0003    0000 0000000000000000  1101 5000000000000001",
        "Frame 0004    0000 0000000000000000  0011 0000000000000003",
        "Frame 0005    0101 0000000000000000  0000 0000000000000000",
        "Frame 0006    0011 00000000000000f8  0000 0000000000000000",
        "Frame 0007    0000 0000000000000000  0000 0000000000000000",
        "Frame 0008    0000 0000000000000000  0000 0000000000000000",
    ]
    expected = [(2, 3, 0x0AA80001), (4, 3, 0x005B0001), (6, 3, 0xFEF00000)]
    assert read_packets(output_directory / "top_output_0.txt") == expected


@pytest.mark.parametrize(
    ("toml", "features"),
    [
        ("", 60),
        ("tmux = 6\nobjects = 4\n[[inputs]]\nchannels = [9, 2, 4]\nstride = 96\ngap = 6", 5),
    ],
)
def test_unpacking_the_files_gives_the_vectors_and_the_emulators_outputs(toml, features, tmp_path):
    design = build_quadratic_design(features=features, outputs=2)
    output_directory = export_patterns(tmp_path, toml, design)
    layout = json.loads((output_directory / "top_links.json").read_text())
    codes = generate_test_vectors(design)[: layout["events"] * layout["objects"]]
    names = [*design.features, "score_class0", "score_class1", "accept"]
    expected = dict(zip(names, np.hstack([codes, design.run(codes)]).T, strict=True))
    for direction in ("input", "output"):
        files = [
            read_packets(output_directory / f"top_{direction}_{index}.txt") for index in range(8)
        ]
        for link in layout[f"{direction}s"]:
            link_packets = [[p for p in file if p[1] in link["channels"]] for file in files]
            channels = [channel for _, channel, _ in link_packets[1]]
            assert channels == np.resize(link["channels"], layout["events_per_file"]).tolist()
            starts = np.arange(layout["objects"]) * link["stride"]
            objects = [
                p[2] >> int(start) for file in link_packets for p in file for start in starts
            ]
            for field in link["fields"]:
                actual = [(bits >> field["at"]) % 2 ** field["bits"] for bits in objects]
                assert actual == (expected.pop(field["name"]) % 2 ** field["bits"]).tolist()
    assert not expected


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('fields = ["pt", "etta"]', 'closest is "eta"'),
        ('fields = ["pt"]', 'no link carries input "eta"'),
        ('fields = ["pt", { name = "eta", at = 11 }]', '"pt" and "eta" overlap'),
        ('fields = ["pt", { name = "eta", bits = 7 }]', "needs 8 bits"),
        ('fields = ["pt", { name = "eta", at = 576 }]', "needs 10 frames, but 9 are available"),
        ("stride = 19", "needs 20 bits, but the stride is 19"),
        ("gap = 9", "but 0 are available"),
        ("offset = 1020", "raise frames_per_file"),
        ("offset = -1", "not a valid link map"),
        ("ofset = 1", "unknown field `ofset`"),
        ("[[inputs]]\nchannels = [0]", "channel 0 is used 2 times"),
        ("[[", "not a valid link map"),
    ],
)
def test_an_invalid_link_map_is_rejected(toml, message, tmp_path):
    with pytest.raises(InputError, match=message):
        export_patterns(tmp_path, f"[[inputs]]\nchannels = [0]\n{toml}")
    assert not (tmp_path / "out").exists()


def build_settings_strategy(*keys):
    non_integers = st.sampled_from(['"pt"', "[]", '["eta", "pt"]', "1e3", "true", 2**63, "{}"])
    return st.dictionaries(st.sampled_from(keys), st.integers(-1, 70) | non_integers, max_size=2)


@given(
    build_settings_strategy(
        "tmux", "objects", "frames_per_bx", "frames_per_file", "files", "outputs"
    ),
    build_settings_strategy("stride", "offset", "gap", "fields"),
)
def test_any_link_map_is_written_or_rejected(tmp_path_factory, board, link):
    directory = tmp_path_factory.mktemp("fuzz")
    board, link = ("".join(f"{k} = {v}\n" for k, v in part.items()) for part in (board, link))
    (directory / "links.toml").write_text(f"{board}[[inputs]]\nchannels = [0, 1]\n{link}")
    try:
        patterns.write_pattern_files(
            DESIGN, np.ones((70, 2), int), directory, EmpOptions(links=directory / "links.toml")
        )
    except InputError:
        return
    assert read_packets(directory / "photrig_top_input_0.txt")[0][2] % 2**12 == 1


def test_an_event_of_more_objects_than_vectors_is_rejected(tmp_path):
    with pytest.raises(InputError, match="do not fill one event"):
        export_patterns(tmp_path, "objects = 16000\ntmux = 1800\nframes_per_file = 16384")


JETS = {"pt": [[30, 1], [], [2], [40, 50, 60]], "eta": [[0, 0], [], [0], [0, 0, 0]]}


def export_jets(directory, layout, *options):
    """Export JETS, and return each direction's packets as lists of one word for each slot."""
    DESIGN.save(directory / "design.json")
    table = pa.table(JETS)
    if layout == "rows":  # The objects of an event are apart, and an empty event has a missing row.
        pt = [30, -999, 2, 1, 40, 50, 60]
        table = pa.table({"pt": pt, "eta": np.minimum(pt, 0), "id": [7, 3, 5, 7, 1, 1, 1]})
        options = (*options, "--event-id", "id")
    pq.write_table(table, directory / "jets.parquet")
    files = directory / "design.json", directory / "jets.parquet"
    arguments = "--to", "emp", "--name", "top", "--out", directory / "out"
    run_cli("export", *files, *arguments, *options, expected_status=0)
    slot_count = json.loads((directory / "out/top_links.json").read_text())["objects"]
    return [
        [
            [bits >> 64 * slot & 2**64 - 1 for slot in range(slot_count)]
            for *_, bits in read_packets(directory / f"out/top_{direction}_0.txt")
        ]
        for direction in ("input", "output")
    ]


@pytest.mark.parametrize("layout", ["lists", "rows"])
def test_patterns_follow_real_events_with_empty_slots(layout, tmp_path):
    inputs, _ = export_jets(tmp_path, layout)
    valid_bit = 1 << 20
    assert inputs == [
        [valid_bit | 4 * pt for pt in event] + [0] * (3 - len(event)) for event in JETS["pt"]
    ]


def test_the_event_interface_gives_one_decision_for_the_leading_objects(tmp_path, caplog):
    options = "--top", "event", "--objects", 2, "--min-objects"
    for min_objects, expected in ((1, [1, 0, 0, 1]), (2, [0, 0, 0, 1])):
        _, outputs = export_jets(tmp_path, "lists", *options, min_objects)
        assert outputs == [[decision, 0] for decision in expected]
    assert "1 of 4 events have more than 2 objects" in caplog.text


def test_the_event_interface_needs_the_valid_flag_on_a_link(tmp_path):
    toml = 'objects = 2\n[[inputs]]\nchannels = [0]\nfields = ["pt", "eta"]'
    with pytest.raises(InputError, match='no link carries input "object_valid"'):
        export_patterns(tmp_path, toml, top="event", objects=2)


def read_signed(bits, offset, width):
    return ((bits >> offset) + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def test_default_links_send_one_element_of_each_lane_per_frame(tmp_path):
    design = build_set_design(set_size=5, plain_features=1)
    codes = draw_set_codes(design, 6)
    export(design, "emp", tmp_path, name="top", codes=codes, elements_per_cycle=2)
    packets = read_packets(tmp_path / "top_input_0.txt")
    for event, cycles in enumerate(plan_element_stream(design, 2).split_codes(codes)):
        plain, *lanes = (bits for frame, _, bits in packets if frame == 9 * event)
        for cycle, expected in enumerate(cycles.tolist()):
            words = [lane >> 64 * cycle for lane in lanes]
            actual = [plain, *(code for w in words for code in (w % 128, read_signed(w, 7, 5)))]
            assert actual == expected


def test_a_set_feature_repeats_for_each_element_of_its_link(tmp_path):
    toml = """
        [[inputs]]
        channels = [0]
        fields = ["plain0", "x0", { name = "x1", at = 16, bits = 8 }]
        elements = { stop = 3, stride = 32 }
        [[inputs]]
        channels = [1]
        fields = ["x1", "x0"]
        elements = { start = 3 }
    """
    directory = export_patterns(tmp_path, toml, build_set_design(set_size=5, plain_features=1))
    links = json.loads((directory / "top_links.json").read_text())["inputs"]
    first, second = ({field["name"]: field["at"] for field in link["fields"]} for link in links)
    assert list(first.values()) == [0, 64, 80, 96, 112, 128, 144]
    assert (first["x0[2]"], first["x1[2]"]) == (128, 144)
    assert second == {"x1[3]": 0, "x0[3]": 5, "x1[4]": 64, "x0[4]": 69}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('fields = ["x0", "x1"]\nelements = { stop = 4 }', r'no link carries input "x0\[4\]"'),
        ('fields = ["x0", "x1"]\nelements = { stop = 6 }', "not a part of the set's 5 elements"),
        ('fields = ["x0", "x1"]\nelements = { stride = 8 }', "overlap"),
        ('fields = ["x0[0]"]\nelements = { stop = 1 }', "no field is a set feature"),
    ],
)
def test_a_wrong_range_of_elements_is_an_error(keys, message, tmp_path):
    design = build_set_design(set_size=5, plain_features=0)
    with pytest.raises(InputError, match=message):
        export_patterns(tmp_path, f"[[inputs]]\nchannels = [0]\n{keys}", design)
