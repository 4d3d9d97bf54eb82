"""What the reader of each file format offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import polars as pl

from kg_sentiment.tables.layout import Row


class Reader(ABC):
    """`unit` is what the numbers of `numbered` count."""

    columns: list[str]
    has_header = True
    unit = "line"

    @abstractmethod
    def frames(self) -> Iterator[pl.DataFrame]:
        """Yield all rows in order, in frames of one schema and of a modest size."""

    def numbered(self) -> tuple[pl.DataFrame, list[int]]:
        """All rows, and where each one stands in the file."""
        frames = list(self.frames())
        frame = pl.concat(frames) if frames else pl.DataFrame(schema=dict.fromkeys(self.columns, pl.String))
        return frame, list(range(1, frame.height + 1))

    def rows(self) -> list[Row]:
        """All rows as text, the header among them."""
        frame, lines = self.numbered()
        cells = (["" if cell is None else str(cell) for cell in row] for row in frame.iter_rows())
        return [Row(0, self.columns), *map(Row, lines, cells)]

    def sample(self, rows: int) -> pl.DataFrame:
        """The first rows."""
        frames = []
        for frame in self.frames():
            frames.append(frame)
            if sum(map(len, frames)) >= rows:
                break
        return pl.concat(frames).head(rows) if frames else pl.DataFrame()


def matched_length(data: bytes, pattern: str) -> int:
    """How many bytes at the start of `data` match. Polars' patterns run many times faster than Python's."""
    try:
        text = pl.Series([data]).cast(pl.String)
    except pl.exceptions.ComputeError:  # not UTF-8, which the slower readers report
        return 0
    return len(data) - text.str.replace(pattern, "").str.len_bytes().item()
