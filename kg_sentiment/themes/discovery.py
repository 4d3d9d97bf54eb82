"""From a corpus to its themes."""

import numpy as np
from threadpoolctl import threadpool_limits

from kg_sentiment.arrays import unit_rows
from kg_sentiment.linking import LinkedCorpus
from kg_sentiment.linking.targets import topic_id
from kg_sentiment.text import Corpus
from kg_sentiment.text.word_vectors import word_vectors
from kg_sentiment.themes.clustering import cluster, context_vectors
from kg_sentiment.themes.spellings import TargetNames
from kg_sentiment.themes.terms import Terms, find_terms

MOST_THEMES = 20
_SAMPLE_POSTS = 20_000
_SAMPLE_TOKENS = 1_000_000
_MOST_CANDIDATES = 400
_CANDIDATES_A_THEME = 6  # at least, so a small corpus has fewer themes
_MIN_KEYNESS, _MAX_KEYNESS = 0.3, 2.0  # from twice as common as in everyday posts; a hundred times is as good as more
_GENERAL_SHARE, _FREQUENT_SHARE = 0.15, 0.02  # of the passages
_GENERAL_SIMILARITY = 0.7
_SUPPORT_POWER = 0.75
_MIN_THEME_SHARE = 0.005  # of the passages; among everyday posts, a few rare words stand out by chance
_MIN_COHESION = 0.2  # the cosine between a term's meaning and that of the rest of its theme
_MOST_TERMS = 15  # of a theme
_LEADING_SHARE = 0.6  # of the first term's weight
_SECOND_TERM_SHARE = 0.2  # a label names a second term if it has this share of the first one's weight


def find_themes(corpus: Corpus, links: LinkedCorpus) -> dict[str, str]:
    """At most `MOST_THEMES` themes as targets, such as `{"delay*": "topic:Delayed and waiting"}`, the largest first.

    The terms that are typical of the corpus are clustered by what they mean and by the company that they keep here.
    `corpus` holds distinct posts. Of a large one, evenly spaced posts are read.
    """
    if (known := word_vectors(corpus.language)) is None or not len(corpus.ids):
        return {}
    share = min(_SAMPLE_POSTS / len(corpus), _SAMPLE_TOKENS / len(corpus.ids), 1)
    corpus = corpus.take(np.arange(0, len(corpus), 1 / share).astype(int))
    terms = find_terms(corpus, links, known)
    support = terms.incidence.sum(axis=0)
    candidates = np.flatnonzero((terms.keyness > _MIN_KEYNESS) & ~_is_general(terms))[:_MOST_CANDIDATES]
    if not (n_themes := min(MOST_THEMES, len(candidates) // _CANDIDATES_A_THEME)):
        return {}
    weights = support**_SUPPORT_POWER * terms.topicality * np.sqrt(terms.keyness.clip(0, _MAX_KEYNESS))
    with threadpool_limits(1):  # the order of a sum would depend on the number of cores
        contexts = context_vectors(terms.incidence, candidates)
        vectors = unit_rows(np.hstack([unit_rows(terms.meanings[candidates]), contexts]))
        labels = cluster(vectors, weights[candidates], n_themes)
    themes = [candidates[labels == label] for label in range(n_themes)]
    themes = [_core(terms, theme, weights) for theme in themes if len(theme)]
    themes = [theme for theme in themes if support[theme].sum() >= _MIN_THEME_SHARE * terms.incidence.shape[0]]
    themes.sort(key=lambda theme: -support[theme].sum())
    names = TargetNames(corpus)
    return {
        name: topic_id(_label(terms, theme, weights))
        for theme in themes
        for term in theme
        for name in names(terms.spellings[term])
    }


def _is_general(terms: Terms) -> np.ndarray:
    """What the whole corpus is about is no theme of it: "flight" in posts to airlines, nor "fly" and "plane"."""
    shares, meanings = terms.incidence.sum(axis=0) / terms.incidence.shape[0], unit_rows(terms.meanings)
    (subject,) = unit_rows((shares**2 * terms.keyness.clip(0, _MAX_KEYNESS))[None] @ meanings)
    return (shares > _GENERAL_SHARE) | ((shares > _FREQUENT_SHARE) & (meanings @ subject > _GENERAL_SIMILARITY))


def _core(terms: Terms, theme: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weightiest terms, without those that only company joins to the rest: a reader would not see why."""
    theme = theme[np.argsort(-weights[theme], kind="stable")]
    meanings = unit_rows(terms.meanings[theme])
    weighted = meanings * np.sqrt(weights[theme, None])
    is_kept = (meanings * unit_rows(weighted.sum(axis=0) - weighted)).sum(axis=1) > _MIN_COHESION
    is_kept |= weights[theme] >= _LEADING_SHARE * weights[theme[0]]
    return theme[is_kept][:_MOST_TERMS]


def _label(terms: Terms, theme: np.ndarray, weights: np.ndarray) -> str:
    """The theme's weightiest term, and the next one that shares no word with it."""
    first, *others = (
        terms.spellings[term].most_common(1)[0][0]
        for term in theme[weights[theme] >= _SECOND_TERM_SHARE * weights[theme[0]]]
    )
    distinct = [other for other in others if not any(word in other or other in word for word in first.split())]
    return ", ".join([first, *distinct[:1]]).capitalize()
