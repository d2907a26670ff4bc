import numpy as np
import pytest
from designs import build_table_design, draw_codes

from photrig.backends.event_vectors import build_event_vectors
from photrig.backends.options import FirmwareOptions
from photrig.design.event_decision import compute_event_decisions
from photrig.design.working_points import WorkingPoint
from photrig.errors import InputError

DESIGN = build_table_design()
CODES = draw_codes(DESIGN, 101)


@pytest.mark.parametrize(("objects", "min_objects"), [(1, 1), (6, 1), (6, 4), (40, 40)])
def test_the_vectors_detect_a_stuck_valid_flag_and_a_wrong_count(objects, min_objects):
    options = FirmwareOptions(top="event", objects=objects, min_objects=min_objects)
    vectors = build_event_vectors(DESIGN, CODES, options)
    assert (vectors.codes[vectors.is_valid][: len(CODES)] == CODES).all()

    def count_mismatches(is_valid, count):
        decisions = compute_event_decisions(DESIGN, vectors.codes, is_valid, count)
        return np.count_nonzero(decisions != vectors.decisions)

    assert count_mismatches(vectors.is_valid, min_objects) == 0
    assert count_mismatches(vectors.is_valid, min_objects + 1)
    for is_stuck in np.eye(objects, dtype=bool):
        assert count_mismatches(vectors.is_valid | is_stuck, min_objects)
        assert count_mismatches(vectors.is_valid & ~is_stuck, min_objects)


def test_a_working_point_that_needs_more_objects_than_slots_is_rejected():
    design = DESIGN.replace(working_points=(WorkingPoint("three", 0, min_objects=3),))
    with pytest.raises(InputError, match='"three" needs 3 passing objects, but `objects` is 2'):
        build_event_vectors(design, CODES, FirmwareOptions(top="event", objects=2))
