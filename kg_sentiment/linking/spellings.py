"""The spellings under which a graph may hold a name. Portable SPARQL has no indexed look-up that ignores case."""

from collections.abc import Sequence
from enum import IntEnum

import polars as pl

from kg_sentiment.linking.statistics import squashed
from kg_sentiment.linking.words import PLAIN_BELOW
from kg_sentiment.text import Language


class Route(IntEnum):
    """How a name leads to an entity."""

    LABEL = 0
    ALIAS = 1  # or a redirect, or a disambiguation page
    QUALIFIED = 2  # its label adds to the name: "Arsenal F.C."
    SINGULAR = 3
    DEMONYM = 4  # "Australian"
    ABBREVIATION = 5
    IN_REGION = 6  # "Bozeman", in a corpus that speaks of Montana
    COMPLETED = 7  # by the name beside it: "#Donald #Trump"
    # From the label of an entity that the corpus names elsewhere:
    RESPELLED = 8  # "@starwars"
    BASE = 9  # without its qualifier, or its subtitle alone
    SURNAME = 10
    FIRST_WORD = 11
    LAST_WORD = 12
    INITIALS = 13


_QUALIFIERS = (
    ("FC ", ""),
    ("The ", ""),
    *(("", f" {end}") for end in ("F.C.", "Inc.", "(band)", "(film)", "(TV series)")),
)
# For graphs that come without redirects.
_ABBREVIATIONS = {
    "United States": "us usa america",
    "United Kingdom": "uk britain",
    "European Union": "eu",
    "United Nations": "un",
    "United Arab Emirates": "uae",
    "New Zealand": "nz",
    "New York City": "nyc",
    "Los Angeles": "la",
    "San Francisco": "sf",
    "Washington, D.C.": "dc",
    "Republican Party (United States)": "gop republicans",
    "Democratic Party (United States)": "dems democrats",
    "Federal Bureau of Investigation": "fbi",
    "Central Intelligence Agency": "cia",
    "National Health Service": "nhs",
    "Associated Press": "ap",
    "National Football League": "nfl",
    "National Basketball Association": "nba",
    "National Hockey League": "nhl",
    "Major League Baseball": "mlb",
}


_MOST_COMPLETED = 2000


def _first_upper(text: pl.Expr) -> pl.Expr:
    return text.str.head(1).str.to_uppercase() + text.str.slice(1)


def title_case(text: pl.Expr, language: Language) -> pl.Expr:
    small = {f" {word.title()} ": f" {word} " for word in language.name_particles} | {"'S": "'s"}
    return text.str.to_titlecase().str.replace_many(small).str.replace_all(" The ", " the ", literal=True)


def _spelled(names: pl.DataFrame, route: Route, *spellings: pl.Expr) -> list[pl.DataFrame]:
    return [names.select("name", spelling=spelling, route=pl.lit(route.value, pl.UInt8)) for spelling in spellings]


def _proper(names: pl.DataFrame) -> pl.DataFrame:
    """The short names that stand alone with a capital."""
    is_proper = (pl.col("alone") > 0) & (pl.col("capital_share") >= 2 * PLAIN_BELOW)
    return names.filter(
        is_proper | pl.col("written").str.starts_with("#") & (pl.col("count") > 1),
        ~pl.col("is_everyday"),
        pl.col("words") <= 2,
    )


