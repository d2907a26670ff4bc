"""Open files that are kept between planning and reading."""

import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, override

from photrig.events.formats.table import TableReader
from photrig.events.sources import DataSource

_IdleReaders = dict[tuple[str, str | None], tuple[TableReader, ExitStack]]


class ReaderPool:
    """Keeps up to `capacity` idle readers open until they are used or the pool is collected.

    A pickled copy has capacity 0, so a Dask worker closes every file after use.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._idle_readers: _IdleReaders = {}
        weakref.finalize(self, _close_readers, self._idle_readers)

    @override
    def __reduce__(self) -> tuple[Any, ...]:
        return ReaderPool, (0,)

    @contextmanager
    def open(self, source: DataSource, *, keep_open: bool = False) -> Iterator[TableReader]:
        """Yield a reader for exclusive use, as `DataSource.open` does, reusing an idle one.

        Args:
            source: The file to read.
            keep_open: Return the reader to the pool if the block succeeds and the pool is not full.
        """
        key = (source.url, source.member)
        reader, exit_stack = self._idle_readers.pop(key, (None, ExitStack()))
        with exit_stack:
            reader = reader or exit_stack.enter_context(source.open())
            yield reader
            if keep_open and len(self._idle_readers) < self._capacity:
                self._idle_readers[key] = reader, exit_stack.pop_all()


def _close_readers(readers: _IdleReaders) -> None:
    for _, exit_stack in readers.values():
        exit_stack.close()
