import logging
from typing import Any

import click

from kg_sentiment.adapt.options import METHODS, MODES, MOST_ITERATIONS, PATH_READINGS, Options
from kg_sentiment.cli.graph_options import GraphChoice, graph_options
from kg_sentiment.cli.post_options import lexicon_option, posts_argument, scheduler_option, text_column_option

logger = logging.getLogger(__name__)


def _parse_pins(ctx: click.Context, param: click.Parameter, pins: tuple[str, ...]) -> dict[str, float | None]:
    scores: dict[str, float | None] = {}
    for pin in pins:
        term, _, score = pin.rpartition("=")
        try:
            scores |= {term: float(score)} if term else {pin: None}
        except ValueError:
            scores[pin] = None  # an emoticon such as >=(
    return scores


def _choice(name: str, choices: tuple[str, ...], help_text: str) -> Any:
    kind = click.Choice(choices, case_sensitive=False)
    default = getattr(Options, name.replace("-", "_"))
    return click.option(f"--{name}", type=kind, default=default, show_default=True, help=help_text)


@click.command()
@posts_argument
@click.option("--out", metavar="DIR", required=True, help="The folder for the lexicon, the scores and the report.")
@lexicon_option()
@_choice("method", METHODS, "How to adapt.")
@_choice("mode", MODES, "Change the scores of listed terms, add terms, or both.")
@click.option(
    "--pin", "pins", metavar="TERM[=SCORE]", multiple=True, callback=_parse_pins, help="A term to leave alone."
)
@text_column_option
@click.option("--iterations", type=click.IntRange(1, MOST_ITERATIONS), default=Options.iterations, show_default=True)
@click.option("--max-length", metavar="K", default=Options.max_length, show_default=True, help="The longest path.")
@_choice("stronger-tie", PATH_READINGS, "Whether more paths tie two entities closer, or fewer.")
@scheduler_option
@click.option("--targets", metavar="FILE")
@graph_options()
def adapt(
    posts: tuple[str, ...],
    out: str,
    lexicon: str,
    pins: dict[str, float | None],
    text_column: str | None,
    scheduler: str | None,
    targets: str | None,
    graph_choice: GraphChoice,
    **settings: Any,
) -> None:
    """Adapt a lexicon to posts, score them, and give the reason for each change.

    POSTS is one or more files or folders, or - for standard input.
    """
    from kg_sentiment.adapt import pipeline
    from kg_sentiment.lexicon import Lexicon
    from kg_sentiment.linking import Linker
    from kg_sentiment.runs.folder import write_folder
    from kg_sentiment.stream import connect, stream_files

    options = Options(**settings)
    with connect(scheduler) as client:
        stream = stream_files(posts, text_column, client)
        prior = Lexicon.load(lexicon).with_pins(pins)
        with graph_choice.open(posts[0]) as graph:
            linker = Linker(graph, targets) if graph or targets else None
            if graph is None and options.method == "auto":
                logger.info("No --graph was given, so the lexicon is adapted on context alone.")
            adaptation = pipeline.adapt(stream, prior, options, linker)
            summary = write_folder(stream, adaptation, out, graph, lexicon)
    logger.info(
        f"Scored {summary['posts']['total']:,} posts and changed {summary['changed_terms']:,} terms. See {out}."
    )
    if adaptation.paths and graph and not graph.allow_partial:
        adaptation.paths.require_complete()
