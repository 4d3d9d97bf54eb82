"""Read text with one post a line. Commas, tabs and quotes are part of the post."""

from collections.abc import Iterator

import polars as pl

from kg_sentiment.tables.layout import Row
from kg_sentiment.tables.reader import Reader
from kg_sentiment.tables.source import Source


class LinesReader(Reader):
    def __init__(self, source: Source, header: Row | None = None) -> None:
        self._source, self._first_line = source, header.line + 1 if header else 1
        self.columns, self.has_header = [header.cell(0) if header else "text"], header is not None

    def frames(self) -> Iterator[pl.DataFrame]:
        for block in self._source.blocks_from(self._first_line):
            try:
                frame = pl.read_lines(block, name=self.columns[0])
            except pl.exceptions.ComputeError:
                with self._source.decoding():
                    block.decode()
                raise
            yield frame.filter(pl.first().str.contains(r"\S"))
