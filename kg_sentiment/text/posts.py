"""Posts as Python callers hand them over, and chunks of them on all cores."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from kg_sentiment.errors import InputError

Posts: TypeAlias = Iterable[Any]  # strings and missing values, also as a pandas or Polars Series
Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

CHUNK_POSTS = 10_000
_MOST_THREADS = 8  # beyond this, the Python between the kernels is the limit
_PLAIN = {str, type(None)}


def as_texts(posts: Posts) -> list[str | None]:
    """The posts as a list, with None for each missing one (None, NaN or pandas' NA)."""
    texts = posts if type(posts) is list else list(_iterate(posts))
    return texts if _PLAIN.issuperset(map(type, texts)) else [_as_text(post) for post in texts]


def _iterate(posts: Posts) -> Iterable[Any]:
    if isinstance(posts, str | bytes | os.PathLike | Mapping) or not isinstance(posts, Iterable):
        raise InputError(f"Posts are a list or Series of strings, not one {type(posts).__name__}. Pass [post].")
    shape: tuple[int, ...] = getattr(posts, "shape", ())
    if len(shape) > 1:
        if shape[1] != 1:
            raise InputError(f"Posts are one column, not a table of {shape[1]}. Pass the text column: table['text'].")
        return (posts.to_numpy() if hasattr(posts, "to_numpy") else posts)[:, 0]  # type: ignore[index]
    return posts.to_list() if hasattr(posts, "to_list") else posts


def _as_text(post: Any) -> str | None:
    if isinstance(post, str):
        return str(post)
    pandas = sys.modules.get("pandas")
    if post is None or (pandas and (post is pandas.NA or post is pandas.NaT)):
        return None
    if isinstance(post, Iterable):
        raise InputError(f"A post is a string, not {type(post).__name__}: {post!r:.60}")
    return None if post != post else str(post)


def like(posts: Posts, values: Any, name: str) -> Any:
    """An array of results, as a Series (with the same index) if the posts came as one."""
    library = type(posts).__module__.partition(".")[0]
    if library == "pandas" and hasattr(posts, "iloc"):
        return sys.modules["pandas"].Series(values, index=posts.index, name=name)  # type: ignore[attr-defined]
    if library == "polars":
        is_text = values.dtype == object
        polars = sys.modules["polars"]
        return (
            polars.Series(name, values.tolist(), polars.String)
            if is_text
            else polars.Series(name, values, nan_to_null=True)
        )
    return values


def in_chunks(posts: Posts, size: int = CHUNK_POSTS) -> Iterator[list[str | None]]:
    remaining = iter(_iterate(posts))
    while chunk := list(islice(remaining, size)):
        yield as_texts(chunk)


def map_in_threads(function: Callable[[Chunk], Result], chunks: Iterable[Chunk]) -> Iterator[Result]:
    """Like `map`, on all cores. It reads only a few chunks ahead, so memory does not grow with their number."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads = min(cores, _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for chunk in chunks:
            running.append(pool.submit(function, chunk))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
