"""From a three-way lexicon to an ordinary one, whose scores can be summed over a post.

The paper's shares feed a trained classifier. Summed as they are, they drift towards one class and are noisy for rare
words, so each step here makes them fit to be used alone.
"""

from itertools import compress

import numpy as np
from scipy import sparse

from kg_sentiment.induce.labels import NEGATIVE, POSITIVE, Labelling, marker_lexicon
from kg_sentiment.induce.polarity import PolarityLexicon
from kg_sentiment.induce.posts import TrainingPosts
from kg_sentiment.induce.tagging import split_tag
from kg_sentiment.lexicon import SCORED_KINDS, Entry, Kind, Lexicon, Settings
from kg_sentiment.lexicon.function_words import function_words
from kg_sentiment.text import Corpus, Token, tokenize

SCALE = 4.0
MARKER_SCORE = 2.5
_SETTINGS = {"scale": SCALE, "integer": False, "neutral_prior": 0.5, "neutral_band": 1.25, "length_damping": 0.25}
_SPACE_WEIGHT = 0.5  # of the word space's log odds, where those of the n-grams count 1
_HALF_SUPPORT = 20  # a word seen this often keeps half of the space's log odds
_NGRAM_LENGTHS = range(3, 7)
_NGRAM_SMOOTHING = 3  # posts
_COMMON_SHARE = 0.003  # a word that is this share of all tokens keeps half of its score
_COMMON_MULTIPLE = 10  # or this many times the mean share, where there are so few words that all are common
_SOFT_THRESHOLD = 0.1  # taken off every strength, so that the faintest are 0
_LEARNT_WEIGHT = 0.5  # the weight of what was learnt, where a seed's own score counts 1
_SCORE_PER_DEVIATION = 1.4  # the score of one standard deviation
_NEUTRAL_POWER = 1.5  # a word keeps its polar share, to this power, of its score
_SCORED_TOKENS = (Token.WORD, Token.HASHTAG, Token.EMOJI, Token.EMOTICON)


def scoring_lexicon(posts: TrainingPosts, words: list[str], polarity: PolarityLexicon, labelling: Labelling) -> Lexicon:
    """A lexicon of `words`, of the markers and of the seeds. Each term has its `support`: the posts that hold it."""
    language = posts.words.language.tag
    support = posts.words.with_vocabulary(words).term_counts().sign().sum(axis=0).astype(int)
    scores = _scores(posts, words, polarity, labelling, support)
    is_name = posts.names.is_name(words)
    learnt = []
    for word, term in enumerate(words):
        score, details = float(scores[word]), {"support": str(support[word])}
        if is_name[word]:
            learnt.append(Entry(term, 0.0, details=details | {"tone": f"{score:g}"}))
        elif score or not term.startswith("#"):  # a hashtag's entry would hide its words
            learnt.append(Entry(term, score, details=details))

    seeds = labelling.seeds or Lexicon(())
    rescaled = [
        Entry(seed.term, round(seed.score * SCALE / seeds.settings.scale, 2), seed.kind)
        for seed in seeds
        if seed.kind in SCORED_KINDS
    ]
    negators = [Entry(seed.term, 0.0, seed.kind) for seed in seeds if seed.kind is Kind.NEGATOR]
    markers = labelling.markers or marker_lexicon()
    marked = np.bincount(posts.matches[posts.matches >= 0], minlength=len(markers))
    faces = [
        marker._replace(score=marker.score * MARKER_SCORE, details={"support": str(count)} if count else {})
        for marker, count in zip(markers, marked, strict=True)
    ]
    entries = [*_scorable([*rescaled, *learnt], language), *faces, *negators]  # of one spelling, the last counts
    return Lexicon.from_scores(entries, language=language, **_SETTINGS).without_duplicates()


