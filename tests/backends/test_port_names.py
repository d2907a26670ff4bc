from designs import build_affine, build_design

from photrig.backends.port_names import build_port_names, escape_markdown, quote_for_comment
from photrig.design.working_points import WorkingPoint
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort

EXPECTED_IDENTIFIERS = {
    "Jet.PT[0]": "in_jet_pt_0",
    "jet_pt_0": "in_jet_pt_0_2",
    "a*/b": "in_a_b",
    "valid": "in_valid_2",
    "Δη": "in_delta_eta",
    "?": "in_2",
    "énergie": "in_energie",
    "top": "in_top_2",
    "x" * 99: "in_" + "x" * 45,
}


def test_identifiers_are_valid_and_distinct():
    ports = [FeaturePort(name, Format.from_bits(4)) for name in EXPECTED_IDENTIFIERS]
    design = build_design(ports, [build_affine("readout", ["input"], [[1] * len(ports)], [0], 0)])
    names = build_port_names(design, ["IN_TOP"])
    assert names.inputs == tuple(EXPECTED_IDENTIFIERS.values())
    assert names.outputs == ("score", "accept")
    design = design.replace(working_points=(WorkingPoint("on", 0), WorkingPoint("50 kHz", 1)))
    assert build_port_names(design).accept_bits == ("accept_on_2", "accept_50_khz")


def test_users_text_stays_text():
    assert quote_for_comment("a*/b\nη\\") == r'"a*\/b\n\u03b7\\"'
    assert escape_markdown("a_b|<i>*\n_[0]") == r"a_b\|&lt;i&gt;\* \_\[0\]"
