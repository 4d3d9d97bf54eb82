"""Fit a lexicon to what is known of some posts, through the scorer's own design matrix.

A lexicon answers two questions about a post: whether it is positive rather than negative, by its score, and whether
it is an opinion rather than neutral, by its intensity. Both are linear in the terms' numbers, and both are fitted by
the objective in `objective.py`. The penalty is on the change from the lexicon that is given, so a term without
evidence stays as it is. Margins, targets and penalties are in units of the lexicon's scale.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_sentiment.adapt.candidates import Constraints, new_words, phrases_in
from kg_sentiment.adapt.objective import Loss, Penalty, Solution, minimise
from kg_sentiment.lexicon import Entry, Kind, Lexicon, Reading
from kg_sentiment.text import Corpus
from kg_sentiment.text.scanner import IN_HASHTAG

LEAST_CHANGE = 0.0125  # of the scale
_TRACE = 1e-9  # a new word's first score, so that the scorer counts it as a match
_RARE_ZIPF, _PHRASE_ZIPF, _USUAL_ZIPF = 3.0, 3.5, 4.0  # a word of the usual frequency has the ridge as it is given
_PHRASE_Z = 2.0  # how many standard errors the residuals of a phrase's posts must be from 0
_SCREENING_RIDGE = 10  # times the usual one, under which rare words would take up all residuals


class Estimate(NamedTuple):
    """What one fit found about a term whose score it changed."""

    change: float
    standard_error: float
    support: int


class Fit(NamedTuple):
    lexicon: Lexicon
    estimates: dict[str, Estimate]  # by term


def fit_scores(lexicon: Lexicon, corpus: Corpus, loss: Loss, penalty: Penalty, constraints: Constraints) -> Fit:
    """Fit the scores and the threshold, adding words and phrases.

    The scorer's weights depend on which terms score, and on their signs. So a first fit chooses the new terms and
    finds their signs, and a second one, on the matrix that those give, sets the scores.
    """
    scale, listed, trial = lexicon.settings.scale, len(lexicon), lexicon
    if constraints.expands:
        words = filter(constraints.may_score, new_words(lexicon.read(corpus), constraints))
        trial = _extended(lexicon, (Entry(word, _TRACE * scale) for word in words))
        first = ScoreFit(trial, corpus, loss, constraints)
        changes = scale * first.solve(penalty).changes
        kept = listed + np.flatnonzero(abs(changes[listed:]) >= LEAST_CHANGE * scale)
        added = [Entry(trial.entries[place].term, _TRACE * changes[place]) for place in kept.tolist()]
        trial = _extended(lexicon, [*added, *first.telling_phrases(trial.scores + changes, penalty)])

    second = ScoreFit(trial, corpus, loss, constraints)
    solution = second.solve(penalty)
    scores = rounded(trial.scores + scale * solution.changes, scale).tolist()
    errors = scale * second.noise(solution.margins) * solution.standard_errors
    entries, estimates = dict(enumerate(lexicon)), {}
    for place in np.flatnonzero(abs(solution.changes) >= LEAST_CHANGE).tolist():
        entry = trial.entries[place]
        if not entry.pinned:
            entries[place] = entry._replace(score=scores[place])
            estimates[entry.term] = Estimate(scale * solution.changes[place], errors[place], int(second.support[place]))
    threshold = float(rounded(lexicon.settings.threshold - scale * solution.intercept, scale))
    return Fit(Lexicon(entries.values(), replace(lexicon.settings, threshold=threshold)), estimates)


def fit_opinions(lexicon: Lexicon, corpus: Corpus, loss: Loss, penalty: Penalty, constraints: Constraints) -> Lexicon:
    """Fit the terms' opinions and the neutral band, adding words that have an opinion and no score."""
    old, scale = lexicon.settings, lexicon.settings.scale
    words = new_words(lexicon.read(corpus), constraints) if constraints.expands else []
    trial = _extended(lexicon, (Entry(word, 0.0) for word in words))
    reading = trial.read(corpus)
    design, margins = reading.opinion_matrix(len(trial), old.length_damping), intensity_margins(trial, reading)
    loss = _on_matched_posts(loss, reading)
    is_free = _where(
        trial, _support(design, loss) >= constraints.least_posts, lambda e: constraints.is_open(e) and not e.pinned
    )
    limits = is_free * _directions(design, margins, loss, penalty)
    solution = minimise(design, margins, loss, penalty, limits, _stiffness(trial, limits, penalty))
    is_changed = abs(solution.changes) >= LEAST_CHANGE
    opinions = rounded(trial.opinions + scale * solution.changes, scale).tolist()
    entries = [
        entry._replace(opinion=opinions[place]) if is_changed[place] else entry
        for place, entry in enumerate(trial)
        if is_changed[place] or place < len(lexicon)
    ]
    band = float(rounded(old.neutral_band - scale * solution.intercept, scale))
    return Lexicon(entries, replace(old, neutral_band=band))


def intensity_margins(lexicon: Lexicon, reading: Reading) -> np.ndarray:
    """How far each post's intensity lies above the neutral band."""
    settings = lexicon.settings
    band = settings.neutral_band * (1 + settings.band_tilt * np.sign(reading.scores))
    return (reading.intensities - band) / settings.scale


def rounded(scores: np.ndarray | float, scale: float) -> np.ndarray:
    """To two decimals on a scale of 4, and likewise on any other."""
    return np.round(scores, 2 - int(np.floor(np.log10(scale / 4)))) + 0.0


