"""Distant labels: a class for some of the posts, with no annotator."""

import logging
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.lexicon import Entry, Kind, Lexicon
from kg_sentiment.tables.labels import read_labels
from kg_sentiment.text import Corpus, Token, tokenize
from kg_sentiment.text.scanner import IN_HASHTAG

logger = logging.getLogger(__name__)

CLASSES = ("positive", "negative", "neutral")  # in the order of the authors' files
POSITIVE, NEGATIVE, NEUTRAL = range(3)
UNLABELLED = -1
MIN_POSTS = 100  # of a class
_MIN_GIVEN_LABELS = 20  # people's labels are far cleaner

# Faces that are often ironic, such as 😂, 😅 and :P, are left out.
POSITIVE_MARKERS = """:) :-) :o) :] =) =] (: :D :-D =D :') ;) ;-) ;D ^_^ ^^ ^.^ <3
    😀 😃 😄 😁 😊 ☺ 🙂 😉 😎 😋 😇 🤗 😍 🥰 🤩 🥳 😘 😗 😙 😚 👍 👏 👌 🎉 🌹
    ❤ ♥ ♡ 💕 💖 💗 💘 💙 💚 💛 💜 💞 💓 🧡"""
NEGATIVE_MARKERS = """:( :-( :o( :[ =( =[ ): :'( :'-( ;( >:( :/ :-/ =/ T_T ;_; -_- -.- </3
    ☹ 🙁 😕 😟 😔 😞 😢 😥 😓 😭 😣 😖 😩 😫 😒 😑 🙄 😤 😠 😡 🤬 🤢 🤮 👎 💔"""

_NO_EMOJI = -1
_RARE_MARKER_SHARE = 0.02  # a marker on a smaller share of its class's posts counts for less than the others
_SEED_SHARE = 0.8  # of the posts on the rarer side, the strongest that are trusted
_REMEDIES = {
    "markers": "Add posts, or name other markers. Or take the labels from a lexicon of the language (--seed-lexicon; "
    "in Python, seed_lexicon) or from a column (--label-column; in Python, y).",
    "seeds": "Check that the seed lexicon is in the language of the posts, or add posts.",
    "labels": "Label more posts, or leave the labels out to use emoticons or a seed lexicon.",
}


class TooFewLabelsError(InputError):
    """Too few posts have a class to learn from."""


class MarkerSummary(NamedTuple):
    """What a lexicon of markers or seeds finds in each post."""

    positive: np.ndarray  # the sum of its positive terms
    negative: np.ndarray  # and of its negative ones, as a size
    emoji: np.ndarray  # the entry of the last emoji among them, or -1
    ends_in_link: np.ndarray


class Labelling(NamedTuple):
    """Each distinct post's class and weight, and the markers or seeds that they came from, if any."""

    classes: np.ndarray
    weights: np.ndarray
    markers: Lexicon | None
    seeds: Lexicon | None


def marker_lexicon(
    positive: Iterable[str] | None = None, negative: Iterable[str] | None = None, neutral: Iterable[str] | None = None
) -> Lexicon:
    """Markers as a lexicon with the scores 1, -1 and 0, so that they are found just as scored terms are."""
    given = {sign: _listed(markers) for sign, markers in ((1.0, positive), (-1.0, negative), (0.0, neutral))}
    own = Lexicon(Entry(marker, sign) for sign, markers in given.items() for marker in markers)
    for first, second in own.duplicates():
        if first.score != second.score:
            raise SettingError(f"The marker {first.term!r} is given for two classes. Keep it in one.")
    usual = [(1.0, POSITIVE_MARKERS)] * (positive is None) + [(-1.0, NEGATIVE_MARKERS)] * (negative is None)
    entries = [*(Entry(marker, sign) for sign, markers in usual for marker in markers.split()), *own]
    return Lexicon(e._replace(kind=Kind.PHRASE) if " " in e.term else e for e in entries).without_duplicates()


def _listed(markers: Iterable[str] | None) -> list[str]:
    listed = markers.split() if isinstance(markers, str) else [str(marker).strip() for marker in markers or ()]
    corpus = tokenize(listed)
    if len(handles := corpus.posts[corpus.kinds == Token.HANDLE]):
        raise SettingError(f"The marker {listed[handles[0]]!r} is a handle. Use a face, a hashtag or a word.")
    return [marker for marker in listed if marker]


def find_markers(corpus: Corpus, lexicon: Lexicon) -> tuple[MarkerSummary, np.ndarray]:
    """What the lexicon finds in each post, and for each token the entry whose match covers it, or -1."""
    reading = lexicon.read(corpus)
    values, posts, size = reading.contributions, corpus.posts, len(corpus)
    emoji, last_kind = np.full(size, _NO_EMOJI), np.full(size, Token.WORD)
    is_emoji = (values != 0) & (corpus.kinds == Token.EMOJI)
    emoji[posts[is_emoji]] = reading.entries[is_emoji]
    is_text = np.isin(corpus.kinds, (Token.WORD, Token.URL)) & (corpus.marks & IN_HASHTAG == 0)
    last_kind[posts[is_text]] = corpus.kinds[is_text]  # tags and handles often trail the link
    positive, negative = (np.bincount(posts, np.maximum(side, 0), size) for side in (values, -values))
    return MarkerSummary(positive, negative, emoji, last_kind == Token.URL), np.repeat(reading.entries, reading.spans)


