"""What a corpus is about, as sets of terms that a person can read and edit. No labels and no graph are needed."""

from kg_sentiment.themes.adding import Themes, add_themes
from kg_sentiment.themes.discovery import MOST_THEMES, find_themes

__all__ = ["MOST_THEMES", "Themes", "add_themes", "find_themes"]
