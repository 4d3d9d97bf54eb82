"""The detector of names: which words and phrases a corpus uses as proper names, with or without a graph.

Names must not score. If "United" learnt to be negative, and were then used to measure sentiment about United, the
answer would be circular. But a false name silences a real opinion, so everyday words need more proof than others.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from kg_sentiment.graph import Graph
from kg_sentiment.linking.counting import MentionCounts, count_mentions, merge_counts
from kg_sentiment.linking.entities import DECISION_COLUMNS, Entity
from kg_sentiment.linking.statistics import name_statistics
from kg_sentiment.linking.words import NAME_WORD_SHARE, PLAIN_BELOW
from kg_sentiment.text import Corpus, Language, tokenize

LEAST_USES = 3
_MOSTLY, _NEARLY_ALWAYS = 0.6, 0.8  # shares of a name's uses that have capitals
_MOST_AS_PREDICATE, _LEAST_WITHIN_SENTENCE = 0.1, 0.2  # shares of a name's uses
_COMMON_HANDLE_SHARE, _COMMON_HANDLE_USES = 0.01, 10  # a handle in so many posts makes its word a name
_UNCASED_CORPUS, _CAPITALISED_NOUNS = 0.01, 0.35  # shares of capitals beyond which they say nothing, as in German
_SURE, _VERY_SURE = 0.5, 0.7  # confidences of a link
_CHANCE_ZIPF = 1.5  # a phrase whose words meet by chance less often than this is a name in lower case too
_SHORTEST_TAG_PART = 5  # letters: a shorter name may start or end a hashtag by chance


@dataclass(frozen=True)
class Names:
    """The names of a corpus.

    Attributes:
        spellings: `name`, `iri` (null without a link) and `uses` of what must score 0. A spelling in lower case
            stands for every case, and one with capitals needs them.
    """

    spellings: pl.DataFrame
    doubtful_words: frozenset[str]
    tag_parts: frozenset[str]  # names without their spaces
    language: Language

    def is_name(self, terms: Iterable[str]) -> np.ndarray:
        """Which lower-case terms are names, however they are written."""
        spellings = set(self.spellings["name"])
        return np.array([term in spellings for term in terms], bool)

    def may_be_name(self, terms: Iterable[str]) -> np.ndarray:
        """Which terms should learn no score: names, likely names, and hashtags that hold a name."""
        terms = list(terms)
        found = self.is_name(terms) | np.array([term in self.doubtful_words for term in terms], bool)
        tags = [place for place, term in enumerate(terms) if term.startswith("#")]
        corpus = tokenize([terms[place] for place in tags], self.language)
        is_part = np.array([term.removeprefix("#") in self.tag_parts for term in corpus.vocabulary.terms], bool)
        found[tags] |= np.bincount(corpus.posts, is_part[corpus.ids], len(tags)) > 0
        found[tags] |= np.array([self._starts_or_ends_with_name(terms[place][1:]) for place in tags], bool)
        return found

    def _starts_or_ends_with_name(self, tag: str) -> bool:
        # Only the language's own words are split off a hashtag, and a name may be none of them.
        sizes = range(_SHORTEST_TAG_PART, len(tag))
        return any(tag[:size] in self.tag_parts or tag[-size:] in self.tag_parts for size in sizes)


def detect_names(corpora: Iterable[Corpus]) -> Names:
    """Tell names from words by the way in which the chunks of a corpus write them.

    >>> posts = ["we flew Zorbair home", "so Zorbair was late", "on Zorbair again", "we flew home"]
    >>> detect_names([tokenize(posts)]).is_name(["zorbair", "home"]).tolist()
    [True, False]
    """
    counts = merge_counts(map(count_mentions, corpora))
    return names_of(judged_names(counts), counts.language)


def judged_names(counts: MentionCounts, graph: Graph | None = None) -> pl.DataFrame:
    """`name_statistics`, with what the corpus alone says of each name: `is_proper`, `is_acronym`, `is_doubtful`."""
    names = name_statistics(counts, graph)
    count, is_word, is_plain = pl.col("count"), pl.col("words") == 1, pl.col("most_share") < PLAIN_BELOW
    # Shouting makes no name, and in "Happy Hour" the capital of "Happy" is the phrase's.
    capitals = (
        pl.when((pl.col("is_listed") & (pl.col("most_share") < _NEARLY_ALWAYS)) | ~is_word)
        .then("lone_capitals")
        .otherwise(pl.col("capitals") - pl.col("acronyms"))
    )
    informative = pl.col("capitals") - pl.col("acronyms") + pl.col("small")
    is_prose = ~pl.col("is_sign")
    corpus_share = pl.col("capitals").filter(is_word).sum() / informative.filter(is_word & is_prose).sum()
    is_cased = corpus_share > _UNCASED_CORPUS
    if not counts.language.words:  # only the corpus can show whether its language keeps capitals for names
        is_cased &= corpus_share < _CAPITALISED_NOUNS

    is_capitalised = (
        pl.when(is_plain & is_word)
        .then((capitals >= 2 * LEAST_USES) & (capitals > _NEARLY_ALWAYS * informative) & ~pl.col("is_filler"))
        .when(is_word)
        .then((capitals >= LEAST_USES) & (capitals > _MOSTLY * informative))
        .otherwise((capitals >= LEAST_USES) & (capitals > _MOSTLY * informative) & pl.col("is_one_phrase"))
    )
    # Capitals can be a habit: "Thanks David" opens sentences, and "was Cancelled Today" stands where no name does.
    is_habit = is_word & is_plain & (pl.col("capital_predicates") > _MOST_AS_PREDICATE * pl.col("capitals") + 1)
    habits = names.filter(is_habit)["lower_text"].implode()
    has_habit = pl.col("lower_text").str.split(" ").list.eval(pl.element().is_in(habits)).list.any()
    mostly_opens = count - pl.col("after_sentence_start") < 2 + _LEAST_WITHIN_SENTENCE * count
    is_capitalised &= is_cased & ~has_habit & ~(~is_word & (pl.col("first_share") < PLAIN_BELOW) & mostly_opens)

    is_common = count >= max(_COMMON_HANDLE_SHARE * counts.posts, _COMMON_HANDLE_USES)
    handles = pl.col("squashed").filter(pl.col("is_handle") & is_common).implode()
    is_account = (
        pl.col("squashed").is_in(handles) & ~pl.col("is_filler") & (~is_plain | (capitals > PLAIN_BELOW * informative))
    )
    is_acronym = (
        is_word & ~is_plain & (pl.col("acronyms") >= LEAST_USES) & (pl.col("acronyms") >= _NEARLY_ALWAYS * count)
    )

    expected = pl.when("is_listed").then("most_share").otherwise(0.5)
    share = (pl.col("capitals") - pl.col("acronyms") + 2 * expected) / (informative + 2)
    is_doubtful = (is_cased & (share > _MOSTLY)) | ((expected > _NEARLY_ALWAYS) & (~is_cased | (share > PLAIN_BELOW)))
    return names.with_columns(
        is_proper=is_prose & (is_capitalised | is_account),
        is_acronym=is_prose & is_acronym,
        is_doubtful=is_prose & is_word & ~pl.col("is_filler") & is_doubtful,
        is_account=pl.col("squashed").is_in(handles),
    )


def names_of(
    names: pl.DataFrame, language: Language, decisions: pl.DataFrame | None = None, entities: Sequence[Entity] = ()
) -> Names:
    """Join the corpus's verdicts to the links. A link to a thing, such as "Cancer", is no name."""
    confidence, is_word = pl.col("confidence"), pl.col("words") == 1
    links = pl.DataFrame(schema=DECISION_COLUMNS) if decisions is None else decisions.drop_nulls()
    links = links.with_columns(is_name=pl.col("iri").is_in([entity.iri for entity in entities if entity.is_name]))
    rows = names.join(links.filter(confidence >= _SURE), "key", "left").filter(pl.col("is_name").ne_missing(False))
    is_linked, is_very_sure = pl.col("iri").is_not_null(), confidence.fill_null(0) >= _VERY_SURE
    has_capitals = pl.col("written").str.contains(r"\p{Lu}")
    # A word that the language's list lacks may be a rare opinion: "Displeased" is also a record label.
    is_proven = is_very_sure & has_capitals & (~is_word | (pl.col("count") > 1))
    has_name_word = (pl.col("most_share") >= NAME_WORD_SHARE) & (pl.col("is_listed") | is_proven)
    is_shown = (is_very_sure & (has_capitals | pl.col("is_sign"))) | (is_linked & has_capitals & pl.col("is_sign"))
    is_phrase = ~is_word & (pl.col("is_proper") | is_shown)
    is_unlikely = (pl.col("chance_zipf") < _CHANCE_ZIPF) & (pl.col("capitals") > pl.col("small"))
    in_any_case = (
        (pl.col("is_proper") & (is_word | has_name_word))
        | (is_linked & has_name_word)
        | (is_phrase & (is_unlikely | pl.col("is_sign")))
    )
    is_pinned = (confidence == 1) & has_capitals
    with_capitals = is_phrase | pl.col("is_acronym") | is_pinned.fill_null(False)
    spelling = pl.when(pl.col("is_sign")).then("written").when("is_acronym").then("usual").otherwise("text")
    rows = rows.with_columns(
        name=pl.when(in_any_case).then(spelling.str.to_lowercase()).when(with_capitals).then(spelling)
    )
    named = rows.filter(pl.col("name").is_not_null())
    parts = rows.filter(in_any_case | is_phrase | pl.col("is_account"))["squashed"]
    doubtful = rows.filter(pl.col("is_doubtful") | pl.col("is_acronym"))["lower_text"]
    spellings = named.filter(~pl.col("name").str.contains("^[@$]")).select("name", "iri", uses="count").sort("name")
    return Names(spellings, frozenset(doubtful), frozenset(parts), language)
