"""RDF in, tables of statements out.

Dumps hold one triple a line, and some lines are broken. Polars takes the plain lines, a block at a time; pyoxigraph
judges each of the others, and reads the formats that are not line by line.
"""

import bz2
import gzip
import io
import logging
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import polars as pl
import pyoxigraph as ox

from kg_sentiment.errors import InputError
from kg_sentiment.graph import terms
from kg_sentiment.progress import progress

logger = logging.getLogger(__name__)

# `language` is null if the object is an IRI, and empty for an untagged string. Other objects are left out.
COLUMNS = dict.fromkeys(("subject", "predicate", "object", "language"), pl.String)

_BLOCK_BYTES = 16 << 20
_BLOCK_TRIPLES = 100_000
_DECOMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_STRING = "http://www.w3.org/2001/XMLSchema#string"
_TAG = "@[A-Za-z]+(-[A-Za-z0-9]+)*"
_PLAIN_LINE = (
    rf'^<{terms.IRI}> <{terms.IRI}> (<{terms.IRI}>|"([^"\\\r]|\\["\\tnr])*"({_TAG}|\^\^<{terms.IRI}>)?) \.\r?$'
)
_TURTLE_SIGN = re.compile(
    rb"^\s*(@prefix|@base|prefix\s|base\s)| ;\r?$|[;,\[]\r?\n\s*[ \t]\S", re.IGNORECASE | re.MULTILINE
)


def read_file(path: Path, name: str, tally: Counter[str], naming: Collection[str]) -> Iterator[pl.DataFrame]:
    """Yield the statements of a file, compressed or not. `tally` counts its `triples` and `malformed` lines.

    Strings may be left out, unless their predicate is one of `naming`.
    """
    extension = re.sub(r"\.(gz|bz2|bzip2|xz)$", "", name.lower()).rpartition(".")[2]
    syntax = ox.RdfFormat.RDF_XML if extension == "owl" else ox.RdfFormat.from_extension(extension)
    title = name.rpartition("/")[2]
    with path.open("rb") as raw, progress(total=path.stat().st_size, desc=title, unit="B", unit_scale=True) as bar:
        opener = next((opener for magic, opener in _DECOMPRESSORS.items() if raw.peek(8).startswith(magic)), None)
        try:
            for frame in _read_stream(opener(raw) if opener else raw, syntax, name, tally, naming):
                bar.update(raw.tell() - bar.n if raw.seekable() else 0)
                yield frame
        except SyntaxError as error:
            raise InputError(f"{name} is not valid RDF: {error.msg}") from error
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            raise InputError(f"{name} is damaged or incomplete ({error}). Get it again.") from error


def read_rdflib(graph: Any, tally: Counter[str]) -> Iterator[pl.DataFrame]:
    """Yield the statements of an `rdflib.Graph`, in an order that does not depend on the process."""
    from rdflib import Literal, URIRef

    rows: list[tuple[str, str, str, str | None]] = []
    for subject, predicate, value in graph.triples((None, None, None)):
        iris = [str(term) for term in (subject, predicate, value) if isinstance(term, URIRef)]
        is_valid = all(map(terms.is_iri, iris))
        tally["triples" if is_valid else "malformed"] += 1
        if is_valid and len(iris) == 3:
            rows.append((iris[0], iris[1], iris[2], None))
        elif is_valid and len(iris) == 2 and isinstance(value, Literal) and str(value.datatype or _STRING) == _STRING:
            rows.append((iris[0], iris[1], str(value), value.language or ""))
    yield pl.DataFrame(rows, COLUMNS, orient="row").sort(pl.all())


def _read_stream(
    stream: IO[bytes], syntax: Any, name: str, tally: Counter[str], naming: Collection[str]
) -> Iterator[pl.DataFrame]:
    blocks = iter(lambda: stream.read(_BLOCK_BYTES) + stream.readline(), b"")
    first = next(blocks, b"").removeprefix(b"\xef\xbb\xbf")
    may_be_turtle = syntax in (None, ox.RdfFormat.TURTLE)
    looks_like_turtle = b"\n@prefix " in first or _TURTLE_SIGN.search(first[:100_000])
    if syntax == ox.RdfFormat.N_TRIPLES or (may_be_turtle and not looks_like_turtle):
        for block in chain([first], blocks):
            yield from _read_lines(block, name, tally, naming)
        return
    document: Any = _ChainedStream(chain([first], blocks))
    quads = ox.parse(document, syntax or ox.RdfFormat.TURTLE, base_iri="file:///")
    while batch := list(islice(quads, _BLOCK_TRIPLES)):
        yield _frame_of(batch, tally)


