"""The check that training files agree on units, before there is a model to compare them with."""

from collections.abc import Collection, Sequence

import numpy as np

from photrig.design.input_ranges import format_range, format_unit_error
from photrig.design.unit_mismatch import MIN_VALUE_COUNT, is_other_unit
from photrig.errors import InputError
from photrig.events.file_summaries import FileSummary


def check_units_across_files(
    files: Sequence[FileSummary], feature_names: Sequence[str], skip_range_check: Collection[str]
) -> None:
    """Raise InputError if a file has a feature in another unit than most of the others.

    Args:
        files: The summary of each file.
        feature_names: The name of each feature.
        skip_range_check: The names of the features not to check.
    """
    if len(files) < 2:
        return
    layout = files[0].set_layout
    names = layout.get_pooled_names(feature_names) if layout else dict(enumerate(feature_names))
    references = {
        index: _find_median_file(files, index)
        for index, name in names.items()
        if name not in skip_range_check
    }
    for file in files:
        problems = {}
        for index, reference in references.items():
            name = names[index]
            sample, expected = file.features[index], reference.features[index]
            # Neither file is known to be right, so the mismatch must show in both directions.
            if is_other_unit(sample, expected, name) and is_other_unit(expected, sample, name):
                problems[name] = (
                    f"{format_range(sample)}, but in {reference.source} it is "
                    f"{format_range(expected)}"
                )
        if problems:
            raise InputError(f"{file.source}: {format_unit_error(problems)}")


def _find_median_file(files: Sequence[FileSummary], feature_index: int) -> FileSummary:
    """Return the file in which a feature has its median scale, the earlier one of two."""
    candidates = [file for file in files if file.features[feature_index].count >= MIN_VALUE_COUNT]
    if not candidates:
        return files[0]
    order = np.argsort([file.features[feature_index].get_magnitude(0.5) for file in candidates])
    return candidates[min(order[(len(order) - 1) // 2], order[len(order) // 2])]
