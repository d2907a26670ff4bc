from photrig.tables.modes import build_initial_modes, build_neighbour_modes


def test_reachable_modes_have_at_most_six_address_bits_from_distinct_windows():
    modes = set(build_initial_modes(4).modes)
    for _ in range(2):
        modes = {neighbour for mode in modes for neighbour in build_neighbour_modes(mode, 4).modes}
    assert max(map(len, modes)) == 3
    for mode in modes:
        assert sum(field.bits for field in mode) <= 6
        assert len({field.window_index for field in mode}) == len(mode)
