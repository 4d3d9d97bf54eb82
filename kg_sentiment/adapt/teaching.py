"""Distil a teacher into a lexicon: which posts it reads, and the targets that its readings become."""

from collections.abc import Collection

import numpy as np

from kg_sentiment.adapt.candidates import Constraints
from kg_sentiment.adapt.learner import Fit, fit_opinions, fit_scores, intensity_margins
from kg_sentiment.adapt.meanings import fit_meanings
from kg_sentiment.adapt.objective import PROHIBITIVE, Penalty, SquaredLoss
from kg_sentiment.lexicon import Lexicon, Reading
from kg_sentiment.linking import LinkedCorpus
from kg_sentiment.teacher import NEGATIVE, NEUTRAL, POSITIVE, Teacher
from kg_sentiment.teacher.passages import LONGEST_READING
from kg_sentiment.teacher.targets import MOST_TARGETS
from kg_sentiment.text import Corpus

_LEAST_SURENESS = 0.03  # a post that scores 0 is about 30 times as likely to be read as one that scores the scale
_WIDEST_MEDIAN = 0.25  # of the scale

PRIOR_SHARE = 0.4  # of each target. A lexicon errs on other posts than a teacher does, so the mix beats both
SCORE_PENALTY = Penalty(ridge=0.1, lasso=0.007, intercept=10.0, frequency_power=0.5)
OPINION_PENALTY = Penalty(ridge=0.1, lasso=0.007, intercept=10.0, frequency_power=0.5)
_SURE_SIDE, _SURE_OPINION = 4.0, 5.0  # log odds from which a reading counts as certain
_ODDS_SHARE = 0.75
_NEUTRAL_WEIGHT = 0.3  # beside 1.3 for a sure opinion: the score of a neutral post matters less
_TEACHER_MARGIN = 0.6
_WIDEST_GAP = 0.15  # of the scale, between the means of the prior and of the teacher
_OPINION_BIAS = 0.3  # added to the log odds against neutral, since a fit shrinks weak opinions into the band
_THRESHOLD_PENALTY = 0.5  # for each post
_LEAST_NEUTRAL = 0.01


def teacher_sample(corpus: Corpus, lexicon: Lexicon, characters: float) -> Corpus:
    """As many posts as the budget allows, drawn by their fingerprints, and likelier the less sure the lexicon is.

    This is uncertainty sampling (Lewis and Gale 1994): the lexicon's errors are mostly in posts that score near 0.
    """
    scores = lexicon.read(corpus).scores / lexicon.settings.scale
    sureness = (scores - _drift(float(np.median(scores)), _WIDEST_MEDIAN)).clip(-1, 1) ** 2 + _LEAST_SURENESS
    order = np.argsort(corpus.fingerprints() * sureness, kind="stable")
    lengths = np.fromiter((len(text or "") for text in corpus.texts), np.int64, len(corpus))[order]
    return corpus.take(order[(np.cumsum(lengths.clip(max=LONGEST_READING)) <= characters) & (lengths > 0)])


def read_with_mentions(teacher: Teacher, corpus: Corpus, links: LinkedCorpus | None) -> np.ndarray:
    """The teacher's readings of the posts. It remembers their mentions, so that no post is read twice."""
    if links is None:
        return teacher.read(corpus.texts)
    mentions = links.mentions(corpus)
    is_early = np.arange(len(mentions)) - np.searchsorted(mentions.posts, mentions.posts) < MOST_TARGETS
    return teacher.read_all(
        corpus.texts, *np.stack([mentions.posts, mentions.starts, mentions.ends])[:, is_early]
    ).posts


def teach_scores(
    lexicon: Lexicon, corpus: Corpus, readings: np.ndarray, constraints: Constraints, words: Collection[str]
) -> tuple[Fit, Fit]:
    """Fit the scores to a mix of the lexicon's own and the teacher's `readings`: log-probabilities of three classes.

    The first fit moves these `words` together by their meanings, and the second goes on from it term by term.
    """
    negative, neutral, positive = readings.T.astype(float)
    before = lexicon.read(corpus)
    # The odds rank the posts that look neutral, and the probabilities keep those near 0.
    polarity, odds = np.exp(positive) - np.exp(negative), ((positive - negative) / _SURE_SIDE).clip(-1, 1)
    taught = (1 - _ODDS_SHARE) * polarity + _ODDS_SHARE * odds
    targets = _mixed(taught, before.scores / lexicon.settings.scale, before)
    weights = 1 - np.exp(neutral) + _NEUTRAL_WEIGHT
    loss = SquaredLoss(targets, polarity**2, weights * len(weights) / (weights.sum() or 1))
    # A threshold would explain a whole topic's tone as well as its words do, and misjudge each post that lacks them.
    penalty = SCORE_PENALTY._replace(intercept=SCORE_PENALTY.intercept + _THRESHOLD_PENALTY * len(corpus))
    by_meaning = fit_meanings(lexicon, corpus, loss, constraints, words)
    return by_meaning, fit_scores(by_meaning.lexicon, corpus, loss, penalty, constraints)


def teach_opinions(
    lexicon: Lexicon, prior: Lexicon, corpus: Corpus, readings: np.ndarray | None, constraints: Constraints
) -> Lexicon:
    """Fit the opinions to a mix of the prior's and the teacher's view of which posts are neutral.

    Without a teacher that has a neutral class, only the band is fitted, to keep as many posts neutral as before.
    """
    before, weights = prior.read(corpus), np.ones(len(corpus))
    margins = intensity_margins(prior, before)
    if readings is None or np.exp(readings[:, NEUTRAL]).max(initial=0) < _LEAST_NEUTRAL:
        loss = SquaredLoss(margins, np.zeros(len(corpus)), weights)
        return fit_opinions(lexicon, corpus, loss, OPINION_PENALTY._replace(lasso=PROHIBITIVE), constraints)
    odds = readings[:, [NEGATIVE, POSITIVE]].max(axis=1) - readings[:, NEUTRAL].astype(float) + _OPINION_BIAS
    targets = _mixed(_TEACHER_MARGIN * (odds / _SURE_OPINION).clip(-1, 1), margins, before)
    loss = SquaredLoss(targets, np.tanh(odds / 2) ** 2, weights)
    return fit_opinions(lexicon, corpus, loss, OPINION_PENALTY, constraints)


def _mixed(taught: np.ndarray, own: np.ndarray, reading: Reading) -> np.ndarray:
    """The targets. The prior counts for less the fewer posts it finds anything in, as when it holds only emoji.

    Where the two disagree much about the whole corpus, the prior is misled by the topic's words, as in reviews of
    drugs or of horror films. It then still ranks the posts, and the teacher says where they lie.
    """
    count = max(len(own), 1)
    share, gap = PRIOR_SHARE * (reading.matches > 0).sum() / count, (own - taught).sum() / count
    return (1 - share) * taught + share * (own - _drift(gap, _WIDEST_GAP)).clip(-1, 1)


def _drift(level: float, widest: float) -> float:
    """The part of a corpus's level that is beyond belief."""
    return level - min(max(level, -widest), widest)
