"""From an entity's stated classes, which may contradict each other, to the most specific ones that fit together."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from kg_sentiment.graph.base import MAX_CLASS_DEPTH, Graph
from kg_sentiment.graph.schema import DBPEDIA, FAMILIES, GraphSchema
from kg_sentiment.graph.terms import local_name

NAME_FAMILIES = frozenset(FAMILIES) - {"Affliction", "Thing"}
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
        self._graph, self._schema = graph, graph.schema
        self._tree: dict[str, tuple[str, ...]] = {}
        # Few classes describe many entities.
        self._lineage, self._family = cache(self._find_lineage), cache(self._find_family)
        self._leaves, self._vote = cache(self._find_leaves), cache(self._count_votes)
        self._testable = cache(self._find_testable)

    def classify(self, is_common_noun: Mapping[str, bool], check_properties: bool = False) -> dict[str, Classification]:
        """Classify the entities that are the keys; the values tell whether their labels read as common nouns.

        With `check_properties`, the graph is also asked for people's roles, and for the typical properties of those
        whose classes conflict.
        """
        types = self._graph.types(is_common_noun)
        is_ignored = {name: _is_in(self._schema, "ignored", [name]) for name in set().union(*types.values())}
        types = {iri: tuple(name for name in stated if not is_ignored[name]) for iri, stated in types.items()}
        self._tree |= self._graph.class_tree(name for name, ignored in is_ignored.items() if not ignored)
        disputed = [iri for iri, stated in types.items() if check_properties and len(self._leaves(stated)) > 1]
        confirmed: dict[str, frozenset[str]] = dict.fromkeys(disputed, frozenset())
        for name, properties in self._schema.typical_properties.items():
            suspects = [iri for iri in disputed if any(name in self._testable(stated) for stated in types[iri])]
            for predicate in properties:
                facts = self._graph.values(suspects, predicate)
                confirmed |= {iri: confirmed[iri] | {name} for iri, values in facts.items() if values}
        found = {iri: self._vote(stated, is_common_noun[iri], confirmed.get(iri)) for iri, stated in types.items()}
        return self._with_readable_subtypes(found) if check_properties else found

    def _with_readable_subtypes(self, found: dict[str, Classification]) -> dict[str, Classification]:
        """Let people's roles stand for their classes, and drop subtypes that have only a serial number."""
        people = [iri for iri in found if found[iri].family == "Person"]
        roles = [self._graph.values(people, predicate) for predicate in self._schema.roles]
        options = {iri: [*(values.get(iri, ()) for values in roles), found[iri].subtypes] for iri in found}
        opaque = {
            name for lists in options.values() for names in lists for name in names if self._schema.is_opaque(name)
        }
        nameless = opaque.difference(self._graph.serial_labels(opaque))
        for iri, lists in options.items():
            readable = (tuple(name for name in names if name not in nameless) for names in lists)
            subtypes = next(filter(None, readable), ())
            found[iri] = found[iri]._replace(types=tuple(dict.fromkeys(found[iri].types + subtypes)), subtypes=subtypes)
        return found

    def _find_lineage(self, name: str) -> dict[str, int]:
        """The class and those above it, each with its distance."""
        distances, level = {name: 0}, {name}
        for distance in range(1, MAX_CLASS_DEPTH + 1):
            level = {parent for child in level for parent in self._tree.get(child, ())} - distances.keys()
            distances |= dict.fromkeys(level, distance)
        return distances

    def _find_testable(self, name: str) -> set[str]:
        """Those of the class's lineage that have typical properties, as the schema names them."""
        return self._schema.typical_properties.keys() & _forms(self._lineage(name))

    def _find_family(self, name: str) -> str | None:
        """The family of the nearest root. In Wikidata, most classes lead to several in the end."""
        lineage = self._lineage(name)
        for distance in range(max(lineage.values()) + 1):
            level = [above for above in lineage if lineage[above] == distance]
            if family := next((family for family in FAMILIES if _is_in(self._schema, family, level)), None):
                return family
        is_known = name.startswith(self._schema.ontologies) and name in self._tree
        return "Thing" if is_known and not _is_in(self._schema, "agent", lineage) else None

    def _find_leaves(self, stated: tuple[str, ...]) -> list[str]:
        above = {name: self._lineage(name) for name in stated}
        return [one for one in above if not any(one in above[other] and other not in above[one] for other in above)]

    def _count_votes(self, stated: tuple[str, ...], is_common: bool, confirmed: frozenset | None) -> Classification:
        schema = self._schema
        # Today's DBpedia puts Person under Animal. Such a class above a name's says nothing against it.
        above_names = {above for name in stated if self._family(name) in NAME_FAMILIES for above in self._lineage(name)}
        families = {name: self._family(name) for name in stated}
        families = {name: family for name, family in families.items() if family != "Thing" or name not in above_names}
        votes: Counter[str] = Counter(family for family in families.values() if family)

        def property_votes(names: Iterable[str]) -> float:
            tested = set().union(*map(self._testable, names)) if confirmed is not None else ()
            return sum(_PROPERTY_VOTES if name in (confirmed or ()) else _MISSING_PROPERTY_VOTES for name in tested)

        def rank(family: str) -> tuple:
            members = [name for name in families if families[name] == family]
            total = votes[family] + 2 * max(property_votes(members), 0)
            return is_common and family not in NAME_FAMILIES, total, -FAMILIES.index(family)

        family = max(votes, key=rank, default=None)
        leaves = self._leaves(tuple(name for name in families if families[name] == family))
        if family != "Person":  # a person can have several roles
            support = {leaf: len(self._lineage(leaf).keys() & stated) + property_votes([leaf]) for leaf in leaves}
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
    members = schema.classes.get(group, ())
    starts = tuple(member[:-1] for member in members if member.endswith("*"))
    return not _forms(classes).isdisjoint(members) or any(name.startswith(starts) for name in classes)
