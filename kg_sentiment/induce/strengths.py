"""From a three-way lexicon to an ordinary one, whose scores can be summed over a post.

The paper's shares feed a trained classifier. Summed as they are, they drift towards one class and are noisy for rare
words, so each step here makes them fit to be used alone.
"""

from itertools import compress

import numpy as np
from scipy import sparse

from kg_sentiment.induce.coding import CodedPosts, Terms
from kg_sentiment.induce.labels import NEGATIVE, POSITIVE, Labelling, marker_lexicon
from kg_sentiment.induce.polarity import PolarityLexicon
from kg_sentiment.induce.tagging import split_tag
from kg_sentiment.lexicon import SCORED_KINDS, Entry, Kind, Lexicon, Settings
from kg_sentiment.lexicon.function_words import function_words
from kg_sentiment.text import Token, tokenize

SCALE = 4.0
MARKER_SCORE = 2.5
_SETTINGS = {"scale": SCALE, "integer": False, "neutral_prior": 0.5, "neutral_band": 1.25, "length_damping": 0.25}
_SPACE_WEIGHT = 0.5  # of the word space's verdict, where the spelling's counts 1
_HALF_SUPPORT = 20  # a word seen this often keeps half of the space's verdict
_RUN_LENGTHS = range(3, 7)
_RUN_SMOOTHING = 3  # posts
_COMMON_SHARE = 0.003  # a word that is this share of all tokens keeps half of its score
_COMMON_MULTIPLE = 10  # or this many times the mean share, where there are so few words that all are common
_FAINT = 0.1  # taken off every strength, so that the faintest are 0
_BESIDE_SEEDS = 0.5  # the weight of what was learnt, where a seed's own score counts 1
_DEVIATION = 1.4  # the score of one standard deviation
_NEUTRAL_POWER = 1.5  # a word keeps its polar share, to this power, of its score
_MOST_CAPITALS = 0.2  # a language with more, such as German, does not keep its capitals for names
_SCORED_TOKENS = (Token.WORD, Token.HASHTAG, Token.EMOJI, Token.EMOTICON)


def scoring_lexicon(
    posts: CodedPosts, words: list[str], polarity: PolarityLexicon, labelling: Labelling, language: str
) -> Lexicon:
    """A lexicon of `words`, of the markers and of the seeds. Each term has its `support`: the posts that hold it."""
    support = posts.words.within(words).counts().sign().sum(axis=0).astype(int)
    scores = _scores(posts, words, polarity, labelling, support)
    is_name = _names(posts, words)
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
    posts: CodedPosts, words: list[str], polarity: PolarityLexicon, labelling: Labelling, support: np.ndarray
) -> np.ndarray:
    trust = np.where(support > 0, support / (support + _HALF_SUPPORT), 0.5)  # the user's vectors know more words

    def standard(values: np.ndarray) -> np.ndarray:
        return values / (np.sqrt(np.average(values**2, weights=trust**2)) or 1)

    unmarked = posts.words.select(posts.matches < 0).within(words)
    positive, negative, neutral = word_shares(posts, words, polarity).T
    by_space = _centred(np.log(positive / negative)) * trust
    by_spelling = _centred(spelling_leans(unmarked, labelling.classes, labelling.weights))
    leans = _DEVIATION * standard(standard(by_spelling) + _SPACE_WEIGHT * standard(by_space))
    leans *= (1 - np.nan_to_num(neutral)) ** _NEUTRAL_POWER
    if seeds := labelling.seeds:
        entries = seeds.read(corpus := tokenize(words)).entries[corpus.bounds[:-1]]
        leans = _BESIDE_SEEDS * leans + np.where(entries >= 0, seeds.scores[entries], 0) * SCALE / seeds.settings.scale
    common = max(_COMMON_SHARE, _COMMON_MULTIPLE / len(words))
    damping = common / (common + unmarked.frequencies / len(posts.words.ids))
    # Centred on the median word, posts lean one way, and on the mean token the other: halfway, they hardly drift.
    uses = labelling.weights @ unmarked.counts() * damping * [word.isalpha() for word in words]
    leans -= (uses * leans).sum() / (2 * uses.sum() or 1)
    strengths = np.sign(leans) * np.maximum(abs(leans) - _FAINT, 0) * damping
    return np.round(SCALE * np.tanh(strengths / SCALE), 2) + 0.0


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


def _scorable(entries: list[Entry], language: str) -> list[Entry]:
    """Punctuation and function words have other work in a lexicon; handles and elisions (l') have no place in it."""
    corpus = tokenize([entry.term for entry in entries])
    is_scored = np.zeros(len(entries), bool)
    is_scored[corpus.posts[np.isin(corpus.kinds, _SCORED_TOKENS)]] = True
    is_scored[corpus.posts[corpus.kinds == Token.HANDLE]] = False
    functional = {entry.term for entry in function_words(Settings(language=language))} | {"rt"}
    return [entry for entry in compress(entries, is_scored) if entry.term not in functional and entry.term[-1] != "'"]
