"""The settings that change a graph's answers."""

import re
from dataclasses import dataclass, field

from kg_sentiment.errors import SettingError
from kg_sentiment.graph.schema import DBPEDIA, GraphSchema
from kg_sentiment.graph.terms import expand, is_absolute_iri

DEFAULT_EXCLUDED = DBPEDIA.excluded
MAX_LENGTH = 6
MAX_POPULARITY = 100_000
STRATEGIES = ("auto", "joins", "patterns", "neighbours")


@dataclass(frozen=True)
class View:
    """The part of a graph that is looked at.

    Attributes:
        language: The tag of the names to use, besides untagged ones. Empty until it is chosen.
        excluded: Predicates that paths do not follow. A final `*` stands for any ending.
        namespace: If not empty, only predicates and classes that start with it count.
        schema: The graph's schema. Until that is recognised, what the user adds to it.
    """

    language: str = ""
    excluded: tuple[str, ...] = DEFAULT_EXCLUDED
    namespace: str = ""
    schema: GraphSchema = field(default_factory=GraphSchema)

    def __post_init__(self) -> None:
        if self.language and not re.fullmatch(r"[A-Za-z]+(-[A-Za-z0-9]+)*", self.language):
            raise SettingError(f"{self.language!r} is no language tag. Give one such as en or pt-BR.")
        object.__setattr__(self, "language", self.language.lower())
        object.__setattr__(self, "excluded", tuple(sorted({checked_iri(name) for name in self.excluded})))
        object.__setattr__(self, "namespace", self.namespace and checked_iri(self.namespace))

    @property
    def excluded_starts(self) -> tuple[str, ...]:
        return tuple(name[:-1] for name in self.excluded if name.endswith("*"))

    @property
    def excluded_exactly(self) -> tuple[str, ...]:
        return tuple(name for name in self.excluded if not name.endswith("*"))

    @property
    def languages(self) -> tuple[str, ...]:
        """The tags of the names that count, the best first."""
        return self.language, "", *self.schema.languages

    @property
    def path_settings(self) -> list[object]:
        """The settings on which paths depend, as the cache's keys hold them."""
        pattern = self.schema.non_entity_pattern
        return [self.excluded, self.namespace, *([pattern] if pattern != DBPEDIA.non_entity_pattern else [])]

    def follows(self, predicate: str) -> bool:
        """Tell whether paths may use this predicate."""
        is_excluded = predicate in self.excluded or predicate.startswith(self.excluded_starts)
        return predicate.startswith(self.namespace) and not is_excluded


def checked_iri(name: str) -> str:
    """Return the full IRI of a predicate, namespace or graph that was given as a setting."""
    iri = expand(name)
    if not is_absolute_iri(iri):
        raise SettingError(f"{name!r} is no IRI. Write it in full, or with a well-known prefix as in dbo:party.")
    return iri


def check_length(max_length: int) -> None:
    if not 1 <= max_length <= MAX_LENGTH:
        raise SettingError(f"A path length of {max_length} is out of range. Choose 1 to {MAX_LENGTH}.")
