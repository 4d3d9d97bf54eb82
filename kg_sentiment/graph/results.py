"""What a graph answers with."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from kg_sentiment.graph.errors import UnansweredError

if TYPE_CHECKING:
    import networkx

Pair = tuple[str, str]
Triple = tuple[str, str, str]
Match = Literal["label", "alias", "redirect", "disambiguation"]


def pair_key(source: str, target: str) -> str:
    """Name a pair in the cache. Counts are the same in both directions."""
    return f"{source} {target}" if source < target else f"{target} {source}"


def duration(seconds: float) -> str:
    """
    >>> duration(0.2), duration(600), duration(1e5)
    ('1 s', '10 min', '28 h')
    """
    if seconds < 120:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.0f} h"


class Candidate(NamedTuple):
    """An entity that a spelling may stand for, and the most direct way in which it does."""

    iri: str
    match: Match


@dataclass(frozen=True)
class PathCounts:
    """Path counts, keyed by the pairs as they were given, in that order.

    Attributes:
        exact: For each pair that is known, its numbers of paths of length 1, 2, … `max_length`.
        unknown: For each pair that could not be counted, the reason. Such a pair is not in `exact`.
        absent: The entities that the graph does not hold. Their pairs have no paths.
    """

    max_length: int
    exact: dict[Pair, tuple[int, ...]]
    unknown: dict[Pair, str] = field(default_factory=dict)
    absent: tuple[str, ...] = ()

    def require_complete(self) -> None:
        """Raise `UnansweredError`, naming the pairs, if any is unknown."""
        if self.unknown:
            raise UnansweredError(f"{self.describe_unknown()}\nRun again to retry them, or pass --allow-partial.")

    def describe_unknown(self, most: int = 20) -> str:
        """Name the unknown pairs and the reasons."""
        lines = [f"The paths of {len(self.unknown):,} of {len(self.unknown) + len(self.exact):,} pairs are unknown:"]
        lines += [f"  {source}  {target}" for source, target in list(self.unknown)[:most]]
        if len(self.unknown) > most:
            lines.append(f"  and {len(self.unknown) - most:,} more")
        return "\n".join(lines + list(dict.fromkeys(self.unknown.values()))[:3])


class Step(NamedTuple):
    """One triple of a path, and the node to which it leads: its object if `is_forward`, else its subject."""

    predicate: str
    is_forward: bool
    node: str


class RankedPath(NamedTuple):
    """A path: its nodes from source to target, and its triples as the graph states them."""

    nodes: tuple[str, ...]
    triples: tuple[Triple, ...]
    informativeness: float


def to_networkx(paths: Iterable[RankedPath]) -> "networkx.MultiDiGraph":
    """Return the union of the paths, with one edge a triple, keyed by its predicate."""
    import networkx

    union = networkx.MultiDiGraph()
    for path in paths:
        for subject, predicate, value in path.triples:
            union.add_edge(subject, value, key=predicate, predicate=predicate)
    return union
