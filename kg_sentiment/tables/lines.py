"""Read text with one post a line. Commas, tabs and quotes are part of the post."""

from collections.abc import Iterator

import polars as pl

from kg_sentiment.tables.reader import Reader
from kg_sentiment.tables.source import Source


class LinesReader(Reader):
    has_header = False

    def __init__(self, source: Source) -> None:
        self._source = source
        self.columns = ["text"]

    def frames(self) -> Iterator[pl.DataFrame]:
        for block in self._source.blocks():
            try:
                frame = pl.read_lines(block, name="text")
            except pl.exceptions.ComputeError:
                with self._source.decoding():
                    block.decode()
                raise
            yield frame.filter(pl.col("text").str.contains(r"\S"))