class ScoreFit:
    """The regression on one lexicon's design matrix."""

    def __init__(self, lexicon: Lexicon, corpus: Corpus, loss: Loss, constraints: Constraints) -> None:
        self._lexicon, self._constraints = lexicon, constraints
        self._reading = reading = lexicon.read(corpus)
        self.loss, self.margins = _on_matched_posts(loss, reading), reading.scores / lexicon.settings.scale
        # The words in a hashtag learn nothing from it, or a campaign's tag would pass its tone on to them.
        outside_tags = replace(reading, weights=reading.weights * (corpus.marks & IN_HASHTAG == 0))
        self.design = outside_tags.design_matrix(len(lexicon))
        self.support = _support(self.design, self.loss)
        # A pinned term is fitted too, and its change dropped. Held fixed, it would be cancelled by its neighbours.
        self._is_free = _where(
            lexicon,
            self.support >= constraints.least_posts,
            lambda e: constraints.is_open(e) and constraints.may_score(e.term),
        )

    def solve(self, penalty: Penalty) -> Solution:
        """A score stays within the scale, and takes a new sign only if its posts have that sign on the whole."""
        design, loss, scores = self.design, self.loss, self._lexicon.scores / self._lexicon.settings.scale
        directions = _directions(design, self.margins, loss, penalty)
        leanings = -np.sign((loss.weights * loss(np.zeros(len(self.margins)))[1]) @ design.maximum(0))
        ends = np.where((leanings == directions) | (scores * directions > 2 * _TRACE), directions, 0)
        limits = (ends - scores) * self._is_free * ((ends - scores) * directions > 2 * _TRACE)
        return minimise(design, self.margins, loss, penalty, limits, _stiffness(self._lexicon, limits, penalty))

    def noise(self, margins: np.ndarray) -> float:
        """The root of the dispersion: how large the residuals are, against what the loss's curvature implies."""
        _, slopes, curvatures = self.loss(margins)
        weights = self.loss.weights
        return float(np.sqrt((weights * slopes**2).sum() / max((weights * curvatures).sum(), _TRACE)))

    def telling_phrases(self, scores: np.ndarray, penalty: Penalty) -> list[Entry]:
        """The phrases whose posts the single words fail to explain, by Rao's score test, at what their words give."""
        lexicon, words = self._lexicon, self._reading.corpus.vocabulary.terms
        solution = self.solve(penalty._replace(ridge=_SCREENING_RIDGE * penalty.ridge))
        _, slopes, curvatures = (self.loss.weights * part for part in self.loss(solution.margins))
        chosen: list[tuple[str, Kind]] = []
        for phrases in phrases_in(self._reading, lexicon, self._constraints):
            errors = self.noise(solution.margins) * np.sqrt(curvatures @ phrases.design.power(2) + penalty.ridge)
            for place in np.flatnonzero(abs(slopes @ phrases.design) > _PHRASE_Z * errors):
                chosen.append((" ".join(words[word] for word in phrases.terms[place]), phrases.kinds[place]))
        fitted = [entry._replace(score=score) for entry, score in zip(lexicon, scores.tolist(), strict=True)]
        scale = lexicon.settings.scale
        sums = Lexicon(fitted, lexicon.settings).term_scores([phrase for phrase, _ in chosen]).clip(-scale, scale)
        return [
            Entry(phrase, total or _TRACE, kind) for (phrase, kind), total in zip(chosen, sums.tolist(), strict=True)
        ]


def _directions(design: sparse.csr_array, margins: np.ndarray, loss: Loss, penalty: Penalty) -> np.ndarray:
    """The way that each term would move if only it and the intercept were free: the only way that it may move.

    Otherwise terms that go together take large changes that cancel, and a change no longer says anything of its term.
    """
    shifted = minimise(design, margins, loss, penalty, np.zeros(design.shape[1])).margins
    return -np.sign((loss.weights * loss(shifted)[1]) @ design)


def _stiffness(lexicon: Lexicon, limits: np.ndarray, penalty: Penalty) -> np.ndarray:
    """What multiplies each free term's ridge.

    The commoner a word is in the language, the better the prior knows it, and the more other posts a chance change
    would mislead on. So rare words take up what is peculiar to a post.
    """
    language, zipfs = lexicon.language, np.full(len(lexicon), _USUAL_ZIPF)
    if language.words and penalty.frequency_power:
        terms = (lexicon.entries[place].term for place in np.flatnonzero(limits).tolist())
        zipfs[limits != 0] = [language.zipf(t) if t.replace("'", "").isalpha() else _PHRASE_ZIPF for t in terms]
    return 10 ** (penalty.frequency_power * (zipfs.clip(_RARE_ZIPF) - _USUAL_ZIPF))


def _on_matched_posts(loss: Loss, reading: Reading) -> Loss:
    """A post without a match is neutral, whatever is fitted."""
    return replace(loss, weights=loss.weights * (reading.matches > 0))  # type: ignore[type-var]


def _support(design: sparse.csr_array, loss: Loss) -> np.ndarray:
    return (loss.weights > 0).astype(np.int64) @ (design != 0)


def _extended(lexicon: Lexicon, entries: Iterable[Entry]) -> Lexicon:
    return Lexicon((*lexicon, *entries), lexicon.settings)


def _where(lexicon: Lexicon, is_used: np.ndarray, condition: Callable[[Entry], bool]) -> np.ndarray:
    """Which of the used entries meet a condition."""
    found = is_used.copy()
    found[is_used] = [condition(lexicon.entries[place]) for place in np.flatnonzero(is_used).tolist()]
    return found
