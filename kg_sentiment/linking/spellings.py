"""The spellings under which a graph may hold a name. Portable SPARQL has no indexed look-up that ignores case."""

from collections.abc import Sequence
from enum import IntFlag, auto
from functools import cache
from importlib.resources import files

import numpy as np
import polars as pl

from kg_sentiment.linking.statistics import squashed
from kg_sentiment.linking.words import NAME_WORD_SHARE, PLAIN_BELOW
from kg_sentiment.text import Language


class Route(IntFlag):
    """The ways in which a name leads to an entity. Several may hold at once."""

    LABEL = auto()
    ALIAS = auto()  # or a redirect
    SINGULAR = auto()
    DEMONYM = auto()  # "Australian"
    ABBREVIATION = auto()
    ACCOUNT = auto()  # the graph lists the handle or ticker
    CODE = auto()  # the graph lists it as an airport's or airline's code
    TRIMMED = auto()  # without the "real" or the title of a handle
    SPLIT = auto()  # "@annaquill", after a first name
    LONGER = auto()  # listed on a disambiguation page, or found by a template: "Arsenal F.C."
    ANALOGOUS = auto()  # "Sierra Airlines", in a corpus that speaks of other airlines
    IN_REGION = auto()  # "Bozeman", in a corpus that speaks of Montana
    COMPLETED = auto()  # by the name beside it: "#Donald #Trump"
    # How the name relates to the entity's label:
    RESPELLED = auto()  # "@starwars"
    BASE = auto()  # without its qualifier, or its subtitle alone
    FIRST_WORD = auto()
    LAST_WORD = auto()
    LEADING_PART = auto()  # "@NorthwindAir"
    INITIALS = auto()
    LEADING_INITIALS = auto()  # "MLK", of "Martin Luther King Bridge"


MOST_TEMPLATE_SPELLINGS, _MOST_COMPLETED = 24_000, 2000
_LEADING_LETTERS, _FIRST_NAME_LETTERS = range(6, 19), range(3, 10)
_OWN_TEMPLATES, _OWN_TEMPLATE_NAMES = 12, 200
_QUALIFIER = r"( \(.*\)|, .*| (A?\.?F\.?C\.?|Inc\.))$"


def by_route(*routes: Route) -> pl.Expr:
    """Whether any of the routes holds."""
    return pl.col("routes") & sum(routes) > 0


def title_case(text: pl.Expr, language: Language) -> pl.Expr:
    small = {f" {word.title()} ": f" {word} " for word in language.name_particles} | {"'S": "'s"}
    return text.str.to_titlecase().str.replace_many(small).str.replace_all(" The ", " the ", literal=True)


