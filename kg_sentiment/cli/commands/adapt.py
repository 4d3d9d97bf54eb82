from dataclasses import fields
from typing import Any

import click

from kg_sentiment.adapt.options import METHODS, MODES, MOST_ITERATIONS, PATH_READINGS, Options
from kg_sentiment.cli.folder_options import folder_options, out_option, run_into_folder
from kg_sentiment.cli.post_options import (
    label_map_option,
    language_option,
    lexicon_option,
    posts_argument,
    teacher_option,
)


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
@out_option
@lexicon_option()
@_choice("method", METHODS, "How to adapt.")
@_choice("mode", MODES, "Change the scores of listed terms, add terms, or both.")
@teacher_option
@click.option("--read-all", is_flag=True, help="Have the teacher read every post. Slow without --scheduler.")
@language_option
@click.option("--label-column", metavar="NAME", help="Learn from these labels too. An empty cell is no label.")
@label_map_option
@click.option(
    "--pin", "pins", metavar="TERM[=SCORE]", multiple=True, callback=_parse_pins, help="A term to leave alone."
)
@click.option("--iterations", type=click.IntRange(1, MOST_ITERATIONS), default=Options.iterations, show_default=True)
@click.option("--max-length", metavar="K", default=Options.max_length, show_default=True, help="The longest path.")
@_choice("stronger-tie", PATH_READINGS, "Whether more paths tie two entities closer, or fewer.")
@folder_options
def adapt(pins: dict[str, float | None], **arguments: Any) -> None:
    """Adapt a lexicon to posts, score them, and give the reason for each change.

    POSTS is one or more files or folders, or - for standard input.
    """
    settings = {field.name: arguments.pop(field.name) for field in fields(Options)}
    run_into_folder(Options(**settings), pins, **arguments)
