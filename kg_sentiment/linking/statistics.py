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
SHAPE_COLUMNS = [f"as_{shape.name.lower()}" for shape in Shape]  # the uses in each shape
_MOST_KEYNESS = 5
_OWN_POSSESSIVE = 0.8  # a word with "'s" in this share of its uses is a name only with it, as a shop's is
_ZIPF_OF_ALL_WORDS = 9
_EVERY_NTH = 512  # of the hash buckets, enough to find the median: what collisions alone put into one
_PRIOR_USES = 3  # the language at large counts as this many uses in the corpus


def name_statistics(counts: MentionCounts, graph: Graph | None) -> pl.DataFrame:
    """One row a name, sorted by `key`. `name` numbers the rows, and `spelling_group` those `squashed` alike.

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
        **{column: count * (shape == value) for value, column in enumerate(SHAPE_COLUMNS)},
    )
    sums = uses.drop("use", "key", "case_flags", "written").columns
    forms = uses.group_by("key", "written").agg(pl.col(sums).sum())
    is_mixed_case = has_capital & pl.col("written").str.contains(r"\p{Ll}")
    names = (
        forms.sort(["key", is_mixed_case, "count", "written"], descending=[False, True, True, False])
        .group_by("key", maintain_order=True)
        .agg(
            pl.col("written").first(),
            pl.col("written").get(pl.col("count").arg_max()).alias("usual"),
            pl.col(sums).sum(),
        )
    )
    # Between -1 and 1, and 0 throughout if no model looked.
    recognition = (2 * pl.col("recognised") / pl.col("count") - 1) * (pl.col("recognised").sum() > 0)
    return (
        _describe(names.with_columns(recognition=recognition), counts)
        .filter(pl.col("letters") > 1)
        .with_row_index("name")
        .with_columns(
            spelling_group=pl.col("name").first().over("squashed"), group_count=pl.col("count").sum().over("squashed")
        )
    )


def squashed(text: pl.Expr) -> pl.Expr:
    """What "Star Wars", "#starwars" and "@Star_Wars" have in common."""
    return text.str.to_lowercase().str.normalize("NFD").str.replace_all(r"[^\p{L}\p{N}+#]+", "")


def _describe(names: pl.DataFrame, counts: MentionCounts) -> pl.DataFrame:
    """Add `text` (the name as prose would write it) and the facts about its words."""
    corpus = tokenize(names["written"].str.replace("^[@$]", "#").to_list(), counts.language)
    facts = word_facts(corpus)
    is_content = facts.roles[corpus.ids] & CONTENT > 0
    seconds, buckets = bigram_buckets(corpus, is_content & (corpus.marks & IN_HASHTAG == 0))
    small_uses = np.full(len(corpus.ids), np.nan)
    small_uses[seconds] = (counts.small_bigrams[buckets] - np.median(counts.small_bigrams[::_EVERY_NTH])).clip(0)
    tokens = pl.DataFrame(
        {
            "row": corpus.posts,
            "term": corpus.vocabulary.column().gather(corpus.ids),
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
    tidy = tidy.str.replace_all(r"\s+", " ").str.strip_chars_start("#@$ ").str.strip_chars_end()
    share = pl.col("most_share")
    # In "Happy Skies", the capital of the everyday word is the phrase's.
    capitals = pl.when((share < PLAIN_BELOW) & (pl.col("words") == 1)).then("lone_capitals").otherwise("capitals")
    seen_share = (_PRIOR_USES * share + capitals) / (_PRIOR_USES + capitals + pl.col("lower"))
    is_filler = (pl.col("zipf") >= FILLER_ZIPF) & (share < FILLER_SHARE)  # its lower-case uses were not counted
    expected = int(counts.small_bigrams.sum()) * 10 ** (
        pl.col("zipf") - _ZIPF_OF_ALL_WORDS
    )  # uses, in the language at large
    is_nearly_always_possessive = pl.col("possessives") >= _OWN_POSSESSIVE * pl.col("count") + 1
    is_own_possessive = is_nearly_always_possessive.any().over(pl.col("lower_text").str.strip_suffix("'s"))
    return (
        names.with_columns(row=pl.int_range(pl.len(), dtype=pl.Int32))
        .join(words, "row", maintain_order="left")
        .join(parts, "row", "left", maintain_order="left")
        .with_columns(small=pl.max_horizontal("small", pl.col("small_uses").cast(pl.UInt32)), is_filler=is_filler)
        .with_columns(lower=pl.when(pl.col("written").str.contains(" ")).then("small").otherwise("lower"))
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
            is_group_word=pl.col("lower_text").is_in(list(counts.language.group_words)),
            is_title=pl.col("lower_text")
            .str.split(" ")
            .list.first()
            .is_in(list(counts.language.name_cues.get("title", ()))),
            is_nearly_always_possessive=is_nearly_always_possessive,
            is_handle=pl.col("written").str.starts_with("@"),
            is_cashtag=pl.col("written").str.starts_with("$"),
            keyness=((pl.col("count") + 0.5) / (expected + 1)).log().clip(0, _MOST_KEYNESS),
            is_one_phrase=~pl.col("lower_text").str.contains("[.,:]|^the | (and|to|in|on|at|for) ")
            & pl.when(pl.col("lower_text").str.ends_with("'s"))
            .then(is_own_possessive)
            .otherwise(~is_nearly_always_possessive),
        )
        .drop("row", "parts", "small_uses")
    )
