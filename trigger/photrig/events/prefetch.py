"""Prefetching of an iterator's items on a background thread."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context


def prefetch_items[T](items: Iterator[T], depth: int = 1) -> Iterator[T]:
    """Yield `items`, none of which may be None, computing up to `depth` ahead on another thread."""
    executor, context = ThreadPoolExecutor(1), copy_context()

    def fetch_next() -> T | None:
        return context.run(lambda: next(items, None))

    try:
        futures = deque(executor.submit(fetch_next) for _ in range(depth))
        while (item := futures.popleft().result()) is not None:
            futures.append(executor.submit(fetch_next))
            yield item
    finally:
        executor.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for a cluster.
