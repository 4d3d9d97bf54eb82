"""A lexicon as RDF: entries in OntoLex-Lemon, and the polarity of each one's sense in Marl."""

import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from rdflib import DCTERMS, RDF, Graph, Literal, Namespace, URIRef

from kg_sentiment.lexicon.entries import Entry, Settings
from kg_sentiment.lexicon.formats.rdf import MARL, decimal, safe_iri, write_rdf

ONTOLEX = Namespace("http://www.w3.org/ns/lemon/ontolex#")
LIME = Namespace("http://www.w3.org/ns/lemon/lime#")
_PREFIXES = {"ontolex": ONTOLEX, "lime": LIME, "marl": MARL, "dct": DCTERMS}
_LEXICON = URIRef("urn:kg-sentiment:lexicon")
_LANGUAGE_TAG = re.compile(r"[a-zA-Z]+(-[a-zA-Z0-9]+)*")


def write_ontolex(entries: Iterable[Entry], settings: Settings, path: Path) -> None:
    """Write N-Triples to a `.nt` file, and else Turtle."""
    write_rdf([_graph_of(entries, settings)], path, _PREFIXES)


def _graph_of(entries: Iterable[Entry], settings: Settings) -> Graph:
    graph = Graph("SimpleMemory")
    language = settings.language if _LANGUAGE_TAG.fullmatch(settings.language) else None
    graph.add((_LEXICON, RDF.type, LIME.Lexicon))
    graph.add((_LEXICON, LIME.language, Literal(settings.language)))
    graph.add((_LEXICON, MARL.minPolarityValue, decimal(-settings.scale)))
    graph.add((_LEXICON, MARL.maxPolarityValue, decimal(settings.scale)))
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
        graph.add((sense, MARL.polarityValue, decimal(entry.score)))
        graph.add((sense, MARL.hasPolarity, _polarity(entry.score, settings.neutral_prior)))
        if iri := entry.details.get("iri"):
            graph.add((sense, ONTOLEX.reference, safe_iri(iri)))
    return graph


def _polarity(score: float, neutral_prior: float) -> URIRef:
    return MARL.Neutral if abs(score) <= neutral_prior else MARL.Positive if score > 0 else MARL.Negative
