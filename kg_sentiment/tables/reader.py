"""What opening a file of any format gives."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import polars as pl

Batch = tuple[pl.DataFrame, Sequence[int]]  # rows, and where each stands in the file


@dataclass
class Reader:
    """`batches()` yields all rows in order, in frames of one schema and of a modest size. It can be pickled."""

    kind: str  # what the file was taken for
    columns: list[str]
    batches: Callable[[], Iterable[Batch]]
    unit: str = "line"  # what the numbers of a batch count
    has_header: bool = True
    text_columns: Sequence[str] = ()  # where the format itself says which hold the posts
    division: str | None = None  # what can be read apart: "lines", "rows" that quotes may join, or the "file" alone
    notes: list[str] = field(default_factory=list)  # what was left out or assumed

    def read(self, rows: float = float("inf")) -> Batch:
        """All rows, or at least so many of the first."""
        frames, numbers, batches = [], list[int](), iter(self.batches())
        while len(numbers) < rows and (batch := next(batches, None)):
            frames.append(batch[0])
            numbers += batch[1]
        return pl.concat(frames or [text_frame([], self.columns)]), numbers


def text_frame(rows: Sequence[Sequence[str | None]], columns: Sequence[str]) -> pl.DataFrame:
    """Rows of text as a frame. An empty or absent cell is null; any cell beyond the columns is left out."""
    cells = zip_longest(columns, *rows)
    series = [pl.Series(column[0], column[1:], pl.String) for _, column in zip(columns, cells, strict=False)]
    return pl.DataFrame(series).select(pl.all().replace("", None))
