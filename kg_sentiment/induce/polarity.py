"""The polarity model, and the three-way lexicon that it gives."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from kg_sentiment.arrays import unit_rows
from kg_sentiment.atomic import replacing_file
from kg_sentiment.errors import InputError
from kg_sentiment.induce.labels import CLASSES, POSITIVE
from kg_sentiment.induce.space import DPL_FILE, WordSpace, normalize_terms
from kg_sentiment.lexicon.formats.cells import bad_row, guarded, number_in, unguarded
from kg_sentiment.lexicon.formats.published import numbered_lines
from kg_sentiment.tables.source import Source
from kg_sentiment.text import Corpus

_MOST_POSTS = 30_000  # of a class; 250 weights need no more
_COST = 0.2


@dataclass(eq=False)
class PolarityLexicon:
    """Each term's shares of positive, negative and neutral, which add up to 1."""

    terms: list[str]
    shares: np.ndarray
    spacy_model: str | None = None

    def __getitem__(self, term: str) -> dict[str, float]:
        if term not in self.terms:
            raise KeyError(term)
        return dict(zip(CLASSES, self.shares[self.terms.index(term)].tolist(), strict=True))

    def __repr__(self) -> str:
        return f"<PolarityLexicon of {len(self.terms):,} terms>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the authors' format: `term<TAB>positive,negative,neutral`."""
        with replacing_file(path) as staged, staged.open("w", encoding="utf-8", newline="\n") as file:
            for term, shares in zip(self.terms, self.shares.tolist(), strict=True):
                file.write(f"{guarded(term)}\t{','.join(f'{share:.4f}' for share in shares)}\n")

    @classmethod
    def load(cls, source: "PolarityLexicon | str | os.PathLike[str]") -> "PolarityLexicon":
        """Load an induction's folder, or a file in the authors' format."""
        if isinstance(source, PolarityLexicon):
            return source
        path = Path(source) / DPL_FILE if Path(source).is_dir() else Path(source)
        terms, rows = [], []
        for place, line in numbered_lines(Source(path)):
            term, _, cells = line.rpartition("\t")
            rows.append([number_in(cell) for cell in cells.split(",")])
            terms.append(unguarded(term))
            if not term or len(rows[-1]) != len(CLASSES) or None in rows[-1]:
                raise bad_row(place, line, "a term, a tab and three shares such as 0.7,0.1,0.2")
        if not terms:
            raise InputError(f"{path} has no terms.")
        return cls(*normalize_terms(path, terms, np.array(rows)))


def polarity_shares(space: WordSpace, posts: Corpus, classes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Carry the classes of posts over to words: a row of positive, negative and neutral for each term of `space`.

    A post is the sum of its words' vectors, at length 1. One linear SVM a class learns to tell it from the rest,
    then scores each word's own vector, and a softmax turns the scores into shares. With no neutral posts the third
    share is 0. `posts` are coded by the terms of `space`, and those with no class have no weight.
    """
    # A large class is sampled by weight; a small one is taken whole, and weighted.
    total = weights[classes == POSITIVE].sum()
    sampling_rates = np.minimum(weights * _MOST_POSTS / total, 1)
    is_drawn = np.random.default_rng(0).random(len(classes)) < sampling_rates
    drawn_weights = weights[is_drawn] / sampling_rates[is_drawn] * min(_MOST_POSTS / total, 1)
    directions = space.directions()
    model = LinearSVC(C=_COST, dual=True, tol=0.1, random_state=0)
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(unit_rows(posts.term_counts()[is_drawn] @ directions), classes[is_drawn], drawn_weights)
        scores = model.decision_function(directions)
    if scores.ndim == 1:
        scores = np.column_stack((-scores, scores, np.full(len(scores), -np.inf)))
    return softmax(scores, axis=1)
