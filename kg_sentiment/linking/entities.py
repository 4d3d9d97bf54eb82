"""What a name can stand for: an entity of the graph, a topic of the user's, or just itself."""

from collections.abc import Collection, Iterable
from typing import NamedTuple
from urllib.parse import unquote

import polars as pl

from kg_sentiment.graph import Classifier, Graph, local_name
from kg_sentiment.linking.words import is_common_noun

TOPIC, NAME = "topic:", "name:"
# What each linked name stands for in a corpus as a whole. A forbidden name has no IRI.
DECISION_COLUMNS = {"key": pl.UInt64, "iri": pl.String, "confidence": pl.Float64}


class Entity(NamedTuple):
    iri: str  # or `TOPIC` or `NAME`, and the label
    label: str
    types: tuple[str, ...] = ()  # the IRIs of its stated classes that fit together
    subtypes: tuple[str, ...] = ()  # the most specific of those
    is_name: bool = False  # a person, organisation, place, product or work
    in_graph: bool = True
    subtype_labels: tuple[str, ...] = ()  # as the graph words them

    @property
    def subtype_names(self) -> tuple[str, ...]:
        return self.subtype_labels or tuple(map(local_name, self.subtypes))


def describe(
    iris: Iterable[str], graph: Graph | None, held: Collection[str], classifier: Classifier | None = None
) -> list[Entity]:
    """The entities, with labels and types for those that the graph holds."""
    iris = list(iris)
    known = [iri for iri in iris if iri in held]
    labels = labels_of(None, [iri for iri in iris if iri not in held]) | labels_of(graph, known)
    is_common = {iri: is_common_noun(labels[iri]) for iri in known}
    classified = (classifier or Classifier(graph)).classify(is_common, check_properties=True) if graph else {}
    names = graph.term_names({name for found in classified.values() for name in found.subtypes}) if graph else {}
    entities = []
    for iri in iris:
        if found := classified.get(iri):
            worded = tuple(names[name] for name in found.subtypes)
            entities.append(Entity(iri, labels[iri], found.types, found.subtypes, found.is_name, True, worded))
        elif iri.startswith(TOPIC):
            entities.append(Entity(iri, iri.removeprefix(TOPIC), in_graph=False))
        else:
            entities.append(Entity(iri, labels[iri], is_name=not is_common_noun(labels[iri]), in_graph=False))
    return entities


def labels_of(graph: Graph | None, iris: list[str]) -> dict[str, str]:
    """Each entity's label, or else the end of its IRI."""
    labels = graph.labels(iris) if graph else {}
    return {
        iri: labels.get(iri)
        or unquote(iri.rpartition("/resource/")[2] if "/resource/" in iri else local_name(iri)).replace("_", " ")
        for iri in iris
    }
