"""From an entity's stated classes, which may contradict each other, to the most specific ones that fit together."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from kg_sentiment.graph import Graph
from kg_sentiment.graph.terms import PREFIXES
from kg_sentiment.linking.words import PLAIN_BELOW
from kg_sentiment.text import english

# Classes are known by the end of their IRI, which DBpedia, FOAF and schema.org share. Earlier families win ties.
_FAMILIES = {
    "Place": ("Place", "Location"),
    "Organisation": ("Organisation", "Organization"),
    "Person": ("Person",),
    "Work": ("Work", "CreativeWork"),
    "Product": ("Product", "Device", "MeanOfTransportation"),
    "Affliction": ("Disease", "NaturalEvent"),
    "Character": ("FictionalCharacter",),
}
NAME_FAMILIES = ("Place", "Organisation", "Person", "Work", "Product", "Character")
_TOO_GENERAL = {"Thing", "Agent", "Person", "Place", "Location"}
_BROAD = {"Organisation", "PopulatedPlace", "Settlement", "Region", "Work", "Event", "ArchitecturalStructure"}

# The properties that show an entity to be of a class. They are asked for only where classes conflict.
_SIGNS = {
    "Person": ("birthPlace", "almaMater", "occupation"),
    "Company": ("industry", "product", "keyPerson"),
    "SportsTeam": ("league",),
    "SoccerClub": ("ground",),
    "Band": ("bandMember", "formerBandMember"),
    "Country": ("currency",),
    "AdministrativeRegion": ("capital", "largestCity"),
    "Place": ("timeZone",),
    "Work": ("author", "director", "artist", "starring"),
}
_SIGN_VOTES, _MISSING_SIGN_VOTES = 1.5, -0.25


class Typing(NamedTuple):
    types: tuple[str, ...]  # the stated classes that fit together
    subtypes: tuple[str, ...]
    family: str | None
    is_name: bool


@lru_cache(maxsize=4096)
def local_name(iri: str) -> str:
    return re.split("[/#:]", iri.rstrip("/#"))[-1]


def is_common_noun(label: str) -> bool:
    """Whether a label reads as a thing's, as "Cancer" and "Nuclear power" do, and "Best Buy" and "Paris" do not."""
    if any(map(str.isupper, label[1:])) or "(" in label:
        return False
    share = english().capitalised_share(label.lower())
    return " " in label or label[:1].islower() or (share is not None and share < PLAIN_BELOW)


def typing_without_tree(closure: Collection[str], label: str) -> Typing:
    """For classes that come with all their superclasses and no tree: all but the broad ones count as subtypes."""
    names = set(map(local_name, closure))
    family = next((family for family, roots in _FAMILIES.items() if names.intersection(roots)), None)
    subtypes = tuple(name for name in closure if local_name(name) not in _TOO_GENERAL | _BROAD)
    return Typing(tuple(closure), subtypes, family, family in NAME_FAMILIES if closure else not is_common_noun(label))


class Classes:
    """A graph's class tree."""

    def __init__(self, tree: Mapping[str, Collection[str]]) -> None:
        self._tree = tree
        # Few classes describe many entities.
        self._lineage, self._names = cache(self._find_lineage), cache(self._find_names)
        self._family, self._leaves, self._typing = cache(self._find_family), cache(self._find_leaves), cache(self._vote)

    def typing(self, stated: tuple[str, ...], label: str, shown: frozenset[str] | None = None) -> Typing:
        """Let the stated classes vote for a family, then for its most specific classes.

        `shown` holds the local names of the classes whose properties the entity has, if they were asked for.
        """
        return self._typing(stated, is_common_noun(label), shown)

    def settle(
        self, graph: Graph, types: Mapping[str, tuple[str, ...]], labels: Mapping[str, str]
    ) -> dict[str, Typing]:
        """Type the entities, asking for the properties of those whose classes conflict."""
        disputed = [iri for iri, stated in types.items() if len(stated) > 1 and len(self._leaves(stated)) > 1]
        shown: dict[str, frozenset[str]] = dict.fromkeys(disputed, frozenset())
        for name, signs in _SIGNS.items():
            suspects = [iri for iri in disputed if any(name in self._names(stated) for stated in types[iri])]
            for sign in signs:
                facts = graph.values(suspects, PREFIXES["dbo"] + sign)
                shown |= {iri: shown[iri] | {name} for iri, values in facts.items() if values}
        return {iri: self.typing(stated, labels[iri], shown.get(iri)) for iri, stated in types.items()}

    def _find_lineage(self, name: str) -> set[str]:
        """The class and all above it."""
        found, pending = {name}, [name]
        while pending:
            parents = set(self._tree.get(pending.pop(), ())) - found
            found |= parents
            pending += parents
        return found

    def _find_names(self, name: str) -> set[str]:
        return set(map(local_name, self._lineage(name)))

    def _find_family(self, name: str) -> str | None:
        names = self._names(name)
        if "FictionalCharacter" in names:
            return "Character"
        if family := next((family for family, roots in _FAMILIES.items() if names.intersection(roots)), None):
            return family
        is_placed = name.startswith(PREFIXES["dbo"]) and name in self._tree and "Agent" not in names
        return "Thing" if is_placed else None

    def _find_leaves(self, stated: tuple[str, ...]) -> list[str]:
        above = {name: self._lineage(name) for name in stated}
        return [
            name
            for name in above
            if not any(name in line and other not in above[name] for other, line in above.items())
        ]

    def _vote(self, stated: tuple[str, ...], is_common: bool, shown: frozenset[str] | None) -> Typing:
        families = {name: self._family(name) for name in stated if local_name(name) != "Thing"}
        votes: Counter[str] = Counter(family for family in families.values() if family)

        def signs(names: Iterable[str]) -> float:
            tested = _SIGNS.keys() & {local for name in names for local in self._names(name)}
            return 0 if shown is None else sum(_SIGN_VOTES if name in shown else _MISSING_SIGN_VOTES for name in tested)

        def standing(family: str) -> tuple:
            members = [name for name in families if families[name] == family]
            order = -list(_FAMILIES).index(family) if family in _FAMILIES else -len(_FAMILIES)
            return is_common and family not in NAME_FAMILIES, votes[family] + 2 * max(signs(members), 0), order

        family = max(votes, key=standing, default=None)
        leaves = self._leaves(tuple(name for name in families if families[name] == family))
        if family != "Person":  # a person can have several roles
            support = {leaf: len(self._lineage(leaf).intersection(stated)) + signs([leaf]) for leaf in leaves}
            leaves = [leaf for leaf in leaves if support[leaf] == max(support.values())]
        return Typing(
            tuple(name for name in families if any(name in self._lineage(leaf) for leaf in leaves)),
            tuple(leaf for leaf in leaves if local_name(leaf) not in _TOO_GENERAL),
            family,
            family in NAME_FAMILIES if family else not is_common,
        )
