"""What a name can stand for: an entity of the graph, or a topic of the user's."""

from collections.abc import Collection, Iterable
from typing import NamedTuple
from urllib.parse import unquote

from kg_sentiment.graph import Graph
from kg_sentiment.linking.classes import Classes, is_common_noun, local_name

TOPIC = "topic:"


class Entity(NamedTuple):
    iri: str  # for a topic of the user's: "topic:" and its name
    label: str
    types: tuple[str, ...] = ()  # the IRIs of its stated classes that fit together
    subtypes: tuple[str, ...] = ()  # the most specific of those
    is_name: bool = False  # a person, organisation, place, product or work
    in_graph: bool = True


def describe(iris: Iterable[str], graph: Graph | None, held: Collection[str]) -> list[Entity]:
    """The entities, with labels and types for those that the graph holds."""
    iris = list(iris)
    known = [iri for iri in iris if iri in held]
    labels = labels_of(None, [iri for iri in iris if iri not in held]) | labels_of(graph, known)
    typings = Classes(graph.class_tree()).settle(graph, graph.types(known), labels) if graph else {}
    entities = []
    for iri in iris:
        if typing := typings.get(iri):
            entities.append(Entity(iri, labels[iri], typing.types, typing.subtypes, typing.is_name))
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
