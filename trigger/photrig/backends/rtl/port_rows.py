"""The port table that the README and the source's header print."""

from dataclasses import dataclass, replace

from photrig.backends.rtl.interface import BusField, Port, RtlInterface


@dataclass(frozen=True)
class PortRow:
    """One code of a port, as text. `name` and `note` are the user's, and need escaping.

    Attributes:
        bits: The port and its bit range, such as "in_data[7:0]", or "in_data[7:0] + 28k" for
            element k of a set.
        name: The feature, score or working point.
        width: The number of bits, such as "8", or "12 x 8" for 12 slots.
        signedness: "signed" or "unsigned".
        step: The value of one code, such as "2^-3" or "0.05".
        value_range: The lowest and the highest value, such as "-4 to 3.875".
        note: What else the firmware's integrator must know about it.
    """

    bits: str
    name: str
    width: str
    signedness: str
    step: str
    value_range: str
    note: str


def build_port_rows(interface: RtlInterface) -> list[PortRow]:
    """Return one row for each code of the data ports of `interface`; a set's elements share one."""
    entries = [(port, field) for port in interface.data_ports for field in port.fields]
    rows = {index: _build_row(*entry) for index, entry in enumerate(entries)}
    for first, *others in zip(*interface.element_fields, strict=True):
        row, (port, field) = rows[first], entries[first]
        name = row.name.removesuffix("[0]")
        if not others or any(
            replace(rows[index], bits=row.bits) != replace(row, name=f"{name}[{k}]")
            for k, index in enumerate(others, 1)
        ):
            continue
        next_port, next_field = entries[others[0]]
        if next_port is port:
            bits = f"{row.bits} + {next_field.low - field.low}k"
        else:
            stem = port.name.removesuffix("0")
            if any(entries[index][0].name != f"{stem}{k}" for k, index in enumerate(others, 1)):
                continue
            bits = row.bits.replace(port.name, f"{stem}k")
        note = "; ".join(filter(None, [f"k = 0 to {len(others)}", row.note]))
        rows[first] = replace(row, bits=bits, name=f"{name}[k]", note=note)
        for index in others:
            del rows[index]
    return list(rows.values())


def _build_row(port: Port, field: BusField) -> PortRow:
    has_slots = port.slot_count > 1
    high = port.width - 1 if has_slots else field.high
    return PortRow(
        bits=port.name if port.is_scalar else f"{port.name}[{high}:{field.low}]",
        name=field.name,
        width=f"{port.slot_count} x {field.width}" if has_slots else str(field.width),
        signedness="signed" if field.signed else "unsigned",
        step=f"2^{field.exponent}" if field.exponent else f"{field.step:.15g}",
        value_range="{:.10g} to {:.10g}".format(*field.value_range),
        note=field.note,
    )
