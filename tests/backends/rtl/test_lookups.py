"""Tables of more address bits than a LUT has inputs: their contents and their size."""

import numpy as np
import pytest
from designs import build_affine, draw_codes
from hypothesis import given
from hypothesis import strategies as st
from netlist_simulator import simulate_netlist
from rtl_designs import build_scored_design
from set_designs import encode_float_like

from photrig.backends.target import Target
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.ir.formats import Format
from photrig.ir.operations import Lookup, Requantize, RoundingMode, Table
from photrig.ir.ports import FeaturePort


def build_table_design(entries, port_formats, layers=()):
    lookup = Lookup((0,), tuple(entries.tolist()), 0)
    table = Table("table", (layers[-1].name if layers else "input",), (lookup,))
    ports = [FeaturePort(f"x{k}", port) for k, port in enumerate(port_formats)]
    return build_scored_design(ports, [*layers, table], 1, int(entries.min()))


def list_codes(address):
    return np.arange(address.low, address.high + 1)


def encode_signed(codes):
    """Return a floating-point-like code of two mantissa bits, in one's complement."""
    magnitudes = encode_float_like(np.maximum(codes, ~codes), 2)
    return np.where(codes < 0, ~magnitudes, magnitudes)


def count_luts(design):
    return estimate_latency_and_resources(design, Target())[1].lut


def is_exhaustively_equal(design, entries):
    codes = list_codes(design.inputs[0].format)[:, None]
    return (simulate_netlist(design, codes)[:, 0] == entries).all()


@pytest.mark.parametrize(
    ("signed", "lut_counts"), [(False, [7, 8, 10, 11, 13, 14]), (True, [7, 9, 10, 12, 14, 16])]
)
def test_a_floating_point_code_takes_the_luts_of_a_priority_encoder(signed, lut_counts):
    for bits, expected_luts in enumerate(lut_counts, 8):
        address = Format.from_bits(bits, signed=signed)
        entries = encode_signed(list_codes(address))
        design = build_table_design(entries, [address])
        assert is_exhaustively_equal(design, entries)
        assert count_luts(design) == expected_luts


@pytest.mark.parametrize("signed", [False, True])
def test_the_encoder_of_a_sum_absorbs_its_saturation(signed):
    ports, address = (
        [Format.from_bits(13, signed=signed)] * 3,
        Format.from_bits(11, 1, signed=signed),
    )
    layers = [
        build_affine("total", ["input"], [[1, 1, 1]], [0], 0),
        Requantize("address", ("total",), (address,), RoundingMode.FLOOR),
    ]
    design = build_table_design(encode_signed(list_codes(address)), ports, layers)
    codes = draw_codes(design, 500) >> np.arange(500)[:, None] % 12
    assert (simulate_netlist(design, codes) == design.run(codes)).all()
    sum_only = build_scored_design(design.inputs, layers[:1], 1, design.formats["total"][0].low)
    assert count_luts(design) <= count_luts(sum_only) + 17


@given(st.integers(7, 10), st.integers(0, 2**32), st.sampled_from(["steps", "nested", "random"]))
def test_any_table_is_exact(bits, seed, kind):
    rng, address = np.random.default_rng(seed), Format.from_bits(bits, signed=bool(seed % 2))
    rows = np.arange(1 << bits)
    if kind == "steps":
        entries = np.digitize(rows, np.sort(rng.choice(rows, rng.integers(1, 9))))
    elif kind == "nested":  # A function of some bits, and of a small function of the others.
        mask = int(rng.integers(1 << bits))
        inner = rng.integers(rng.integers(2, 6), size=len(rows))[rows & mask]
        entries = rng.integers(4, size=(len(rows), 5))[rows & ~mask, inner]
    else:
        entries = rng.integers(4, size=len(rows))
    entries += rng.integers(-5, 5)
    assert is_exhaustively_equal(build_table_design(entries, [address]), entries)