def _scores(
    posts: TrainingPosts, words: list[str], polarity: PolarityLexicon, labelling: Labelling, support: np.ndarray
) -> np.ndarray:
    shrinkage = np.where(support > 0, support / (support + _HALF_SUPPORT), 0.5)  # the user's vectors know more words

    def standardized(values: np.ndarray) -> np.ndarray:
        return values / (np.sqrt(np.average(values**2, weights=shrinkage**2)) or 1)

    unmarked = posts.words.filter_tokens(posts.matches < 0).with_vocabulary(words)
    positive, negative, neutral = word_shares(posts, words, polarity).T
    by_space = _median_centred(np.log(positive / negative)) * shrinkage
    by_ngrams = _median_centred(char_ngram_log_odds(unmarked, labelling.classes, labelling.weights))
    log_odds = _SCORE_PER_DEVIATION * standardized(standardized(by_ngrams) + _SPACE_WEIGHT * standardized(by_space))
    log_odds *= (1 - np.nan_to_num(neutral)) ** _NEUTRAL_POWER
    if seeds := labelling.seeds:
        entries = seeds.read(corpus := seeds.tokenize(words)).entries[corpus.bounds[:-1]]
        log_odds = (
            _LEARNT_WEIGHT * log_odds + np.where(entries >= 0, seeds.scores[entries], 0) * SCALE / seeds.settings.scale
        )
    common = max(_COMMON_SHARE, _COMMON_MULTIPLE / len(words))
    damping = common / (common + unmarked.frequencies / len(posts.words.ids))
    # Centred on the median word, posts lean one way, and on the mean token the other: halfway, they hardly drift.
    uses = labelling.weights @ unmarked.term_counts() * damping * [word.isalpha() for word in words]
    log_odds -= (uses * log_odds).sum() / (2 * uses.sum() or 1)
    strengths = np.sign(log_odds) * np.maximum(abs(log_odds) - _SOFT_THRESHOLD, 0) * damping
    return np.round(SCALE * np.tanh(strengths / SCALE), 2) + 0.0


def word_shares(posts: TrainingPosts, words: list[str], polarity: PolarityLexicon) -> np.ndarray:
    """Each word's three shares, or NaN. Where terms are `lemma::pos`, a word has the mean over its uses."""
    rows = {split_tag(term)[0]: row for row, term in reversed(list(enumerate(polarity.terms)))}
    shares = np.vstack((polarity.shares, np.full(3, np.nan)))[[rows.get(word, -1) for word in words]]
    if posts.terms is not posts.words:
        forms = posts.words.vocabulary.positions_in(words)[posts.words.ids]
        terms = posts.terms.vocabulary.positions_in(polarity.terms)[posts.terms.ids]
        is_known = (forms >= 0) & (terms >= 0)
        pairs = forms[is_known], terms[is_known]
        sums = sparse.csr_array((np.ones(is_known.sum()), pairs), (len(words), len(polarity.terms))) @ polarity.shares
        uses = sums.sum(axis=1, keepdims=True)
        np.divide(sums, uses, out=shares, where=uses > 0)
    return shares


def char_ngram_log_odds(words: Corpus, classes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How far each word's character n-grams are commoner in positive posts than in negative ones, as log odds.

    A space puts "good" near "bad", since they fit the same sentences; counting in the labelled posts does not.
    And n-grams let the forms of a word share their evidence, in any language.
    """
    numbers: dict[str, int] = {}
    ngrams = [
        [numbers.setdefault(ngram, len(numbers)) for ngram in _char_ngrams(word)] for word in words.vocabulary.terms
    ]
    lengths = np.array([len(word) for word in ngrams])
    parts = sparse.csr_array((np.ones(lengths.sum()), np.concatenate(ngrams), np.concatenate(([0], lengths.cumsum()))))
    holds = words.term_counts().sign()
    positive, negative = ((weights * (classes == side)) @ holds @ parts for side in (POSITIVE, NEGATIVE))
    balance = np.sqrt((positive.sum() + 1) / (negative.sum() + 1))
    odds = (positive / balance + _NGRAM_SMOOTHING) / (negative * balance + _NGRAM_SMOOTHING)
    return parts @ np.log(odds) / np.sqrt(lengths)


def _char_ngrams(word: str) -> list[str]:
    padded = f" {word.removeprefix('#')[:40]} "
    ngrams = (padded[start : start + size] for size in _NGRAM_LENGTHS for start in range(len(padded) - size + 1))
    return list(dict.fromkeys(ngrams)) or [padded]


def _median_centred(log_odds: np.ndarray) -> np.ndarray:
    """Most words are neutral, so the median word marks 0."""
    return np.nan_to_num(log_odds - np.nanmedian(log_odds))


def _scorable(entries: list[Entry], language: str) -> list[Entry]:
    """Punctuation and function words have other work in a lexicon; handles and elisions (l') have no place in it."""
    corpus = tokenize([entry.term for entry in entries])
    is_scored = np.zeros(len(entries), bool)
    is_scored[corpus.posts[np.isin(corpus.kinds, _SCORED_TOKENS)]] = True
    is_scored[corpus.posts[corpus.kinds == Token.HANDLE]] = False
    functional = {entry.term for entry in function_words(Settings(language=language))} | {"rt"}
    return [entry for entry in compress(entries, is_scored) if entry.term not in functional and entry.term[-1] != "'"]
