import numpy as np

from photrig.ir.formats import Format
from photrig.tables.windows import Window

FULL_WINDOW = Window(taps=((0, 1),), start=0, shift=4, lut_count=0)


def refine_full_window(codes):
    return FULL_WINDOW.refine_range(
        codes, np.ones(len(codes)), tail_fraction=0.02, min_extra_bits=1
    )


def test_window_takes_luts_only_if_the_events_fill_few_cells():
    codes, weights = np.arange(900, 1100)[:, None], np.ones(200)
    full = Window.from_port(0, Format.from_bits(11, signed=False), codes * 2 - 1000, weights)
    assert full.lut_count == 0
    refined = Window.from_port(0, Format.from_bits(16), codes, weights)
    assert refined.lut_count > 0
    assert len(set(refined.compute_cells(codes))) > 24


def test_refined_window_resolves_the_bulk_and_saturates_the_tail():
    codes = np.append(np.arange(100, 300), [900, 1000])[:, None]
    cells = refine_full_window(codes).compute_cells(codes)
    assert len(set(cells)) > 3 * len(set(FULL_WINDOW.compute_cells(codes)))
    assert cells[-2:].tolist() == [63, 63]


def test_window_is_not_refined_if_the_events_fill_its_range():
    assert refine_full_window(np.arange(1024)[:, None]) is None
