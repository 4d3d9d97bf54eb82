"""The options of every command that takes a graph."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from kg_sentiment.graph import DEFAULT_EXCLUDED, Graph, open_graph
from kg_sentiment.graph.settings import STRATEGIES

cache_option = click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    help="The cache folder. By default $KG_SENTIMENT_CACHE, else cache/ in a checkout, else your cache folder.",
)

schema_option = click.option(
    "--schema",
    "graph_schema",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file that describes a vocabulary other than DBpedia's, Wikidata's, SKOS or schema.org.",
)

# Keyed by the parameters of `open_graph`, into whose `excluded` the flag no_default_exclusions is folded.
_OPTIONS = {
    "cache": cache_option,
    "dataset": click.option(
        "--dataset", metavar="NAME", help="The cache's name for this corpus. By default the file's."
    ),
    "refresh": click.option("--refresh", is_flag=True, help="Ask again for what is cached."),
    "offline": click.option("--offline", is_flag=True, help="Answer from the cache and send no request."),
    "allow_partial": click.option("--allow-partial", is_flag=True, help="Exit with 0 even if some pairs stay unknown."),
    "named_graph": click.option("--named-graph", metavar="IRI", help="The endpoint's graph to ask."),
    "language": click.option(
        "--graph-language",
        "graph_language",
        metavar="TAG",
        help="Language of names. By default the posts', if the graph has it.",
    ),
    "schema": schema_option,
    "excluded": click.option(
        "--exclude-predicate",
        "excluded",
        metavar="IRI",
        multiple=True,
        help="One more predicate that paths do not follow, such as dbo:country or 'dbp:*'. Can be repeated.",
    ),
    "no_default_exclusions": click.option(
        "--no-default-exclusions", is_flag=True, help="Let paths follow types, page links and the like."
    ),
    "namespace": click.option("--namespace", metavar="IRI", help="Use only predicates and classes that start so."),
    "strategy": click.option(
        "--strategy",
        type=click.Choice(STRATEGIES),
        default="auto",
        show_default=True,
        help="How an endpoint counts paths.",
    ),
    "budget": click.option("--budget", type=click.IntRange(min=0), metavar="N", help="The most requests to send."),
    "rate": click.option("--rate", type=float, metavar="N", help="The most requests a second."),
    "concurrency": click.option("--concurrency", type=int, metavar="N", help="The most requests at once."),
    "timeout": click.option("--timeout", type=float, metavar="SECONDS", help="How long to wait for one reply."),
    "contact": click.option(
        "--contact", metavar="ADDRESS", help="Your e-mail address or URL, for the endpoint's operator."
    ),
}


@dataclass(frozen=True, repr=False)
class GraphChoice:
    """The graph that the command line names, not yet opened. `source` may hold credentials: never print it."""

    source: str | None
    settings: dict[str, Any]

    @contextmanager
    def open(self, corpus: str | Path | None = None) -> Iterator[Graph | None]:
        """Yield the graph, or None if none was named. Without --dataset, the file `corpus` names the dataset."""
        if self.source is None:
            yield None
            return
        file_name = None if corpus is None else "stdin" if str(corpus) == "-" else Path(corpus).name
        dataset = self.settings["dataset"] or (file_name and Path(file_name.removesuffix(".gz")).stem)
        settings: dict[str, Any] = self.settings | {"dataset": dataset}
        with open_graph(self.source, **settings) as graph:
            yield graph


def graph_options(required: bool = False) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Add --graph and its settings to a command, which receives them as one `GraphChoice` called `graph_choice`."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def with_choice(graph: str | None, **arguments: Any) -> Any:
            settings = {
                name: arguments.pop(f"graph_{name}" if name in ("language", "schema") else name) for name in _OPTIONS
            }
            if not settings.pop("no_default_exclusions"):
                settings["excluded"] += DEFAULT_EXCLUDED
            return command(graph_choice=GraphChoice(graph, settings), **arguments)

        for option in reversed(_OPTIONS.values()):
            option(with_choice)
        sources = (
            "An index folder, an RDF file, a SPARQL endpoint's URL, or dbpedia or wikidata for the public endpoints."
        )
        return click.option("--graph", metavar="G", required=required, help=sources)(with_choice)

    return decorate
