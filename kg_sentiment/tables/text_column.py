"""Find the column that holds the posts, by its name or else by its content."""

import re
from collections.abc import Iterable

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.tables.columns import find_column, list_columns, name_key
from kg_sentiment.tables.fields import Field, html_text, json_column, paths_in, value_at

_PROSE_WORDS, _TYPED_WORDS = 3.5, 2.5  # mean words a cell
_NESTED_ROWS, _MOST_SHOWN = 50, 12
_HTML_SHARE = 0.05  # of the posts; fewer are more likely to be about HTML
SURE_NAMES = ("fulltext", "text")
_TEXT_NAME = re.compile(
    r"(customer|user|raw|full|clean|cleaned|original|self|sentiment)?"
    r"(text|tweet|post|content|body|message|comment|review|sentence|feedback|response|caption|testo|texte|texto)s?"
    r"(text|body|content)?"
)
# A word stands between spaces, unlike the parts of an address; scripts without spaces count by the character.
_WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|(?:^|\s)#?[\p{L}][\p{L}\p{M}'’]*"
_JSON = r"""(?s)^\s*(\{\s*["'].*\}|\[\s*[\[{"].*\])\s*$"""
_NOT_PROSE = _JSON + r"|^<a href=[^<]*</a>$|^\w{3},? .{0,12}\d\d:\d\d"
_MARKUP = r"(?i)</(p|div|span)>|<br ?/?>|<a href="
_LONE_WORD = re.compile(r"[A-Za-z][A-Za-z_.]*[A-Za-z\d]|Q\d+")


def is_text_name(name: str) -> bool:
    return len(name) < 40 and _TEXT_NAME.fullmatch(name_key(name)) is not None


def find_text_column(sample: pl.DataFrame, has_header: bool, file_name: str) -> str:
    """The one column or nested path of `sample` that is named like, or reads like, the text of posts."""
    nested = {column.name: paths for column in sample if (paths := _nested_paths(column))}
    plain = sample.drop(nested)
    if sample.width == 1 and not nested:
        first = str(sample.item(0, 0)).strip()
        if not has_header and _LONE_WORD.fullmatch(first) and _mean_words(sample.to_series()[1:]) >= _PROSE_WORDS:
            raise InputError(
                f"The first row of {file_name}, {first!r}, could be a header or a post. "
                f"Pass --text-column {first} if it is the header, or --text-column 1 if it is a post."
            )
        return sample.columns[0]
    for sure_name in SURE_NAMES:
        if len(named := [name for name in plain.columns if name_key(name) == sure_name]) == 1:
            return named[0]
    inner = (_cells_at(sample[:_NESTED_ROWS], path) for paths in nested.values() for path in paths)
    candidates = _candidates(plain, has_header, only_sure=True) or _candidates([*plain, *inner], has_header)
    if len(candidates) == 1:
        return candidates[0]
    cause = f"could be {list_columns(candidates)}" if candidates else "was not found"
    listed = (f"\n  {n}. {cells.name}: {next(iter(cells.drop_nulls()), '')!r:.60}" for n, cells in enumerate(sample, 1))
    raise InputError(
        f"The text column of {file_name} {cause}. Name it, or give its number, with --text-column; repeat the option "
        f"to join several. The columns are:{''.join(listed)}"
    )


def text_field(sample: pl.DataFrame, wanted: str, file_name: str) -> Field:
    """The column or nested path that a user means. A path may start above the records."""
    steps = wanted.split(".") if "." in wanted and wanted not in sample.columns else []
    is_in_column = bool(steps) and steps[0] in sample.columns  # then "quote.text" must not come down to "text"
    paths = (".".join(steps[start:]) for start in range(len(steps) - is_in_column))
    path = next((path for path in paths if _cells_at(sample, path).count()), None)
    cells = _cells_at(sample, path) if path else sample.get_column(find_column(sample.columns, wanted, file_name))
    if _is_nested(cells):
        hint = f", such as {list_columns(inner)}" if (inner := _nested_paths(cells)[:_MOST_SHOWN]) else ""
        raise InputError(f"{cells.name!r} of {file_name} holds lists or records. Give --text-column a field{hint}.")
    is_html = cells.cast(pl.String).str.contains(_MARKUP).sum() > _HTML_SHARE * cells.count()
    return Field(cells.name, html_text if is_html else str)


def open_answers(responses: pl.DataFrame, are_typed: bool) -> list[str]:
    """The columns of a survey that hold people's own words, and no names or choices among fixed phrases."""
    filled = [cells.drop_nulls() for cells in responses if cells.dtype == pl.String]
    least_words = min(_TYPED_WORDS, max(map(_mean_words, filled), default=0)) if are_typed else _PROSE_WORDS
    worded = [cells for cells in filled if _mean_words(cells) >= least_words]
    return [cells.name for cells in worded if are_typed or 2 * cells.n_unique() > len(cells)]


def _candidates(columns: Iterable[pl.Series], has_header: bool, only_sure: bool = False) -> list[str]:
    words = {cells.name: _mean_words(cells) for cells in columns if cells.dtype in (pl.String, pl.Categorical)}
    prose = [name for name, count in words.items() if count >= _PROSE_WORDS]
    named = [name for name, count in words.items() if count and any(map(is_text_name, (name, name.split(".")[-1])))]
    # A column "post" may hold a category or a code, while the posts stand in another.
    if (likely := [name for name in named if name in prose] or [*named, *prose]) or only_sure:
        return likely
    # Under a header, a column of single words is a label, in a file whose text is missing or oddly named.
    return [name for name, count in words.items() if count > has_header and count * 1.5 > max(words.values())]


def _is_nested(cells: pl.Series) -> bool:
    return cells.dtype.is_nested() or (cells.dtype == pl.String and 2 * cells.str.contains(_JSON).sum() > cells.count())


def _nested_paths(cells: pl.Series) -> list[str]:
    values = cells.drop_nulls().head(_NESTED_ROWS).to_list() if _is_nested(cells) else []
    return list(dict.fromkeys(path for value in values for path in paths_in(value, cells.name) if path != cells.name))


def _cells_at(sample: pl.DataFrame, path: str) -> pl.Series:
    return json_column(path, [value_at(row, path) for row in sample.iter_rows(named=True)])


def _mean_words(column: pl.Series) -> float:
    cells = column.drop_nulls().cast(pl.String).str.slice(0, 1000)
    counts = cells.str.count_matches(_WORD) * ~cells.str.contains(_NOT_PROSE)
    return int(counts.sum()) / max(len(cells), len(column) / 2, 1)
