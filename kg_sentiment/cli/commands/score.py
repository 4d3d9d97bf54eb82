import click

from kg_sentiment.cli.post_options import lexicon_option, posts_argument, text_column_option


@click.command()
@posts_argument
@lexicon_option()
@click.option("--out", metavar="FILE", help="A .csv, .tsv, .jsonl, .parquet or .xlsx file. By default, CSV is printed.")
@text_column_option
def score(posts: str, lexicon: str, out: str | None, text_column: str | None) -> None:
    """Score posts with a ready lexicon."""
    from kg_sentiment.lexicon import Lexicon, score_columns
    from kg_sentiment.tables import TableWriter, append_columns, open_posts
    from kg_sentiment.text import map_in_threads, tokenize

    source, model = open_posts(posts, text_column), Lexicon.load(lexicon)
    with TableWriter(out) as writer:
        for frame in map_in_threads(
            lambda f: append_columns(f, score_columns(model.read(tokenize(f[source.text_column])))),
            source.chunks(10000),
        ):
            writer.write(frame)
