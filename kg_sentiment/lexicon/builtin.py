"""The lexicons that go by a name. VADER's and AFINN's entries are read from their own packages."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from kg_sentiment.lexicon.emoji import emoji_entries
from kg_sentiment.lexicon.entries import Entry, kind_of
from kg_sentiment.lexicon.formats import read_lexicon
from kg_sentiment.lexicon.formats.contents import Contents


def packaged_entries(package: str, *names: str) -> list[Entry]:
    spec = find_spec(package)  # finds the folder without running the package
    assert spec and spec.origin, f"{package} is a dependency"
    lines = (line for name in names for line in (Path(spec.origin).parent / name).read_text("utf-8").splitlines())
    rows = (line.split("\t") for line in lines if line)
    return [Entry(row[0], float(row[1]), kind_of(row[0])) for row in rows]


def vader() -> Contents:
    """Hutto and Gilbert's lexicon. VADER reads an emoji by its name, so that 🔥 is negative; here each is a term."""
    entries = [*emoji_entries(), *packaged_entries("vaderSentiment", "vader_lexicon.txt")]
    return Contents(entries, {"scale": 4.0}, drops_duplicates=True)


def afinn() -> Contents:
    """Nielsen's AFINN-165, with its emoticons."""
    entries = packaged_entries("afinn", "data/AFINN-emoticon-8.txt", "data/AFINN-en-165.txt")
    return Contents(entries, {"scale": 5.0}, drops_duplicates=True)


def default() -> Contents:
    """VADER and AFINN, widened and re-weighted from unlabelled posts by recipes/default_lexicon.py."""
    return read_lexicon(Path(__file__).with_name("default.tsv"))


BUILT_IN: dict[str, Callable[[], Contents]] = {"default": default, "vader": vader, "afinn": afinn}