def marker_classes(found: MarkerSummary, is_neutral: np.ndarray) -> np.ndarray:
    """Positive or negative by a post's markers. One with both gets no class; one with neither may be neutral."""
    is_positive, is_negative = found.positive > 0, found.negative > 0
    cases = [is_positive & is_negative, is_positive, is_negative, is_neutral]
    return np.select(cases, [UNLABELLED, POSITIVE, NEGATIVE, NEUTRAL], UNLABELLED)


def seed_classes(found: MarkerSummary, is_neutral: np.ndarray) -> np.ndarray:
    """Positive or negative where a seed lexicon is surest; as many of each, since most lexicons lean one way."""
    polarity = (found.positive - found.negative) / np.sqrt(np.maximum(found.positive + found.negative, 1e-9))
    sides = [np.flatnonzero(polarity * sign > 0) for sign in (1, -1)]
    size = max(int(_SEED_SHARE * min(map(len, sides))), MIN_POSTS)
    classes = np.where(is_neutral, NEUTRAL, UNLABELLED)
    for label, side in enumerate(sides):
        classes[side[np.argsort(-abs(polarity[side]), kind="stable")[:size]]] = label
    return classes


def given_classes(labels: Iterable[Any]) -> np.ndarray:
    """Classes from labels as people write them. A missing label gives none."""
    signs = read_labels(labels)
    return np.select([signs > 0, signs < 0, signs == 0], [POSITIVE, NEGATIVE, NEUTRAL], UNLABELLED)


def majority_classes(classes: np.ndarray, originals: np.ndarray) -> np.ndarray:
    """One class for each distinct post: the commonest among its repeats, or none if two are level."""
    if len(classes) != len(originals):
        raise InputError(f"There are {len(originals):,} posts and {len(classes):,} labels. Give one for each post.")
    votes = np.zeros((originals.max() + 1, len(CLASSES)), int)
    np.add.at(votes, (originals[classes != UNLABELLED], classes[classes != UNLABELLED]), 1)
    is_clear = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) == 1
    return np.where(is_clear, votes.argmax(axis=1), UNLABELLED)


def usable_classes(classes: np.ndarray, source: str) -> np.ndarray:
    """Refuse too few polar posts, and give up a neutral class that is too small. `source` is what labelled them."""
    counts = class_counts(classes)
    found = f"The {source} give {counts['positive']:,} positive, {counts['negative']:,} negative and "
    found += f"{counts['neutral']:,} neutral posts, of {len(classes):,} distinct ones"
    fewest = _MIN_GIVEN_LABELS if source == "labels" else MIN_POSTS
    if min(counts["positive"], counts["negative"]) < fewest:
        raise TooFewLabelsError(
            f"{found}; at least {fewest} positive and {fewest} negative are needed. {_REMEDIES[source]}"
        )
    logger.info("%s.", found)
    if counts["neutral"] >= fewest:
        return classes
    logger.warning("With fewer than %d neutral posts, two classes are induced: every neutral share is 0.", fewest)
    return np.where(classes == NEUTRAL, UNLABELLED, classes)


def class_counts(classes: np.ndarray) -> dict[str, int]:
    return {name: int((classes == label).sum()) for label, name in enumerate(CLASSES)}


def balanced_weights(classes: np.ndarray, emoji: np.ndarray | None = None) -> np.ndarray:
    """A weight for each post, such that each class weighs as much as the smaller polar one has posts.

    Emoji and typed faces come from different years and apps, so one class must not have more of either than the
    other: else it learns the app's words. And no emoji may speak for its class: 💔 alone would teach only heartbreak.
    """
    weights = (classes != UNLABELLED).astype(float)
    sides = [classes == POSITIVE, classes == NEGATIVE]
    for is_member in (emoji == _NO_EMOJI, emoji != _NO_EMOJI) if emoji is not None else ():
        size = max(min((side & is_member).sum() for side in sides), MIN_POSTS)
        for posts in (np.flatnonzero(side & is_member) for side in sides):
            _, markers, counts = np.unique(emoji[posts], return_inverse=True, return_counts=True)  # type: ignore[index]
            shares = 1 / np.maximum(counts[markers], _RARE_MARKER_SHARE * len(posts))
            weights[posts] = shares / shares.sum() * min(size, len(posts))
    size = min(weights[side].sum() for side in sides)
    for label in np.unique(classes[classes != UNLABELLED]):
        weights[classes == label] *= size / weights[classes == label].sum()
    return weights
