"""The confidence of a link: a conditional logit over a name's candidates and "none of them".

The features describe a name by all its uses in the corpus. Each has a weight for each `Shape` in which a single use
may be written, and `CONTEXT` adds what that use's post says. `recipes/linking_weights.py` fits the weights.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
import polars as pl

from kg_sentiment.linking.spans import Shape
from kg_sentiment.linking.spellings import Route, by_route
from kg_sentiment.linking.statistics import SHAPE_COLUMNS
from kg_sentiment.linking.words import NAME_WORD_SHARE, PLAIN_BELOW

CERTAIN, IMPOSSIBLE = 30.0, -30.0
CONTEXT = (
    "after a capital", "before a capital", "a place, after a preposition", "a person, after a title",
    "after an indefinite article", "tied to a neighbour", "named by a neighbour",
)  # fmt: skip
RECOGNISED = "recognised by NER"
# In a name's uses from this many on, a candidate other than the corpus's choice must make up this much, as a logit.
SETTLED_USES, _OVERRULING_MARGIN = 5, 1.0

# Priors for what the graph that the weights were fitted on cannot teach: it is an encyclopedia, and has no identifiers.
_IS_EXACT = by_route(Route.LABEL, Route.ALIAS, Route.ABBREVIATION, Route.RESPELLED)
_IDENTIFIER_PRIOR = 10.0 * by_route(Route.ACCOUNT) + 2.5 * by_route(Route.CODE)
_TOPIC_GRAPH_PRIOR = 0.5 * pl.col("sparseness").clip(0) * (_IS_EXACT | (pl.col("full_support") > 0))
IS_ORDINARY = pl.col("is_everyday") & pl.col("family").ne_missing(
    "Affliction"
)  # such a match may be chance in any graph
# In lower case these are no entities by definition, though some gold sets mark "police" and "football".
_IS_EVERYDAY_NOUN = IS_ORDINARY & ((pl.col("words") == 1) | pl.col("is_common_noun"))
_SHOWS_A_NAME = np.arange(len(Shape)) >= Shape.CAPITALISED


def _features() -> dict[str, pl.Expr]:
    family, popularity, is_name, count = map(pl.col, ("family", "popularity", "is_name", "count"))
    is_word, is_everyday, capitals = pl.col("words") == 1, pl.col("is_everyday"), pl.col("capital_share") - 0.5
    is_person, is_place, is_work = (family.eq_missing(name) for name in ("Person", "Place", "Work"))
    is_organisation, is_affliction = (family.eq_missing(name) for name in ("Organisation", "Affliction"))
    is_label, is_alias = by_route(Route.LABEL), by_route(Route.ALIAS) & ~by_route(Route.LABEL)
    is_partial = ~_IS_EXACT & ~by_route(Route.SINGULAR, Route.DEMONYM)
    is_initials = by_route(Route.INITIALS, Route.LEADING_INITIALS)
    is_first, is_last = by_route(Route.FIRST_WORD), by_route(Route.LAST_WORD)
    fame, commonness, frequency = popularity.clip(0, 8) / 2 - 1.5, pl.col("zipf") - 4, count.log().clip(0, 5) / 2
    support, full_support = pl.col("support"), pl.col("full_support")
    # What the corpus says for a candidate counts only as far as its words are used as a name.
    namehood = (
        pl.when("is_handle").then(1).otherwise((2 * pl.col("capital_share") + (~is_partial & ~is_word)).clip(0, 1))
    )
    is_plain_noun = (pl.col("most_share") < NAME_WORD_SHARE) & (pl.col("capital_share") < NAME_WORD_SHARE) & is_word
    is_plain_noun &= ~is_affliction & (pl.col("label").str.to_lowercase() == pl.col("lower_text")) & ~pl.col("is_sign")
    namehood = namehood * ~is_plain_noun
    named_in_full = namehood * full_support.log1p().clip(0, 3)
    typical = namehood * pl.col("subtype_share").sqrt() * 2
    adjacency, overlap = (
        namehood * pl.col("corpus_adjacency").log1p(),
        namehood * (5 * pl.col("corpus_overlap")).log1p(),
    )

    def after(cue: str) -> pl.Expr:
        return pl.col(f"after_{cue}") / (count + 1)

    return {
        "bias": pl.repeat(1, pl.len()),
        **{
            f"by {way.name.lower().replace('_', ' ')}": by_route(way)
            for way in Route
            if way.name and way not in Route.ACCOUNT | Route.CODE
        },
        "part of its label": is_partial,
        "a surname": is_last & is_person,
        "a first name": is_first & is_person,
        "first word of an organisation": is_first & is_organisation,
        "part of a place's label": (is_first | is_last) & is_place,
        "part of a label, beside an exact one": is_partial * ((is_label & is_name) * (fame + 1.5)).max().over("name"),
        "an adjective, for a part of a label": is_partial
        & ~is_person
        & pl.col("lower_text").str.contains("(an|ish|ese)$"),
        "two initials": is_initials & (pl.col("letters") == 2),
        "initials, named in full": is_initials * named_in_full,
        "initials, of a typical subtype": is_initials * typical,
        "an alias unlike the label": is_alias & (pl.col("routes") < Route.RESPELLED.value),
        "popularity": fame,
        "popularity, of one word": fame * is_word,
        "popularity, of a name": fame * is_name,
        "popularity, of a person": fame * is_person,
        "popularity, of a place": fame * is_place,
        "popularity, by an alias": fame * is_alias,
        "popularity, by a part of the label": fame * is_partial,
        "next to no triples": popularity < 1,
        "behind the most popular rival": (popularity.max().over("name") - popularity).clip(0, 5),
        "number of rivals": pl.len().over("name").log(),
        "written as the label": pl.col("label") == pl.col("text"),
        "label in capitals, unlike the text": pl.col("label").str.contains(r"^\p{Lu}+$") & (pl.col("acronyms") == 0),
        "an acronym, unlike the label": (2 * pl.col("acronyms") > count) & (is_first | is_last),
        "full label of an organisation or place": is_label & ~is_word & (is_organisation | is_place),
        "everyday words": is_everyday,
        "everyday words, for a name": is_everyday & is_name,
        "an everyday word, for a part of a label": is_partial & (pl.col("most_share") < PLAIN_BELOW),
        "an everyday word, for a name": is_everyday & is_name & is_word,
        "commonness, of a work": commonness * is_work,
        "person": is_person,
        "organisation": is_organisation,
        "place": is_place,
        "work": is_work,
        "no class": family.is_null(),
        "thing": ~is_name,
        "label is a common noun": pl.col("is_common_noun"),
        "label is a common noun, and popularity": pl.col("is_common_noun") * fame,
        "affliction, by its label": is_affliction & is_label,
        "affliction, by an alias": is_affliction & is_alias,
        "affliction, by an inflected word": is_affliction & ~is_label & pl.col("lower_text").str.contains("(ed|ing)$"),
        "affliction, by a part of its label": is_affliction
        & is_alias
        & pl.col("label").str.to_lowercase().str.contains(pl.col("lower_text"), literal=True),
        "affliction, as a predicate": is_affliction * after("predicate"),
        "affliction, with other classes": is_affliction & pl.col("is_disputed"),
        "affliction, and commonness": is_affliction * commonness,
        "affliction, and popularity": is_affliction * fame,
        "affliction, and capitals": is_affliction * capitals,
        "one word": is_word,
        "one word, by an alias": is_word & is_alias,
        "one word, a person": is_word & is_person & ~is_partial,
        "three words or more": pl.col("words") > 2,
        "two or three letters": pl.col("letters") <= 3,
        "day or month": pl.col("is_calendar"),
        "a title": pl.col("is_title") & ~pl.col("is_sign"),
        "starts with an article": pl.col("lower_text").str.starts_with("the "),
        "commonness": commonness,
        "commonness, of the commonest": (commonness - 1).clip(0),
        "commonness, of one word": commonness * is_word,
        "commonness, of an obscure entity": commonness.clip(0) * (1.5 - fame).clip(0),
        "commonness, of a thing": commonness * ~is_name,
        "commonness, of a phrase": pl.col("chance_zipf").clip(-2, 4) / 2 * ~is_word,
        "a word not in the language's list": ~pl.col("is_listed"),
        "capitals in the language, least": pl.col("least_share") - 0.5,
        "capitals in the language, most": pl.col("most_share") - 0.5,
        "capitals in the corpus": capitals,
        "capitals in the corpus, of a thing": capitals * ~is_name,
        "a phrase in lower case elsewhere": ~is_word * pl.col("small") / (pl.col("small") + count + 1),
        "a name by the corpus alone": pl.col("is_proper") | pl.col("is_acronym"),
        "also a frequent handle": pl.col("is_account"),
        "frequency": frequency,
        "frequency, of a name": namehood * frequency * is_name,
        "frequency, of an everyday word": frequency * (is_everyday & ~is_affliction & ~pl.col("is_sign")),
        "frequency, by a part of the label": frequency * is_partial,
        "part of longer names": pl.col("pieces") / (count + 1),
        "nearly always possessive": (pl.col("possessives") / (count + 1) - 0.4).clip(0) * 2,
        "after prepositions, a place": after("locative") * is_place,
        "after prepositions, no place": after("locative") * ~is_place,
        "after the definite article": after("definite"),
        "after the definite article, a person or place": after("definite") * (is_person | is_place),
        "after indefinite articles": after("indefinite"),
        "after indefinite articles, a person": after("indefinite") * is_person,
        "after titles, a person": after("title").sqrt() * is_person,
        "named otherwise in the corpus": namehood * support.log1p().clip(0, 3),
        "share of its other names": support / (support + count),
        "named in full": named_in_full,
        "named in full, by a part of the label": named_in_full * is_partial,
        "a rival is named in full": (full_support.max().over("name") - full_support).log1p().clip(0, 3),
        "a rival is named in full, for one word's exact label": (is_label & is_word)
        * (full_support.max().over("name") - full_support).log1p().clip(0, 3),
        "a frequent hashtag, and no other spelling": (pl.col("is_sign") & ~pl.col("is_handle"))
        * frequency
        * count
        / pl.col("group_count"),
        "a hashtag of everyday words, for a work": pl.col("is_sign")
        & ~pl.col("is_handle")
        & (pl.col("least_share") < PLAIN_BELOW)
        & is_work,
        "named in full, against its rivals": namehood * full_support / (full_support.sum().over("name") + 0.5),
        "named in full, for the name's frequency": ((full_support + 0.01) / count).log().clip(-6, 0) / 3 * is_partial,
        "the choice for its other spellings": pl.col("sibling_confidence"),
        "subtype in the corpus": typical,
        "subtype in the corpus, by a part of the label": typical * is_partial,
        "subtype in the corpus, and frequency": typical * frequency,
        "a frequent hashtag or handle, of a work": pl.col("is_sign") * frequency * is_work,
        "subtype in the corpus, if it is the main one": namehood * (pl.col("subtype_share") - 0.1).clip(0) * 5,
        "family in the corpus": pl.col("family_share"),
        "subtype nearby": pl.col("near_subtype"),
        "family nearby": pl.col("near_family"),
        "ties in the corpus": adjacency,
        "ties in the corpus, by a part of the label": adjacency * is_partial,
        "ties nearby": (2 * pl.col("near_adjacency")).log1p(),
        "ties nearby, by a part of the label": (2 * pl.col("near_adjacency")).log1p() * is_partial,
        "shared neighbours in the corpus": overlap,
        "shared neighbours nearby": (20 * pl.col("near_overlap")).log1p(),
        "rest of the label in the corpus, least": namehood * pl.col("least_keyness") / 2,
        "rest of the label in the corpus, most": namehood * pl.col("most_keyness") / 2,
        "word for its subtype in the corpus": namehood * pl.col("subtype_keyness") / 2,
        "an everyday word, for the thing that it means": is_plain_noun,
        "an everyday word, for a thing, and popularity": is_plain_noun * fame,
        "an everyday word, for an unlike label": is_everyday & is_word & is_alias & (pl.col("acronyms") < count / 2),
        "one of the commonest words": pl.col("is_filler") & is_word,
        "opens sentences": after("sentence_start"),
        "a word for a people": pl.col("is_group_word"),
        "a word for a people, for a part of a label": pl.col("is_group_word") & is_partial,
        "ends another full name": (pl.col("other_full_uses") / (count + 1)).sqrt().clip(0, 1) * is_partial,
        RECOGNISED: pl.col("recognition"),
    }


FEATURES = _features()


def feature_matrix(candidates: pl.DataFrame) -> np.ndarray:
    columns = (feature.cast(pl.Float64).fill_null(0).alias(name) for name, feature in FEATURES.items())
    return candidates.lazy().select(columns).collect().to_numpy()


@dataclass(frozen=True)
class Model:
    weights: np.ndarray  # by feature and shape
    context: np.ndarray  # by `CONTEXT` and shape

    def logits(self, candidates: pl.DataFrame) -> np.ndarray:
        """By candidate and shape."""
        is_everyday, is_phrase = (candidates.select(test).to_numpy() for test in (IS_ORDINARY, pl.col("words") > 1))
        is_telling = ~is_everyday | (is_phrase & _SHOWS_A_NAME)
        priors = (
            candidates.select(_IDENTIFIER_PRIOR).to_numpy()
            + candidates.select(_TOPIC_GRAPH_PRIOR).to_numpy() * is_telling
        )
        logits = feature_matrix(candidates) @ self.weights + priors
        # The commonest words are counted only with a capital, so the corpus has said nothing of their other uses.
        logits[candidates["is_filler"].to_numpy() & ~is_phrase[:, 0], : Shape.MIXED] = IMPOSSIBLE
        logits[candidates.select(_IS_EVERYDAY_NOUN).to_numpy()[:, 0], : Shape.MIXED] = IMPOSSIBLE
        return logits

    def corpus_confidences(self, candidates: pl.DataFrame) -> np.ndarray:
        """Each candidate's mean confidence over the uses of its name."""
        return (shape_confidences(candidates, self.logits(candidates)) * _shape_shares(candidates)).sum(axis=1)

    def settled_logits(self, candidates: pl.DataFrame) -> np.ndarray:
        """`logits`, with one choice for each name: its shape may tell whether a use is a mention, but not of what."""
        logits = self.logits(candidates)
        pooled = (logits * _shape_shares(candidates)).sum(axis=1)
        best = pl.col("index").get(pl.col("pooled").arg_max()).over("name")
        choices = candidates.select("name", pooled=pooled).with_row_index().select(best).to_series().to_numpy()
        is_overruled = (choices != np.arange(len(choices))) & (candidates["count"].to_numpy() >= SETTLED_USES)
        return logits[choices] + (pooled - pooled[choices] - _OVERRULING_MARGIN * is_overruled)[:, None]


@cache
def fitted_model() -> Model:
    lines = files(__package__).joinpath("weights.tsv").read_text("utf-8").splitlines()[1:]
    rows = {name: list(map(float, cells)) for name, *cells in (line.split("\t") for line in lines)}
    return Model(np.array([rows[name] for name in FEATURES]), np.array([rows[name] for name in CONTEXT]))


def softmax_with_none(logits: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The probability of each item within its group, in which "none of them" has a logit of 0."""
    odds = np.exp(logits)
    return odds / (1 + np.bincount(groups, odds)[groups])


def shape_confidences(candidates: pl.DataFrame, logits: np.ndarray) -> np.ndarray:
    """By candidate and shape; 0 for a shape in which the corpus never writes the name."""
    confidences = np.column_stack([softmax_with_none(column, candidates["name"].to_numpy()) for column in logits.T])
    return confidences * (_shape_shares(candidates) > 0)


def _shape_shares(candidates: pl.DataFrame) -> np.ndarray:
    return candidates.select(pl.col(SHAPE_COLUMNS) / pl.col("count")).to_numpy().reshape(-1, len(Shape))
