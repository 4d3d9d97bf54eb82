"""A teacher has its model read posts passage by passage, and puts the readings together."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from kg_sentiment.errors import InputError
from kg_sentiment.progress import progress
from kg_sentiment.stream.cluster import map_on_cluster
from kg_sentiment.teacher.passages import LONGEST_READING, Passage, split_post
from kg_sentiment.text import Posts, as_texts, map_in_threads

if TYPE_CHECKING:
    from distributed import Client

NEGATIVE, NEUTRAL, POSITIVE = range(3)
# What is said to a company is mostly said about it, so its handle takes half of its reading from the whole post.
_ADDRESSEE = re.compile(r"\W{0,3}@\w+")
_POSTS_PER_TASK, _POSTS_PER_REMOTE_TASK = 32, 200
_MOST_REMEMBERED = 100_000  # Readings, of some 300 bytes each beside their texts.

Span: TypeAlias = tuple[int, int]
_Subject: TypeAlias = tuple[str, Span | None]  # A post, with one of its spans or as a whole.


class Model(ABC):
    """What reads one passage. It pickles as its name or folder, and each process loads the weights once."""

    name: str

    @abstractmethod
    def prepare(self) -> None:
        """Load the weights, if this process has not yet."""

    @abstractmethod
    def read_passage(self, passage: Passage) -> tuple[np.ndarray, np.ndarray]:
        """Return the logits of the passage, of shape (3,), and of its spans, of shape (spans, 3)."""


class Readings(NamedTuple):
    """A teacher's log-probabilities of negative, neutral and positive."""

    posts: np.ndarray
    targets: np.ndarray


class Teacher:
    """Judges posts, and the sentiment towards spans of them. `load_teacher` makes one.

    Each passage goes through the model alone. So no time is spent on padding, and a post's reading does not depend on
    the posts around it or on the number of cores. Readings are remembered, so that the stages of a run share them; a
    pickled copy holds none, and so no post.
    """

    def __init__(self, model: Model) -> None:
        self.model, self.name = model, model.name
        self.client: Client | None = None
        self.reads_all = False
        self._logits: dict[_Subject, np.ndarray] = {}

    def __repr__(self) -> str:
        return f"<Teacher {self.name}>"

    def __reduce__(self) -> tuple:
        return Teacher, (self.model,)

    def working(self, client: "Client | None", reads_all: bool) -> "Teacher":
        """The same teacher and memory, to read on this cluster's workers, and every post or only a sample."""
        teacher = Teacher(self.model)
        teacher.client, teacher.reads_all, teacher._logits = client, reads_all, self._logits
        return teacher

    def prepare(self) -> None:
        """Load the model now, to meet a failure before other work is done. Reading loads it too."""
        self.model.prepare()

    def read(self, texts: Posts) -> np.ndarray:
        """Return each post's log-probabilities of negative, neutral and positive. A missing post is read as empty."""
        return self._judge([(text or "", None) for text in as_texts(texts)])

    def read_targets(self, texts: Posts, posts: ArrayLike, starts: ArrayLike, ends: ArrayLike) -> np.ndarray:
        """Return the log-probabilities towards each `texts[post][start:end]`. Posts with no target are not read."""
        return self._judge(_targets(as_texts(texts), posts, starts, ends))

    def read_all(self, texts: Posts, posts: ArrayLike, starts: ArrayLike, ends: ArrayLike) -> Readings:
        """Do `read` and `read_targets` at the cost of one."""
        texts = as_texts(texts)
        judged = self._judge([*((text or "", None) for text in texts), *_targets(texts, posts, starts, ends)])
        return Readings(judged[: len(texts)], judged[len(texts) :])

    def remembered_targets(self) -> list[tuple[str, int, int]]:
        """Return the text, start and end of each target that would cost nothing to read again."""
        return [(text, *span) for text, span in list(self._logits) if span]

    def characters_read(self) -> int:
        """Return about how much text the remembered readings took."""
        return sum(min(len(text), LONGEST_READING) for text, span in list(self._logits) if span is None)

    def _judge(self, subjects: Sequence[_Subject]) -> np.ndarray:
        if len(self._logits) > _MOST_REMEMBERED:
            self._logits.clear()
        known = {subject: logits for subject in subjects if (logits := self._logits.get(subject)) is not None}
        unread: dict[str, list[Span]] = {}
        for text, span in dict.fromkeys(subjects):
            if (text, span) not in known:
                unread.setdefault(text, []).extend([span] if span else [])
        read = dict(self._read_posts(list(unread.items())))
        known |= read
        self._logits |= read
        logits = np.array([known[subject] for subject in subjects]).reshape(-1, 3)
        return (logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)).astype(np.float32)

    def _read_posts(self, posts: list[tuple[str, list[Span]]]) -> Iterable[tuple[_Subject, np.ndarray]]:
        if not posts:
            return []
        size = _POSTS_PER_REMOTE_TASK if self.client else _POSTS_PER_TASK
        tasks = [posts[start : start + size] for start in range(0, len(posts), size)]
        read = partial(_read_task, self.model)
        if len(tasks) == 1:  # A few posts need no threads and no bar.
            return chain.from_iterable(read(posts))
        if self.client:
            results = chain.from_iterable(map_on_cluster(self.client, read, tasks))
        else:
            self.prepare()  # once, before the threads need it
            results = chain.from_iterable(map_in_threads(read, tasks))
        return chain.from_iterable(progress(results, desc="The teacher reads", total=len(posts), unit=" posts"))


def _read_task(model: Model, posts: list[tuple[str, list[Span]]]) -> list[list[tuple[_Subject, np.ndarray]]]:
    return [_read_post(model, text, spans) for text, spans in posts]


def _read_post(model: Model, text: str, spans: list[Span]) -> list[tuple[_Subject, np.ndarray]]:
    """Return the logits of a post, which are the mean of its passages' by length, and those of its spans."""
    parts = split_post(text, spans)
    post, targets = np.zeros(3), np.zeros((len(spans), 3))
    for part in parts:
        logits, targets[part.targets] = model.read_passage(part.passage)
        post += part.weight * logits
    post /= sum(part.weight for part in parts)
    if addressee := _ADDRESSEE.match(text):
        is_addressed = [end <= addressee.end() for _, end in spans]
        targets[is_addressed] = (targets[is_addressed] + post) / 2
    return [((text, None), post), *(((text, span), logits) for span, logits in zip(spans, targets, strict=True))]


def _targets(texts: Sequence[str | None], posts: ArrayLike, starts: ArrayLike, ends: ArrayLike) -> list[_Subject]:
    targets: list[_Subject] = []
    for post, start, end in zip(*(np.asarray(column, int).tolist() for column in (posts, starts, ends)), strict=True):
        if not 0 <= post < len(texts):
            raise InputError(f"A target is in post {post}, but there are {len(texts)} posts, numbered from 0.")
        text = texts[post] or ""
        if not 0 <= start < end <= len(text):
            raise InputError(f"A target from {start} to {end} is no span of post {post}, of {len(text)} characters.")
        targets.append((text, (start, end)))
    return targets
