from photrig.lowering.widths import Widths, find_narrowest_widths


def test_each_layer_is_narrowed_independently():
    narrowest = find_narrowest_widths(lambda widths: widths.moments >= 9 and widths.inputs >= 5)
    assert narrowest == Widths(5, 2, 2, 9, 2)


def test_search_returns_none_if_no_width_is_sufficient():
    assert find_narrowest_widths(lambda _: False) is None
