import numpy as np
import pytest
from designs import build_affine

from photrig.errors import InputError
from photrig.ir.dataflow import concatenate_formats, derive_layer_formats, trace_layers
from photrig.ir.formats import Format
from photrig.ir.operations import Product

INPUTS = (Format(0, 3, 0), Format(-4, 3, -1))
SQUARE = Product("square", ("input",), ((1, 1),))
TOTAL = build_affine("total", ["square", "input"], [[1, 10, 100]], [5], 0)


def test_sources_are_concatenated_in_their_order():
    formats = derive_layer_formats([SQUARE, TOTAL], INPUTS)
    assert concatenate_formats(formats, TOTAL.sources) == (Format(0, 16, -2), *INPUTS)
    assert formats["total"] == (Format(-395, 351, 0),)


@pytest.mark.parametrize("dtype", [np.int64, object])
def test_every_layer_is_traced_in_the_type_of_the_codes(dtype):
    layers = [SQUARE, TOTAL]
    codes = trace_layers(layers, derive_layer_formats(layers, INPUTS), np.array([[2, -3]], dtype))
    assert {name: array.tolist() for name, array in codes.items()} == {
        "input": [[2, -3]],
        "square": [[9]],
        "total": [[-266]],
    }
    assert all(array.dtype == dtype for array in codes.values())


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ([TOTAL, SQUARE], 'layer "total": .*earlier layer "square"'),
        ([SQUARE, SQUARE], 'layer "square": its name must be unique'),
        ([Product("Not a name", ("input",), ((0, 0),))], "lower-case words"),
        ([Product("empty", (), ())], "needs an input and an output"),
        ([Product("empty", ("input",), ())], "needs an input and an output"),
    ],
)
def test_an_invalid_sequence_names_the_layer(layers, message):
    with pytest.raises(InputError, match=message):
        derive_layer_formats(layers, INPUTS)