def with_spelling_columns(names: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Add `title`; `is_short_name`, for what may stand for a longer label; and a handle's `core`, if it has affixes."""
    titles, prefixes = (
        "|".join(sorted(words, key=len, reverse=True))
        for words in (language.name_cues.get("title", ()), language.handle_prefixes)
    )
    core = pl.col("lower_text").str.replace_all(
        rf"^({prefixes}|{titles}) ?| ?({'|'.join([*language.handle_suffixes, '[0-9]+'])})$", ""
    )
    is_proper = (pl.col("alone") > 0) & (pl.col("capital_share") >= 2 * PLAIN_BELOW) & ~pl.col("is_everyday")
    is_sign = pl.col("is_sign") & (pl.col("count") > 1)
    return names.with_columns(
        title=title_case(pl.col("lower_text"), language),
        is_short_name=(is_proper | is_sign | pl.col("is_proper")) & (pl.col("words") <= 2) & ~pl.col("is_calendar"),
        after_title=pl.when(pl.col("is_sign") & pl.col("is_title")).then("count").otherwise("after_title"),
        core=pl.when(pl.col("is_sign") & (core != pl.col("lower_text")) & (core.str.len_chars() > 2)).then(core),
    )


def spellings(names: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Rows of `name`, `spelling` and `routes`. The graph tells a label from an alias, so both count as `LABEL` here."""
    text, lower, title = pl.col("text"), pl.col("lower_text"), pl.col("title")
    names = names.filter(~pl.col("is_cashtag"))
    prose = names.filter(~pl.col("is_handle"))
    is_short = (pl.col("acronyms") > 0) | ((pl.col("letters") <= 4) & (pl.col("words") == 1) & ~pl.col("is_everyday"))
    singular = lower.str.replace("ies$", "ys").str.head(-1)
    abbreviations = language.abbreviations
    abbreviated = names.filter(pl.col("squashed").is_in(list(abbreviations)))
    rows = [
        *_spelled(names, Route.LABEL, text, _first_upper(text), title, lower),
        *_spelled(prose, Route.LABEL, _first_upper(lower)),
        *_spelled(names.filter("is_sign"), Route.LABEL, pl.col("squashed")),
        *_spelled(names.filter(is_short), Route.LABEL, text.str.to_uppercase()),
        *_spelled(names.filter(lower.str.contains(r"\.\w$| (inc|jr|corp)$")), Route.LABEL, text + ".", lower + "."),
        *_spelled(prose.filter(lower.str.contains(r"\w\w[^s']s$")), Route.SINGULAR, _first_upper(singular)),
        *_spelled(abbreviated, Route.ABBREVIATION, pl.col("squashed").replace(dict(abbreviations))),
        *_spelled(names.drop_nulls("core"), Route.TRIMMED, title_case(pl.col("core"), language), pl.col("core")),
    ]
    whole = pl.coalesce("core", "lower_text")
    unsplit = names.filter("is_sign", whole.str.contains(r"^[a-z]{7,}$")).select("name", whole=whole)
    for size in _FIRST_NAME_LETTERS:
        head, tail = pl.col("whole").str.head(size), pl.col("whole").str.slice(size)
        halves = unsplit.filter(head.is_in(_name_words(language).implode()), tail.str.len_chars() > 2)
        rows += _spelled(halves, Route.SPLIT, pl.format("{} {}", head, tail).str.to_titlecase())
    for ending, root in language.demonym_endings:
        demonyms = prose.filter("is_short_name", lower.str.contains(rf"\w{{3}}{ending}$"))
        rows += _spelled(demonyms, Route.DEMONYM, title.str.replace(f"{ending}$", root))
    return pl.concat(rows)


def templated_spellings(names: pl.DataFrame) -> pl.DataFrame:
    """What a disambiguation page would list: each short name within the commonest frames of labels, such as "{} F.C.".

    A name gets as many of the templates as it deserves by its count, within `MOST_TEMPLATE_SPELLINGS` in all.
    """
    short = names.filter("is_short_name").sort("count", "key", descending=True).head(MOST_TEMPLATE_SPELLINGS // 8)
    templates = _templates()
    worth = np.outer(short["count"].to_numpy() / short["words"].to_numpy() ** 2, 1 / np.arange(1, len(templates) + 1))
    least = (
        np.partition(worth, -MOST_TEMPLATE_SPELLINGS, None)[-MOST_TEMPLATE_SPELLINGS]
        if worth.size > MOST_TEMPLATE_SPELLINGS
        else 0
    )
    rows, columns = np.nonzero(worth > least)
    is_acronym = 2 * pl.col("acronyms") > pl.col("count")
    fillers = short.select("name", filler=pl.when(is_acronym).then("usual").otherwise("title"))
    filled = fillers[rows].hstack(templates[columns])
    return _spelled(filled, Route.LONGER, pl.concat_str("before", "filler", "after"))[0]


def regional_spellings(names: pl.DataFrame, regions: Sequence[str]) -> list[pl.DataFrame]:
    """Short names within the regions that the corpus speaks of: "Bozeman, Montana"."""
    title = pl.col("title")
    placed = [title + f", {region}" for region in regions] + [title + f" ({region})" for region in regions[:1]]
    return _spelled(names.filter("is_short_name", ~pl.col("is_handle")), Route.IN_REGION, *placed)


def analogous_spellings(names: pl.DataFrame, sure: pl.DataFrame) -> list[pl.DataFrame]:
    """The commonest short names in the frames of the corpus's own entities: "{} Airlines", if it speaks of airlines."""
    label = pl.col("label")
    sure = sure.filter("is_name", pl.col("family").ne_missing("Person"), label.str.contains(r"^\w+ .*\w$"))
    frames = pl.concat(sure.select("uses", frame=label.str.replace(slot, "{}")) for slot in (r"^\w+", r"\w+$"))
    frames = (
        frames.group_by("frame")
        .agg(worth=(pl.col("uses").sqrt().sum() * pl.len()).round(6))
        .top_k(_OWN_TEMPLATES, by=["worth", "frame"])
    )
    short = names.filter("is_short_name").top_k(_OWN_TEMPLATE_NAMES, by=["count", "key"]).select("name", "title")
    filled = short.join(frames, how="cross").select(
        "name", label=pl.col("frame").str.split("{}").list.join(pl.col("title"))
    )
    return _spelled(filled, Route.ANALOGOUS, label, label.str.to_lowercase())


def completed_spellings(names: pl.DataFrame, pairs: pl.DataFrame) -> list[pl.DataFrame]:
    """Names that stand near each other, as the halves of one: a town and its state, a series and a title."""
    titles = names.select("name", "key", "title")
    near = pairs.join(titles, left_on="left", right_on="key").join(titles, left_on="right", right_on="key")
    near = near.top_k(_MOST_COMPLETED, by=["count", "left", "right"])
    halves = (pl.col("title"), pl.col("title_right"))
    seconds = near.with_columns(name="name_right")
    return [
        *_spelled(near, Route.COMPLETED, pl.format("{}, {}", *halves)),
        *_spelled(seconds, Route.COMPLETED, pl.format("{} {}", *halves), pl.format("{}: {}", *halves)),
    ]


def short_forms(entities: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """The names that are a form of an entity's `label`: rows of `name`, `iri` and `routes`."""
    base, words, whole, initials = map(pl.col, ("base", "words", "whole", "initials"))
    entities = entities.select("iri", "label", base=pl.col("label").str.replace(_QUALIFIER, ""))
    entities = entities.with_columns(words=base.str.split(" "), whole=squashed(base))
    # A label with a word in lower case at its end is a description, as "Nuclear power" is, and has no short form.
    long = entities.filter(words.list.len() > 1, base.str.contains(r" [^\p{Ll}]\S*$"))
    long = long.with_columns(first=squashed(words.list.first()), initials=base.str.replace_all(r"\P{Lu}", ""))
    forms = [
        (entities, Route.RESPELLED, squashed(pl.col("label"))),
        (entities.filter(base != pl.col("label")), Route.BASE, whole),
        (entities, Route.BASE, squashed(base.str.extract("(?:: |^The )(.+)"))),
        (long, Route.LAST_WORD, squashed(words.list.last())),
        (long, Route.FIRST_WORD, pl.col("first")),
    ]
    acronyms = [
        (long, Route.INITIALS, initials.str.to_lowercase()),
        (long.filter(initials.str.len_chars() > 3), Route.LEADING_INITIALS, initials.str.head(3).str.to_lowercase()),
    ]
    leading = [
        (
            long.filter(pl.col("first").str.len_chars() + 1 < size, whole.str.len_chars() > size),
            Route.LEADING_PART,
            whole.str.head(size),
        )
        for size in _LEADING_LETTERS
    ]
    written = _spelled(names.filter(~pl.col("is_cashtag")), Route(0), pl.col("squashed"))
    trimmed = _spelled(names.drop_nulls("core"), Route.TRIMMED, squashed(pl.col("core")))
    may_be_initials = (pl.col("acronyms") > 0) | (pl.col("is_sign") & ~pl.col("is_everyday"))
    takers = (
        (forms, written + trimmed),
        (acronyms, _spelled(names.filter(may_be_initials), Route(0), pl.col("squashed"))),
        (leading, _spelled(names.filter(pl.col("is_sign") | (pl.col("words") > 1)), Route(0), pl.col("squashed"))),
    )
    return pl.concat(
        pl.concat(
            rows.select("iri", spelling=form, form=pl.lit(route.value, pl.UInt32)) for rows, route, form in offered
        )
        .join(pl.concat(spelled), "spelling")
        .select("name", "iri", routes=pl.col("routes") | pl.col("form"))
        for offered, spelled in takers
    )


@cache
def _templates() -> pl.DataFrame:
    """`before` and `after`, most useful first. `recipes/label_templates.py` makes the file."""
    lines = files(__package__).joinpath("templates.txt").read_text("utf-8").splitlines()
    return pl.DataFrame([line.split("{}") for line in lines], ["before", "after"], orient="row")


@cache
def _name_words(language: Language) -> pl.Series:
    words = [word for word in language.words if (language.capitalised_share(word) or 0) >= NAME_WORD_SHARE]
    return pl.Series(words, dtype=pl.String)


def _first_upper(text: pl.Expr) -> pl.Expr:
    return text.str.head(1).str.to_uppercase() + text.str.slice(1)


def _spelled(names: pl.DataFrame, route: Route, *spellings: pl.Expr) -> list[pl.DataFrame]:
    return [names.select("name", spelling=spelling, routes=pl.lit(route.value, pl.UInt32)) for spelling in spellings]
