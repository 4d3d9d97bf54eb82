"""Wait for other threads without going deaf to Ctrl-C."""

from collections.abc import Collection
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")

_POLL_SECONDS = 0.2


def results_of(futures: Collection[Future[T]]) -> list[T]:
    """Wait in short spells. Polars sets up the signal so that an endless wait resumes without Python's handler."""
    while wait(futures, _POLL_SECONDS).not_done:
        pass
    return [future.result() for future in futures]
