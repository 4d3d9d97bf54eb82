"""A corpus as a stream of chunks. Each pass reads it anew, so memory does not grow with the number of posts."""

import logging
import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.stream.cluster import all_workers, map_on_cluster
from kg_sentiment.stream.partitions import Partition, partitions_of, stamp_of
from kg_sentiment.tables import find_column, open_posts
from kg_sentiment.tables.posts import PostsFile, TextColumns
from kg_sentiment.text import ENGLISH, Corpus, Language, Posts, as_texts, in_chunks, map_in_threads, tokenize
from kg_sentiment.text.posts import CHUNK_POSTS

if TYPE_CHECKING:
    from distributed import Client

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

CACHED_CHARACTERS = 80_000_000  # about 650,000 tweets, which take 500 MB with their tokens
_POST_OVERHEAD = 30


@dataclass
class Chunk:
    texts: list[str | None] | pl.Series
    table: pl.DataFrame | None = None  # all columns, if the posts come from a file
    first_row: int = 0  # in the whole stream, from 0
    language: Language = ENGLISH
    _corpus: Corpus | None = None

    @property
    def corpus(self) -> Corpus:
        # Not a cached_property: before Python 3.12, its one lock would let only one thread tokenise at a time.
        if self._corpus is None or self._corpus.language is not self.language:
            self._corpus = tokenize(self.texts, self.language, first_row=self.first_row)
        return self._corpus


@dataclass
class Stream:
    name: str  # for messages
    read: Callable[[], Iterator[Chunk]]  # starts a new pass over the source
    columns: Sequence[str] = ()
    text_column: str | None = None
    client: "Client | None" = None
    language: Language = ENGLISH
    partitions: Callable[[], list[Partition] | None] = lambda: None  # the same posts, for workers to read
    _memory: dict[Hashable, Any] = field(default_factory=dict)

    def remembered(self, name: Hashable, compute: Callable[[], Result]) -> Result:
        """What `compute` gave the first time, for these posts in this language."""
        if (name, self.language) not in self._memory:
            self._memory[name, self.language] = compute()
        return self._memory[name, self.language]

    def in_language(self, language: Language) -> "Stream":
        """The same posts, to be tokenised as this language."""
        return replace(self, language=language)

    def cached(self) -> "Stream":
        """The same posts for several passes. Up to a bounded size they are read and tokenised only once."""
        kept: list[Chunk] = []

        def read() -> Iterator[Chunk]:
            seen: list[Chunk] = []
            characters = 0
            for chunk in self.read():
                characters += _characters(chunk) if characters <= CACHED_CHARACTERS else 0
                seen = [*seen, chunk] if characters <= CACHED_CHARACTERS else []
                yield chunk
            kept[:] = seen  # only a whole pass counts

        return replace(self, read=lambda: iter(kept) if kept else read())

    def chunks(self) -> Iterator[Chunk]:
        """One pass over the posts. Each chunk knows the row of its first post."""
        first_row = 0
        for chunk in self.read():
            chunk.first_row, chunk.language = first_row, self.language
            yield chunk
            first_row += len(chunk.texts)

    def map(self, function: Callable[[Chunk], Result], purpose: str = "Reading") -> Iterator[Result]:
        """The function's result for each chunk, in order. For a cluster, the function must pickle."""
        results: Iterator[tuple[int, Result]]
        if self.client and (placed := self.remembered("partitions", self._placed_partitions)):
            run = partial(_map_partition, function, self.language)
            results = chain.from_iterable(map_on_cluster(self.client, run, placed))
        elif self.client:
            results = map_on_cluster(self.client, partial(_sized, function), self.chunks())
        else:
            first = list(islice(chunks := self.chunks(), 2))
            if len(first) < 2:  # a few posts need no threads and no bar
                yield from map(function, first)
                return
            results = map_in_threads(partial(_sized, function), chain(first, chunks))
        from kg_sentiment.progress import progress

        with progress(desc=purpose, unit=" posts") as bar:
            for size, result in results:
                bar.update(size)
                yield result

    def _placed_partitions(self) -> list[tuple[int, Partition]]:
        """Each partition after its first row. Empty unless every worker sees the files, and can read them so."""
        if not self.client or not (parts := self.partitions()):
            return []
        stamps = {part.file.source.path: part.stamp for part in parts}
        if not all_workers(self.client, partial(_sees, stamps)):
            logger.info("The workers do not see the files, so this process reads them.")
            return []
        try:
            sizes = list(map_on_cluster(self.client, _count_rows, parts))
        except InputError:  # a cut within a cell, or a fault whose line only a whole reading knows
            return []
        return list(zip(accumulate(sizes, initial=0), parts, strict=False))


