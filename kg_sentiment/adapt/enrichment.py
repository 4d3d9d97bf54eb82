"""What the graph adds to the evidence: each entity's subtypes, and the paths between entities that share a post."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from kg_sentiment.adapt.circles import Circles
from kg_sentiment.adapt.evidence import Evidence, Role
from kg_sentiment.graph import PathCounts
from kg_sentiment.linking import Entity, Names


@dataclass
class Context:
    """The evidence, with a term for each subtype after its own terms. A method reads nothing else of the corpus."""

    evidence: Evidence
    entities: dict[int, Entity]  # by term
    terms: np.ndarray
    roles: np.ndarray
    priors: np.ndarray
    membership: sparse.csr_array  # terms by terms: 1 from an entity to each of its subtypes
    paths: PathCounts | None = None
    names: Names | None = None

    @classmethod
    def of(cls, evidence: Evidence, entities: Sequence[Entity] = (), with_subtypes: bool = False) -> "Context":
        places = np.flatnonzero(evidence.roles == Role.ENTITY)
        linked = {int(term): entities[source] for term, source in zip(places, evidence.sources[places], strict=True)}
        members = [(term, name) for term, entity in linked.items() for name in entity.subtypes if with_subtypes]
        subtypes = {name: len(evidence.terms) + place for place, name in enumerate(sorted({n for _, n in members}))}
        size = len(evidence.terms) + len(subtypes)
        cells = np.array([(term, subtypes[name]) for term, name in members], np.int32).reshape(-1, 2)
        return cls(
            evidence,
            linked,
            np.append(evidence.terms, np.array(list(subtypes), dtype=object)),
            np.append(evidence.roles, np.full(len(subtypes), Role.SUBTYPE, np.int8)),
            np.append(evidence.priors, np.zeros(len(subtypes))),
            sparse.csr_array((np.ones(len(cells), np.float32), tuple(cells.T)), (size, size)),
        )

    def __len__(self) -> int:
        return len(self.terms)

    def widened(self, matrix: sparse.csr_array) -> sparse.csr_array:
        """A matrix of passages by the evidence's terms, with empty columns for the subtypes."""
        return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), (matrix.shape[0], len(self)))

    @cached_property
    def incidence(self) -> sparse.csr_array:
        """Passages by terms: 1 where the passage holds the term, or an entity of the subtype."""
        own = self.widened(self.evidence.incidence)
        return own + (own @ self.membership).sign() if self.membership.nnz else own

    @cached_property
    def support(self) -> np.ndarray:
        return np.bincount(self.incidence.indices, minlength=len(self))

    @cached_property
    def circles(self) -> Circles:
        return Circles(self.incidence)

    def relatedness(self, stronger_tie: str, logarithmic: bool = False) -> sparse.csr_array | None:
        """How closely each pair of entities is related: N/M for N paths, where M is the most of any pair.

        For "fewer" it is 1 − N/M. A pair with no path, or whose count is unknown, is unrelated under either reading.
        """
        terms = {entity.iri: term for term, entity in self.entities.items()}
        exact = self.paths.exact if self.paths else {}
        counts = {pair: sum(paths) for pair, paths in exact.items() if any(paths) and terms.keys() >= set(pair)}
        if not counts:
            return None
        sizes = np.array(list(counts.values()), float)
        sizes = np.log1p(sizes) if logarithmic else sizes
        shares = sizes / sizes.max() if stronger_tie == "more" else 1 - sizes / sizes.max()
        cells = np.array([(terms[source], terms[target]) for source, target in counts], np.int32)
        one_way = sparse.csr_array((shares, tuple(cells.T)), (len(self), len(self)))
        return one_way + one_way.T
