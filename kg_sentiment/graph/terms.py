"""The vocabulary that has a meaning here, and IRIs as users type them."""

import re
from urllib.parse import quote, unquote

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
    "skos": "http://www.w3.org/2004/02/skos/core#",
}


def expand(name: str) -> str:
    """Return the full IRI for one that has a well-known prefix or angle brackets.

    >>> expand("dbo:party")
    'http://dbpedia.org/ontology/party'
    """
    name = name.strip().removeprefix("<").removesuffix(">")
    prefix, colon, rest = name.partition(":")
    return PREFIXES[prefix] + rest if colon and prefix in PREFIXES else name


def shorten(iri: str) -> str:
    """Undo `expand`, for reading."""
    return next((f"{prefix}:{iri[len(start) :]}" for prefix, start in PREFIXES.items() if iri.startswith(start)), iri)


TYPE = expand("rdf:type")
LABEL = expand("rdfs:label")
ALIAS = expand("skos:altLabel")
SUBCLASS_OF = expand("rdfs:subClassOf")
REDIRECTS = expand("dbo:wikiPageRedirects")
DISAMBIGUATES = expand("dbo:wikiPageDisambiguates")

# A node with one of these types describes the data and is not part of it.
SCHEMA_TYPES = frozenset(
    expand(name)
    for name in (
        *("rdfs:Class", "rdfs:Datatype", "rdf:Property", "owl:Class", "owl:Ontology"),
        *("owl:ObjectProperty", "owl:DatatypeProperty", "owl:AnnotationProperty", "owl:FunctionalProperty"),
    )
)
# Virtuoso serves these vocabularies beside whatever was loaded into it, one of them under a misspelt name.
BUILT_IN = ("http://www.w3.org/", "http://www.w2.org/ns/ldp#", "http://www.openlinksw.com/")

# These patterns are read alike by Python, Polars and SPARQL.
FURNITURE = "/(Category|Template|File):"
IRI = r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|^`\\]*'
# Servers disagree on how to read escapes, so a name that needs any but \" is in no graph.
NAME = r"[^\x00-\x1f\\]{1,300}"

is_furniture = re.compile(FURNITURE).search
_is_iri = re.compile(IRI).fullmatch
_is_name = re.compile(NAME).fullmatch
_has_surrogate = re.compile("[\ud800-\udfff]").search
_DBPEDIA_NAME = re.compile(r"https?://(?:dbpedia\.org/(?:resource|page)|en\.wikipedia\.org/wiki)/(.+)|([^:]+)")


def is_iri(text: str) -> bool:
    """Tell whether `text` is an absolute IRI that can stand between angle brackets."""
    return bool(_is_iri(text)) and not _has_surrogate(text)


def is_name(text: str) -> bool:
    """Tell whether `text` can be a label or an alias."""
    return bool(_is_name(text)) and not _has_surrogate(text)


def is_url(source: object) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def dbpedia_form(name: str) -> str:
    """Return the IRI that DBpedia gives to a page's title or address; any other IRI is only expanded.

    >>> dbpedia_form("https://dbpedia.org/page/Beyonc%C3%A9"), dbpedia_form("AT&T Park")
    ('http://dbpedia.org/resource/Beyoncé', 'http://dbpedia.org/resource/AT&T_Park')
    """
    iri = expand(name)
    if not (match := _DBPEDIA_NAME.fullmatch(iri)):
        return iri
    title = "_".join(unquote(match[1] or match[2]).replace("_", " ").split())
    return PREFIXES["dbr"] + re.sub(r'["#%<>?\[\\\]^`{|}]', lambda found: quote(found[0]), title)
