"""The confidence of a link: a conditional logit over a name's candidates and "none of them".

Each feature has a weight for each way of writing a name. `recipes/linking_weights.py` fits them.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
import polars as pl

from kg_sentiment.linking.spans import Shape
from kg_sentiment.linking.spellings import Route
from kg_sentiment.linking.statistics import used_shapes
from kg_sentiment.linking.words import PLAIN_BELOW

CERTAIN, IMPOSSIBLE = 30.0, -30.0
CONTEXT = ("after a capital", "before a capital", "tied to a neighbour", "named by a neighbour")
RECOGNISED = "recognised by NER"
_LEAST_BY_RULE = 1.5
# The weights were fitted on an encyclopedia. In a graph with fewer names, fewer matches are chance.
_SPARSE_GRAPH_BONUS = (
    0.5 * pl.col("sparseness").clip(0) * ((pl.col("route") <= Route.ABBREVIATION) & ~pl.col("is_everyday"))
)
_IS_NOUN = (pl.col("zipf") < 4.75) & (pl.col("most_share") < 0.5) & ~pl.col("lower_text").str.contains("(ed|ing)$")
_IS_AFFLICTION = (pl.col("family") == "Affliction") & (
    (pl.col("route") == Route.LABEL)
    | (
        (pl.col("route") == Route.ALIAS)
        & _IS_NOUN
        & (pl.col("is_listed") | (pl.col("letters") > 5))
        & (pl.len().over("name") == 1)
    )
)
_IS_FULL_NAME = (
    pl.col("family").is_in(["Organisation", "Place"]) & (pl.col("route") == Route.LABEL) & (pl.col("words") > 1)
)


def _features() -> dict[str, pl.Expr]:
    route, family, popularity, is_name = pl.col("route"), pl.col("family"), pl.col("popularity"), pl.col("is_name")
    is_word, capitals = pl.col("words") == 1, pl.col("capital_share") - 0.5
    fame = popularity.clip(0, 8) / 2 - 1.5
    commonness = pl.col("zipf") - 4
    return {
        "bias": pl.repeat(1, pl.len()),
        **{f"by {way.name.lower().replace('_', ' ')}": route == way for way in Route if way != Route.LABEL},
        "popularity": fame,
        "popularity, of one word": fame * is_word,
        "popularity, of a name": fame * is_name,
        "popularity, by an alias": fame * (route == Route.ALIAS),
        "popularity, by a short form": fame * (route >= Route.SURNAME),
        "behind the most popular rival": (popularity.max().over("name") - popularity).clip(0, 5),
        "number of rivals": pl.len().over("name").log(),
        "written as the label": pl.col("label") == pl.col("text"),
        "label in capitals, unlike the text": pl.col("label").str.contains(r"^\p{Lu}+$") & (pl.col("acronyms") == 0),
        "everyday words": pl.col("is_everyday"),
        "commonness, of a work": commonness * (family == "Work"),
        **{name.lower(): family == name for name in ("Person", "Organisation", "Place", "Work")},
        "no class": family.is_null(),
        "thing": ~is_name,
        "one word": is_word,
        "one word, by an alias": is_word & (route == Route.ALIAS),
        "one word, a person": is_word & (family == "Person") & (route <= Route.ALIAS),
        "three words or more": pl.col("words") > 2,
        "two or three letters": pl.col("letters") <= 3,
        "day or month": pl.col("is_calendar"),
        "commonness": commonness,
        "commonness, of one word": commonness * is_word,
        "commonness, of an obscure entity": commonness.clip(0) * (1.5 - fame).clip(0),
        "commonness, of a thing": commonness * ~is_name,
        "a word not in the English list": ~pl.col("is_listed"),
        "capitals in English, least": pl.col("least_share") - 0.5,
        "capitals in English, most": pl.col("most_share") - 0.5,
        "capitals in the corpus": capitals,
        "capitals in the corpus, of a thing": capitals * ~is_name,
        "part of longer names": pl.col("pieces") / (pl.col("count") + 1),
        "named otherwise in the corpus": pl.col("support").log1p().clip(0, 3),
        "share of its other names": pl.col("support") / (pl.col("support") + pl.col("count")),
        "ties in the corpus": pl.col("ties").log1p().clip(0, 2),
        RECOGNISED: pl.col("recognition"),
    }


FEATURES = _features()


def feature_matrix(options: pl.DataFrame) -> np.ndarray:
    return options.select(
        feature.cast(pl.Float64).fill_null(0).alias(name) for name, feature in FEATURES.items()
    ).to_numpy()


def is_ruled_out(options: pl.DataFrame) -> np.ndarray:
    """By option and shape: everyday words are no person, band or film, unless their capitals say so."""
    is_namesake = options.select(pl.col("is_everyday") & pl.col("is_name")).to_series().to_numpy()
    shapes = np.arange(len(Shape))
    is_silent = np.where(
        options["words"].to_numpy()[:, None] == 1,
        (shapes != Shape.CAPITALISED) & (shapes != Shape.ACRONYM),
        shapes <= Shape.UNCASED,
    )
    # A corpus full of "Happy Skies" capitalises "happy" often, yet in lower case the word still means itself.
    is_piece = options.select((pl.col("most_share") < PLAIN_BELOW) & (pl.col("route") >= Route.SURNAME)).to_numpy()
    return (is_namesake[:, None] & is_silent) | (is_piece & (shapes <= Shape.UNCASED))


@dataclass(frozen=True)
class Model:
    weights: np.ndarray  # by feature and shape
    context: np.ndarray  # by `CONTEXT` and shape

    def logits(self, options: pl.DataFrame) -> np.ndarray:
        """By option and shape."""
        logits = np.einsum("of,fs->os", feature_matrix(options), self.weights)
        logits += options.select(_SPARSE_GRAPH_BONUS).to_numpy()
        # The sets that the weights were fitted on mark names only, so they cannot teach that "flu" is a link; and they
        # hold too few names like "Best Buy" to show that a company's full label, capital for capital, is one.
        for rule, shapes in ((_IS_AFFLICTION, slice(None)), (_IS_FULL_NAME, Shape.CAPITALISED)):
            chosen = options.select(rule.fill_null(False)).to_series().to_numpy()
            logits[chosen, shapes] = np.maximum(logits[chosen, shapes], _LEAST_BY_RULE)
        return np.where(is_ruled_out(options), IMPOSSIBLE, logits)


@cache
def fitted_model() -> Model:
    lines = files(__package__).joinpath("weights.tsv").read_text("utf-8").splitlines()[1:]
    rows = {name: list(map(float, cells)) for name, *cells in (line.split("\t") for line in lines)}
    return Model(np.array([rows[name] for name in FEATURES]), np.array([rows[name] for name in CONTEXT]))


def shares(logits: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The confidence of each option within its group, in which "none of them" has a logit of 0."""
    odds = np.exp(logits)
    return odds / (1 + np.bincount(groups, odds)[groups])


def usual_confidences(model: Model, options: pl.DataFrame) -> np.ndarray:
    """Each option's confidence, under the most favourable of the ways in which the corpus writes its name."""
    logits = np.where(used_shapes(options), model.logits(options), IMPOSSIBLE).max(axis=1)
    return shares(logits, options["name"].to_numpy())
