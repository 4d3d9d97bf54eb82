"""The settings of an adaptation."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

from kg_sentiment.errors import SettingError

METHODS = ("auto", "none", "context", "concepts", "relations", "so-pmi")
MODES = ("update", "expand", "both")
PATH_READINGS = ("more", "fewer")
MOST_ITERATIONS = 20


@dataclass(frozen=True)
class Options:
    method: str = "auto"
    mode: str = "both"  # change the scores of listed terms, add terms, or both
    iterations: int = 2  # of `relations` and `auto`
    max_length: int = 3  # of the paths between entities
    stronger_tie: str = "more"  # whether more paths tie two entities closer (the paper's equation) or fewer (its prose)
    teacher: Any = "auto"  # of `auto`: anything that `load_teacher` takes
    language: str | None = None  # of the posts; by default the lexicon's
    read_all: bool = False  # the teacher reads every post, and not a sample

    def __post_init__(self) -> None:
        for name, choices in (("method", METHODS), ("mode", MODES), ("stronger_tie", PATH_READINGS)):
            if getattr(self, name) not in choices:
                raise SettingError(f"The {name} is {getattr(self, name)!r}; use one of {', '.join(choices)}.")
        if not isinstance(self.iterations, Integral) or not 1 <= self.iterations <= MOST_ITERATIONS:
            raise SettingError(f"The iterations are {self.iterations!r}; use a whole number up to {MOST_ITERATIONS}.")

    @property
    def updates(self) -> bool:
        return self.mode != "expand"

    @property
    def expands(self) -> bool:
        return self.mode != "update"

    @property
    def learns_from_graph(self) -> bool:
        return self.method in ("auto", "concepts", "relations")

    @property
    def counts_paths(self) -> bool:
        return self.method in ("auto", "relations")
