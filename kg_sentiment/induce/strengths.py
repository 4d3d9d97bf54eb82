"""From a three-way lexicon to an ordinary one, whose scores can be summed over a post.

The paper's shares feed a trained classifier. Summed as they are, they drift towards one class and are noisy for rare
words, so each step here makes them fit to be used alone.
"""

import numpy as np
from scipy import sparse

from kg_sentiment.induce.coding import CodedPosts, Terms
from kg_sentiment.induce.labels import NEGATIVE, POSITIVE
from kg_sentiment.induce.polarity import PolarityLexicon
from kg_sentiment.induce.tagging import split_tag
from kg_sentiment.lexicon import Entry, Lexicon, Settings
from kg_sentiment.lexicon.formats.languages import lexicon_in
from kg_sentiment.lexicon.function_words import function_words
from kg_sentiment.text import Token, tokenize

SCALE = 4.0
MARKER_SCORE = 2.5
_NEUTRAL_PRIOR = 0.5
_SPACE_WEIGHT = 0.5  # of the word space's verdict, where the spelling's counts 1
_HALF_SUPPORT = 20  # a word seen this often keeps half of the space's verdict
_RUN_LENGTHS = range(4, 7)
_RUN_SMOOTHING = 10  # posts
_COMMON_SHARE = 0.003  # a word that is this share of all tokens keeps half of its score
_FAINT = 0.1  # standard deviations
_STRONG = 1.4  # the score of one standard deviation
_BAND = 0.4  # of a polar post's mean score
_MOST_CAPITALS = 0.2  # a language with more, such as German, does not keep its capitals for names
_SCORED_TOKENS = (Token.WORD, Token.HASHTAG, Token.EMOJI, Token.EMOTICON)


def scoring_lexicon(
    posts: CodedPosts,
    words: list[str],
    polarity: PolarityLexicon,
    classes: np.ndarray,
    weights: np.ndarray,
    markers: Lexicon,
    language: str,
) -> Lexicon:
    """Score `words`, given the three-way lexicon, the posts with their classes, and the markers that were stripped."""
    everywhere = posts.words.within(words)
    unmarked = (posts.words.select(posts.matches < 0) if len(markers) else posts.words).within(words)
    support = everywhere.counts().sign().sum(axis=0).astype(int)
    trust = np.where(support > 0, support / (support + _HALF_SUPPORT), 0.5)  # the user's vectors know more words

    def standard(values: np.ndarray) -> np.ndarray:
        return values / (np.sqrt(np.average(values**2, weights=trust**2)) or 1)

    positive, negative, neutral = word_shares(posts, words, polarity).T
    by_space = _centred(np.log(positive / negative)) * trust
    by_spelling = _centred(spelling_leans(unmarked, classes, weights))
    leans = standard(standard(by_spelling) + _SPACE_WEIGHT * standard(by_space))
    damping = _COMMON_SHARE / (_COMMON_SHARE + everywhere.frequencies / len(posts.words.ids))
    damping *= 1 - np.nan_to_num(neutral)
    strengths = np.sign(leans) * np.maximum(abs(leans) - _FAINT, 0) * damping * _STRONG
    scores = np.round(SCALE * np.tanh(strengths / SCALE), 2) + 0.0

    is_name, is_scored = _names(posts, words), _can_score(words, language)
    entries = []
    for word in np.flatnonzero(is_scored).tolist():
        term, score, details = words[word], float(scores[word]), {"support": str(support[word])}
        if is_name[word]:
            entries.append(Entry(term, 0.0, details=details | {"tone": f"{score:g}"}))
        elif score or not term.startswith("#"):  # a hashtag's entry would hide its words
            entries.append(Entry(term, score, details=details))
    marked = np.bincount(posts.matches[posts.matches >= 0], minlength=len(markers))
    entries += [
        marker._replace(score=marker.score * MARKER_SCORE, details={"support": str(count)})
        for marker, count in zip(markers, marked, strict=True)
    ]
    post_scores = unmarked.counts() @ (scores * is_scored * ~is_name)
    band = _BAND * np.average(abs(post_scores), weights=weights * np.isin(classes, (POSITIVE, NEGATIVE)))
    settings = {
        "scale": SCALE,
        "integer": False,
        "neutral_prior": _NEUTRAL_PRIOR,
        "neutral_band": round(float(band), 2),
    }
    return lexicon_in(language, entries, **settings).without_duplicates()


def word_shares(posts: CodedPosts, words: list[str], polarity: PolarityLexicon) -> np.ndarray:
    """Each word's three shares, or NaN. Where terms are `lemma::pos`, a word has the mean over its uses."""
    rows = {split_tag(term)[0]: row for row, term in reversed(list(enumerate(polarity.terms)))}
    shares = np.vstack((polarity.shares, np.full(3, np.nan)))[[rows.get(word, -1) for word in words]]
    if posts.terms is not posts.words:
        forms = posts.words.places_in(words)[posts.words.ids]
        terms = posts.terms.places_in(polarity.terms)[posts.terms.ids]
        is_known = (forms >= 0) & (terms >= 0)
        pairs = forms[is_known], terms[is_known]
        sums = sparse.csr_array((np.ones(is_known.sum()), pairs), (len(words), len(polarity.terms))) @ polarity.shares
        uses = sums.sum(axis=1, keepdims=True)
        np.divide(sums, uses, out=shares, where=uses > 0)
    return shares


def spelling_leans(words: Terms, classes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How far each word's runs of letters are commoner in positive posts than in negative ones, as log odds.

    A space puts "good" near "bad", since they fit the same sentences; counting in the labelled posts does not.
    And runs let the forms of a word share their evidence, in any language.
    """
    places: dict[str, int] = {}
    runs = [[places.setdefault(run, len(places)) for run in _runs(word)] for word in words.names]
    lengths = np.array([len(word) for word in runs])
    parts = sparse.csr_array((np.ones(lengths.sum()), np.concatenate(runs), np.concatenate(([0], lengths.cumsum()))))
    holds = words.counts().sign()
    positive, negative = ((weights * (classes == side)) @ holds @ parts for side in (POSITIVE, NEGATIVE))
    balance = np.sqrt((positive.sum() + 1) / (negative.sum() + 1))
    odds = (positive / balance + _RUN_SMOOTHING) / (negative * balance + _RUN_SMOOTHING)
    return parts @ np.log(odds) / np.sqrt(lengths)


def _runs(word: str) -> list[str]:
    padded = f" {word.removeprefix('#')[:40]} "
    runs = (padded[start : start + size] for size in _RUN_LENGTHS for start in range(len(padded) - size + 1))
    return list(dict.fromkeys(runs)) or [padded]


def _centred(leans: np.ndarray) -> np.ndarray:
    """Most words are neutral, so the median word marks 0."""
    return np.nan_to_num(leans - np.nanmedian(leans))


def _names(posts: CodedPosts, words: list[str]) -> np.ndarray:
    capital, small = (posts.words.select(posts.capitals == sign).within(words).frequencies for sign in (1, -1))
    return (capital > 2 * small + 1) & (capital.sum() <= _MOST_CAPITALS * (capital.sum() + small.sum()))


def _can_score(words: list[str], language: str) -> np.ndarray:
    """Punctuation and function words have other work in a lexicon."""
    corpus = tokenize(words)
    is_scored = np.zeros(len(words), bool)
    is_scored[corpus.posts[np.isin(corpus.kinds, _SCORED_TOKENS)]] = True
    functional = {entry.term for entry in function_words(Settings(language=language))} | {"rt"}
    return is_scored & [word not in functional for word in words]