def spellings(names: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Rows of `name`, `spelling` and `route`. The graph tells a label from an alias, so both count as `LABEL` here."""
    text, lower, title = pl.col("text"), pl.col("lower_text"), pl.col("title")
    is_handle = pl.col("written").str.starts_with("@")
    is_short = (pl.col("acronyms") > 0) | ((pl.col("letters") <= 4) & (pl.col("words") == 1) & ~pl.col("is_everyday"))
    plurals = names.filter(lower.str.contains(r"\w\w[^s']s$"), ~is_handle)
    stem = lower.str.replace("ies$", "ys").str.head(-1)
    proper = _proper(names)
    abbreviated = {short: full for full, shorts in _ABBREVIATIONS.items() for short in shorts.split()}
    rows = [
        *_spelled(names, Route.LABEL, text, _first_upper(text), title, lower),
        *_spelled(names.filter(~is_handle), Route.LABEL, _first_upper(lower)),
        *_spelled(names.filter("is_sign"), Route.LABEL, pl.col("squashed")),
        *_spelled(names.filter(is_short), Route.LABEL, text.str.to_uppercase()),
        *_spelled(names.filter(lower.str.contains(r"\.\w$| (inc|jr|corp)$")), Route.LABEL, text + ".", lower + "."),
        *_spelled(plurals, Route.SINGULAR, _first_upper(stem)),
        *_spelled(
            names.filter(pl.col("squashed").is_in(list(abbreviated))),
            Route.ABBREVIATION,
            pl.col("squashed").replace(abbreviated),
        ),
    ]
    for ending, root in language.demonym_endings:
        demonyms = proper.filter(lower.str.contains(rf"\w{{3}}{ending}$"))
        rows += _spelled(demonyms, Route.DEMONYM, title.str.replace(f"{ending}$", root))
    return pl.concat(rows)


def longer_spellings(names: pl.DataFrame, regions: Sequence[str], settled: pl.Series) -> pl.DataFrame:
    """What a disambiguation page would list, for graphs that have none: "Arsenal F.C." and "Bozeman, Montana"."""
    proper, title = _proper(names), pl.col("title")
    qualified = (before + title + after for before, after in _QUALIFIERS)
    placed = [title + f", {region}" for region in regions] + [title + f" ({region})" for region in regions[:1]]
    unsettled = proper.filter(~pl.col("name").is_in(settled.implode()), pl.col("is_listed") | (pl.col("words") == 1))
    return pl.concat(
        _spelled(proper.filter(pl.col("words") == 1), Route.QUALIFIED, *qualified)
        + _spelled(unsettled, Route.IN_REGION, *placed)
    )


def completed_spellings(names: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """Names that stand near each other, as the halves of one: a town and its state, a series and a title."""
    titles = names.select("name", "key", "title")
    near = pairs.join(titles, left_on="left", right_on="key").join(titles, left_on="right", right_on="key")
    near = near.top_k(_MOST_COMPLETED, by=["count", "left", "right"])
    halves = (pl.col("title"), pl.col("title_right"))
    seconds = near.with_columns(name="name_right")
    return pl.concat(
        _spelled(near, Route.COMPLETED, pl.format("{}, {}", *halves))
        + _spelled(seconds, Route.COMPLETED, pl.format("{} {}", *halves), pl.format("{}: {}", *halves))
    )


def short_forms(entities: pl.DataFrame) -> pl.DataFrame:
    """The names that entities (`iri`, `label`, `family`) go by once they are known: `squashed`, `iri` and `route`."""
    base, words = pl.col("base"), pl.col("words")
    entities = entities.with_columns(base=pl.col("label").str.replace(r"( \(.*\)|, .*| (A?\.?F\.C\.|Inc\.))$", ""))
    entities = entities.with_columns(words=base.str.split(" "))
    long = entities.filter(words.list.len() > 1, "is_name")
    is_person = pl.col("family").eq_missing("Person")
    forms = [
        (entities, Route.RESPELLED, pl.col("label")),
        (entities.filter(base != pl.col("label")), Route.BASE, base),
        (entities, Route.BASE, base.str.extract("(?:: |^The )(.+)")),
        (long.filter(is_person), Route.SURNAME, words.list.last()),
        (long.filter(~is_person), Route.LAST_WORD, words.list.last()),
        (long.filter(pl.col("family").ne_missing("Place")), Route.FIRST_WORD, words.list.first()),
        (long.filter(~is_person), Route.INITIALS, base.str.replace_all(r"\P{Lu}", "")),
    ]
    return pl.concat(
        rows.select("iri", squashed=squashed(form), route=pl.lit(route.value, pl.UInt8)) for rows, route, form in forms
    ).drop_nulls()
