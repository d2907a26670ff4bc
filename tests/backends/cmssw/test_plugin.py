"""Set HLS4ML_EMULATOR_EXTRAS to a checkout of cms-hls4ml/hls4mlEmulatorExtras to test against the
real interface and loader."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from designs import (
    build_affine,
    build_design,
    build_quadratic_design,
    build_table_design,
    draw_codes,
)
from hypothesis import given
from hypothesis import strategies as st
from set_designs import build_set_design, draw_set_codes, shuffle_elements

from photrig.backends.cmssw.cpp_types import iterate_scalar_members, parse_scalar_type
from photrig.backends.port_names import build_port_names
from photrig.errors import InputError
from photrig.flow.export import export
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort

TEST_DIRECTORY = Path(__file__).parent
PAIR_TYPE = "std::pair<std::array<ap_fixed<32, 18, AP_RND_CONV, AP_SAT>, 2>, bool>"


def compute_output_values(design, codes):
    return design.run(codes) * [output.step for output in design.output_formats]


def build_caller(directory, models):
    extras_path = os.environ.get("HLS4ML_EMULATOR_EXTRAS")
    include = (
        Path(extras_path, "include/hls4ml") if extras_path else TEST_DIRECTORY / "mock_interface"
    )
    loader = [Path(extras_path, "src/hls4ml/emulator.cc")] if extras_path else []
    for model in models:
        flags = ["CXXFLAGS=-O0 -fPIC -std=c++17", f'INCLUDES=-I"{include}" -Ifirmware/ap_types']
        subprocess.run(["make", "-s", *flags], cwd=directory / model, check=True)
        (directory / model / f"{model}.so").rename(directory / f"{model}.so")
    sources = [TEST_DIRECTORY / "caller.cpp", *loader]
    flags = ["-std=c++17", f"-I{include}", f"-I{models[0]}/firmware/ap_types"]
    subprocess.run(["g++", *flags, *sources, "-ldl", "-o", "caller"], cwd=directory, check=True)


def test_three_models_in_one_process_match_the_emulator(tmp_path):
    first, second = build_quadratic_design(0, 3, outputs=2), build_quadratic_design(1, 3)
    third = build_quadratic_design(2, 3, reloadable=True)
    as_codes = {"input_type": "ap_fixed<18,13>", "result_type": PAIR_TYPE}
    as_values = {"input_type": "double", "caller_passes": "values", "result_type": "double[2]"}
    export(first, "cmssw", tmp_path / "tagger_v1", name="tagger", **as_codes)
    export(second, "cmssw", tmp_path / "tagger_v2", name="tagger", model_version=2, **as_values)
    as_integers = {"input_type": "int", "result_type": "float"}
    export(third, "cmssw", tmp_path / "other_v1", name="other", **as_integers)
    build_caller(tmp_path, ["tagger_v1", "tagger_v2", "other_v1"])

    half_codes = draw_codes(second, 500) + draw_codes(second, 500, 1) / 2
    X = half_codes * [port.format.step for port in second.inputs]  # Ties and overflows.
    X[::7, 1] = second.data.missing
    events = np.hstack([draw_codes(first, 500), X, draw_codes(third, 500)])
    invalid_events = np.add(events[:2], [[0.5, *[0] * 8], [*[0] * 6, 0.5, 0, 0]])
    text = "\n".join(
        " ".join(map(repr, row)) for row in np.vstack([events, invalid_events]).tolist()
    )
    process = subprocess.run(["./caller"], cwd=tmp_path, input=text, capture_output=True, text=True)
    *lines, not_a_code, wrong_type = process.stdout.splitlines()
    expected = [
        compute_output_values(first, events[:, :3]),
        compute_output_values(second, second.encode(X)),
    ]
    expected.append(compute_output_values(third, events[:, 6:])[:, :1])
    assert (np.loadtxt(lines) == np.hstack(expected)).all()
    assert not_a_code.endswith("is not a code of input 0")
    assert wrong_type == "other_v1: read_result needs a pointer to float"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"result_type": "ap_fixed<16,15>"}, "cannot hold output 0"),
        ({"result_type": "ap_ufixed<30,20>"}, "cannot hold output 0"),
        ({"result_type": "std::pair<double, ap_int<1>>"}, "cannot hold output 1"),
        ({"result_type": "std::array<double, 99999999999>"}, "more numbers than"),
        ({"result_type": "int; system(0)"}, "not a number type"),
        ({"input_type": "ap_fixed<64,32>"}, "more than 53 bits"),
        ({"input_type": "ap_uint<2>"}, "cannot hold the codes of"),
        ({"model_version": -1}, "`model_version` must be an integer from 0 to 999999999, not -1"),
        ({"handshake": "ap_ctrl_none"}, '`handshake` is for `to`="hls", not `to`="cmssw"'),
    ],
)
def test_options_that_would_change_the_bits_are_rejected(options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        export(build_table_design(), "cmssw", tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


def test_can_represent_checks_range_and_precision():
    assert parse_scalar_type("ap_fixed<8,3>").can_represent(Format(-128, 127, -5))
    assert not parse_scalar_type("ap_fixed<8,3>").can_represent(Format(0, 128, -5))
    assert parse_scalar_type("unsigned  int").can_represent(Format(0, 2**31 - 1, 1))
    assert parse_scalar_type("float").can_represent(Format(-(2**24), 2**24 - 1, -20))
    assert not parse_scalar_type("float").can_represent(Format(0, 2**24 + 1, 0))
    assert not parse_scalar_type("float").can_represent(Format(0, 1, -200))


@given(
    st.lists(st.sampled_from(["std::pair<", "std::array<", "ap_int<", ">", ",", "2", "int", '"']))
)
def test_any_type_is_parsed_or_rejected(tokens):
    try:
        scalars = [scalar for _, scalar in iterate_scalar_members("".join(tokens), "result")]
    except InputError:
        return
    assert all(
        scalar.type_name == "int" or scalar.type_name.startswith("ap_int<2") for scalar in scalars
    )


def run_plugin(directory, body, rows):
    """Build the plug-in into a program that runs `body` on each of `rows`; parse its output."""
    (directory / "main.cpp").write_text(f"""
        #include <iostream>
        #include "top_v1_emulator.cpp"
        #include "firmware/top.cpp"
        int main() {{
            auto *model = create_model();
            std::cout.precision(17);
            for (double row[{rows.shape[1]}];; std::cout << '\\n') {{
                for (double &value : row) if (!(std::cin >> value)) return 0;
                {body}
            }}
        }}""")
    flags = ["-std=c++17", f"-I{TEST_DIRECTORY / 'mock_interface'}", "-Ifirmware/ap_types"]
    subprocess.run(["g++", *flags, "main.cpp", "-ldl", "-o", "main"], cwd=directory, check=True)
    text = "\n".join(" ".join(map(repr, row)) for row in rows.tolist())
    output = subprocess.check_output(["./main"], cwd=directory, input=text, text=True)
    return np.loadtxt(output.splitlines(), ndmin=2)


def test_the_ports_interface_matches_the_emulator(tmp_path):
    design = build_quadratic_design(features=2, reloadable=True)
    export(design, "cmssw", tmp_path, name="top", top="ports")
    score, accept = build_port_names(design).outputs
    body = f"""top_v1::inputs_t inputs = {{int(row[0]), int(row[1])}};
        top_v1::outputs_t outputs;
        model->prepare_input(&inputs); model->predict(); model->read_result(&outputs);
        std::cout << outputs.{score}.to_double() << ' ' << outputs.{accept}.to_int();"""
    codes = draw_codes(design, 300)
    assert (run_plugin(tmp_path, body, codes) == compute_output_values(design, codes)).all()


def test_the_event_interface_matches_the_reference(tmp_path):
    ports = [FeaturePort("pt", Format.from_bits(6))]
    design = build_design(ports, [build_affine("readout", ["input"], [[1]], [0], 0)])
    export(design, "cmssw", tmp_path, name="top", top="event", objects=3, min_objects=2)
    (accept,) = build_port_names(design).accept_bits
    body = f"""top_v1::inputs_t inputs;
        for (int k = 0; k < 3; k++) inputs.in_pt[k] = row[k], inputs.object_valid[k] = row[3 + k];
        top_v1::outputs_t outputs;
        model->prepare_input(&inputs); model->predict(); model->read_result(&outputs);
        std::cout << outputs.{accept}.to_int();"""
    rng = np.random.default_rng(0)
    pt, is_valid = rng.integers(-32, 32, (300, 3)), rng.random((300, 3)) < 0.7
    decisions = run_plugin(tmp_path, body, np.hstack([pt, is_valid]))[:, 0]
    assert decisions.tolist() == (((pt >= 1) & is_valid).sum(axis=1) >= 2).tolist()
    assert "at least 2" in (tmp_path / "README.md").read_text()


def test_values_are_encoded_for_any_step_and_for_bit_fields(tmp_path):
    ports = [
        FeaturePort.from_user_format("phi", "s11:pi/720"),
        FeaturePort("flags", Format.from_bits(3, 2, signed=False), is_bit_field=True),
    ]
    design = build_design(ports, [build_affine("readout", ["input"], [[8, 1]], [0], 0)])
    export(design, "cmssw", tmp_path, name="top", caller_passes="values", result_type="double")
    body = """double score;
        model->prepare_input(&row[0]); model->predict(); model->read_result(&score);
        std::cout << score;"""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.uniform(-5, 5, 300), rng.integers(0, 1000, 300)])
    X[::9] = design.data.missing
    assert (run_plugin(tmp_path, body, X)[:, 0] == design.decision_function(X)).all()
    assert "| phi |" in (tmp_path / "README.md").read_text()


@pytest.mark.parametrize("input_type", ["ap_fixed<16,6>", "ap_uint<12>", "ap_ufixed<10,8>"])
def test_a_value_type_needs_the_range_and_step_of_every_port(input_type, tmp_path):
    ports = [FeaturePort("pt", Format.parse("u11:0.25"))]
    design = build_design(ports, [build_affine("readout", ["input"], [[1]], [0], 0)])
    options = {"caller_passes": "values", "input_type": input_type}
    with pytest.raises(InputError, match=r'values of "pt", 0 to 511\.75 in steps of 0\.25'):
        export(design, "cmssw", tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


def test_a_set_of_any_length_and_order_gives_the_bits_of_the_padded_array(tmp_path):
    design = build_set_design(set_size=5)
    export(design, "cmssw", tmp_path, name="top", input_type="int", result_type="double[3]")
    # A row has the number of elements to pass, two plain features, and seven elements.
    body = """std::pair<std::array<int, 2>, std::vector<std::array<int, 2>>> event;
        event.first = {int(row[1]), int(row[2])};
        for (int k = 0; k < row[0]; k++)
            event.second.push_back({int(row[3 + 2 * k]), int(row[4 + 2 * k])});
        double result[3];
        model->prepare_input(&event); model->predict(); model->read_result(result);
        for (double value : result) std::cout << value << ' ';"""
    codes, lengths = draw_set_codes(design, 400), (np.arange(400) + 5) % 8
    codes[:, 2:] *= np.arange(10) < 2 * lengths[:, None]
    rows = [
        np.column_stack([counts, leading, np.ones((400, 4), int)])
        for counts, leading in [(lengths, codes), ([5] * 400, shuffle_elements(design, codes))]
    ]
    expected = np.tile(compute_output_values(design, codes), (2, 1))
    assert (run_plugin(tmp_path, body, np.vstack(rows)) == expected).all()


def test_the_named_ports_of_a_set_start_as_padding(tmp_path):
    design = build_set_design(set_size=5, plain_features=0, outputs=1)
    export(design, "cmssw", tmp_path, name="top", top="ports", elements_per_cycle=2)
    body = """top_v1::inputs_t inputs;
        for (int k = 0; k < row[0]; k++)
            inputs.in_x0[k] = int(row[1 + 2 * k]), inputs.in_x1[k] = int(row[2 + 2 * k]);
        top_v1::outputs_t outputs;
        model->prepare_input(&inputs); model->predict(); model->read_result(&outputs);
        std::cout << outputs.score.to_double() << ' ' << outputs.accept.to_int();"""
    codes, lengths = draw_set_codes(design, 300), np.r_[5, 5, 5, np.arange(297) % 6]
    outputs = run_plugin(tmp_path, body, np.column_stack([lengths, codes]))
    padded = codes * (np.arange(10) < 2 * lengths[:, None])
    assert (outputs == compute_output_values(design, padded)).all()
