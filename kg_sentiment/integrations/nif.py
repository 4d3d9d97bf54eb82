"""Posts and their mentions as RDF, to load beside the graph: NIF 2.0 strings, ITS links and Marl opinions."""

import os
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import polars as pl
from rdflib import DCTERMS, RDF, RDFS, XSD, Graph, Literal, Namespace, URIRef

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import SCORE_COLUMNS
from kg_sentiment.lexicon.formats.rdf import MARL, decimal, safe_iri, write_rdf
from kg_sentiment.linking import LinkedCorpus
from kg_sentiment.linking.records import mention_records
from kg_sentiment.runs import layout
from kg_sentiment.runs.run import Run
from kg_sentiment.stream import Stream
from kg_sentiment.text.posts import CHUNK_POSTS

NIF = Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
ITSRDF = Namespace("http://www.w3.org/2005/11/its/rdf#")
KGS = Namespace("urn:kg-sentiment:")
_PREFIXES = {"nif": NIF, "itsrdf": ITSRDF, "marl": MARL, "kgs": KGS, "dct": DCTERMS, "rdfs": RDFS, "xsd": XSD}
_OWN_SCHEMES = ("name", "topic")
_SCORE, _LABEL = SCORE_COLUMNS[:2]
_MENTION_COLUMNS = {
    **dict.fromkeys(("post", "start", "end"), pl.Int64),
    **dict.fromkeys(("name", "iri", _LABEL), pl.String),
    **dict.fromkeys(("confidence", _SCORE), pl.Float64),
}

Record = dict[str, Any]


def write_run_as_nif(folder: str | os.PathLike[str], path: Path) -> int:
    """Write the posts, mentions, opinions and entities of an output folder. Return the number of mentions."""
    run = Run.load(folder)
    mentions = run.table(layout.MENTIONS, _MENTION_COLUMNS)
    entities = run.table(layout.ENTITIES, dict.fromkeys(("iri", "label", "types"), pl.String))
    scores = run.scored_posts()

    def parts() -> Iterator[Graph]:
        yield _entities(entities.to_dicts(), mentions["iri"].unique())
        for first in range(1, len(scores) + 1, CHUNK_POSTS):
            rows = scores.slice(first - 1, CHUNK_POSTS)
            found: list[list[Record]] = [[] for _ in range(len(rows))]
            for mention in mentions.filter(pl.col("post").is_between(first, first + len(rows) - 1)).to_dicts():
                found[mention["post"] - first].append(mention)
            yield _posts(first, rows["text"], found, rows.to_dicts())

    write_rdf(parts(), path, _PREFIXES)
    return len(mentions)


def write_links_as_nif(stream: Stream, links: LinkedCorpus, path: Path) -> None:
    """Write the posts and their mentions, with no opinions."""

    def parts() -> Iterator[Graph]:
        mentioned: set[str] = set()
        for chunk in stream.chunks():
            found = mention_records(links, chunk.corpus)
            mentioned.update(mention["iri"] for mentions in found for mention in mentions)
            yield _posts(chunk.first_row + 1, chunk.texts, found, [{}] * len(found))
        rows = (entity._asdict() | {"types": " ".join(entity.types)} for entity in links.entities)
        yield _entities([row for row in rows if row["iri"] in mentioned], ())

    write_rdf(parts(), path, _PREFIXES)


def _entities(rows: list[Record], mentioned: Iterable[str]) -> Graph:
    """Their labels and types. What is mentioned, and is none of them, is a theme that the run found."""
    graph = Graph("SimpleMemory")
    for row in rows:
        graph.add((_node_of(row["iri"]), RDFS.label, Literal(row["label"] or "")))
        for iri in (row["types"] or "").split():
            graph.add((_node_of(row["iri"]), RDF.type, safe_iri(iri)))
    for iri in set(mentioned) - {row["iri"] for row in rows}:
        graph.add((_node_of(iri), RDF.type, KGS.Theme))
        graph.add((_node_of(iri), RDFS.label, Literal(iri.partition(":")[2])))
    return graph


def _posts(first: int, texts: Iterable[str | None], mentions: list[list[Record]], opinions: list[Record]) -> Graph:
    graph = Graph("SimpleMemory")

    def add(subject: URIRef, *pairs: tuple[URIRef, Any]) -> None:
        for predicate, value in pairs:
            graph.add((subject, predicate, value))

    def add_string(post: str, start: int, end: int, kind: URIRef, record: Record) -> URIRef:
        node = URIRef(f"{post}#char={start},{end}")
        add(node, (RDF.type, kind), (RDF.type, NIF.RFC5147String))
        add(node, (NIF.beginIndex, _index(start)), (NIF.endIndex, _index(end)))
        if record.get(_LABEL):
            # A mention may span its whole post, and then shares the post's IRI, but not its opinion.
            opinion = URIRef(f"{post}:opinion:{start}-{end}" if "iri" in record else f"{post}:opinion")
            add(node, (MARL.hasOpinion, opinion))
            add(opinion, (RDF.type, MARL.Opinion), (MARL.polarityValue, decimal(record[_SCORE])))
            add(opinion, (MARL.hasPolarity, MARL[record[_LABEL].capitalize()]))
            if "iri" in record:
                add(opinion, (MARL.describesObject, _node_of(record["iri"])))
        return node

    for row, (text, found, opinion) in enumerate(zip(texts, mentions, opinions, strict=True), first):
        text = text or ""
        if any(mention.get("name") not in (None, text[mention["start"] : mention["end"]]) for mention in found):
            raise InputError(f"Row {row:,} of scores.csv does not fit mentions.csv. If it was sorted, run again.")
        if not text:
            continue
        post = f"{KGS}post:{row}-{zlib.crc32(text.encode()):08x}"  # the checksum keeps two corpora apart
        context = add_string(post, 0, len(text), NIF.Context, opinion)
        add(context, (NIF.isString, Literal(text)), (DCTERMS.identifier, Literal(row)))
        for mention in found:
            node = add_string(post, mention["start"], mention["end"], NIF.Phrase, mention)
            add(node, (NIF.referenceContext, context), (NIF.anchorOf, Literal(text[mention["start"] : mention["end"]])))
            is_linked = mention["iri"].partition(":")[0] not in _OWN_SCHEMES
            add(node, (ITSRDF.taIdentRef if is_linked else DCTERMS.subject, _node_of(mention["iri"])))
            if is_linked:
                add(node, (ITSRDF.taConfidence, Literal(mention["confidence"], datatype=XSD.double)))
    return graph


@cache
def _index(offset: int) -> Literal:
    return Literal(offset, datatype=XSD.nonNegativeInteger)


def _node_of(iri: str) -> URIRef:
    scheme, _, name = iri.partition(":")
    return URIRef(f"{scheme}:{quote(name, safe='@$')}") if scheme in _OWN_SCHEMES else safe_iri(iri)
