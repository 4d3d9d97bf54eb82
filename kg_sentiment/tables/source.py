"""The bytes of a file, a gzipped file or standard input, readable any number of times."""

import gzip
import io
import os
import re
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, repeat
from pathlib import Path
from typing import BinaryIO, Self, cast

from kg_sentiment.errors import InputError

BLOCK_BYTES = 4 << 20
_SAMPLE_BYTES = 1 << 16
_SMALL_BLOCKS = 3
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "cp1251", "cp1256")


class Source:
    """A user's file. `name` is for messages; `suffix` is its lower-case extension, without any `.gz`."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        given = Path(path)
        self.name = os.fspath(path)
        self.suffix = Path(given.name.lower().removesuffix(".gz")).suffix
        if self.name == "-":
            self.name = "standard input"
            self.path = self._keep_copy(sys.stdin.buffer)
        elif given.is_dir():
            raise InputError(f"{self.name} is a folder. Name a file.")
        elif not given.exists():
            raise InputError(f"{self.name} does not exist. Check the path.")
        elif given.is_file():
            self.path = given.resolve()
        else:
            with given.open("rb") as pipe:
                self.path = self._keep_copy(pipe)
        with self.path.open("rb") as file:
            self.is_gzipped = file.read(2) == b"\x1f\x8b"

    def _keep_copy(self, stream: BinaryIO) -> Path:
        """Save a stream that can be read only once, for as long as this object lives."""
        with tempfile.NamedTemporaryFile(prefix="kg-sentiment-", delete=False) as copy:
            weakref.finalize(self, Path(copy.name).unlink, missing_ok=True)
            shutil.copyfileobj(stream, copy)
        return Path(copy.name)

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        try:
            with gzip.open(self.path) if self.is_gzipped else self.path.open("rb") as file:
                yield cast(BinaryIO, file)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"{self.name} is a damaged or cut-off gzip file ({error}). Copy it again.") from None

    def unzipped(self) -> Self:
        """Make `path` the plain content, for formats that are not read from start to end."""
        if self.is_gzipped:
            with self.open() as file:
                self.path, self.is_gzipped = self._keep_copy(file), False
        return self

    def first_bytes(self, size: int = _SAMPLE_BYTES) -> bytes:
        with self.open() as file:
            return file.read(size)

    @cached_property
    def _encoding(self) -> str:
        with self.open() as file:
            for block in iter(lambda: file.read(_SAMPLE_BYTES) + file.readline(), b""):
                if not block.isascii():
                    if block.decode("utf-8-sig", "ignore").encode() == block:
                        break  # chardet would agree, after a tenth of a short run spent on guessing the language
                    import chardet

                    return (
                        chardet.detect(block, max_bytes=len(block), include_encodings=_ENCODINGS)["encoding"] or "utf-8"
                    )
        return "utf-8"

    def blocks(self) -> Iterator[bytes]:
        """Yield the text as UTF-8, in pieces that each end with a line feed. The first are small, for a quick look."""
        sizes = chain(repeat(min(_SAMPLE_BYTES, BLOCK_BYTES), _SMALL_BLOCKS), repeat(BLOCK_BYTES))
        start = self.first_bytes()
        old_mac_line_ends = start.count(b"\r") > 2 * start.count(b"\n") and re.match(rb"[^\n\r]*\r[^\n\r]", start)
        with self.open() as file:
            if self._encoding == "utf-8" and not old_mac_line_ends:
                pieces = iter(lambda: file.read(next(sizes)) + file.readline(), b"")
            else:
                text = io.TextIOWrapper(file, self._encoding, newline=None if old_mac_line_ends else "\n")
                pieces = iter(lambda: (text.read(next(sizes)) + text.readline()).encode(), b"")
            with self.decoding():
                for piece in pieces:
                    yield piece if piece.endswith(b"\n") else piece + b"\n"

    def blocks_from(self, line: int) -> Iterator[bytes]:
        """As `blocks`, from the line with this number."""
        for block in self.blocks():
            if line > 1:
                *skipped, block = block.split(b"\n", line - 1)
                line -= len(skipped)
            if block:
                yield block

    def head(self) -> str:
        """The first lines: enough to tell how the file is laid out."""
        head = b""
        for block in self.blocks():
            head += block
            if head.count(b"\n") >= 200 or len(head) > _SAMPLE_BYTES * _SMALL_BLOCKS:
                break
        with self.decoding():
            return head.decode()

    def text(self) -> str:
        with self.decoding():
            return b"".join(self.blocks()).decode()

    @contextmanager
    def decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 30) : error.end + 10].decode(error.encoding, "replace")
            raise InputError(
                f"{self.name} is not {self._encoding} text throughout: see {near!r}. Save it again as UTF-8."
            ) from None
