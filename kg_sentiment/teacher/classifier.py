"""Any Hugging Face text classifier as a teacher. It needs the `models` extra."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from kg_sentiment.errors import InputError, MissingExtraError
from kg_sentiment.teacher.passages import Passage
from kg_sentiment.teacher.teacher import NEGATIVE, NEUTRAL, POSITIVE, Model

_CLASS_PATTERNS = {NEGATIVE: r"(?<![a-z])neg", NEUTRAL: r"(?<![a-z])(neu|mixed)", POSITIVE: r"(?<![a-z])pos"}
_RATING = re.compile(r"(?:label_)?(-?\d+)(?: ?stars?)?")
_MOST_TOKENS = 512
# A model with no neutral class is taken to mean neutral when its odds for the likelier side are below about e^2 to 1.
_UNSURE_LOGIT = 1.0


@dataclass(frozen=True)
class Classifier(Model):
    """The classifier of this name or folder. It knows no targets, so each gets the reading of its passage."""

    name: str

    def prepare(self) -> None:
        _load(self.name)

    def read_passage(self, passage: Passage) -> tuple[np.ndarray, np.ndarray]:
        tokenizer, model, classes = _load(self.name)
        limit = min(tokenizer.model_max_length, _MOST_TOKENS)
        logits = model(**tokenizer(passage.text, truncation=True, max_length=limit, return_tensors="pt")).logits
        merged = merge_classes(logits[0].numpy(), classes)
        return merged, np.tile(merged, (len(passage.spans), 1))


def label_classes(labels: Sequence[str]) -> np.ndarray | None:
    """Return the class that each of a model's labels stands for, or None if they are no sentiments.

    Numbers are a scale from worst to best, whose middle is neutral.

    >>> label_classes(["POSITIVE", "Very Negative"]).tolist(), label_classes(["1 star", "2 stars", "3 stars"]).tolist()
    ([2, 0], [0, 1, 2])
    """
    labels = [label.strip().lower() for label in labels]
    ratings = np.array([int(found[1]) for found in map(_RATING.fullmatch, labels) if found])
    if len(ratings) == len(labels):
        classes = NEUTRAL + np.sign(2 * ratings - ratings.min() - ratings.max())
    else:
        named = [[kind for kind, pattern in _CLASS_PATTERNS.items() if re.search(pattern, label)] for label in labels]
        if any(len(kinds) != 1 for kinds in named):
            return None
        classes = np.ravel(named)
    return classes if NEGATIVE in classes and POSITIVE in classes else None


def merge_classes(logits: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Return the logits of negative, neutral and positive, adding up the probabilities of each one's labels."""
    merged = np.array([np.logaddexp.reduce(logits[classes == kind]) for kind in (NEGATIVE, NEUTRAL, POSITIVE)])
    if NEUTRAL not in classes:
        merged[NEUTRAL] = (merged[NEGATIVE] + merged[POSITIVE]) / 2 + _UNSURE_LOGIT
    return merged


@cache
def _load(name: str) -> tuple[Any, Any, np.ndarray]:
    """Return the tokenizer, the model, and the class of each of its outputs."""
    try:
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer
    except ImportError:
        raise MissingExtraError(f"The teacher {name!r}, taken as a Hugging Face model,", "models") from None
    try:
        model, report = AutoModelForSequenceClassification.from_pretrained(
            name, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"The teacher {name!r} cannot be loaded: {str(error).splitlines()[0]} "
            "Give auto, none, or the name or folder of a Hugging Face text classifier."
        ) from error
    if report["missing_keys"]:  # transformers would fill them with random numbers.
        raise InputError(f"The teacher {name!r} has no trained classifier. Give one that is fine-tuned for sentiment.")
    labels = [label for _, label in sorted(model.config.id2label.items())]
    if (classes := label_classes(labels)) is None:
        raise InputError(
            f"The labels of the teacher {name!r} are {', '.join(labels)}. Give a model whose labels are negative and "
            "positive, with or without neutral, or ratings."
        )
    torch.set_num_threads(1)  # Each core is given whole posts instead.
    return tokenizer, model.requires_grad_(False), classes
