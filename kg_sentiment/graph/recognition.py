"""Choose a graph's schema and language from a small sample of what it holds."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from kg_sentiment.graph.schema import DBPEDIA, GraphSchema, built_in
from kg_sentiment.graph.settings import DEFAULT_EXCLUDED, View

SAMPLE_SIZE = 200
DEFAULT_LANGUAGE = "en"

_VOCABULARIES = ("skos", "schema-org", "wikidata")
_DBPEDIA_CHAPTER = re.compile(r"http://(?:([a-z]{2,3})\.)?dbpedia\.org/resource/")
# A language is passed over if it has under this share of the labels of the commonest one.
_MIN_LANGUAGE_SHARE = 0.1


class Contents(NamedTuple):
    """Which of the sought predicates a graph holds, its labels by language, and some of its IRIs.

    The labels and types of classes and properties are left out.
    """

    predicates: frozenset[str]
    languages: Mapping[str, int]
    examples: tuple[str, ...] = ()


def sought_schema(additions: GraphSchema) -> GraphSchema:
    """Return all the vocabularies that can be recognised, with the user's own."""
    return sum(map(built_in, _VOCABULARIES), DBPEDIA) + additions


def recognise_schema(contents: Contents, additions: GraphSchema) -> GraphSchema:
    schemas = [
        schema for schema in map(built_in, _VOCABULARIES) if contents.predicates.intersection(schema.recognised_by)
    ]
    chapters = Counter(match[1] for match in map(_DBPEDIA_CHAPTER.match, contents.examples) if match)
    if chapter := max(chapters, key=chapters.__getitem__, default=None):
        schemas.append(built_in("localised-dbpedia", chapter))
    return sum([*schemas, additions], DBPEDIA).restricted_to(contents.predicates)


def choose_language(contents: Contents, preferred: str, count_labels: Callable[[str], int]) -> str:
    """Return the preferred language, else English, if it has enough labels; else the commonest.

    A sample can miss a language, so `count_labels` is asked about one that seems rare.
    """
    tagged = {tag: count for tag, count in sorted(contents.languages.items()) if tag not in ("", "mul")}
    needed = _MIN_LANGUAGE_SHARE * max(tagged.values(), default=0)
    for tag in dict.fromkeys((preferred, preferred.partition("-")[0], DEFAULT_LANGUAGE)):
        if tagged.get(tag, 0) >= needed or count_labels(tag) >= needed:
            return tag
    return max(tagged, key=tagged.__getitem__)


def with_schema(settings: View, schema: GraphSchema) -> View:
    """Apply a schema. Its exclusions are defaults too, so a user who has dropped those gets none."""
    excluded: Iterable[str] = schema.excluded if set(DEFAULT_EXCLUDED) <= set(settings.excluded) else ()
    return replace(settings, schema=schema, excluded=(*settings.excluded, *excluded))
