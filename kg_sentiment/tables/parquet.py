"""Read Parquet, whose columns keep their types."""

from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.tables.reader import Reader
from kg_sentiment.tables.source import Source

_SLICE_ROWS = 250_000


class ParquetReader(Reader):
    unit = "row"

    def __init__(self, source: Source) -> None:
        self._source = source.unzipped()
        with self._scan() as table:
            self.columns = table.collect_schema().names()

    def frames(self) -> Iterator[pl.DataFrame]:
        with self._scan() as table:
            for start in range(0, table.select(pl.len()).collect().item(), _SLICE_ROWS):
                yield table.slice(start, _SLICE_ROWS).collect()

    @contextmanager
    def _scan(self) -> Iterator[pl.LazyFrame]:
        try:
            yield pl.scan_parquet(self._source.path, glob=False)
        except pl.exceptions.PolarsError as error:
            cause = str(error).splitlines()[0]
            raise InputError(f"{self._source.name} is a damaged or cut-off Parquet file ({cause}).") from None
