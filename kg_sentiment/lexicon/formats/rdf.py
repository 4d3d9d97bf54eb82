"""Write rdflib graphs as one file, and say an opinion in the Marl vocabulary."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import RdfFormat, parse, serialize
from rdflib import Graph, Literal, Namespace, URIRef
from rdflib.util import guess_format

from kg_sentiment.atomic import replacing_file
from kg_sentiment.errors import SettingError

MARL = Namespace("http://www.gsi.upm.es/ontologies/marl/ns#")
_UNSAFE_IN_IRI = re.compile(r'[\x00-\x20<>"{}|\\^`]|%(?![0-9A-Fa-f]{2})')


def write_rdf(parts: Iterable[Graph], path: Path, prefixes: Mapping[str, object]) -> None:
    """Write N-Triples to a `.nt` file, and else Turtle. Only one part is in memory at a time."""
    syntax = guess_format(path.name) or "turtle"
    if syntax not in ("turtle", "n3", "nt"):
        raise SettingError(f"RDF is written as Turtle or N-Triples, and {path} names another syntax. Use .ttl or .nt.")
    # rdflib's own Turtle writer takes time that is quadratic in the subjects, and its order is not stable.
    documents = (b"\n".join(sorted(part.serialize(format="nt", encoding="utf-8").split(b"\n"))) for part in parts)
    triples = chain.from_iterable(parse(document, RdfFormat.N_TRIPLES, lenient=True) for document in documents)
    written = RdfFormat.N_TRIPLES if syntax == "nt" else RdfFormat.TURTLE
    with replacing_file(path) as staged, staged.open("wb") as file:
        serialize(triples, file, written, prefixes={name: str(namespace) for name, namespace in prefixes.items()})


def safe_iri(iri: str) -> URIRef:
    return URIRef(_UNSAFE_IN_IRI.sub(lambda unsafe: quote(unsafe[0]), iri))


def decimal(number: float) -> Literal:
    return Literal(Decimal(repr(float(number))))
