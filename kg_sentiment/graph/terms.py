"""IRIs and names: their well-known prefixes, and which ones a query can hold."""

import re
from collections.abc import Mapping
from functools import lru_cache

PREFIXES = {
    "dbo": "http://dbpedia.org/ontology/",
    "dbp": "http://dbpedia.org/property/",
    "dbr": "http://dbpedia.org/resource/",
    "dct": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "gold": "http://purl.org/linguistics/gold/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "http://schema.org/",
    "sd": "http://www.w3.org/ns/sparql-service-description#",
    "sdo": "https://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "wikibase": "http://wikiba.se/ontology#",
}


def expand(name: str, prefixes: Mapping[str, str] = PREFIXES) -> str:
    """Return the full IRI for one that has a well-known prefix or angle brackets.

    >>> expand("dbo:party")
    'http://dbpedia.org/ontology/party'
    """
    name = name.strip().removeprefix("<").removesuffix(">")
    prefix, colon, rest = name.partition(":")
    return prefixes[prefix] + rest if colon and prefix in prefixes else name


def shorten(iri: str) -> str:
    """Undo `expand`, for reading."""
    return next((f"{prefix}:{iri[len(start) :]}" for prefix, start in PREFIXES.items() if iri.startswith(start)), iri)


@lru_cache(maxsize=4096)
def local_name(iri: str) -> str:
    return re.split("[/#:]", iri.rstrip("/#"))[-1]


# Virtuoso serves these vocabularies beside whatever was loaded into it, one of them under a misspelt name.
BUILT_IN = ("http://www.w3.org/", "http://www.w2.org/ns/ldp#", "http://www.openlinksw.com/")

# These patterns are read alike by Python, Polars and SPARQL.
IRI = r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|^`\\]*'
# Servers disagree on how to read escapes, so a name that needs any but \" is in no graph.
NAME = r"[^\x00-\x1f\\]{1,300}"

_is_iri = re.compile(IRI).fullmatch
_is_name = re.compile(NAME).fullmatch
_has_surrogate = re.compile("[\ud800-\udfff]").search


def is_iri(text: str) -> bool:
    """Tell whether `text` is an absolute IRI that can stand between angle brackets."""
    return bool(_is_iri(text)) and not _has_surrogate(text)


def is_absolute_iri(text: str) -> bool:
    """Like `is_iri`, but false for a name with an unknown prefix."""
    return is_iri(text) and bool(re.match(r"[^:]+:/|urn:|tag:", text))


def is_name(text: str) -> bool:
    """Tell whether `text` can be a label or an alias."""
    return bool(_is_name(text)) and not _has_surrogate(text)


def is_url(source: object) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))
