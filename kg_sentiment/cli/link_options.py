"""The options of every command that links entities."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kg_sentiment.graph import Graph

if TYPE_CHECKING:
    from kg_sentiment.linking import Linker

# Keyed by the parameters of `Linker`.
_OPTIONS = {
    "targets": click.option(
        "--targets",
        metavar="FILE",
        multiple=True,
        type=click.Path(path_type=Path),
        help="Names to pin, forbid or track: a table with the columns name and target. May be repeated.",
    ),
    "ner": click.option("--ner", metavar="MODEL", help="A spaCy model whose entities count as further evidence."),
    "spotlight": click.option(
        "--spotlight", metavar="URL", help="Send every post to this DBpedia Spotlight to link it."
    ),
    "min_confidence": click.option(
        "--min-confidence", type=float, metavar="P", help="Drop links that are less sure.  [default: 0.3]"
    ),
}


@dataclass(frozen=True, repr=False)
class LinkChoice:
    """The linking options that were given. Spotlight's URL may hold credentials: never print it."""

    settings: dict[str, Any]

    def linker(self, graph: Graph | None, cache: Path | None = None) -> "Linker | None":
        """The linker, or None if there is neither a graph nor a linking option."""
        from kg_sentiment.linking import Linker

        return Linker(graph, cache=cache, **self.settings) if graph or self.settings else None


def link_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options to a command, which receives them as one `LinkChoice` called `link_choice`."""

    @functools.wraps(command)
    def with_choice(**arguments: Any) -> Any:
        settings = {name: value for name in _OPTIONS if (value := arguments.pop(name)) not in (None, ())}
        return command(link_choice=LinkChoice(settings), **arguments)

    for option in reversed(_OPTIONS.values()):
        option(with_choice)
    return with_choice
