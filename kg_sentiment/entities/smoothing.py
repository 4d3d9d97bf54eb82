"""An entity seen in few posts borrows sentiment from its subtypes and from related entities."""

from collections.abc import Mapping, Sequence

import numpy as np

from kg_sentiment.graph.results import Pair
from kg_sentiment.linking import Entity

BORROWED_POSTS = 4
_CORPUS_WEIGHT = 1.0  # as much as one well-known entity
_PATH_DECAY = 0.03  # what a path is worth, against one that is a step shorter


def smoothed(
    entities: Sequence[Entity], posts: np.ndarray, net: np.ndarray, path_counts: Mapping[Pair, Sequence[int]] | None
) -> np.ndarray:
    """Each entity's net share, as if it had `BORROWED_POSTS` more posts like those of its peers.

    `net` is its positive less its negative posts. The peers' figure is a weighted mean over the other entities of its
    subtypes, those that paths lead to, and all entities. A peer's weight grows with its posts, up to 1.
    """
    if not len(posts):
        return np.empty(0)
    weights = posts / (posts + BORROWED_POSTS)
    lent = np.stack([weights * net / posts, weights])
    totals = np.zeros_like(lent)
    totals += _CORPUS_WEIGHT * np.array([[lent[0].sum() / lent[1].sum()], [1]])

    numbers: dict[str, int] = {}
    memberships = [
        (row, numbers.setdefault(name, len(numbers))) for row, entity in enumerate(entities) for name in entity.subtypes
    ]
    members, subtypes = np.array(memberships, int).reshape(-1, 2).T

    rows = {entity.iri: row for row, entity in enumerate(entities)}
    pairs = {
        (min(rows[a], rows[b]), max(rows[a], rows[b])): sum(
            count * _PATH_DECAY**step for step, count in enumerate(counts)
        )
        for (a, b), counts in (path_counts or {}).items()
        if a != b and a in rows and b in rows
    }
    lefts, rights = np.array(list(pairs), int).reshape(-1, 2).T
    closeness = np.minimum(np.log2(1 + np.array(list(pairs.values()))), 1)

    for total, values in zip(totals, lent, strict=True):
        np.add.at(total, members, np.bincount(subtypes, values[members])[subtypes] - values[members])
        np.add.at(total, lefts, closeness * values[rights])
        np.add.at(total, rights, closeness * values[lefts])
    return (net + BORROWED_POSTS * totals[0] / totals[1]) / (posts + BORROWED_POSTS)
