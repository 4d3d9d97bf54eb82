"""Run a pass over the chunks on Dask workers. They need the package, but not the graph."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from operator import call
from typing import TYPE_CHECKING, Any

from kg_sentiment.errors import KgSentimentError, MissingExtraError

if TYPE_CHECKING:
    from distributed import Client, Future

_CONNECT_SECONDS, _WORKER_SECONDS = 10, 120
_CHUNKS_A_THREAD = 3


@contextmanager
def connect(scheduler: str | None) -> Iterator["Client | None"]:
    """A client for the scheduler at this address, or None for no address."""
    if scheduler is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise MissingExtraError("--scheduler", "dask") from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KgSentimentError(
            f"No Dask scheduler answers at {scheduler}: {error}. Start it, or check the address."
        ) from None
    with client:
        yield client


def all_workers(client: "Client", test: Callable[[], bool]) -> bool:
    """Whether the test holds on each worker that there is now."""
    with suppress(TimeoutError, OSError):  # a pass will say that there is no worker, or outlive the one that died
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        return all(client.run(test).values())
    return False


def map_on_cluster(client: "Client", function: Callable[[Any], Any], chunks: Iterable[Any]) -> Iterator[Any]:
    """Like `map`. It keeps a few chunks under way for each worker thread, and yields their results in order."""
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    # Data is sent inside tasks, not scattered, so the scheduler can redo whatever a dead worker held.
    shared = client.submit(call, _Sealed(function), pure=False)
    running: deque[Future] = deque()
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        window = _CHUNKS_A_THREAD * sum(client.nthreads().values())
        for chunk in chunks:
            running.append(client.submit(_apply, shared, _Sealed(chunk), pure=False))
            if len(running) > window:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except (KilledWorker, CancelledError, TimeoutError) as error:
        raise KgSentimentError(f"The Dask cluster could not finish: {error}") from error


class _Sealed:
    """Hides a value from Dask, which would search it for tasks and rebuild its dataclasses."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __call__(self) -> Any:
        return self.value


def _apply(function: Callable[[Any], Any], chunk: _Sealed) -> Any:
    return function(chunk())
