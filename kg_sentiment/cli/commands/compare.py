from pathlib import Path

import click

from kg_sentiment.cli.file_guard import check_output_files


@click.command()
@click.argument("before")
@click.argument("after")
@click.option("--top", type=click.IntRange(min=0), default=50, show_default=True, help="How many terms; 0 for all.")
@click.option(
    "--min-support", type=click.IntRange(min=0), default=0, metavar="N", help="Leave out terms seen in fewer posts."
)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="A table. By default CSV is printed.")
def compare(before: str, after: str, top: int, min_support: int, out: Path | None) -> None:
    """List the terms that moved most between two lexicons.

    BEFORE and AFTER are each a built-in name, a lexicon's file, or a folder that `induce` or `adapt` wrote.
    """
    from kg_sentiment.induce.comparison import compare_lexicons
    from kg_sentiment.tables import write_table

    check_output_files(out)
    moves = compare_lexicons(before, after, min_support)
    write_table(moves.head(top) if top else moves, out)
