"""The possible names of a corpus, with what their words and their use say of them."""

import numpy as np
import polars as pl

from kg_sentiment.counts import Counts
from kg_sentiment.graph import Graph
from kg_sentiment.linking.counting import MentionCounts, bigram_buckets
from kg_sentiment.linking.spans import SHAPE_BITS, Shape
from kg_sentiment.linking.words import CONTENT, FILLER_SHARE, FILLER_ZIPF, PLAIN_BELOW, word_facts
from kg_sentiment.text import tokenize
from kg_sentiment.text.scanner import IN_HASHTAG

MOST_NAMES = 100_000
_ZIPF_OF_ALL_WORDS = 9
_EVERY_NTH = 512  # of the hash buckets, enough to find the median: what collisions alone put into one
_PRIOR_USES = 3  # the language at large counts as this many uses in the corpus


def name_statistics(counts: MentionCounts, graph: Graph | None) -> pl.DataFrame:
    """One row a name, sorted by `key`; `name` is the row's number.

    Beyond `MOST_NAMES`, the rarest are left out, those in lower case first. Of those, a name that stands alone with
    capitals stays if the graph has it just as it is written.
    """
    uses = counts.uses.rows()
    shape, count = pl.col("case_flags") & SHAPE_BITS, pl.col("count")
    is_telling = shape.is_in([Shape.CAPITALISED, Shape.ACRONYM])
    is_alone = pl.col("case_flags").is_in([Shape.CAPITALISED, Shape.ACRONYM, Shape.OPENING])
    promise = count * (1 + 2 * (is_alone | (shape == Shape.HASHTAG)).cast(pl.UInt32))
    promises = Counts.of(uses.select("key", promise=promise), "key").total()
    if len(promises) > MOST_NAMES:
        least = promises["promise"].top_k(MOST_NAMES + 1).min()
        is_frequent = pl.col("key").is_in(promises.filter(pl.col("promise") > least)["key"].implode())
        rare = uses.filter(~is_frequent, pl.col("case_flags") == Shape.CAPITALISED)
        found = pl.Series(
            list(graph.candidates(rare["written"].unique().sort().to_list())) if graph else [], dtype=pl.String
        )
        held = rare.filter(pl.col("written").is_in(found.implode()))["key"]
        uses = uses.filter(is_frequent | pl.col("key").is_in(held.implode()))

    has_capital = pl.col("written").str.contains(r"\p{Lu}")
    has_inner_capital = pl.col("written").str.contains(r"^\p{Ll}\p{Lu}")
    uses = uses.with_columns(
        # The case marks of "iPhone" are those of a lower-case word.
        capitals=count * (is_telling | ((shape <= Shape.UNCASED) & has_inner_capital)),
        lower=count * ((shape == Shape.LOWER) & ~has_capital),
        small=count * ((shape <= Shape.UNCASED) & ~has_inner_capital),
        lone_capitals=count * (pl.col("case_flags") == Shape.CAPITALISED),
        capital_predicates=pl.col("after_predicate") * is_telling,
        alone=count * is_alone,
        pieces=count * (pl.col("case_flags") > SHAPE_BITS),
        acronyms=count * (shape == Shape.ACRONYM),
        shapes=pl.lit(2, pl.UInt16).pow(shape),
    )
    sums = uses.drop("use", "key", "case_flags", "written", "shapes").columns
    forms = uses.group_by("key", "written").agg(pl.col(sums).sum(), pl.col("shapes").bitwise_or())
    is_mixed_case = has_capital & pl.col("written").str.contains(r"\p{Ll}")
    names = (
        forms.sort(["key", is_mixed_case, "count", "written"], descending=[False, True, True, False])
        .group_by("key", maintain_order=True)
        .agg(
            pl.col("written").first(),
            pl.col("written").get(pl.col("count").arg_max()).alias("usual"),
            pl.col(sums).sum(),
            pl.col("shapes").bitwise_or(),
        )
        .filter(~pl.col("written").str.starts_with("$"))
    )
    # Between -1 and 1, and 0 throughout if no model looked.
    recognition = (2 * pl.col("recognised") / pl.col("count") - 1) * (pl.col("recognised").sum() > 0)
    return (
        _describe(names.with_columns(recognition=recognition), counts)
        .filter(pl.col("letters") > 1)
        .with_row_index("name")
    )


