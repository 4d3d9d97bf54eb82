"""The content of a file, an archive or standard input, readable any number of times."""

import gzip
import io
import os
import re
import shutil
import sys
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any, TextIO

import chardet

from kg_sentiment.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BLOCK_CHARACTERS = 1 << 19
LONGEST_LINE = 50_000_000  # characters
LARGEST_WHOLE = 512 << 20  # bytes of a format that cannot be read in parts
_SAMPLE_BYTES, _HEAD_CHARACTERS, _HEAD_LINES = 4 << 20, 1 << 18, 400
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "cp1251", "cp1256")
_LEAST_CONFIDENCE = 0.02  # a lone accent, or a stray byte in UTF-8, looks faintly Arabic or Cyrillic
_ZSTD_OPTIONS: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}  # as Reddit's dumps are packed
_TEXT_MEMBER = re.compile(r"(?i)(?!__MACOSX/|xl/).*\.(txt|[ct]sv|jsonl?)")


class Source:
    """A user's file. `name` is for messages; `suffix` is its lower-case extension, without that of any packing."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.name = "standard input" if path == "-" else os.fspath(path)
        self.path = Path(path).resolve()
        self.byte_range: tuple[int, int] | None = None  # of whole lines: all that `blocks` is to read
        self.suffix = Path(re.sub(r"\.(gz|zst|zip)$", "", Path(path).name.lower())).suffix
        if path != "-" and (self.path.is_dir() or not Path(path).exists()):
            raise InputError(f"{path} " + ("is a folder. Name a file." if self.path.is_dir() else "does not exist."))
        if path == "-" or not self.path.is_file():  # a pipe can be read only once
            self.path = self.scratch_file()
            with self.path.open("wb") as copy:
                shutil.copyfileobj(sys.stdin.buffer if path == "-" else Path(path).open("rb"), copy)  # noqa: SIM115

    def scratch_file(self) -> Path:
        """A temporary file that lasts as long as this object."""
        with tempfile.NamedTemporaryFile(prefix="kg-sentiment-", delete=False) as file:
            weakref.finalize(self, Path(file.name).unlink, missing_ok=True)
        return Path(file.name)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.path.open("rb") as file, _unpacked(file) as content:
                yield content
        except (
            EOFError,
            gzip.BadGzipFile,
            zlib.error,
            zstd.ZstdError,
            zipfile.BadZipFile,
            NotImplementedError,
        ) as error:
            raise InputError(f"{self.name} is a damaged or cut-off archive ({error}). Copy it again.") from None

    def first_bytes(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)

    @cached_property
    def encoding(self) -> str:
        found = chardet.detect(self.first_bytes(_SAMPLE_BYTES), max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS)
        encoding = found["encoding"] if found["confidence"] >= _LEAST_CONFIDENCE else "cp1252"
        return encoding if encoding and encoding != "ascii" else "utf-8"

    @contextmanager
    def _open_text(self, content: IO[bytes] | None = None) -> Iterator[TextIO]:
        start = self.first_bytes(_HEAD_CHARACTERS)
        newline = None if start.count(b"\r") > 2 * start.count(b"\n") else "\n"  # else a lone CR belongs to its post
        try:
            with self.open() as file:
                yield io.TextIOWrapper(content or file, self.encoding, newline=newline)
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 30) : error.end + 10].decode(error.encoding, "replace")
            raise InputError(f"{self.name} is not all {self.encoding}: see {near!r}. Save it again as UTF-8.") from None

    def blocks(self, first_line: int = 1, size: int = 0) -> Iterator[str]:
        """Yield the text from a line on, in pieces of whole lines."""
        part = None
        if self.byte_range:
            with self.open() as raw:
                part = io.BytesIO(raw.read(self.byte_range[1] - raw.seek(self.byte_range[0])))
        with self._open_text(part) as file:
            for _ in range(0 if self.byte_range and self.byte_range[0] else first_line - 1):
                file.readline(LONGEST_LINE)
            while start := file.read(size or BLOCK_CHARACTERS):
                if len(rest := file.readline(LONGEST_LINE)) == LONGEST_LINE:
                    raise InputError(f"{self.name} has a line of over {LONGEST_LINE:,} characters. Split it up.")
                yield start + rest

    @property
    def is_cut(self) -> bool:
        return self.byte_range is not None and self.byte_range[1] < self.path.stat().st_size

    @cached_property
    def head(self) -> str:
        """The first lines: enough to tell how the file is laid out."""
        with self._open_text() as file:
            start = file.read(_HEAD_CHARACTERS) + file.readline(LONGEST_LINE) + file.readline(_HEAD_CHARACTERS)
        return "\n".join(start.split("\n", _HEAD_LINES)[:_HEAD_LINES])

    def whole(self) -> bytes:
        with self.open() as file:
            if file.seek(LARGEST_WHOLE) and file.read(1):
                raise InputError(f"{self.name} must be read whole, and has over {LARGEST_WHOLE >> 20} MB. Split it up.")
        return self.first_bytes(-1)

    def text(self) -> str:
        with self._open_text(io.BytesIO(self.whole())) as file:
            return file.read()


def _unpacked(file: io.BufferedReader) -> Any:
    start = file.peek(4)
    if start.startswith(b"\x1f\x8b"):
        return gzip.open(file)
    if start.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        return zstd.open(file, options=_ZSTD_OPTIONS)
    if start.startswith(b"PK\x03\x04"):  # a workbook, or one export with its media
        archive = zipfile.ZipFile(file)
        members = [info for info in archive.infolist() if _TEXT_MEMBER.fullmatch(info.filename)]
        if len(members) == 1 and not members[0].flag_bits & 1:  # the flag of a password
            return archive.open(members[0])
        file.seek(0)
    return file
