"""The meanings of a language's common words, from a sentence encoder. Names are left out."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from kg_sentiment.text.language import Language

_FILES = {"en": "english_vectors.npz"}


class WordVectors(NamedTuple):
    words: list[str]
    vectors: np.ndarray
    topicality: np.ndarray  # from 0 for filler and pure opinion ("stuff", "awful") to 1 for a subject ("battery")


@cache
def word_vectors(language: Language) -> WordVectors | None:
    """None for a language that has none."""
    if language.tag not in _FILES:
        return None
    with files(__package__).joinpath(_FILES[language.tag]).open("rb") as file, np.load(file) as arrays:
        return WordVectors(arrays["words"].tobytes().decode().split(), arrays["vectors"], arrays["topicality"] / 100)
