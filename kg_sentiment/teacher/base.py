"""What every teacher does: read posts passage by passage, and put the readings together."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kg_sentiment.errors import InputError
from kg_sentiment.progress import progress
from kg_sentiment.teacher.passages import Passage, split_post
from kg_sentiment.text import Posts, as_texts, map_in_threads

NEGATIVE, NEUTRAL, POSITIVE = range(3)
_POSTS_PER_TASK = 32


class Readings(NamedTuple):
    """A teacher's judgement. Classes are in the order negative, neutral, positive."""

    posts: np.ndarray  # (posts, 3) log-probabilities.
    targets: np.ndarray  # (targets, 3) log-probabilities.


class Teacher(ABC):
    """A model that judges posts, and the sentiment towards spans of them.

    Each passage goes through the model alone. So no time is spent on padding, and a post's reading does not depend on
    the posts around it or on the number of cores. A teacher pickles as its name or folder, without its weights.
    """

    name: str

    @abstractmethod
    def prepare(self) -> None:
        """Load the weights, if this process has not yet. Reading does so too; call this to meet a failure early."""

    @abstractmethod
    def read_passage(self, passage: Passage) -> tuple[np.ndarray, np.ndarray]:
        """Return the logits of the passage, of shape (3,), and of its spans, of shape (spans, 3)."""

    def read(self, texts: Posts) -> np.ndarray:
        """Return each post's log-probabilities of negative, neutral and positive."""
        return self.read_all(texts, (), (), ()).posts

    def read_targets(self, texts: Posts, posts: ArrayLike, starts: ArrayLike, ends: ArrayLike) -> np.ndarray:
        """Return the log-probabilities towards each `texts[post][start:end]`. Posts with no target are not read."""
        texts = as_texts(texts)
        wanted, places = np.unique(_checked_posts(posts, len(texts)), return_inverse=True)
        return self.read_all([texts[post] for post in wanted], places, starts, ends).targets

    def read_all(self, texts: Posts, posts: ArrayLike, starts: ArrayLike, ends: ArrayLike) -> Readings:
        """Read the posts and their targets in one pass. Copies of a post are read once; a missing one is empty."""
        texts = [text or "" for text in as_texts(texts)]
        columns = (np.asarray(column, int).tolist() for column in (_checked_posts(posts, len(texts)), starts, ends))
        targets = [(texts[post], (start, end)) for post, start, end in zip(*columns, strict=True)]
        spans: dict[str, dict[tuple[int, int], int]] = {text: {} for text in texts}
        for text, (start, end) in targets:
            if not 0 <= start < end <= len(text):
                raise InputError(f"A target from {start} to {end} is no span of its post of {len(text)} characters.")
            spans[text].setdefault((start, end), len(spans[text]))

        self.prepare()
        jobs = [(text, list(places)) for text, places in spans.items()]
        tasks = (jobs[start : start + _POSTS_PER_TASK] for start in range(0, len(jobs), _POSTS_PER_TASK))
        results = chain.from_iterable(map_in_threads(self._read_posts, tasks))
        with progress(results, desc="The teacher reads", total=len(jobs), unit=" posts") as shown:
            logits = dict(zip(spans, shown, strict=True))
        return Readings(
            _log_probabilities(logits[text][0] for text in texts),
            _log_probabilities(logits[text][1][spans[text][span]] for text, span in targets),
        )

    def _read_posts(self, jobs: Sequence[tuple[str, list[tuple[int, int]]]]) -> list[tuple[np.ndarray, np.ndarray]]:
        return [self._read_post(text, spans) for text, spans in jobs]

    def _read_post(self, text: str, spans: list[tuple[int, int]]) -> tuple[np.ndarray, np.ndarray]:
        """Return the logits of a post, the mean of its passages' by length, and those of its spans."""
        parts = split_post(text, spans)
        post, targets = np.zeros(3), np.zeros((len(spans), 3))
        for part in parts:
            logits, targets[part.targets] = self.read_passage(part.passage)
            post += part.weight * logits
        return post / sum(part.weight for part in parts), targets


def _checked_posts(posts: ArrayLike, count: int) -> np.ndarray:
    posts = np.asarray(posts, int)
    if len(wrong := posts[(posts < 0) | (posts >= count)]):
        raise InputError(f"A target is in post {wrong[0]}, but there are {count} posts, numbered from 0.")
    return posts


def _log_probabilities(rows: Iterable[np.ndarray]) -> np.ndarray:
    logits = np.array(list(rows)).reshape(-1, 3)
    return (logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)).astype(np.float32)
