"""The inputs that the test bench drives in each clock cycle, and the outputs that it expects."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from photrig.arrays import IntArray
from photrig.backends.element_stream import ElementStream, plan_element_stream
from photrig.backends.event_vectors import build_event_vectors
from photrig.backends.options import FirmwareOptions
from photrig.backends.rtl.interface import RtlInterface
from photrig.design.design import Design
from photrig.design.event_decision import compute_event_decisions
from photrig.ir.registers import WORD_BITS, build_register_image

_GAP_EVENT_COUNT = 40
_PARTIAL_EVENT_COUNT = 12


@dataclass(frozen=True)
class StimulusCycle:
    """The inputs of the design in one clock cycle.

    Attributes:
        event_index: The test vector on the inputs, which is driven even if in_valid is low.
        valid: The level of in_valid.
        reset: The level of rst.
        swap: The level of cfg_swap.
        config_write: The address and word that are written to the registers, if any.
        remaining_cycles: The number of the event's cycles that follow this one.
    """

    event_index: int
    valid: bool = True
    reset: bool = False
    swap: bool = False
    config_write: tuple[int, int] | None = None
    remaining_cycles: int = 0


@dataclass(frozen=True)
class BusVectors:
    """Test vectors as the codes of the top level's buses.

    Attributes:
        inputs: The cycles of all events in order, shaped (cycles, input fields).
        cycle_counts: The number of cycles of each event.
        outputs: The expected outputs, shaped (events, output fields).
        reloaded_outputs: The expected outputs after a swap of the register banks, if there is one.
    """

    inputs: IntArray
    cycle_counts: IntArray
    outputs: IntArray
    reloaded_outputs: IntArray | None


def build_stimulus(
    cycle_counts: IntArray, latency: int, reload: Design | None = None
) -> list[StimulusCycle]:
    """Return cycles that send every event: first with gaps and a reset, then back to back.

    The events that the reset drops are also sent outside it.

    Args:
        cycle_counts: The number of cycles of each test vector.
        latency: The depth of the pipeline, in cycles.
        reload: The design whose register image is then written while events keep streaming. The
            banks are swapped between two events, and every event is sent again.
    """
    events = _list_events(len(cycle_counts), latency, reload)
    rng, cycles, counts = np.random.default_rng(0), [], cycle_counts.tolist()
    if max(counts) > 1:  # A reset must also clear the elements of a partial event.
        for dropped, following in rng.integers(
            len(counts), size=(_PARTIAL_EVENT_COUNT, 2)
        ).tolist():
            events += [StimulusCycle(0, valid=False)] * latency
            events += [StimulusCycle(dropped, reset=True), StimulusCycle(following)]
    for position, event in enumerate(events):
        for remaining in range((counts[event.event_index] - 1) * event.valid, 0, -1):
            cycles.append(StimulusCycle(event.event_index, remaining_cycles=remaining))
            if position < _GAP_EVENT_COUNT and rng.random() < 0.5:  # in_last alone ends no event.
                cycles.append(StimulusCycle(int(rng.integers(len(counts))), valid=False))
        cycles.append(event)
    return cycles


def _list_events(event_count: int, latency: int, reload: Design | None) -> list[StimulusCycle]:
    """Return the last cycle of each event that is sent, and the idle cycles between events."""
    gap_count = min(event_count // 2, _GAP_EVENT_COUNT)
    gaps = np.random.default_rng(0).choice([0, 0, 1, 1, 2, latency + 1], gap_count)
    cycles = [StimulusCycle(0, valid=False, reset=True)]
    for index, gap in enumerate(gaps.tolist()):
        idle_cycle = StimulusCycle(event_count - 1 - index, valid=False)
        cycles += [StimulusCycle(index)] + [idle_cycle] * gap
    cycles += [StimulusCycle(index % event_count) for index in range(2 * latency)]
    cycles += [StimulusCycle(0, reset=True)]
    stream = list(map(StimulusCycle, range(len(gaps), event_count)))
    if reload is None:
        return cycles + stream
    write_cycles = [
        StimulusCycle(address % event_count, config_write=(address, word))
        for address, word in enumerate(build_register_image(reload.firmware_graph))
    ]
    swap_cycle = replace(stream[0], swap=True)
    return cycles + stream + write_cycles + [swap_cycle, *map(StimulusCycle, range(event_count))]


def build_bus_vectors(
    design: Design, codes: IntArray, options: FirmwareOptions, reload: Design | None = None
) -> BusVectors:
    """Return the test vectors of an interface, and the outputs that the emulator gives for them.

    Args:
        design: The design that gives the expected outputs.
        codes: The inputs of single objects, shaped (objects, inputs).
        options: The interface. With `top`="event", the objects are grouped into events.
        reload: The design that gives the expected outputs after a swap, if any.
    """
    stream = plan_element_stream(design, options.elements_per_cycle)
    if options.top != "event":
        inputs = _build_input_cycles(codes[:, None], codes[:, :0], stream)
        return BusVectors(*inputs, design.run(codes), reload.run(codes) if reload else None)
    events = build_event_vectors(design, codes, options)
    reloaded_decisions = None
    if reload:
        reloaded_decisions = compute_event_decisions(
            reload, events.codes, events.is_valid, options.min_objects
        ).astype(np.int64)
    inputs = _build_input_cycles(events.codes, events.is_valid.astype(np.int64), stream)
    return BusVectors(*inputs, events.decisions.astype(np.int64), reloaded_decisions)


def _build_input_cycles(
    codes: IntArray, flags: IntArray, stream: ElementStream | None
) -> tuple[IntArray, IntArray]:
    """Return the `inputs` and `cycle_counts` of `BusVectors`.

    Every second streamed event ends before its trailing padding. Until an event's last cycle, the
    ports outside the set carry another event's codes, which the firmware must ignore.

    Args:
        codes: Shaped (events, slots, inputs).
        flags: The valid flags of the slots, shaped (events, slots), or (events, 0) if it has none.
        stream: The schedule of the set's elements, if any.
    """
    event_count, slot_count, port_count = codes.shape
    if stream is None:
        inputs = codes.transpose(0, 2, 1).reshape(event_count, -1)
        return np.hstack([inputs, flags]) if flags.size else inputs, np.ones(event_count, np.int64)
    split = stream.split_codes(codes.reshape(-1, port_count))
    fields = split.reshape(event_count, slot_count, stream.cycle_count, -1).transpose(0, 2, 3, 1)
    is_lane = np.isin(stream.port_indices, stream.elements)
    cycles = np.arange(stream.cycle_count)
    last_cycles = (fields[:, :, is_lane].any(axis=(2, 3)) * cycles).max(axis=1)
    last_cycles[::2] = cycles[-1]
    events, cycles = np.nonzero(cycles <= last_cycles[:, None])
    is_last = cycles == last_cycles[events]
    plain_events = np.where(is_last, events, events - 1)
    rows = np.where(is_lane[:, None], fields[events, cycles], fields[plain_events, cycles])
    columns = [rows.reshape(len(rows), -1), flags[plain_events], is_last]
    return np.column_stack(columns), last_cycles + 1


def iterate_vector_lines(
    ports: RtlInterface, vectors: BusVectors, stimulus: list[StimulusCycle]
) -> Iterator[str]:
    """Yield one hexadecimal line of vectors.hex per cycle.

    From the lowest bit, a line holds the expected output bus, the input bus, in_valid and rst, and
    for a design with registers also cfg_swap, cfg_write, cfg_data and cfg_address.

    Args:
        ports: The bit map of both buses.
        vectors: The result of `build_bus_vectors`.
        stimulus: The result of `build_stimulus`.
    """
    digit_count = count_line_bits(ports) // 4
    inputs = ports.inputs.pack(vectors.inputs)
    last_rows = (np.cumsum(vectors.cycle_counts) - 1).tolist()
    expected = ports.outputs.pack(vectors.outputs)
    for cycle in stimulus:
        address, word = cycle.config_write or (0, 0)
        flags = cycle.valid | cycle.reset << 1 | cycle.swap << 2 | bool(cycle.config_write) << 3
        control = (address << WORD_BITS | word) << 4 | flags
        row = last_rows[cycle.event_index] - cycle.remaining_cycles
        line = (control << ports.inputs.width | inputs[row]) << ports.outputs.width
        yield f"{line | expected[cycle.event_index]:0{digit_count}x}\n"
        if cycle.swap and vectors.reloaded_outputs is not None:
            expected = ports.outputs.pack(vectors.reloaded_outputs)


def count_line_bits(ports: RtlInterface) -> int:
    """Return the width of a line of vectors.hex for `ports`, rounded up to hexadecimal digits."""
    control_bits = 4 + WORD_BITS + ports.address_bits if ports.config_word_count else 2
    return -(-(ports.outputs.width + ports.inputs.width + control_bits) // 4) * 4
