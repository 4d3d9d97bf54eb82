"""Write a table chunk by chunk, in the format that the file's extension names."""

import gzip
import io
import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Self, cast

import polars as pl

from kg_sentiment.atomic import replacing_file
from kg_sentiment.errors import SettingError
from kg_sentiment.tables.guard import guard

Write = Callable[[pl.DataFrame], None]

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".txt": "\t"}
_JSON_LINES = (".jsonl", ".ndjson")


class TableWriter:
    """Writes CSV, TSV, JSON Lines or JSON (each also as `.gz`), xlsx or Parquet; with no path, CSV to standard output.

    The file appears only if the `with` block ends well.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, usual_suffix: str = ".csv") -> None:
        self._path = None if path is None or os.fspath(path) == "-" else Path(path)
        name = self._path.name.lower() if self._path else ""
        self._is_gzipped = name.endswith(".gz")
        self._suffix = Path(name.removesuffix(".gz")).suffix or usual_suffix
        binary = () if self._is_gzipped else (".xlsx", ".parquet")
        if self._suffix not in (*_SEPARATORS, *_JSON_LINES, ".json", *binary):
            raise SettingError(
                f"The extension of {path} names no format that can be written. "
                "Use .csv, .tsv, .jsonl or .json (each also with .gz), .xlsx or .parquet."
            )

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            file = self._open(stack)
            if self._suffix == ".xlsx":
                self._write = stack.enter_context(_workbook(file, str(self._path)))
            elif self._suffix == ".parquet":
                self._write = stack.enter_context(_parquet(file))
            elif self._suffix == ".json":
                self._write = stack.enter_context(_json_array(file))
            elif self._suffix in _JSON_LINES:
                self._write = lambda frame: frame.write_ndjson(file)
            else:
                self._write = _delimited(file, _SEPARATORS[self._suffix])
            self._stack = stack.pop_all()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._stack.__exit__(kind, error, traceback)

    def write(self, frame: pl.DataFrame) -> None:
        """Add rows. Every frame must have the same columns."""
        self._write(frame)

    def _open(self, stack: ExitStack) -> BinaryIO:
        if self._path is None:
            sys.stdout.flush()
            stack.callback(sys.stdout.buffer.flush)
            return sys.stdout.buffer
        file = stack.enter_context(stack.enter_context(replacing_file(self._path)).open("wb"))
        if self._is_gzipped:
            return cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", 4, file, mtime=0)))
        return file


def write_table(frame: pl.DataFrame, path: str | os.PathLike[str] | None = None) -> None:
    """Write one frame, as `TableWriter` does."""
    with TableWriter(path) as writer:
        writer.write(frame)


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """Turn into text the columns that a cell cannot hold, and categories, which need the formula guard."""

    def flatten(column: pl.Series) -> pl.Series:
        if column.dtype.is_nested():
            cells = [
                None if cell is None else json.dumps(cell, ensure_ascii=False, default=str) for cell in column.to_list()
            ]
            return pl.Series(column.name, cells, pl.String)
        if column.dtype == pl.Binary:
            return column.bin.encode("hex")
        if column.dtype == pl.Duration:
            return column.dt.to_string()
        return column.cast(pl.String) if column.dtype in (pl.Categorical, pl.Enum) else column

    return pl.DataFrame([flatten(column) for column in frame])


def _delimited(file: BinaryIO, separator: str) -> Write:
    has_header = False

    def write(frame: pl.DataFrame) -> None:
        nonlocal has_header
        frame = guard(_flat(frame))
        if not has_header:
            frame.columns = guard(pl.DataFrame({"name": frame.columns}, {"name": pl.String})).to_series().to_list()
        if frame.width == 1:  # an empty line would be a blank row, which readers skip
            frame = pl.DataFrame(frame.to_series().cast(pl.String).fill_null(""))
        buffer = io.BytesIO()
        frame.write_csv(buffer, separator=separator, include_header=not has_header)
        file.write(buffer.getbuffer())
        has_header = True

    return write


@contextmanager
def _json_array(file: BinaryIO) -> Iterator[Write]:
    is_first = True

    def write(frame: pl.DataFrame) -> None:
        nonlocal is_first
        if frame.height:
            file.write((b"\n" if is_first else b",\n") + frame.write_ndjson().encode().rstrip().replace(b"\n", b",\n"))
            is_first = False

    file.write(b"[")
    yield write
    file.write(b"\n]\n")


@contextmanager
def _parquet(file: BinaryIO) -> Iterator[Write]:
    # Polars cannot append to a Parquet file, so the chunks wait on disk and are then streamed into one.
    with tempfile.TemporaryDirectory(prefix="kg-sentiment-") as folder:
        parts: list[Path] = []

        def write(frame: pl.DataFrame) -> None:
            parts.append(Path(folder, f"{len(parts)}.parquet"))
            frame.write_parquet(parts[-1], compression="lz4")

        yield write
        (pl.scan_parquet(parts, glob=False) if parts else pl.LazyFrame()).sink_parquet(file)


@contextmanager
def _workbook(file: BinaryIO, name: str) -> Iterator[Write]:
    from kg_sentiment.tables.sheet_writer import SheetWriter

    with tempfile.TemporaryDirectory(prefix="kg-sentiment-") as folder:
        sheet = SheetWriter(file, name, folder)
        yield lambda frame: sheet.write(_flat(frame))
        sheet.close()
