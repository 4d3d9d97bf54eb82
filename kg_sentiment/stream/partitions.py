"""Pieces of the input that a cluster's workers read for themselves, if they see the same files."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import polars as pl

from kg_sentiment.errors import KgSentimentError
from kg_sentiment.tables.posts import PostsFile

PARTITION_BYTES = 8 << 20
_LARGEST_WHOLE_FILE = 32 << 20  # its results would come back all at once


@dataclass(frozen=True)
class Partition:
    """A file, or some of its lines."""

    file: PostsFile
    rows_of: Callable[[PostsFile], Iterator[pl.DataFrame]]
    stamp: tuple[int, int] | None
    byte_range: tuple[int, int] | None = None

    def rows(self) -> Iterator[pl.DataFrame]:
        if stamp_of(self.file.source.path) != self.stamp:
            raise KgSentimentError(f"{self.file.name} changed during the run, or a worker does not see it.")
        file = deepcopy(self.file)
        file.source.byte_range = self.byte_range
        return self.rows_of(file)


def partitions_of(file: PostsFile, rows_of: Callable[[PostsFile], Iterator[pl.DataFrame]]) -> list[Partition] | None:
    """None if the file is of a kind, or a size, that is better read in one place."""
    source, stamp = file.source, stamp_of(file.source.path)
    if file.division is None or stamp is None:
        return None
    with source.path.open("rb") as raw:
        is_packed = raw.read(4) != source.first_bytes(4)
    if file.division == "file" or is_packed or source.encoding.lower().startswith(("utf-16", "utf-32")):
        return [Partition(file, rows_of, stamp)] if stamp[0] <= _LARGEST_WHOLE_FILE else None
    cuts = _cuts(source.path, minds_quotes=file.division == "rows")
    return [Partition(file, rows_of, stamp, byte_range) for byte_range in pairwise(cuts)]


def stamp_of(path: Path) -> tuple[int, int] | None:
    """A file's size and time, by which two machines can tell that they mean the same one."""
    return (path.stat().st_size, int(path.stat().st_mtime)) if path.is_file() else None


def _cuts(path: Path, minds_quotes: bool) -> list[int]:
    """Offsets after whole lines, where the quotes so far are closed. The reader refuses a cut that is within a cell."""
    cuts = [0]
    with path.open("rb") as file:
        while block := file.read(PARTITION_BYTES):
            quotes, limit = block.count(b'"') if minds_quotes else 0, file.tell() + PARTITION_BYTES // 8
            while line := file.readline():
                quotes += line.count(b'"') * minds_quotes
                if quotes % 2 == 0 or file.tell() > limit:  # after a stray quote, the count is never even
                    break
            cuts.append(file.tell())
    return cuts
