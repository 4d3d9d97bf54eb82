"""A lexicon as RDF: entries in OntoLex-Lemon, and the polarity of each one's sense in Marl."""

import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import RdfFormat, parse, serialize
from rdflib import DCTERMS, RDF, Graph, Literal, Namespace, URIRef
from rdflib.util import guess_format

from kg_sentiment.atomic import replacing_file
from kg_sentiment.errors import SettingError
from kg_sentiment.lexicon.entries import Entry, Settings

ONTOLEX = Namespace("http://www.w3.org/ns/lemon/ontolex#")
LIME = Namespace("http://www.w3.org/ns/lemon/lime#")
MARL = Namespace("http://www.gsi.upm.es/ontologies/marl/ns#")
_PREFIXES = {"ontolex": str(ONTOLEX), "lime": str(LIME), "marl": str(MARL), "dct": str(DCTERMS)}
_LEXICON = URIRef("urn:kg-sentiment:lexicon")
_UNSAFE_IN_IRI = re.compile(r'[\x00-\x20<>"{}|\\^`]')
_LANGUAGE_TAG = re.compile(r"[a-zA-Z]+(-[a-zA-Z0-9]+)*")


def write_ontolex(entries: Iterable[Entry], settings: Settings, path: Path) -> None:
    """Write N-Triples to a `.nt` file, and else Turtle."""
    syntax = guess_format(path.name) or "turtle"
    if syntax not in ("turtle", "n3", "nt"):
        raise SettingError(f"RDF is written as Turtle or N-Triples, and {path} names another syntax. Use .ttl or .nt.")
    lines = _graph_of(entries, settings).serialize(format="nt", encoding="utf-8").split(b"\n")
    document = b"\n".join(sorted(filter(None, lines))) + b"\n"
    if syntax != "nt":  # rdflib's own Turtle writer takes time that is quadratic in the entries
        triples = parse(document, RdfFormat.N_TRIPLES, lenient=True)
        document = serialize(triples, format=RdfFormat.TURTLE, prefixes=_PREFIXES) or b""
    with replacing_file(path) as staged:
        staged.write_bytes(document)


def _graph_of(entries: Iterable[Entry], settings: Settings) -> Graph:
    graph = Graph("SimpleMemory")
    language = settings.language if _LANGUAGE_TAG.fullmatch(settings.language) else None
    graph.add((_LEXICON, RDF.type, LIME.Lexicon))
    graph.add((_LEXICON, LIME.language, Literal(settings.language)))
    graph.add((_LEXICON, MARL.minPolarityValue, _decimal(-settings.scale)))
    graph.add((_LEXICON, MARL.maxPolarityValue, _decimal(settings.scale)))
    for entry in entries:
        node = URIRef(f"{_LEXICON}:{entry.kind}:{quote(entry.term, safe='')}")
        form, sense = node + ":form", node + ":sense"
        graph.add((_LEXICON, LIME.entry, node))
        graph.add((node, RDF.type, ONTOLEX.LexicalEntry))
        graph.add((node, DCTERMS.type, Literal(entry.kind.value)))
        graph.add((node, ONTOLEX.canonicalForm, form))
        graph.add((form, RDF.type, ONTOLEX.Form))
        graph.add((form, ONTOLEX.writtenRep, Literal(entry.term, lang=language)))
        graph.add((node, ONTOLEX.sense, sense))
        graph.add((sense, RDF.type, ONTOLEX.LexicalSense))
        graph.add((sense, MARL.polarityValue, _decimal(entry.score)))
        graph.add((sense, MARL.hasPolarity, _polarity(entry.score, settings.neutral_prior)))
        if iri := entry.details.get("iri"):
            graph.add((sense, ONTOLEX.reference, URIRef(_UNSAFE_IN_IRI.sub(lambda unsafe: quote(unsafe[0]), iri))))
    return graph


def _decimal(number: float) -> Literal:
    return Literal(Decimal(repr(float(number))))


def _polarity(score: float, neutral_prior: float) -> URIRef:
    return MARL.Neutral if abs(score) <= neutral_prior else MARL.Positive if score > 0 else MARL.Negative
