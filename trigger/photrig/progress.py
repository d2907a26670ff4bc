"""Progress messages. They are silent except inside `enable_progress`, which the CLI enters."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_enabled = ContextVar("is_enabled", default=False)


@contextmanager
def enable_progress() -> Iterator[None]:
    """Show progress on standard error within the block."""
    token = _is_enabled.set(True)
    try:
        yield
    finally:
        _is_enabled.reset(token)


def report_step(step: str) -> None:
    """Report that the long operation described by `step` starts."""
    if _is_enabled.get():
        sys.stderr.write(f"{step} ...\n")


def track_progress[T](
    items: Iterable[T], description: str, total: int | None = None
) -> Iterable[T]:
    """Iterate with a progress bar, which appears on a terminal after one second.

    Args:
        items: The items to yield.
        description: The bar's label.
        total: The number of items, if known.
    """
    if not (_is_enabled.get() and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    return tqdm(items, description, total, leave=False, delay=1)
