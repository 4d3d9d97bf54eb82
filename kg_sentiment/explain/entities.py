"""How two entities are related."""

from dataclasses import dataclass
from typing import Any

from kg_sentiment.errors import SettingError
from kg_sentiment.explain.base import Explanation
from kg_sentiment.graph import Graph, RankedPath, UnknownEntityError, open_graph
from kg_sentiment.linking.entities import labels_of
from kg_sentiment.report import charts
from kg_sentiment.report.making import graph_of
from kg_sentiment.report.relations import Relation, labelled
from kg_sentiment.report.rendering import Figure, counted


@dataclass(frozen=True, repr=False)
class RelationExplanation(Explanation):
    """
    Attributes:
        source, target: The IRIs of the two entities.
        counts: The numbers of paths of length 1, 2 and so on.
        paths: The most informative of them.
    """

    source: str
    target: str
    counts: tuple[int, ...]
    paths: list[RankedPath]
    _in_words: Relation

    def to_dict(self) -> dict[str, Any]:
        paths = [path._asdict() for path in self.paths]
        return {"source": self.source, "target": self.target, "counts": self.counts, "paths": paths}

    def _lines(self) -> list[str]:
        relation = self._in_words
        lengths = ", ".join(f"{count:,} of length {length}" for length, count in enumerate(self.counts, 1))
        lines = [f"{relation.source} and {relation.target}: {counted(sum(self.counts), 'path')} ({lengths})"]
        for path in relation.paths:
            steps = (f"-{name}-> {node}" if is_forward else f"<-{name}- {node}" for name, is_forward, node in path)
            lines.append(f"  {relation.source} {' '.join(steps)}")
        return lines

    def _figure(self) -> Figure:
        return Figure("The most informative paths", charts.relations([self._in_words]).body)


def explain_relation(graph: Any, source: str, target: str, max_length: int = 3, limit: int = 5) -> RelationExplanation:
    """The paths between two entities, each given by its IRI or its name.

    `graph` is anything that `open_graph` takes, or an adapter that has one.
    """
    opened = graph_of(graph) if hasattr(graph, "fit") or graph is None else open_graph(graph)
    if opened is None:
        raise SettingError("Paths between entities need a graph. Give --graph.")
    source, target = _identify(opened, source), _identify(opened, target)
    paths = opened.paths(source, target, max_length, limit)
    counts = opened.count_paths([(source, target)], max_length).exact[source, target]
    labels = labels_of(opened, [source, target])
    relation = Relation(labels[source], labels[target], counts, labelled(opened, paths))
    return RelationExplanation(source, target, counts, paths, relation)


def _identify(graph: Graph, name: str) -> str:
    if found := graph.identify([name]):
        return found[name]
    spellings = graph.candidates([name.strip(), name.strip().title(), name.strip().lower()])
    candidates = next(iter(spellings.values()), ())
    iris = [iri for iri, match in candidates if match == candidates[0].match]
    if not iris:
        raise UnknownEntityError(f"The graph holds no entity {name!r}. Give its label or IRI, as entities.csv has it.")
    if len(iris) > 1:
        raise UnknownEntityError(f"{name!r} could be any of {', '.join(iris[:8])}. Give the IRI.")
    return iris[0]
