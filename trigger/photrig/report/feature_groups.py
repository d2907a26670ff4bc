"""The features of a design as reports list them: one entry for all elements of a set feature."""

from photrig.design.design import Design


def group_ports(design: Design) -> dict[str, list[int]]:
    """Return the port indices of each feature of `design`, by its name in reports.

    A set feature "pt" is named "pt[*]" and has one port for each element, in order.
    """
    set_features, set_size = design.data.set_features, design.data.set_size or 0
    set_end = len(design.model_features)
    set_start = set_end - len(set_features) * set_size
    groups: dict[str, list[int]] = {}
    for index, name in enumerate(design.features):
        if set_start <= index < set_end:
            name = f"{set_features[(index - set_start) % len(set_features)]}[*]"
        groups.setdefault(name, []).append(index)
    return groups


def format_input_count(design: Design) -> str:
    """Describe the inputs of `design`, as in "16 features" or "32 elements of 3 features"."""
    set_feature_count, set_size = len(design.data.set_features), design.data.set_size or 0
    plain_count = len(design.inputs) - set_feature_count * set_size
    parts = [_format_count(plain_count, "feature")] if plain_count else []
    if set_size:
        features = _format_count(set_feature_count, "feature")
        parts.insert(0, f"{_format_count(set_size, 'element')} of {features}")
    return " and ".join(parts)


def _format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
