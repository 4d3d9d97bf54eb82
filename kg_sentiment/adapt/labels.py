"""Learn from the user's labels."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from kg_sentiment.adapt.candidates import Constraints
from kg_sentiment.adapt.learner import Fit, fit_opinions, fit_scores
from kg_sentiment.adapt.objective import PROHIBITIVE, LogisticLoss, Penalty
from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.stream import Stream, distinct_sample
from kg_sentiment.tables import find_column
from kg_sentiment.tables.labels import LabelMap, read_labels
from kg_sentiment.text import Corpus, Posts

LABEL_PENALTY = Penalty(ridge=70.0, lasso=0.3, intercept=30.0)
_RECORDED_POSTS, _LEAST_OVERLAP = 40, 0.075
_LABEL_SLOPE = 5.0  # the logit of a post whose score is the whole scale
_BALANCE = 0.75  # a class weighs as its share to the minus this: between accuracy, at 0, and balanced accuracy, at 1


class Labelled(NamedTuple):
    corpus: Corpus
    labels: np.ndarray  # 1, 0 or -1 for each post


def labels_of(posts: Posts, count: int, given: Iterable[Any] | None, label_map: LabelMap | None) -> np.ndarray:
    """A caller's labels for `count` posts, each as 1, 0 or -1, and NaN where there is none."""
    if given is None:
        raise InputError("There are no labels to learn from. Call fit(posts, labels), or set use_labels=False.")
    labels = read_labels(given, label_map)
    check_alignment(posts, count, given, len(labels), "labels")
    return labels


def labels_in(stream: Stream, column: str, label_map: LabelMap | None) -> np.ndarray:
    """The labels in a column of the stream's files. They are read together, so that 0, 2 and 4 mean the same in all."""
    name = find_column(stream.columns, column, stream.name)
    cells = (chunk.table[name].cast(pl.String) for chunk in stream.chunks() if chunk.table is not None)
    return read_labels(pl.concat(cells), label_map)


def check_alignment(posts: Posts, count: int, given: Any, given_count: int, name: str) -> None:
    """Refuse values that are not one for each post, in the posts' order."""
    if given_count != count:
        raise InputError(f"There are {count:,} posts and {given_count:,} {name}. Give one for each post.")
    indexes = [series.index for series in (posts, given) if hasattr(series, "iloc")]  # type: ignore[union-attr]
    if len(indexes) == 2 and not indexes[0].equals(indexes[1]):
        raise InputError(f"The posts and the {name} have different indexes. Take both from one table.")


def labelled_sample(stream: Stream, labels: np.ndarray, most: int) -> Labelled:
    """The distinct posts that have a label. Where copies of a post have several, the first counts."""
    corpus = distinct_sample(stream, most, ~np.isnan(labels))
    corpus = corpus.take(np.flatnonzero(np.diff(corpus.bounds)))
    if not len(corpus):
        raise InputError(f"No post in {stream.name} has a label. Fill some in, or adapt without labels.")
    return Labelled(corpus, labels[corpus.rows])


def learn_from_labels(lexicon: Lexicon, corpus: Corpus, labels: np.ndarray, constraints: Constraints) -> Fit:
    """Fit the lexicon to a label for each post: 1, 0 or -1. Without a neutral one, the opinions stay as they are."""
    hashes = " ".join([*lexicon.settings.labelled_posts.split(), *sorted(_hashes(corpus))[:_RECORDED_POSTS]])
    fit = fit_scores(
        lexicon.with_settings(labelled_posts=hashes), corpus, *_label_loss(labels > 0, labels != 0), constraints
    )
    if (labels != 0).all():
        return fit
    opinions = _label_loss(labels != 0, np.ones(len(labels), bool))
    return fit._replace(lexicon=fit_opinions(fit.lexicon, corpus, *opinions, constraints))


def learnt_from(lexicon: Lexicon, corpus: Corpus) -> bool:
    """Whether the lexicon learnt from labels of these posts. A stray common post, such as "thanks", does not count."""
    recorded = set(lexicon.settings.labelled_posts.split())
    return bool(recorded) and len(recorded & _hashes(corpus)) >= _LEAST_OVERLAP * min(len(recorded), _RECORDED_POSTS)


def _hashes(corpus: Corpus) -> set[str]:
    """Those that sort first are a random sample. The letter keeps a spreadsheet from taking one for a number."""
    return {f"x{fingerprint & 0xFFFFFFFF:08x}" for fingerprint in corpus.fingerprints().tolist()}


def _label_loss(is_yes: np.ndarray, is_asked: np.ndarray) -> tuple[LogisticLoss, Penalty]:
    yes, asked = is_yes[is_asked].sum(), is_asked.sum()
    shares = np.where(is_yes, yes + 1, asked - yes + 1) / (asked + 2)
    weights = is_asked * shares**-_BALANCE
    # Labels of one class are corrections, not a sample: they say nothing of where the line between the classes lies.
    penalty = LABEL_PENALTY if 0 < yes < asked else LABEL_PENALTY._replace(intercept=PROHIBITIVE)
    return LogisticLoss(is_yes, _LABEL_SLOPE, weights * asked / (weights.sum() or 1)), penalty
