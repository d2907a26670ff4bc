"""The schedule on which a set's elements arrive, if they take several clock cycles."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress

import numpy as np

from photrig.arrays import IntArray
from photrig.backends.operands import list_operands
from photrig.design.design import Design
from photrig.errors import InputError
from photrig.ir.operations import Affine, Pool
from photrig.ir.ports import INPUT_LAYER
from photrig.set_layout import SetLayout

NO_PORT = -1


@dataclass(frozen=True)
class ElementStream:
    """An event in consecutive cycles. Lane k of cycle b carries element b * `lane_count` + k.

    The firmware has the design's ports without those of the elements from `lane_count` up. It reads
    the ports outside the set in the event's last cycle. A layer may copy the omitted ports, but
    only a `Pool` reads such a copy.

    Attributes:
        elements: The indices of each element's ports in the design, shaped (set size, features).
        lane_count: The number of elements per cycle, which is below the set size.
        design_port_count: The number of the design's ports.
    """

    elements: tuple[tuple[int, ...], ...]
    lane_count: int
    design_port_count: int

    @property
    def cycle_count(self) -> int:
        """The number of cycles per event: the initiation interval."""
        return -(-len(self.elements) // self.lane_count)

    @cached_property
    def port_indices(self) -> tuple[int, ...]:
        """The index in the design of each port of the firmware, in increasing order."""
        omitted = set(chain.from_iterable(self.elements[self.lane_count :]))
        return tuple(index for index in range(self.design_port_count) if index not in omitted)

    @cached_property
    def columns(self) -> IntArray:
        """The design's port that each firmware port carries, shaped (cycles, firmware ports).

        It is `NO_PORT` for the surplus lanes of the last cycle, which carry zeros.
        """
        elements = np.full((self.cycle_count * self.lane_count, len(self.elements[0])), NO_PORT)
        elements[: len(self.elements)] = self.elements
        columns = np.tile(np.arange(self.design_port_count), (self.cycle_count, 1))
        lane_ports = elements[: self.lane_count].ravel()
        columns[:, lane_ports] = elements.reshape(self.cycle_count, -1)
        return columns[:, self.port_indices]

    def split_codes(self, codes: IntArray) -> IntArray:
        """Return `codes` (events, design ports) by cycle: (events, cycles, firmware ports)."""
        return np.where(self.columns == NO_PORT, 0, codes[:, self.columns])


def find_element_ports(design: Design) -> tuple[tuple[int, ...], ...]:
    """Return the port indices of each element of the set of `design`; empty if it has none.

    It is also empty if the elements' ports differ, since they cannot then share a description.
    """
    set_features, set_size = design.data.set_features, design.data.set_size or 0
    plain_count = len(design.model_features) - len(set_features) * set_size
    if not set_features or plain_count < 0:
        return ()
    elements = SetLayout(design.features[:plain_count], set_features, set_size).element_columns
    ports = [(port.format, port.scale) for port in design.inputs]
    return elements if len({tuple(ports[i] for i in element) for element in elements}) == 1 else ()


def get_set_size(design: Design) -> int | None:
    """Return the number of elements that `design` pools, or None if it has no `Pool`."""
    return next((len(k.elements) for k in design.all_layers if isinstance(k, Pool)), None)


def plan_element_stream(design: Design, elements_per_cycle: int | None) -> ElementStream | None:
    """Return the schedule of the elements of `design`, or None if they all arrive at once.

    Args:
        design: The design.
        elements_per_cycle: As in `FirmwareOptions`.

    Raises:
        InputError: `elements_per_cycle` is not positive, or the design cannot be streamed.
    """
    if elements_per_cycle is None:
        return None
    option = f"`elements_per_cycle`={elements_per_cycle}"
    if not (isinstance(elements_per_cycle, int | np.integer) and elements_per_cycle >= 1):
        raise InputError(f"{option} must be an integer of at least 1")
    pools = [layer for layer in design.all_layers if isinstance(layer, Pool)]
    if not pools:
        raise InputError(f"{option} needs a design that pools a set, but this design has none")
    if all(elements_per_cycle >= len(pool.elements) for pool in pools):
        return None
    sources, copies = trace_port_copies(design)
    ports_by_pool = [sources[pool.name][np.array(pool.elements)] for pool in pools]
    elements = np.array(find_element_ports(design) or ports_by_pool[0])
    set_features = {tuple(column) for column in elements.T.tolist()}
    for pool, ports in zip(pools, ports_by_pool, strict=True):
        is_distinct = len(np.unique(elements)) == elements.size and NO_PORT not in ports
        if not (is_distinct and set_features.issuperset(map(tuple, ports.T.tolist()))):
            raise InputError(
                f'{option} needs layer "{pool.name}" to read each element of the set directly '
                "from its own ports; omit it"
            )
    for layer in design.all_layers:
        if isinstance(layer, Pool):
            continue
        is_forwarded = (copies[layer.name] != NO_PORT) & (layer.name != design.score_layer)
        operands = list(chain.from_iterable(compress(list_operands(layer), ~is_forwarded)))
        if len(shared := np.intersect1d(sources[layer.name][operands], elements)):
            raise InputError(
                f'{option} keeps only pooled values of the set, but layer "{layer.name}" reads '
                f'input "{design.features[shared[0]]}"; omit it, or use a plain feature there'
            )
    element_ports = tuple(map(tuple, elements.tolist()))
    return ElementStream(element_ports, int(elements_per_cycle), len(design.inputs))


def trace_port_copies(design: Design) -> tuple[dict[str, IntArray], dict[str, IntArray]]:
    """Return, by layer of `design`, the port that each input and output copies, or `NO_PORT`."""
    sources: dict[str, IntArray] = {}
    copies = {INPUT_LAYER: np.arange(len(design.inputs))}
    for layer in design.all_layers:
        sources[layer.name] = np.concatenate([copies[name] for name in layer.sources])
        copies[layer.name] = np.full(len(design.formats[layer.name]), NO_PORT)
        if isinstance(layer, Affine) and not layer.registers:
            for j, (row, bias) in enumerate(zip(layer.weights, layer.bias, strict=True)):
                if not bias and row.count(0) == len(row) - 1 and 1 in row:
                    copies[layer.name][j] = sources[layer.name][row.index(1)]
    return sources, copies
