from pathlib import Path
from typing import Any

import click

from kg_sentiment.adapt.options import METHODS, MODES, MOST_ITERATIONS, PATH_READINGS, Options
from kg_sentiment.cli.file_guard import input_files
from kg_sentiment.cli.graph_options import GraphChoice, graph_options
from kg_sentiment.cli.link_options import LinkChoice, link_options
from kg_sentiment.cli.post_options import (
    group_column_option,
    label_map_option,
    language_option,
    lexicon_option,
    teacher_option,
    text_column_option,
)


def _choice(name: str, choices: tuple[str, ...], help_text: str, **settings: Any) -> Any:
    kind = click.Choice(choices, case_sensitive=False)
    return click.option(f"--{name}", type=kind, show_default=True, help=help_text, **settings)


@click.command()
@click.argument("labelled", metavar="LABELLED", nargs=-1, required=True)
@click.option(
    "--posts", "corpus", metavar="POSTS", multiple=True, help="All the posts, if LABELLED is a sample of them."
)
@lexicon_option(multiple=True, default=["default"], help="A lexicon to measure. Can be repeated.")
@_choice("method", METHODS, "How to adapt each lexicon. Can be repeated.", multiple=True, default=[Options.method])
@_choice("mode", MODES, "Can be repeated.", multiple=True, default=[Options.mode])
@text_column_option
@click.option("--label-column", metavar="NAME", help="The column of labels, where several could be it.")
@label_map_option
@click.option("--use-labels", is_flag=True, help="Also measure what learning from the labels adds.")
@teacher_option
@language_option
@group_column_option("For sentiment shares by group.")
@_choice("protocol", ("corpus", "paper"), "Adapt on all posts, or on training folds only.", default="corpus")
@click.option("--folds", type=click.IntRange(min=2), metavar="N", help="Of the paper's protocol.  [default: 10]")
@click.option("--repeats", type=click.IntRange(min=1), metavar="N", help="Of the paper's protocol.  [default: 30]")
@click.option("--iterations", type=click.IntRange(1, MOST_ITERATIONS), default=Options.iterations, help="As for adapt.")
@click.option("--max-length", metavar="K", default=Options.max_length, help="As for adapt.")
@_choice("stronger-tie", PATH_READINGS, "As for adapt.", default=Options.stronger_tie)
@click.option("--out", metavar="DIR", type=click.Path(file_okay=False), help="Also write the full tables here, as CSV.")
@click.option("--json", "as_json", is_flag=True, help="Print everything as JSON.")
@link_options
@graph_options()
def evaluate(
    labelled: tuple[str, ...],
    corpus: tuple[str, ...],
    lexicon: tuple[str, ...],
    method: tuple[str, ...],
    mode: tuple[str, ...],
    text_column: tuple[str, ...],
    label_column: str | None,
    group_column: str | None,
    out: str | None,
    as_json: bool,
    link_choice: LinkChoice,
    graph_choice: GraphChoice,
    **settings: Any,
) -> None:
    """Measure whether adapting helps, and correct the sentiment shares with your labels.

    LABELLED holds posts and a column of labels, which may be empty outside a random sample. Each lexicon is measured
    as it is, and adapted by each method. No post is scored by a lexicon that learnt from its label.
    """
    from kg_sentiment.evaluate import evaluate as run
    from kg_sentiment.evaluate.evaluation import evaluation_folder
    from kg_sentiment.evaluate.files import read_labelled

    if out is not None:
        evaluation_folder(Path(out), input_files()).check()
    texts, labels, groups = read_labelled(
        labelled, text_column, label_column, group_column, settings["label_map"], corpus
    )
    with graph_choice.open((corpus or labelled)[0]) as graph:
        linker = link_choice.linker(graph, graph_choice.settings["cache"])
        found = run(
            texts, labels, lexicons=lexicon, methods=method, modes=mode, linker=linker, groups=groups, **settings
        )
    click.echo(found.to_json() if as_json else found)
    if out is not None:
        found.save(out)
