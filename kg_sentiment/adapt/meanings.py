"""Move words of like meaning together, so that a word that the teacher saw seldom learns from the others."""

from collections.abc import Collection

import numpy as np

from kg_sentiment.adapt.candidates import Constraints
from kg_sentiment.adapt.learner import LEAST_CHANGE, Estimate, Fit, ScoreFit, rounded
from kg_sentiment.adapt.objective import Loss
from kg_sentiment.arrays import unit_rows
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.text import Corpus
from kg_sentiment.text.word_vectors import word_vectors

_RIDGE = 1.0


def fit_meanings(lexicon: Lexicon, corpus: Corpus, loss: Loss, constraints: Constraints, words: Collection[str]) -> Fit:
    """Change each of these scored words by `w · (its vector, its score)`, for one `w`.

    `w` is a Newton step from 0 on the loss plus `½ ridge · |w|²`. No word changes its sign: that takes its own posts.
    """
    if (known := word_vectors(lexicon.language)) is None:
        return Fit(lexicon, {})
    scale, rows = lexicon.settings.scale, {word: row for row, word in enumerate(known.words) if word in words}
    free = [
        place
        for place, entry in enumerate(lexicon)
        if entry.term in rows and entry.score and constraints.is_open(entry) and constraints.may_score(entry.term)
    ]
    vectors = known.vectors[[rows[lexicon.entries[place].term] for place in free]] - known.vectors.mean(axis=0)
    old = lexicon.scores[free]
    features = np.column_stack([unit_rows(vectors), old / scale])

    fit = ScoreFit(lexicon, corpus, loss, constraints)
    by_post = fit.design[:, free] @ features
    _, slopes, curvatures = (fit.loss.weights * part for part in fit.loss(fit.margins))
    covariance = np.linalg.inv(by_post.T @ (by_post * curvatures[:, None]) + _RIDGE * np.eye(features.shape[1]))
    new = old - scale * features @ covariance @ (slopes @ by_post)
    new = rounded(np.sign(old) * (np.sign(old) * new).clip(LEAST_CHANGE * scale, scale), scale)
    errors = scale * fit.noise(fit.margins) * np.sqrt((features @ covariance * features).sum(axis=1))

    entries, estimates = list(lexicon), {}
    for place, before, score, error in zip(free, old.tolist(), new.tolist(), errors.tolist(), strict=True):
        if abs(score - before) >= 2 * LEAST_CHANGE * scale and not entries[place].pinned:
            entries[place] = entries[place]._replace(score=score)
            estimates[entries[place].term] = Estimate(score - before, error, int(fit.support[place]))
    return Fit(Lexicon(entries, lexicon.settings), estimates)
