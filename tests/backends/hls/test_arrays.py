"""What the vendor's compilers would be given: array sizes, multiplications and ROMs."""

import re

import numpy as np
import pytest
from designs import (
    build_affine,
    build_design,
    build_quadratic_design,
    build_table_design,
    draw_ports,
)

from photrig.backends.hls.options import HlsOptions
from photrig.backends.hls.path import select_hls_path
from photrig.backends.hls.project import write_firmware
from photrig.errors import InputError
from photrig.flow.verify import verify
from photrig.ir.formats import Format
from photrig.ir.operations import Product, RegisterBounds, Requantize

ARRAY_PRAGMA = r"(?i)#pragma HLS ARRAY_(?:PARTITION|RESHAPE) variable=(\w+)"


def find_largest_partitioned_array(firmware):
    """Scan the generated sources, and every template of hls4ml that they call."""
    sources = [path.read_text() for path in firmware.glob("*.*")]
    library = "".join(path.read_text() for path in firmware.glob("nnet_utils/*.h"))
    for function in set(re.findall(r"nnet::(\w+)<.*>\(", "".join(sources))):
        bodies = re.findall(rf"(?ms)void {function}\([^{{]*\{{(.*?)^\}}", library)
        assert bodies, function
        for body in (body for body in bodies if ".read()" not in body):  # Not those for streams.
            assert not re.search(rf"{ARRAY_PRAGMA}|\w+<.*>\(", body), f"{function} may have arrays"
    sizes = []
    for source in sources:
        for name in re.findall(ARRAY_PRAGMA, source):
            size = re.search(rf"[\w>] {name}\[(?:\w+::)?(\w+)\]", source)[1]
            constant = re.search(rf"const int {size} = (\d+)", "".join(sources))
            sizes.append(int(constant[1] if constant else size))
    return max(sizes)


def build_sparse_design(feature_count, product_count, output_count=1, registers=None):
    rng = np.random.default_rng(0)
    couplings = rng.integers(-7, 8, (feature_count, feature_count))
    couplings *= rng.random(couplings.shape) < 4 / feature_count
    pairs = tuple(map(tuple, rng.integers(feature_count, size=(product_count, 2)).tolist()))
    readout = rng.integers(-2, 2, (output_count, feature_count + product_count))
    layers = [
        build_affine("mixed", ["input"], couplings, [0] * feature_count, 0),
        Requantize("quadratures", ("mixed",), (Format.from_bits(4, 4),) * feature_count),
        Product("products", ("quadratures",), pairs),
        build_affine(
            "readout", ["quadratures", "products"], readout, [0] * output_count, 0, registers
        ),
    ]
    return build_design(draw_ports(rng, feature_count, 6), layers, output_count)


@pytest.mark.parametrize(
    ("arguments", "path", "top", "expected"),
    [
        ((66, 132), "qkeras", "array", 198),
        ((256, 512), "qkeras", "ports", 768),
        ((256, 5000), "integer", "array", 4096),
        ((256, 768, 5, RegisterBounds((-2, 1), (-8, 7))), "integer", "ports", 65_536 // 18),
    ],
)
def test_no_array_exceeds_the_partition_limit(arguments, path, top, expected, tmp_path):
    design = build_sparse_design(*arguments)
    assert select_hls_path(design).key == path
    write_firmware(design, tmp_path, HlsOptions(top=top))
    assert find_largest_partitioned_array(tmp_path / "firmware") == expected <= 4096


def test_the_scan_rejects_the_dense_layer_of_hls4ml(tmp_path):
    write_firmware(build_table_design(), tmp_path, HlsOptions())
    (tmp_path / "firmware/extra.cpp").write_text("nnet::dense_latency<a, b, c>(x, y, w, b);")
    with pytest.raises(AssertionError, match="dense_latency may have arrays"):
        find_largest_partitioned_array(tmp_path / "firmware")


def test_layers_and_registers_that_are_split_into_several_arrays_are_exact(monkeypatch):
    monkeypatch.setattr("photrig.backends.hls.arrays.MAX_PARTITIONED_ELEMENTS", 4)
    design = build_quadratic_design(features=3, reloadable=True)
    assert verify(design, backends=["hls"])["hls"].mismatches == 0


def test_too_many_outputs_for_one_port_are_rejected(monkeypatch, tmp_path):
    monkeypatch.setattr("photrig.backends.hls.arrays.MAX_PARTITIONED_ELEMENTS", 4)
    with pytest.raises(InputError, match="has 5 outputs, but an HLS port array holds at most 4"):
        write_firmware(build_table_design(outputs=4), tmp_path, HlsOptions())


def test_only_products_of_two_variables_need_multipliers(tmp_path):
    write_firmware(build_quadratic_design(), tmp_path, HlsOptions("top"))
    calls = re.findall(r"nnet::(\w+)<", (tmp_path / "firmware/top.cpp").read_text())
    assert sorted(calls) == ["concatenate1d"] * 2 + ["linear"] * 3 + ["multiply"]
    layers = (tmp_path / "firmware/top_layers.h").read_text()
    assert "*" not in layers
    selection = re.search(r"(?s)compute_products_left.*?INLINE\n(.*?)\}", layers)[1]
    assert re.fullmatch(r"( +products_left_out\[\d+\] = quadratures_out\[\d+\];\n)+", selection)


@pytest.mark.parametrize(
    ("tool", "pragma"),
    [
        ("vitis", "BIND_STORAGE variable=tables_rom0_x0_x1 type=rom_np impl=lutram"),
        ("vivado", "RESOURCE variable=tables_rom0_x0_x1 core=ROM_nP_LUTRAM"),
    ],
)
def test_tables_are_named_roms_in_their_own_header(tool, pragma, tmp_path):
    write_firmware(build_table_design(), tmp_path, HlsOptions("top", hls_tool=tool))
    sources = {path.name: path.read_text() for path in tmp_path.glob("firmware/*.*")}
    assert f"#pragma HLS {pragma}\n" in sources["top.cpp"]
    assert "tables_rom0_x0_x1[8] = {" in sources["top_tables.h"]
    assert not re.search(r"PARTITION variable=\w+_rom", "".join(sources.values()))
    assert "_rom" not in sources["parameters.h"]
