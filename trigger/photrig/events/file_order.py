"""File indices for the split hash, which keep their training values in any later list of files."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from photrig.events.formats.table import JaggedArray, TableReader
from photrig.events.read_plan import ReadPlan

_FINGERPRINT_VALUE_COUNT = 64


def compute_fingerprint(plan: ReadPlan, reader: TableReader) -> str:
    """Hash the first values of the first feature, which a new file name or format does not change.

    Args:
        plan: The file's plan.
        reader: The open file.
    """
    if not plan.column_kinds:
        return ""
    column = next(iter(plan.column_kinds))
    blocks = (
        block[column]
        for entry_range in plan.entry_ranges
        for block in reader.read([column], entry_range)
    )
    first_block = next(filter(len, blocks), np.empty(0))
    values = np.asarray(first_block.values if isinstance(first_block, JaggedArray) else first_block)
    if plan.set_plan:  # Some formats pad their lists.
        values = values[values != 0]
    values = values[:_FINGERPRINT_VALUE_COUNT]
    with np.errstate(over="ignore"):
        values = values if values.dtype.kind == "U" else values.astype(np.float32)
    return hashlib.blake2b(repr(values.tolist()).encode(), digest_size=4).hexdigest()


def assign_file_indices(
    plans: Sequence[ReadPlan], fingerprints: Sequence[str], saved_fingerprints: Sequence[str]
) -> list[ReadPlan]:
    """Return the plans with each recognised file at its saved index and the others at unused ones.

    Args:
        plans: One plan for each file.
        fingerprints: The fingerprint of each plan's file.
        saved_fingerprints: The fingerprints of the training files, by file index.
    """
    unmatched: list[str | None] = list(saved_fingerprints)
    saved_indices = {}
    for plan_index, fingerprint in enumerate(fingerprints):
        if fingerprint in unmatched:
            saved_indices[plan_index] = unmatched.index(fingerprint)
            unmatched[saved_indices[plan_index]] = None
    used_indices = set(saved_indices.values())
    unused_indices = (file_index for file_index in count() if file_index not in used_indices)
    file_indices = [
        saved_indices[i] if i in saved_indices else next(unused_indices) for i in range(len(plans))
    ]
    return [
        replace(plan, source=replace(plan.source, file_index=file_index))
        for plan, file_index in zip(plans, file_indices, strict=True)
    ]
