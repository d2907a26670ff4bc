"""The input range check for data sets, which applies to each file separately."""

from dataclasses import replace
from functools import partial

import numpy as np

from photrig.design.design import Design
from photrig.design.feature_profile import FeatureProfile
from photrig.design.input_ranges import InputRanges, check_input_ranges
from photrig.events.dataset import Dataset
from photrig.learn.protocol import FloatModel


def build_input_ranges(reference: Design | FloatModel) -> InputRanges:
    """Return the input ranges and training distributions of the design or model `reference`."""
    if isinstance(reference, Design):
        return InputRanges.from_design(reference)
    metadata = reference.get_metadata()
    standardiser = metadata.standardiser
    center, half_width = np.array([standardiser.center, standardiser.half_width])
    return InputRanges(
        metadata.feature_names,
        center - half_width,
        center + half_width,
        missing=metadata.data_options.missing,
        profiles=metadata.input_profiles,
        set_layout=metadata.data_options.find_set_layout(metadata.feature_names),
    )


def check_dataset_ranges(reference: Design | FloatModel, *datasets: Dataset | None) -> None:
    """Make data sets raise InputError for a file with a feature in another unit.

    Files that have been read are checked now. The others are checked as the next pass ends each.

    Args:
        reference: The design or model that scores the events.
        datasets: Their features are the inputs of `reference`, in order. None is skipped.
    """
    ranges = build_input_ranges(reference)
    for dataset in filter(None, datasets):
        names = dataset.features[: len(ranges.feature_names)]
        dataset.summaries.set_check(
            partial(
                check_input_ranges,
                replace(ranges, feature_names=names, set_layout=dataset.options.set_layout),
                skip_range_check=dataset.request.skip_range_check,
            )
        )


def add_cut_profiles(design: Design, dataset: Dataset) -> Design:
    """Return `design` with profiles for the ports that only its new cut reads.

    Args:
        design: A design with a profile for each of its model's features, or with none.
        dataset: Has been read, with one feature for each port of `design`.
    """
    if not design.input_profiles:
        return design
    summaries = dataset.summaries.pooled[len(design.input_profiles) :]
    return design.replace(input_profiles=(*design.input_profiles, *map(FeatureProfile, summaries)))
