import click

from kg_sentiment.cli.file_guard import check_output_files
from kg_sentiment.cli.post_options import (
    lexicon_option,
    posts_argument,
    scheduler_option,
    text_column_option,
    towards_column_option,
)


@click.command()
@posts_argument
@lexicon_option()
@click.option("--out", metavar="FILE", help="A .csv, .tsv, .jsonl, .parquet or .xlsx file. By default, CSV is printed.")
@text_column_option
@towards_column_option
@scheduler_option
def score(
    posts: tuple[str, ...],
    lexicon: str,
    out: str | None,
    text_column: tuple[str, ...],
    towards_column: str | None,
    scheduler: str | None,
) -> None:
    """Score posts with a ready lexicon.

    POSTS is one or more files or folders, or - for standard input.
    """
    from kg_sentiment.lexicon import Lexicon
    from kg_sentiment.runs.scored_file import write_scores
    from kg_sentiment.stream import connect, stream_files

    check_output_files(out)
    with connect(scheduler) as client:
        stream, model, towards = stream_files(posts, text_column, client), Lexicon.load(lexicon), None
        if towards_column is not None:
            from kg_sentiment.entities.towards import judge_column
            from kg_sentiment.tables import find_column

            towards = judge_column(stream, find_column(stream.columns, towards_column, stream.name), model)
        write_scores(stream, model, out, towards)
