"""Posts cut into passages that a transformer can read at once."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

PASSAGE_CHARACTERS = 560  # About 128 tokens, the longest that the built-in teacher was trained on.
MOST_PASSAGES = 8  # Of one post. They are spread evenly over it, so that a book costs no more than an essay.
LONGEST_READING = MOST_PASSAGES * PASSAGE_CHARACTERS
# Where to cut, best first: after a sentence, after any word.
_BREAKS = (re.compile(r"[.!?…؟]\W*\s|[。！？\n]"), re.compile(r"\s"))
_SURROGATE = re.compile("[\ud800-\udfff]")


class Passage(NamedTuple):
    """A piece of a post, with the character offsets within it of the targets that it holds."""

    text: str
    spans: tuple[tuple[int, int], ...] = ()

    def token_weights(self, offsets: list[tuple[int, int]]) -> np.ndarray:
        """Return a row for each span that averages the tokens within it, given each token's character offsets.

        A span with no token of its own, such as a link, takes the nearest one.

        >>> Passage("so new york", ((3, 11),)).token_weights([(0, 0), (0, 2), (3, 6), (7, 11)]).tolist()
        [[0.0, 0.0, 0.5, 0.5]]
        """
        tokens, spans = np.array(offsets), np.array(self.spans).reshape(-1, 2)
        gaps = np.maximum(tokens[:, 0] - spans[:, 1:], spans[:, :1] - tokens[:, 1]).clip(min=-1)
        gaps[:, tokens[:, 0] == tokens[:, 1]] = len(self.text)  # [CLS] and [SEP] stand for no characters.
        is_nearest = gaps == gaps.min(axis=1, keepdims=True)
        return (is_nearest / is_nearest.sum(axis=1, keepdims=True)).astype(np.float32)


class Part(NamedTuple):
    """A passage's place in its post."""

    passage: Passage
    weight: int  # In the post's reading: its length, or 0 if it is read only for its targets.
    targets: list[int]  # Which of the post's spans it holds.


def passage_bounds(text: str) -> list[int]:
    """Return the offsets that cut a text into passages of similar length, at the ends of sentences if it has any.

    >>> passage_bounds("Short."), passage_bounds("A sentence of thirty letters. " * 20)
    ([0, 6], [0, 300, 600])
    """
    bounds = [0]
    while (rest := len(text) - bounds[-1]) > PASSAGE_CHARACTERS:
        size = rest // -(-rest // PASSAGE_CHARACTERS)
        ideal, window = bounds[-1] + size, (bounds[-1] + size // 2, bounds[-1] + PASSAGE_CHARACTERS)
        choices = ([found.end() for found in pattern.finditer(text, *window)] for pattern in _BREAKS)
        bounds.append(min(next(filter(None, choices), [ideal]), key=lambda cut: abs(cut - ideal)))
    return [*bounds, len(text)]


def split_post(text: str, spans: list[tuple[int, int]]) -> list[Part]:
    """Return the passages to read for a post and its targets. A target goes with the passage in which it starts."""
    text = _SURROGATE.sub(" ", text)  # Half an emoji, as left by a cut in JSON, is refused by tokenizers.
    if len(text) <= PASSAGE_CHARACTERS:
        return [Part(Passage(text, tuple(spans)), 1, list(range(len(spans))))]
    bounds = passage_bounds(text)
    count = len(bounds) - 1
    sampled = set(np.linspace(0, count - 1, min(count, MOST_PASSAGES)).round().astype(int).tolist())
    homes = np.searchsorted(bounds[1:-1], [start for start, _ in spans], "right")
    parts = []
    for place, (first, last) in enumerate(pairwise(bounds)):
        targets = np.flatnonzero(homes == place).tolist()
        if targets or place in sampled:
            inside = tuple((spans[target][0] - first, min(spans[target][1], last) - first) for target in targets)
            parts.append(Part(Passage(text[first:last], inside), (last - first) * (place in sampled), targets))
    return parts
