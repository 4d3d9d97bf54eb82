"""Write a table chunk by chunk, in the format that the file's extension names."""

import gzip
import io
import json
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeAlias

import polars as pl

from kg_sentiment.atomic import replacing_file
from kg_sentiment.errors import SettingError
from kg_sentiment.tables.guard import guard

Encoded: TypeAlias = tuple[bytes, bytes] | pl.DataFrame  # what opens the file, and the rows; or cells for a sheet
Encoder: TypeAlias = Callable[[pl.DataFrame], Encoded]
_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".txt": "\t"}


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
        if self._suffix not in (*_SEPARATORS, ".jsonl", ".ndjson", ".json", *binary):
            raise SettingError(
                f"The extension of {path} names no format that can be written. "
                "Use .csv, .tsv, .jsonl or .json (each also with .gz), .xlsx or .parquet."
            )
        self.encode = partial(_encode, self._suffix)

    def __enter__(self) -> Self:
        sys.stdout.flush()
        with ExitStack() as stack:
            path = self._path and stack.enter_context(replacing_file(self._path))
            self._file: Any = stack.enter_context(path.open("wb")) if path else sys.stdout.buffer
            if self._is_gzipped:
                self._file = stack.enter_context(gzip.GzipFile("", "wb", 4, self._file, mtime=0))
            if self._suffix in (".xlsx", ".parquet"):
                self._scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="kg-sentiment-"))
            if self._suffix == ".xlsx":
                from kg_sentiment.tables.sheet_writer import SheetWriter

                self._sheet = SheetWriter(str(self._path), self._scratch)
            self._chunks, self._stack = 0, stack.pop_all()
        return self

    def write(self, frame: pl.DataFrame) -> None:
        """Add rows. Every frame must have the same columns."""
        self.write_encoded(self.encode(frame))

    def write_encoded(self, rows: Encoded) -> None:
        """Add what `encode` made of a frame, perhaps in another thread or process."""
        if isinstance(rows, pl.DataFrame):
            self._sheet.write(rows)
        elif self._suffix == ".parquet":  # it cannot be appended to, so the chunks wait on disk
            Path(self._scratch, str(self._chunks)).write_bytes(rows[1])
        elif rows[1] or self._suffix != ".json":
            self._file.writelines((b",\n" * (self._suffix == ".json") if self._chunks else rows[0], rows[1]))
        else:
            return
        self._chunks += 1

    def __exit__(self, *error: Any) -> None:
        if error[0]:
            self._stack.__exit__(*error)
            return
        with self._stack:
            if self._suffix == ".xlsx":
                self._file.write(self._sheet.finish())
            elif self._suffix == ".json":
                self._file.write(b"\n]\n" if self._chunks else b"[\n]\n")
            elif self._suffix == ".parquet":
                parts = [Path(self._scratch, str(number)) for number in range(self._chunks)]
                try:
                    (pl.scan_parquet(parts, glob=False) if parts else pl.LazyFrame()).sink_parquet(self._file)
                except pl.exceptions.PolarsError as cause:
                    raise OSError(f"{self._path} could not be written: {cause}") from None
        sys.stdout.flush()


def write_table(frame: pl.DataFrame, path: str | os.PathLike[str] | None = None) -> None:
    """Write one frame, as `TableWriter` does."""
    with TableWriter(path) as writer:
        writer.write(frame)


def _encode(suffix: str, frame: pl.DataFrame) -> Encoded:
    if suffix == ".xlsx":
        return _flat(frame)
    opening, buffer = "", io.BytesIO()  # writing to the file, Polars would hide a full disk in an error of its own
    if suffix == ".parquet":
        frame.write_parquet(buffer, compression="lz4")
    elif suffix in _SEPARATORS:
        frame = guard(_flat(frame))
        if frame.width == 1:  # an empty line would be a blank row, which readers skip
            frame = frame.cast(pl.String).fill_null("")
        opening = frame.clear().write_csv(separator=_SEPARATORS[suffix])
        frame.write_csv(buffer, separator=_SEPARATORS[suffix], include_header=False)
    elif suffix == ".json":
        return b"[\n", frame.write_ndjson().rstrip().replace("\n", ",\n").encode()
    else:
        frame.write_ndjson(buffer)
    return opening.encode(), buffer.getvalue()


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """Turn into text the columns that a cell cannot hold, and categories, which need the formula guard."""

    def flatten(column: pl.Series) -> pl.Series:
        if column.dtype.is_nested():
            cells = [json.dumps(cell, ensure_ascii=False, default=str) for cell in column.to_list()]
            return pl.Series(column.name, cells, pl.String).replace("null", None)
        if column.dtype in (pl.Binary, pl.Duration):
            return column.bin.encode("hex") if column.dtype == pl.Binary else column.dt.to_string()
        return column.cast(pl.String) if column.dtype in (pl.Categorical, pl.Enum) else column

    return pl.DataFrame([flatten(column) for column in frame])
