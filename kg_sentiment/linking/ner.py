"""A spaCy model's named entities, as further evidence that a span is a name."""

import re
from collections.abc import Sequence
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from kg_sentiment.errors import InputError, MissingExtraError

_NUMERIC = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}
_EDGES = re.compile(r"(?:[Tt]he |[#@])?(.+?)(?:['’]s)?", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_LONGEST_POST = 100_000  # spaCy needs about a gigabyte for as many characters
_one_thread = Lock()


@cache
def load_model(name: str) -> Any:
    try:
        import spacy
    except ImportError as error:
        raise MissingExtraError("Named-entity recognition", "spacy") from error
    try:
        model = spacy.load(name, exclude=["tagger", "parser", "attribute_ruler", "lemmatizer", "senter"])
    except OSError as error:
        raise InputError(f"spaCy has no model {name!r}. Install it with: python -m spacy download {name}") from error
    if not any("doc.ents" in model.get_pipe_meta(part).assigns for part in model.pipe_names):
        raise InputError(f"The spaCy model {name!r} finds no entities. Use one that does, such as en_core_web_sm.")
    return model


def recognised(
    model: str | None, texts: Sequence[str | None], posts: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """Which spans the model takes for an entity, with or without "the" and "'s"."""
    if model is None:
        return np.zeros(len(posts), bool)
    found: set[tuple[int, int, int]] = set()
    with _one_thread:
        readable = (_SURROGATE.sub("?", (text or "")[:_LONGEST_POST]) for text in texts)
        for post, document in enumerate(load_model(model).pipe(readable)):
            for entity in document.ents:
                if entity.label_ not in _NUMERIC and (core := _EDGES.fullmatch(entity.text)):
                    spans = (core.span(), core.span(1))
                    found.update((post, entity.start_char + a, entity.start_char + b) for a, b in spans)
    return np.array([span in found for span in zip(posts.tolist(), starts.tolist(), ends.tolist(), strict=True)], bool)
