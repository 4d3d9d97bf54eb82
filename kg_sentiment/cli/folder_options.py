"""What `adapt` and `report` have in common: their options, and the run from posts to an output folder."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from kg_sentiment.adapt.options import Options
from kg_sentiment.cli.file_guard import input_files
from kg_sentiment.cli.graph_options import GraphChoice, graph_options
from kg_sentiment.cli.link_options import LinkChoice, link_options
from kg_sentiment.cli.post_options import (
    group_column_option,
    scheduler_option,
    text_column_option,
    towards_column_option,
)
from kg_sentiment.errors import SettingError
from kg_sentiment.graph.settings import checked_iri

logger = logging.getLogger(__name__)

out_option = click.option(
    "--out", metavar="DIR", required=True, help="The folder for the lexicon, the scores and the report."
)
_OPTIONS: tuple[Callable[..., Any], ...] = (
    text_column_option,
    towards_column_option,
    click.option("--date-column", metavar="NAME", help="For sentiment over time. Found if only one column has dates."),
    click.option(
        "--date-order",
        type=click.Choice(("day-first", "month-first"), case_sensitive=False),
        help="For dates such as 01/02/2024, if no other date settles it.",
    ),
    group_column_option("For sentiment by group."),
    click.option("--roll-up", metavar="PROPERTY", help="Sum up the entities by a property, such as dbo:party."),
    click.option("--count-once", is_flag=True, help="Count a post and its repeats or retweets as one."),
    scheduler_option,
    link_options,
    graph_options(),
)


def folder_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options that a command passes on to `run_into_folder`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def run_into_folder(
    options: Options,
    pins: dict[str, float | None],
    *,
    posts: tuple[str, ...],
    out: str,
    lexicon: str,
    text_column: tuple[str, ...],
    towards_column: str | None,
    date_column: str | None,
    date_order: str | None,
    group_column: str | None,
    roll_up: str | None,
    count_once: bool,
    scheduler: str | None,
    link_choice: LinkChoice,
    graph_choice: GraphChoice,
    label_column: str | None = None,
    label_map: str | None = None,
) -> None:
    from kg_sentiment.adapt.labels import labels_in
    from kg_sentiment.adapt.priors import in_language
    from kg_sentiment.job import run_job
    from kg_sentiment.lexicon import Lexicon
    from kg_sentiment.runs.analysis import Subject
    from kg_sentiment.runs.layout import REPORT, run_folder
    from kg_sentiment.runs.run import Run
    from kg_sentiment.runs.slices import Slicing
    from kg_sentiment.stream import connect, stream_files
    from kg_sentiment.tables import find_column

    if roll_up is not None and checked_iri(roll_up) and graph_choice.source is None:
        raise SettingError(f"A roll-up by {roll_up} needs a graph. Give --graph.")
    if label_map is not None and label_column is None:
        raise SettingError("A --label-map says what labels mean. Name their column with --label-column.")
    with connect(scheduler) as client:
        stream = stream_files(posts, text_column, client)
        towards = None if towards_column is None else find_column(stream.columns, towards_column, stream.name)
        slicing = Slicing(date_column, group_column, date_order, count_once).checked(stream)
        settings = {**vars(slicing), "roll_up": roll_up, "label_column": label_column, **link_choice.settings}
        folder = run_folder(Path(out), str(click.get_current_context().command.name), settings, input_files())
        folder.check()
        prior = in_language(Lexicon.load(lexicon), options.language).with_pins(pins)
        labels = None if label_column is None else labels_in(stream, label_column, label_map)
        earlier = Run.beside(lexicon) if options.method == "none" else None
        baseline = earlier.baseline if earlier else None
        with graph_choice.open(posts[0]) as graph:
            linker = link_choice.linker(graph, graph_choice.settings["cache"])
            if graph is None and options.method == "auto":
                logger.info("No --graph was given, so the lexicon is adapted on context alone.")
            subject = Subject(Path(stream.name).name, lexicon, slicing, graph, roll_up, baseline, towards)
            analysis = run_job(
                stream, prior, options, linker, subject, folder, labels, earlier.themes_file if earlier else None
            )

    changed = "" if analysis.is_frozen else f" and changed {len(analysis.adaptation.changes):,} terms"
    logger.info(f"Scored {analysis.counts['total']:,} posts{changed}. Open {Path(out, REPORT)}.")
    if drift := analysis.drift:
        logger.log(logging.WARNING if drift.is_large else logging.INFO, drift.describe())
    elif analysis.is_frozen:
        logger.info(f"Drift was not measured: {lexicon} is no output folder of adapt, which records its posts' words.")
    analysis.adaptation.linked.require_complete()
