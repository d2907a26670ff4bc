"""The logic that turns the accept bits of several objects into the decision on their event."""

from collections.abc import Sequence
from operator import and_

from photrig.backends.rtl.gates import build_or_tree
from photrig.backends.rtl.netlist import Bit, NetlistBuilder
from photrig.backends.rtl.sums import build_sum
from photrig.backends.rtl.words import Word, build_greater_equal

DECISION_LAYER = "decision"


def build_event_decision(
    netlist: NetlistBuilder,
    accept_bits: Sequence[Bit],
    valid_flags: Sequence[Bit],
    min_objects: int,
) -> Bit:
    """Build the bit that is 1 if at least `min_objects` valid objects are accepted.

    Args:
        netlist: The netlist that receives the cells.
        accept_bits: One working point's accept bit for each slot.
        valid_flags: Whether each slot holds an object.
        min_objects: The number of objects that must pass, from 1 to the number of slots.
    """
    netlist.current_layer = DECISION_LAYER
    passing_bits = [
        netlist.build_gate(and_, accept, valid)
        for accept, valid in zip(accept_bits, valid_flags, strict=True)
    ]
    if min_objects == 1:
        return build_or_tree(netlist, passing_bits)
    count = build_sum(netlist, [Word((bit,), 0, 0, 1) for bit in passing_bits])
    return build_greater_equal(netlist, count, min_objects)
