"""Which cuts count towards a rate, and their way into a design and its data sets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from photrig.arrays import FloatArray
from photrig.design.design import Design
from photrig.errors import InputError, format_unknown_name
from photrig.events.cut_formulas import join_cuts, quote_column_name, subtract_cut
from photrig.events.dataset import Dataset
from photrig.events.events import Events
from photrig.events.option_resolution import find_column, parse_definitions, replace_options
from photrig.flow.fit import compute_max_sample_size
from photrig.flow.range_monitor import add_cut_profiles, check_dataset_ranges
from photrig.flow.rate_datasets import RateDatasets
from photrig.ir.ports import FeaturePort
from photrig.lowering.cut.compiler import compile_cut, plan_cut_ports
from photrig.lowering.cut.parsing import ParsedCut, parse_cut


@dataclass(frozen=True)
class TriggerCuts:
    """The cuts of one command.

    Attributes:
        compiled: The cut that the accept bits must include.
        upstream: The cut that other firmware applies.
        selection: The cut that the data sets apply. With a rate sample it is `upstream`.
        new_cut: `compiled`, unless the design already has it.
        fixed_ports: The formats required for ports that only the cut reads, by column name.
    """

    compiled: str | None
    upstream: str | None
    selection: str | None
    new_cut: ParsedCut | None = None
    fixed_ports: Mapping[str, FeaturePort] = field(default_factory=dict)


def resolve_cuts(
    datasets: RateDatasets,
    design: Design | None = None,
    required_ports: Mapping[str, FeaturePort] | None = None,
) -> TriggerCuts:
    """Decide where each cut is applied. This reads no events.

    With a rate sample, the data sets' cut is compiled, except for what is declared as upstream.
    Without one it only selects rows, and a cut that the design has stays.

    Args:
        datasets: The open data sets, with the model's features.
        design: The design, if it exists already.
        required_ports: Formats by column name. Those of the model's features are ignored.

    Raises:
        InputError: A cut that counts towards the rate cannot be compiled.
    """
    dataset, old_cut = datasets.background_dataset, design.cut if design else None
    options, upstream = dataset.options, datasets.options.upstream_cut
    if upstream is None and design:
        upstream = design.upstream_cut
    requested, upstream = (_quote_column(text, dataset) for text in (options.cut, upstream))
    is_given = dataset.request.has_explicit_option("cut")
    is_given |= design is None or options.cut not in (None, design.data.cut)
    old_text = old_cut.text if old_cut else None
    if not datasets.rate_dataset:
        compiled = None if is_given and not requested else old_text
        return TriggerCuts(compiled, upstream, join_cuts(requested, upstream))
    compiled = subtract_cut(requested if is_given else join_cuts(old_text, requested), upstream)
    features = {*options.features, *options.set_features}
    fixed_ports = {
        name: port for name, port in (required_ports or {}).items() if name not in features
    }
    is_same_cut = not (subtract_cut(compiled, old_text) or subtract_cut(old_text, compiled))
    if design and is_given:  # The same text may have another meaning now.
        saved_definitions = _merge_definitions(design, dataset)[: len(design.data.define)]
        is_same_cut &= saved_definitions == design.data.define
    if not compiled or (is_same_cut and not fixed_ports):
        cuts = TriggerCuts(compiled and old_text, upstream, upstream)
        columns = options.features
    else:
        new_cut = parse_cut(compiled, options.features, dataset.column_names, options.define)
        predicted = options.target or options.label
        if predicted and find_column(predicted, new_cut.columns):
            raise InputError(
                f'the cut "{compiled}" counts towards the rate, but reads "{predicted}", the '
                'column to predict; pass another `cut`, or `cut`=""'
            )
        ports = design.inputs if design else ()
        old_ports = {port.name: port for port in ports if port.is_fixed and not port.is_bit_field}
        cuts = TriggerCuts(compiled, upstream, upstream, new_cut, old_ports | fixed_ports)
        columns = new_cut.columns
    for name in fixed_ports.keys() - set(columns):
        layout = options.set_layout
        names = layout.get_pooled_names(columns).values() if layout else columns
        raise InputError(format_unknown_name("input", name, names))
    return cuts


def apply_cuts(design: Design, datasets: RateDatasets, cuts: TriggerCuts) -> Design:
    """Return `design` with `cuts`, which `resolve_cuts` gave for it and `datasets`."""
    dataset = datasets.background_dataset
    if cuts.new_cut or not cuts.compiled:
        design = design.remove_cut()
    if cut := cuts.new_cut:
        ports = plan_cut_ports(cut, len(design.inputs), cuts.fixed_ports)
        features = tuple(
            ports[index].build_formula(name) if index in ports else name
            for index, name in enumerate(cut.columns)
        )
        selected = datasets.select_inputs(features, cuts.selection)
        check_dataset_ranges(design, selected.labelled_dataset, selected.rate_dataset)
        design = compile_cut(design, cut, ports, selected.calibration_features, dataset.options)
        design = add_cut_profiles(design, selected.labelled_dataset or selected.background_dataset)
    stored_columns = tuple(
        name
        for name in design.features
        if not name.isidentifier() and name in (*dataset.column_names, *design.stored_columns)
    )
    design = design.replace(stored_columns=stored_columns)
    if not datasets.rate_dataset:
        return design
    data = replace_options(design.data, cut=cuts.upstream)
    if cuts.new_cut or cuts.upstream:
        data = replace_options(data, define=_merge_definitions(design, dataset))
    return design.replace(data=data, upstream_cut=cuts.upstream)


def list_input_formulas(design: Design, dataset: Dataset) -> tuple[str, ...]:
    """Return a formula for each port of `design`, starting with the features of `dataset`."""
    feature_count = len(design.model_features)
    return dataset.features[:feature_count] + design.input_formulas[feature_count:]


def read_input_matrix(design: Design, dataset: Dataset, events: Events) -> FloatArray:
    """Return the raw value of every port for the rows of `events`, shaped (rows, ports).

    Args:
        design: A design that may have ports besides the model's features.
        dataset: The labelled events, with the model's features.
        events: The result of `dataset.read(compute_max_sample_size(dataset))`.
    """
    if design.features == design.model_features:
        return events.X
    wider_dataset = dataset.select_inputs(list_input_formulas(design, dataset), dataset.options.cut)
    return wider_dataset.read(compute_max_sample_size(dataset)).X


def _quote_column(text: str | None, dataset: Dataset) -> str | None:
    """Return `text` as a formula that can be joined to others, or None if it is empty."""
    column = find_column(text or "", dataset.column_names)
    return quote_column_name(column) if text and column else text or None


def _merge_definitions(design: Design, dataset: Dataset) -> tuple[str, ...]:
    """Return the definitions of `design`, with those of `dataset` that a cut may need later.

    A new definition of a feature or of an existing column only adapts these files to the design.
    """
    saved_formulas, texts = parse_definitions(design.data.define), dataset.options.define
    definitions = dict(zip(saved_formulas, design.data.define, strict=True))
    names = (*design.model_features, *design.data.set_features)
    features = " ".join(saved_formulas.get(name, "") + f" {name}" for name in names)
    for (name, formula), text in zip(parse_definitions(texts).items(), texts, strict=True):
        if name not in re.findall(r"\w+", f"{features} {formula}"):
            definitions[name] = text
    return tuple(definitions.values())