def _read_lines(block: bytes, name: str, tally: Counter[str], naming: Collection[str]) -> Iterator[pl.DataFrame]:
    # Bytes that are not UTF-8 become NUL, which marks their line as malformed.
    text = _marking_bad_bytes(block)
    line, predicate, rest = pl.col("line"), pl.col("predicate"), pl.col("rest")
    is_name = line.str.contains_any([f"> <{iri}> " for iri in naming])
    is_plain = line.str.contains(_PLAIN_LINE) & ~line.str.contains("\0", literal=True)
    lines = pl.DataFrame({"line": text.split("\n")}).with_columns(
        is_plain=is_plain & ~(line.str.contains("\\", literal=True) & is_name)
    )
    plain = (
        lines.filter("is_plain")
        .select(line.str.splitn(" ", 3).struct.rename_fields(["subject", "predicate", "rest"]).struct.unnest())
        .with_columns(pl.col("subject", "predicate").str.strip_chars("<>"), rest.str.strip_chars_end(" .\r"))
    )
    tally["triples"] += len(plain)
    yield plain.filter(rest.str.starts_with("<")).select(
        "subject", "predicate", object=rest.str.strip_chars("<>"), language=pl.lit(None, pl.String)
    )
    parts = rest.str.splitn('"', 3).struct
    ending = pl.col("language")
    yield (
        plain.filter(rest.str.starts_with('"') & predicate.is_in(naming))
        .select("subject", "predicate", object=parts[1], language=parts[2].str.strip_suffix(f"^^<{_STRING}>"))
        .filter(~ending.str.starts_with("^"))
        .with_columns(ending.str.strip_prefix("@"))
    )

    quads = []
    for odd in lines.filter(~pl.col("is_plain"))["line"]:
        try:
            if "\0" in odd:
                raise SyntaxError("it is not UTF-8 text")
            quads += list(ox.parse(odd, ox.RdfFormat.TURTLE))
        except SyntaxError:
            if tally["triples"] and odd.strip() and text.rpartition("\n")[2] == odd:  # only the last line has no end
                raise EOFError(f"it ends in the middle of a line: {odd[-60:]!r}") from None
            tally["malformed"] += 1
            if tally["malformed"] == 1:
                logger.info("%s: skipping malformed lines, such as %r", name, odd[:120])
    yield _frame_of(quads, tally)


def _marking_bad_bytes(block: bytes) -> str:
    try:
        return block.decode()
    except UnicodeDecodeError:
        return re.sub("[\udc80-\udcff]", "\0", block.decode(errors="surrogateescape"))


def _frame_of(quads: list[ox.Quad], tally: Counter[str]) -> pl.DataFrame:
    tally["triples"] += len(quads)
    rows: list[tuple[str, str, str, str | None]] = []
    for quad in quads:
        subject, value = quad.subject, quad.object
        if isinstance(subject, ox.NamedNode):
            if isinstance(value, ox.NamedNode):
                rows.append((subject.value, quad.predicate.value, value.value, None))
            elif isinstance(value, ox.Literal) and (value.language or value.datatype.value == _STRING):
                rows.append((subject.value, quad.predicate.value, value.value, value.language or ""))
    return pl.DataFrame(rows, COLUMNS, orient="row")


class _ChainedStream(io.RawIOBase):
    """Blocks that were already read, as a stream again: a pipe cannot be rewound."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks, self._current = iter(blocks), io.BytesIO()

    def read(self, size: int = -1) -> bytes:
        if not (data := self._current.read(size)):
            self._current = io.BytesIO(next(self._blocks, b""))
            data = self._current.read(size)
        return data
