import logging
from pathlib import Path
from typing import Any

import click

from kg_sentiment.cli.file_guard import input_files
from kg_sentiment.cli.post_options import label_map_option, text_column_option

logger = logging.getLogger(__name__)


@click.command()
@click.argument("posts", nargs=-1, required=True, metavar="POSTS...")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The output folder.")
@text_column_option
@click.option("--language", metavar="CODE", help="Such as en, it or ar. By default it is detected.")
@click.option(
    "--space",
    type=click.Choice(["lsa", "skipgram"], case_sensitive=False),
    default="lsa",
    show_default=True,
    help="How word vectors are learnt. Skip-gram is far slower.",
)
@click.option(
    "--vectors", type=click.Path(exists=True), help="Use these vectors: a word2vec file, or an earlier output folder."
)
@click.option("--spacy-model", metavar="NAME", help="Learn lemma::pos terms, as this model tags them.")
@click.option("--positive-markers", metavar="TEXT", help="Faces, hashtags or words, such as ':) #happy'.")
@click.option("--negative-markers", metavar="TEXT", help="Likewise. Each list replaces the usual faces.")
@click.option("--neutral-markers", metavar="TEXT", help="These replace a final link. Give '' for two classes.")
@click.option("--seed-lexicon", metavar="L", help="Label the posts with this lexicon instead of markers.")
@click.option("--label-column", metavar="NAME", help="Take the labels from this column instead; it may have gaps.")
@label_map_option
@click.option("--min-count", type=int, metavar="N", help="How often a term must occur. By default 2 to 50, by size.")
@click.option("--dimensions", type=int, default=250, show_default=True, help="The size of the word vectors.")
@click.option("--epochs", type=int, default=10, show_default=True, help="Skip-gram's passes over the posts.")
def induce(
    posts: tuple[str, ...],
    out: Path,
    text_column: tuple[str, ...],
    label_column: str | None,
    label_map: str | None,
    **settings: Any,
) -> None:
    """Induce a lexicon from raw posts, in any language.

    Posts with a happy or a sad face teach a classifier, which then scores every word. The folder gets lexicon.tsv,
    the three-way lexicon dpl.tsv, and the word space.
    """
    others = ("seed_lexicon", "positive_markers", "negative_markers", "neutral_markers")
    if label_column and any(settings[name] is not None for name in others):
        raise click.UsageError("--label-column takes the place of markers and of a seed lexicon. Leave one out.")

    from kg_sentiment.induce.estimator import LexiconInducer, induction_folder
    from kg_sentiment.stream import read_posts
    from kg_sentiment.tables.labels import read_labels

    induction_folder(out, input_files()).check()
    texts, labels = read_posts(posts, text_column, label_column)
    inducer = LexiconInducer(**settings).fit(texts, None if labels is None else read_labels(labels, label_map))
    inducer.save(out)
    logger.info(f"The lexicon has {len(inducer.lexicon_):,} terms. Use it with --lexicon {out}")