def _sees(stamps: dict[Path, tuple[int, int] | None]) -> bool:
    return all(stamp_of(path) == stamp for path, stamp in stamps.items())


def _count_rows(part: Partition) -> int:
    return sum(map(len, part.rows()))


def _map_partition(
    function: Callable[[Chunk], Result], language: Language, placed: tuple[int, Partition]
) -> list[tuple[int, Result]]:
    (first_row, part), results = placed, []
    for rows in part.rows():
        results.append(_sized(function, Chunk(rows[part.file.text_column], rows, first_row, language)))
        first_row += len(rows)
    return results


def _characters(chunk: Chunk) -> int:
    """The size of a chunk, with its other columns. A post costs memory even if it is empty."""
    size = sum(map(len, filter(None, chunk.texts))) if chunk.table is None else chunk.table.estimated_size()
    return int(size) + _POST_OVERHEAD * len(chunk.texts)


def _sized(function: Callable[[Chunk], Result], chunk: Chunk) -> tuple[int, Result]:
    return len(chunk.texts), function(chunk)


def stream_texts(posts: Posts, client: "Client | None" = None) -> Stream:
    texts = as_texts(posts)  # an iterator could be read only once
    return Stream("the input", lambda: map(Chunk, in_chunks(texts)), client=client)


def stream_files(
    paths: Sequence[str | os.PathLike[str]], text_column: TextColumns = None, client: "Client | None" = None
) -> Stream:
    """Files of posts with the same columns, one after another. A folder stands for the files in it, by name."""
    names = [file for path in paths for file in _files_in(path)]
    first = open_posts(names[0], text_column)

    logger.info(first.description)
    schema = pl.DataFrame(schema=first.schema)
    if first.is_export:  # a platform leaves out the fields that a page does not need
        others = (pl.DataFrame(schema=open_posts(name, text_column).schema) for name in names[1:] if name != "-")
        schema = pl.concat([schema, *others], how="diagonal_relaxed")

    rows_of = partial(_rows_of, schema if len(names) > 1 else None, CHUNK_POSTS)

    def files() -> Iterator[PostsFile]:
        for file in chain([first], (open_posts(name, text_column) for name in names[1:])):
            if set(file.columns) != set(first.columns) and not (first.is_export and file.is_export):
                raise InputError(
                    f"{file.name} has the columns {', '.join(file.columns)}, but {first.name} has "
                    f"{', '.join(first.columns)}. Files that are read together need the same ones."
                )
            yield file

    def chunks() -> Iterator[Chunk]:
        return (Chunk(rows[first.text_column], rows) for file in files() for rows in rows_of(file))

    def partitions() -> list[Partition] | None:
        found: list[Partition] = []
        for file in files() if "-" not in names[1:] else ():
            if (parts := partitions_of(file, rows_of)) is None or file.text_column != first.text_column:
                return None
            found += parts
        return found

    name = first.name if len(names) == 1 else f"{first.name} and {len(names) - 1} more files"
    return Stream(name, chunks, schema.columns, first.text_column, client, partitions=partitions)


def _rows_of(schema: pl.DataFrame | None, size: int, file: PostsFile) -> Iterator[pl.DataFrame]:
    for rows in file.chunks(size):
        yield rows if schema is None else pl.concat([schema, rows], how="diagonal_relaxed")


def read_posts(
    paths: Sequence[str | os.PathLike[str]], text_column: TextColumns = None, label_column: str | None = None
) -> tuple[list[str | None], list[object] | None]:
    """The texts of files whose columns may differ, and their labels if a column is named: None where it is lacking."""
    streams = [stream_files([file], text_column) for path in paths for file in _files_in(path)]
    texts: list[str | None] = []
    labels: list[object] = []
    misses = []
    for stream in streams:
        try:
            column = label_column and find_column(stream.columns, label_column, stream.name)
        except InputError as miss:
            column = None
            misses.append(miss)
        for chunk in stream.chunks():
            texts += as_texts(chunk.texts)
            labels += chunk.table[column].to_list() if column and chunk.table is not None else [None] * len(chunk.texts)
    if len(misses) == len(streams):
        raise misses[0]
    return texts, labels if label_column else None


def _files_in(path: Any) -> list[Any]:
    if path == "-" or not Path(path).is_dir():
        return [path]
    # Writers of partitions leave markers such as _SUCCESS and .crc files beside them.
    files = [file for file in sorted(Path(path).rglob("*")) if file.is_file()]
    if not (files := [file for file in files if not any(part[0] in "._" for part in file.relative_to(path).parts)]):
        raise InputError(f"The folder {path} holds no files of posts.")
    return files
