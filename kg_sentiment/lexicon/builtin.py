"""The lexicons that go by a name. NOTICE.md gives their sources and terms."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from kg_sentiment.lexicon.emoji import emoji_entries
from kg_sentiment.lexicon.entries import Entry, kind_of
from kg_sentiment.lexicon.formats import read_lexicon
from kg_sentiment.lexicon.formats.contents import Contents


def listed_entries(*paths: Path) -> list[Entry]:
    """Read files that have a term and its score on each line."""
    rows = (line.split("\t") for path in paths for line in path.read_text("utf-8").splitlines() if line)
    return [Entry(row[0], float(row[1]), kind_of(row[0])) for row in rows]


def vader_entries() -> list[Entry]:
    """Read VADER's own list from its package."""
    spec = find_spec("vaderSentiment")  # finds the folder without running the package
    assert spec and spec.origin, "vaderSentiment is a dependency"
    return listed_entries(Path(spec.origin).with_name("vader_lexicon.txt"))


def vader() -> Contents:
    """Hutto and Gilbert's lexicon. VADER reads an emoji by its name, so that 🔥 is negative; here each is a term."""
    entries = [*emoji_entries(), *vader_entries()]
    return Contents(entries, {"scale": 4.0}, drops_duplicates=True)


def afinn() -> Contents:
    """Nielsen's AFINN-165, with its emoticons."""
    folder = Path(__file__).with_name("afinn")
    entries = listed_entries(folder / "AFINN-emoticon-8.txt", folder / "AFINN-en-165.txt")
    return Contents(entries, {"scale": 5.0}, drops_duplicates=True)


def default() -> Contents:
    """Distilled from the built-in teacher, VADER and the Opinion Lexicon by recipes/default_lexicon.py."""
    return read_lexicon(Path(__file__).with_name("default.tsv"))


BUILT_IN: dict[str, Callable[[], Contents]] = {"default": default, "vader": vader, "afinn": afinn}
