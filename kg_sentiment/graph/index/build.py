"""Build an index from RDF."""

import logging
import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.graph import terms
from kg_sentiment.graph.adjacency import SparseRows
from kg_sentiment.graph.cache import default_folder
from kg_sentiment.graph.index.download import Download, MissingFileError
from kg_sentiment.graph.index.parsing import read_file, read_rdflib
from kg_sentiment.graph.index.store import EDGE_KINDS, INCOMING, OFF_PATH, Index, count_triples, label_rows
from kg_sentiment.graph.index.strings import END, StringInterner
from kg_sentiment.graph.recognition import sought_schema
from kg_sentiment.graph.schema import DBPEDIA, IDENTIFIERS, NAME_FIELDS, GraphSchema
from kg_sentiment.progress import progress

logger = logging.getLogger(__name__)


def build_index(
    sources: Iterable[Any],
    schema: GraphSchema | None = None,
    downloads: Path | None = None,
    optional: Collection[str] = (),
) -> Index:
    """Index RDF files (paths or URLs) and `rdflib.Graph` objects, in time and memory linear in their size.

    What a triple means is told by its predicate, whatever file it is in. Malformed lines are skipped and counted.
    `schema` adds to the built-in ones, and is kept in the index. Downloaded files stay in `downloads` if that is
    given, and else in the cache folder until the index is built. An `optional` URL may be missing.
    """
    sources = list(sources)
    for source in sources:  # fail before the long work
        if isinstance(source, str | os.PathLike) and not terms.is_url(source):
            if Path(source).is_dir():
                raise InputError(f"{source} is a folder. Name the RDF files in it, as in {Path(source) / '*.ttl.bz2'}")
            Path(source).stat()
    fetched = _download(list(filter(terms.is_url, sources)), downloads or default_folder() / "downloads", optional)
    sources = [
        fetched[source] if terms.is_url(source) else source
        for source in sources
        if not terms.is_url(source) or source in fetched
    ]
    builder = _Builder(schema or GraphSchema())
    lines: Counter[str] = Counter(triples=0, malformed=0)
    with ThreadPoolExecutor(1) as worker:  # numbers one block while the next is parsed
        pending = worker.submit(lambda: None)
        for source in sources:
            for frame in _statements(source, lines, builder.naming):
                pending.result()
                pending = worker.submit(builder.add, frame)
        pending.result()
    for download in () if downloads else fetched.values():
        download.delete()
    return builder.finish(dict(lines))


def _download(urls: list[str], folder: Path, optional: Collection[str]) -> dict[str, Download]:
    fetched = {url: Download(url, folder) for url in urls}
    for url, download in list(fetched.items()):
        try:
            download.fetch()
        except MissingFileError:
            fetched.pop(url).delete()
            if url not in optional:
                raise
            logger.warning(f"{download.name} is not on the server, so the index is built without it.")
    return fetched


def _statements(source: Any, lines: Counter[str], naming: Collection[str]) -> Iterator[pl.DataFrame]:
    tally: Counter[str] = Counter()
    if isinstance(source, Download):
        name = source.name
        try:
            yield from read_file(source.path, name, tally, naming)
        except InputError:
            source.delete()  # so that the next run gets it anew
            raise
    elif isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        yield from read_file(Path(source), name, tally, naming)
    else:
        name = "The rdflib.Graph"
        yield from read_rdflib(source, tally)
    if not tally["triples"]:
        raise InputError(f"{name} holds no RDF triple. Give N-Triples, Turtle, N-Quads, TriG, RDF/XML or JSON-LD.")
    if tally["malformed"]:
        logger.warning("%s: skipped %s malformed of %s lines.", name, f"{tally['malformed']:,}", f"{tally.total():,}")
    lines.update(tally)


class _Builder:
    def __init__(self, additions: GraphSchema) -> None:
        self.additions, sought = additions, sought_schema(additions)
        self.naming = {predicate: key for key in reversed(NAME_FIELDS) for predicate in getattr(sought, key)}
        self.found: set[str] = set()
        self.nodes, self.names, self.predicates, self.languages = (
            StringInterner(),
            StringInterner(),
            StringInterner(),
            StringInterner(),
        )
        self.columns: dict[str, list[np.ndarray]] = defaultdict(list)

    def add(self, frame: pl.DataFrame) -> None:
        subject, value, predicate = pl.col("subject"), pl.col("object"), pl.col("predicate")
        links = frame.filter(pl.col("language").is_null())
        pattern = DBPEDIA.non_entity_pattern
        is_off_path = (subject == value) | subject.str.contains(pattern) | value.str.contains(pattern)
        flags = links.select(is_off_path.cast(pl.Int32) * OFF_PATH).to_series().to_numpy()
        self.columns["subject"].append(_numbers(self.nodes, links["subject"]))
        self.columns["object"].append(_numbers(self.nodes, links["object"]))
        self.columns["edge tag"].append(_numbers(self.predicates, links["predicate"]) * EDGE_KINDS + flags)

        is_name = pl.col("language").is_not_null() & predicate.is_in(list(self.naming))
        names = frame.filter(is_name & value.str.contains(f"^{terms.NAME}$"))
        self.found.update(names["predicate"].unique())
        names = names.with_columns(field=predicate.replace_strict(self.naming, return_dtype=pl.String))
        # An identifier has no language, so its kind takes that place.
        tag = pl.when(pl.col("field").is_in(IDENTIFIERS)).then("#" + pl.col("field")).otherwise(pl.col("language"))
        languages = _numbers(self.languages, names.select(tag.str.to_lowercase()).to_series())
        self.columns["owner"].append(_numbers(self.nodes, names["subject"]))
        self.columns["name"].append(_numbers(self.names, names["object"]))
        self.columns["name tag"].append(languages * 2 + (names["field"] != "labels").to_numpy())

    def finish(self, lines: dict[str, int]) -> Index:
        with progress(total=3, desc="Sorting") as bar:
            owners, names, tags = map(self._pop, ("owner", "name", "name tag"))
            named = SparseRows.of(names, owners, tags, self.names.size)
            bar.update()
            labels = label_rows(named, self.nodes.size)
            bar.update()
            subjects, objects, tags = map(self._pop, ("subject", "object", "edge tag"))
            subjects, objects = np.concatenate([subjects, objects]), np.concatenate([objects, subjects])
            tags = np.concatenate([tags, tags + INCOMING])
            edges = SparseRows.of(subjects, objects, tags, self.nodes.size)
        metadata = {
            "predicates": self.predicates.finish().take(np.arange(self.predicates.size)),
            "languages": self.languages.finish().take(np.arange(self.languages.size)),
            "triples": count_triples(edges, self.predicates.size),
            "name_predicates": sorted(self.found),
            "schema": asdict(self.additions),
            "lines": lines,
        }
        return Index(self.nodes.finish(), self.names.finish(), edges, named, labels, metadata)

    def _pop(self, column: str) -> np.ndarray:
        return np.concatenate(self.columns.pop(column))


def _numbers(numbering: StringInterner, strings: pl.Series) -> np.ndarray:
    return numbering.add(strings.str.join(END).item(), len(strings))
