import awkward as ak
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from designs import build_affine, build_design

from photrig.emulator.compiled import CompiledEvaluator
from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.ir.ports import FeaturePort


def build_identity_design(port):
    return build_design([port], [build_affine("readout", ["input"], [[1]], [0], 0)])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("text", ["s11:pi/720", "s11:0.0435", "s11:7"])
def test_encoder_and_both_evaluators_divide_by_any_step(text, dtype):
    port = FeaturePort.from_user_format("phi", text)
    design = build_identity_design(port)
    X = (np.arange(-2100, 2100)[:, None] / 2 * port.step).astype(dtype)  # Codes and ties.
    expected = [[min(max(round(x / port.step), -1024), 1023)] for x in X[:, 0].tolist()]
    assert design.encode(X).tolist() == expected
    assert design.evaluate(X)[:, :1].tolist() == expected
    assert CompiledEvaluator(design.firmware_graph)(X, raw=True)[:, :1].tolist() == expected


@pytest.mark.parametrize("lowest_bit", [0, 61])
def test_bit_field_takes_its_bits_from_64_bit_integers(lowest_bit):
    port = FeaturePort("word", Format(0, 7, lowest_bit), is_bit_field=True)
    words = np.random.default_rng(0).integers(0, 2**64, 100, np.uint64)
    expected = [word >> lowest_bit & 7 for word in words.tolist()]
    design = build_identity_design(port)
    for X in (pd.DataFrame({"word": words}), words[:, None], words.view(np.int64)[:, None]):
        assert design.emulate(X).tolist() == expected


@pytest.mark.parametrize("build_table", [dict, ak.Array, pa.table, pd.DataFrame])
@pytest.mark.parametrize("lists", [[[1.0, 2.0], [3.0]], [[1.0, 2.0], [3.0, 4.0]]])
def test_column_of_lists_is_refused_by_name(build_table, lists):
    design = build_identity_design(FeaturePort("pt", Format.from_bits(8)))
    assert design.accept(build_table({"pt": [0.0, 5.0]})).tolist() == [False, True]
    with pytest.raises(InputError, match=r'column "pt" of `X` .* flatten it'):
        design.accept(build_table({"pt": lists}))