def squashed(text: pl.Expr) -> pl.Expr:
    """What "Star Wars", "#starwars" and "@Star_Wars" have in common."""
    return text.str.to_lowercase().str.normalize("NFD").str.replace_all(r"[^\p{L}\p{N}]+", "")


def _describe(names: pl.DataFrame, counts: MentionCounts) -> pl.DataFrame:
    """Add `text` (the name as prose would write it) and the facts about its words."""
    corpus = tokenize(names["written"].str.replace("^@", "#").to_list(), counts.language)
    facts = word_facts(corpus)
    is_content = facts.roles[corpus.ids] & CONTENT > 0
    seconds, buckets = bigram_buckets(corpus, is_content & (corpus.marks & IN_HASHTAG == 0))
    small_uses = np.full(len(corpus.ids), np.nan)
    small_uses[seconds] = (counts.small_bigrams[buckets] - np.median(counts.small_bigrams[::_EVERY_NTH])).clip(0)
    tokens = pl.DataFrame(
        {
            "row": corpus.posts,
            "term": pl.Series(corpus.vocabulary.terms, dtype=pl.String).gather(corpus.ids),
            "is_part": corpus.marks & IN_HASHTAG > 0,
            "is_content": is_content,
            "small_uses": pl.Series(small_uses, nan_to_null=True),
            "zipf": facts.zipfs[corpus.ids],
            "share": facts.shares[corpus.ids],
            "is_listed": facts.is_listed[corpus.ids],
        }
    )
    by_name = tokens.filter("is_content").group_by("row")
    words = by_name.agg(
        words=pl.len(),
        zipf=pl.col("zipf").min(),
        chance_zipf=(pl.col("zipf") - _ZIPF_OF_ALL_WORDS).sum() + _ZIPF_OF_ALL_WORDS,
        small_uses=pl.col("small_uses").min(),
        first_share=pl.col("share").first(),
        least_share=pl.col("share").min(),
        most_share=pl.col("share").max(),
        is_listed=pl.col("is_listed").all(),
    )
    parts = (
        tokens.filter("is_part").group_by("row").agg(parts=pl.col("term")).with_columns(pl.col("parts").list.join(" "))
    )
    tidy = pl.col("written").str.replace_many({"’": "'", "&amp;": "&", "&#39;": "'", "_": " "}).str.normalize("NFC")
    tidy = tidy.str.replace_all(r"\s+", " ").str.strip_chars("#@ ")
    share, capitals = pl.col("most_share"), pl.col("capitals")
    seen_share = (_PRIOR_USES * share + capitals) / (_PRIOR_USES + capitals + pl.col("lower"))
    is_filler = (pl.col("zipf") >= FILLER_ZIPF) & (share < FILLER_SHARE)  # its lower-case uses were not counted
    return (
        names.with_columns(row=pl.int_range(pl.len(), dtype=pl.Int32))
        .join(words, "row", maintain_order="left")
        .join(parts, "row", "left", maintain_order="left")
        .with_columns(small=pl.max_horizontal("small", pl.col("small_uses").cast(pl.UInt32)), is_filler=is_filler)
        .with_columns(text=tidy, capital_share=pl.when(is_filler).then(share).otherwise(seen_share))
        .with_columns(
            lower_text=pl.coalesce("parts", pl.col("text").str.to_lowercase()),
            squashed=squashed(pl.col("text")),
            is_sign=pl.col("parts").is_not_null(),
            is_everyday=(pl.col("most_share") < PLAIN_BELOW)
            & ((pl.col("capital_share") < 0.5) | (pl.col("words") > 1)),
        )
        .with_columns(
            letters=pl.col("squashed").str.len_chars(),
            is_calendar=pl.col("lower_text").is_in(list(counts.language.calendar_words)),
            is_one_phrase=~pl.col("lower_text").str.contains("[.,:&]|'s$|^the | (and|to|in|on|at|for) "),
        )
        .drop("row", "parts", "small_uses")
    )


def used_shapes(names: pl.DataFrame) -> np.ndarray:
    """For each row and each `Shape`, whether the corpus writes the name so."""
    return (names["shapes"].to_numpy()[:, None] >> np.arange(len(Shape)) & 1).astype(bool)
