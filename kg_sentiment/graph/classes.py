"""From an entity's stated classes, which may contradict each other, to the most specific ones that fit together."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from kg_sentiment.graph.base import Graph
from kg_sentiment.graph.schema import DBPEDIA, GraphSchema
from kg_sentiment.graph.terms import local_name

FAMILIES = ("Place", "Organisation", "Person", "Work", "Product", "Affliction", "Character")  # earlier ones win ties
NAME_FAMILIES = frozenset(FAMILIES) - {"Affliction"}
_OTHER_FAMILY = "Thing"
# In votes, of which each stated class has one: having a class's typical properties, and lacking them.
_PROPERTY_VOTES, _MISSING_PROPERTY_VOTES = 1.5, -0.25


class Classification(NamedTuple):
    """An entity's stated `types` that fit together, the most specific of them, and what kind of thing they make it."""

    types: tuple[str, ...]
    subtypes: tuple[str, ...]
    family: str | None
    is_name: bool
    is_region: bool = False
    is_band: bool = False


def classify_closure(classes: Collection[str], is_common_noun: bool, schema: GraphSchema = DBPEDIA) -> Classification:
    """Classify by classes that come with all their superclasses and no tree: all but the broad ones are subtypes."""
    family = next((family for family in FAMILIES if _is_in(schema, family, classes)), None)
    broad = ("ignored", "general", "broad")
    subtypes = tuple(name for name in classes if not any(_is_in(schema, group, [name]) for group in broad))
    return Classification(tuple(classes), subtypes, family, family in NAME_FAMILIES if classes else not is_common_noun)


class Classifier:
    """Classifies a graph's entities: their stated classes vote for a family, then for its most specific classes."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._schema, self._tree = graph, graph.schema, graph.class_tree()
        # Few classes describe many entities.
        self._lineage, self._family = cache(self._find_lineage), cache(self._find_family)
        self._leaves, self._vote = cache(self._find_leaves), cache(self._count_votes)
        self._testable = cache(self._find_testable)

    def classify(self, is_common_noun: Mapping[str, bool], check_properties: bool = False) -> dict[str, Classification]:
        """Classify the entities that are the keys; the values tell whether their labels read as common nouns.

        With `check_properties`, the graph is asked for the typical properties of those whose classes conflict.
        """
        types = self._graph.types(is_common_noun)
        disputed = [iri for iri, stated in types.items() if check_properties and len(self._leaves(stated)) > 1]
        confirmed: dict[str, frozenset[str]] = dict.fromkeys(disputed, frozenset())
        for name, properties in self._schema.typical_properties.items():
            suspects = [iri for iri in disputed if any(name in self._testable(stated) for stated in types[iri])]
            for predicate in properties:
                found = self._graph.values(suspects, predicate)
                confirmed |= {iri: confirmed[iri] | {name} for iri, values in found.items() if values}
        return {iri: self._vote(stated, is_common_noun[iri], confirmed.get(iri)) for iri, stated in types.items()}

    def _find_lineage(self, name: str) -> set[str]:
        """The class and all above it."""
        found, pending = {name}, [name]
        while pending:
            parents = set(self._tree.get(pending.pop(), ())) - found
            found |= parents
            pending += parents
        return found

    def _find_testable(self, name: str) -> set[str]:
        """Those of the class's lineage that have typical properties, as the schema names them."""
        return self._schema.typical_properties.keys() & _forms(self._lineage(name))

    def _find_family(self, name: str) -> str | None:
        lineage = self._lineage(name)
        for family in ("Character", *FAMILIES):  # the ontology of 2016 makes a character a person too
            if _is_in(self._schema, family, lineage):
                return family
        is_known = name.startswith(self._schema.ontologies) and name in self._tree
        return _OTHER_FAMILY if is_known and not _is_in(self._schema, "agent", lineage) else None

    def _find_leaves(self, stated: tuple[str, ...]) -> list[str]:
        above = {name: self._lineage(name) for name in stated}
        return [one for one in above if not any(one in above[other] and other not in above[one] for other in above)]

    def _count_votes(self, stated: tuple[str, ...], is_common: bool, confirmed: frozenset | None) -> Classification:
        schema = self._schema
        families = {name: self._family(name) for name in stated if not _is_in(schema, "ignored", [name])}
        votes: Counter[str] = Counter(family for family in families.values() if family)

        def property_votes(names: Iterable[str]) -> float:
            tested = set().union(*map(self._testable, names)) if confirmed is not None else ()
            return sum(_PROPERTY_VOTES if name in (confirmed or ()) else _MISSING_PROPERTY_VOTES for name in tested)

        def rank(family: str) -> tuple:
            members = [name for name in families if families[name] == family]
            total = votes[family] + 2 * max(property_votes(members), 0)
            return is_common and family not in NAME_FAMILIES, total, -(*FAMILIES, _OTHER_FAMILY).index(family)

        family = max(votes, key=rank, default=None)
        leaves = self._leaves(tuple(name for name in families if families[name] == family))
        if family != "Person":  # a person can have several roles
            support = {leaf: len(self._lineage(leaf).intersection(stated)) + property_votes([leaf]) for leaf in leaves}
            leaves = [leaf for leaf in leaves if support[leaf] == max(support.values())]
        subtypes = tuple(leaf for leaf in leaves if not _is_in(schema, "general", [leaf]))
        return Classification(
            types=tuple(name for name in families if any(name in self._lineage(leaf) for leaf in leaves)),
            subtypes=subtypes,
            family=family,
            is_name=family in NAME_FAMILIES if family else not is_common,
            is_region=_is_in(schema, "region", stated),
            is_band=_is_in(schema, "band", subtypes[:1]),
        )


def _forms(classes: Collection[str]) -> set[str]:
    """The ways in which a schema may name the classes: by IRI, or by its end."""
    return {*classes, *map(local_name, classes)}


def _is_in(schema: GraphSchema, group: str, classes: Collection[str]) -> bool:
    return not _forms(classes).isdisjoint(schema.classes.get(group, ()))
