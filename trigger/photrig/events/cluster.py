"""Mapping of a function over items, in this process or, inside `using`, on a Dask cluster."""

import hashlib
import logging
import pickle
import signal
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

from photrig.errors import InputError
from photrig.files import defer_signals

# By default Dask makes malloc return freed memory to the system, which halves the speed of a fit.
_NO_MALLOC_TRIM_CONFIG = {"distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None}
_PACKAGE_DIRECTORY = Path(__file__).parents[1]
_CONNECT_TIMEOUT_SECONDS = 10
_PENDING_TASKS_PER_THREAD = 2  # Enough to keep every worker busy, and few enough to bound memory.

_client_factory: ContextVar[Callable[[], Any] | None] = ContextVar("client_factory", default=None)

log = logging.getLogger(__name__)


@contextmanager
def using(scheduler: Any = None, *, workers: int | None = None) -> Iterator[None]:
    """Run the tasks of the block on Dask. Nothing is started or connected until the first task.

    With neither argument, or with one worker, tasks run in this process.

    Args:
        scheduler: The address of a Dask scheduler, or a cluster object.
        workers: The number of single-threaded processes of a local cluster.
    """
    if scheduler is not None and workers is not None:
        raise InputError(
            f"`workers`={workers} starts a local cluster, so it cannot be combined with `scheduler`"
        )
    with ExitStack() as exit_stack:
        is_enabled = scheduler is not None or (workers or 1) > 1
        token = _client_factory.set(
            cache(partial(_connect_client, scheduler, workers, exit_stack)) if is_enabled else None
        )
        exit_stack.callback(_client_factory.reset, token)
        yield


def is_cluster_enabled() -> bool:
    """Return whether `map_items` runs its tasks on Dask."""
    return _client_factory.get() is not None


def map_items[A, T](function: Callable[[A], T], items: Iterable[A]) -> Iterator[T]:
    """Yield `function`'s result for each of `items`, in order. A lost worker's tasks are rerun."""
    get_client = _client_factory.get()
    return (
        map(function, items)
        if get_client is None
        else _map_on_dask(get_client(), function, iter(items))
    )


def _map_on_dask[A, T](client: Any, function: Callable[[A], T], items: Iterator[A]) -> Iterator[T]:
    import cloudpickle
    from distributed import KilledWorker

    futures: deque[Any] = deque()
    while True:
        free_slot_count = _PENDING_TASKS_PER_THREAD * max(sum(client.nthreads().values()), 1) - len(
            futures
        )
        for item in islice(items, max(free_slot_count, 0)):
            task = cloudpickle.dumps(partial(function, item))
            with (
                warnings.catch_warnings()
            ):  # Tasks may contain events, but few are pending at once.
                warnings.filterwarnings("ignore", "Sending large graph")
                futures.append(
                    client.submit(partial(_run_task, _compute_source_digest(), task), pure=False)
                )
        if not futures:
            return
        try:
            result = futures.popleft().result()
        except KilledWorker:
            raise InputError(
                "several Dask workers died while running one task; increase their memory"
            ) from None
        if isinstance(result, InputError):
            raise result
        yield result


def _run_task(client_digest: str, task: bytes) -> Any:
    """Run a pickled task. An InputError is returned, so that the worker does not log a crash."""
    if (
        client_digest != _compute_source_digest()
    ):  # Another version may unpickle the task incorrectly.
        return InputError(
            f"a Dask worker has another version of photrig, in {_PACKAGE_DIRECTORY}; "
            "install the same version on every worker"
        )
    try:
        return pickle.loads(task)()
    except InputError as error:
        return error


@cache
def _compute_source_digest() -> str:
    sources = (path.read_bytes() for path in sorted(_PACKAGE_DIRECTORY.rglob("*.py")))
    return hashlib.sha256(b"".join(sources)).hexdigest()


@contextmanager
def _block_sigint_in_subprocesses() -> Iterator[None]:
    """Make the processes started in the block inherit a blocked SIGINT, for an orderly shutdown."""
    with defer_signals():
        previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _connect_client(scheduler: Any, workers: int | None, exit_stack: ExitStack) -> Any:
    import dask
    from distributed import Client, LocalCluster

    if scheduler is None:
        with _block_sigint_in_subprocesses(), dask.config.set(_NO_MALLOC_TRIM_CONFIG):
            local_cluster = LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                silence_logs=logging.ERROR,
            )
            scheduler = exit_stack.enter_context(local_cluster)
    try:
        client = Client(scheduler, timeout=_CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler responds at {scheduler}: {error}") from None
    exit_stack.callback(client.close)
    if not client.nthreads():
        log.info("The Dask scheduler has no worker yet; waiting for one.")
    return client
