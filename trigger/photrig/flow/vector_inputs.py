"""Reading of the user's events for the test vectors of `export` and `verify`."""

from typing import Any

import numpy as np

from photrig.design.design import Design
from photrig.events.dataset import open_dataset
from photrig.events.option_resolution import replace_options
from photrig.events.options import DataRequest
from photrig.flow.range_monitor import check_dataset_ranges
from photrig.flow.saved_options import build_scoring_options


def read_vector_inputs(
    design: Design, data: DataRequest, max_event_count: int, *, codes: bool, by_event: bool = False
) -> dict[str, Any]:
    """Return the events as the keyword argument `codes`, or no argument without files.

    Args:
        design: The design whose data options and missing-value marker apply.
        data: The files to read, and any options that override the design's.
        max_event_count: If the files hold more events, a random sample of this size is read.
        codes: Whether the files hold input codes instead of raw features.
        by_event: If the rows are objects, order them by event and also return `object_counts`.
    """
    if not data.files:
        return {}
    options = build_scoring_options(design, codes=codes)
    if by_event:
        options = replace_options(options, event_id=design.data.event_id)
    dataset = open_dataset(data, options, labelled=False, keep_rejected=by_event)
    if not codes:
        check_dataset_ranges(design, dataset)
    events, missing = dataset.read(max_event_count), dataset.options.missing
    is_object, grouping = events.selected, {}
    rows = np.flatnonzero(is_object)
    if by_event and dataset.has_grouped_rows:
        is_object = is_object & np.not_equal(events.X, missing).any(axis=1)
        _, first_rows, indices = np.unique(
            events.event_keys, return_index=True, return_inverse=True
        )
        event_indices = np.argsort(np.argsort(first_rows))[indices][is_object]
        rows = np.flatnonzero(is_object)[np.argsort(event_indices, kind="stable")]
        counts = np.bincount(event_indices, minlength=len(first_rows))
        grouping = {"object_counts": tuple(counts.tolist())}
    X = events.X[rows]
    if not codes:
        X = design.encode(np.where(np.equal(X, missing), design.data.missing, X))
    return {"codes": X, **grouping}
