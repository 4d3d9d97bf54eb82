import json
import sys
from typing import TYPE_CHECKING

import click

from kg_sentiment.cli.graph_options import GraphChoice, graph_options
from kg_sentiment.cli.post_options import lexicon_option
from kg_sentiment.graph.settings import MAX_LENGTH

if TYPE_CHECKING:
    from kg_sentiment.explain.base import Explanation


@click.command()
@click.argument("texts", metavar="[TEXT]...", nargs=-1)
@lexicon_option()
@click.option("--term", "terms", metavar="TERM", multiple=True, help="Why this term changed. Can be repeated.")
@click.option("--entities", nargs=2, metavar="A B", help="The paths between two entities, by name or IRI.")
@click.option(
    "--max-length", type=click.IntRange(1, MAX_LENGTH), default=3, show_default=True, help="K, the longest path."
)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each explanation.")
@graph_options()
def explain(
    texts: tuple[str, ...],
    lexicon: str,
    terms: tuple[str, ...],
    entities: tuple[str, str] | None,
    max_length: int,
    as_json: bool,
    graph_choice: GraphChoice,
) -> None:
    """Show why a post has its score, why a term changed, or how two entities are related.

    Each TEXT is one post, in quotes; - reads one from standard input.
    """
    if not (texts or terms or entities):
        raise click.UsageError("There is nothing to explain. Give a post in quotes, --term or --entities.")
    from kg_sentiment.explain import explain_post, explain_relation, explain_term

    texts = tuple(sys.stdin.read().strip() if text == "-" else text for text in texts)
    found: list[Explanation] = [explain_post(lexicon, text) for text in texts]
    found += [explain_term(lexicon, term) for term in terms]
    if entities:
        with graph_choice.open() as graph:
            found.append(explain_relation(graph, *entities, max_length))
    click.echo("\n".join(json.dumps(one.to_dict()) for one in found) if as_json else "\n\n".join(map(str, found)))
