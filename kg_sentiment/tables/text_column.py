"""Find the column that holds the posts, by its name or else by its content."""

import re

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.tables.columns import list_columns, name_key

_PROSE_WORDS = 3.5
_SURE_NAMES = ("fulltext", "text")
_TEXT_NAME = re.compile(
    r"(customer|user|raw|full|clean|cleaned|original|self|sentiment)?"
    r"(text|tweet|post|content|body|message|comment|review|sentence|feedback|response|caption|testo|texte|texto)s?"
    r"(text|body|content)?"
)
# A word stands between spaces, unlike the parts of an address; scripts without spaces count by the character.
_WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|(?:^|\s)#?[\p{L}][\p{L}\p{M}'’]*"
_NOT_PROSE = r'^\s*(\{\s*"|\[\s*[\[{"]|<a href=)|^\w{3},? .{0,12}\d\d:\d\d'


def is_text_name(name: str) -> bool:
    return len(name) < 40 and _TEXT_NAME.fullmatch(name_key(name)) is not None


def find_text_column(sample: pl.DataFrame, has_header: bool, file_name: str) -> str:
    """The one column of `sample` that is named like, or reads like, the text of posts."""
    if sample.width == 1:
        return sample.columns[0]
    for sure_name in _SURE_NAMES:
        named = [column.name for column in sample if name_key(column.name) == sure_name]
        if len(named) == 1:
            return named[0]
    texts = [column.cast(pl.String) for column in sample if column.dtype in (pl.String, pl.Categorical)]
    words = {column.name: _mean_words(column) for column in texts}
    prose = [name for name, count in words.items() if count >= _PROSE_WORDS]
    named = [name for name, count in words.items() if is_text_name(name) and count > 0]
    # A column "post" may hold a category or a code, while the posts stand in another.
    candidates = [name for name in named if name in prose] or (named if not prose else [*named, *prose])
    if not candidates:
        most = max(words.values(), default=0)
        # Under a header, a column of single words is a label, in a file whose text is missing or oddly named.
        candidates = [name for name, count in words.items() if count > has_header and count * 1.5 > most]
    if len(candidates) == 1:
        return candidates[0]
    cause = f"could be {list_columns(candidates)}" if candidates else "was not found"
    raise InputError(
        f"The text column of {file_name} {cause}. Name it, or give its number, with --text-column. The columns are:\n"
        + "\n".join(f"  {number}. {column.name}: {_example(column)}" for number, column in enumerate(sample, 1))
    )


def check_first_row(cells: pl.Series, file_name: str) -> None:
    """Refuse to guess whether the lone word at the top of a one-column table of sentences is a header or a post."""
    first = (cells[0] or "").strip()
    if re.fullmatch(r"[A-Za-z][A-Za-z_.]*[A-Za-z\d]|Q\d+", first) and _mean_words(cells[1:]) >= _PROSE_WORDS:
        raise InputError(
            f"The first row of {file_name}, {first!r}, could be a header or a post. "
            f"Pass --text-column {first} if it is the header, or --text-column 1 if it is a post."
        )


def _mean_words(column: pl.Series) -> float:
    cells = column.drop_nulls().str.slice(0, 1000)
    counts = cells.str.count_matches(_WORD) * ~cells.str.contains(_NOT_PROSE)
    return int(counts.sum()) / max(len(cells), len(column) / 2, 1)


def _example(column: pl.Series) -> str:
    cells = column.drop_nulls()
    return list_columns([str(cells[0])]) if len(cells) else "(empty)"
