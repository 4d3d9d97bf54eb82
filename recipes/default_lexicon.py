"""Distil kg_sentiment/lexicon/default.tsv from the built-in teacher: python recipes/default_lexicon.py DATA.

DATA is the folder that the teacher was trained from. docs/scoring.md describes the steps.
"""

import gzip
import random
import re
import sys
import tomllib
from collections import defaultdict
from itertools import compress, product
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge
from teacher.rows import measured_texts, read_rows, text_key
from word_vectors import pretrained_vectors

from kg_sentiment.adapt.candidates import Constraints, function_words_in
from kg_sentiment.adapt.learner import fit_opinions, fit_scores
from kg_sentiment.adapt.objective import LogisticLoss, Penalty
from kg_sentiment.induce.estimator import LexiconInducer
from kg_sentiment.induce.labels import marker_lexicon
from kg_sentiment.lexicon import Entry, Kind, Lexicon, Settings, kind_of
from kg_sentiment.lexicon.builtin import vader_entries
from kg_sentiment.lexicon.emoji import emoji_entries, vote_entries
from kg_sentiment.lexicon.function_words import function_words
from kg_sentiment.lexicon.scoring import NEGATED
from kg_sentiment.teacher import NEGATIVE, NEUTRAL, POSITIVE, Teacher, load_teacher
from kg_sentiment.text import ENGLISH, Corpus, Token, tokenize

TARGET = Path(__file__).parent.parent / "kg_sentiment" / "lexicon" / "default.tsv"
DICTIONARY = Path("/usr/share/dict/american-english")  # Debian's wamerican; its names are capitalised
EXPRESSIONS = tomllib.loads(Path(__file__).with_name("expressions.toml").read_text("utf-8"))
SETTINGS = Settings(scale=4.0, neutral_prior=0.5, neutral_band=1.4, length_damping=0.5, mention_teacher="built-in")
FUNCTION_WORDS = {entry.term: entry for entry in function_words(SETTINGS)}
LEAST_SCORE, BOOST, NEGATOR_SCORE = 0.15, 0.3, -0.5
NEUTRAL_WEIGHT = 0.3  # of a neutral post in the fit of the scores
OPINION_SHARES = np.array([1.0, 1.5])  # neutral is one class of three
# For the seeds, similar words, faces and the teacher. Values within the noise count as 0, which counters drift.
WEIGHTS, NOISES = (0.3, 0.3, 0.7, 0.6), (0.0, 0.55, 0.1, 0.15)
IDIOM_SCORE = 2.2
LONG_POSTS, POSTS_IN_LONG, LONG_WEIGHT = 2000, 12, 1.0
TAUGHT_POSTS = 10_000
SLOPE = 4.0  # the logit of a post whose score is the whole scale
SCORE_PENALTY, OPINION_PENALTY = Penalty(300.0, 2.0, 1e9), Penalty(800.0, 5.0, 10.0)
UNGRADED_SCORE = 2.0  # of a word in the Opinion Lexicon, which gives only its side

# VADER's abbreviations that are mostly something else: "gt" from &gt;, "tx" for Texas, "kia" the car.
SHORT_FORMS_KEPT = set(
    "lol lmao rofl wtf wth smh ffs ftw thx tnx ily ilu bff fav xd ok ugh meh grrr zzz gr8 h8".split()
)
# Model-labelled forms of politeness, which open complaints as often as praise.
POLITE = dict.fromkeys("kindly dear sincerely regards".split(), 0.3)


def seed_scores(data: Path) -> dict[str, float]:
    """VADER's scores, and for words that it lacks the side that Hu and Liu give."""
    dictionary = set(DICTIONARY.read_text().split())

    def is_misleading(term: str) -> bool:
        is_code = re.fullmatch(r"[a-z]{1,3}|[a-z]*\d[a-z\d)]*", term) and (term not in dictionary or len(term) < 3)
        return bool(is_code) and term not in SHORT_FORMS_KEPT

    seeds = {}
    for side, score in (("positive", UNGRADED_SCORE), ("negative", -UNGRADED_SCORE)):
        lines = (data / f"lexicons/hu-liu/{side}-words.txt").read_text("latin-1").splitlines()
        seeds |= {word: score for word in lines if word in dictionary}
    seeds |= {entry.term: entry.score for entry in vader_entries()}
    listed = Lexicon(Entry(term, score) for term, score in seeds.items() if not is_misleading(term))
    return {entry.term: entry.score for entry in listed.without_duplicates() if entry.term not in ENGLISH.group_words}


def vocabulary(seeds: dict[str, float]) -> list[str]:
    """Ordinary words: no names, no groups of people, and nothing so rare that it could be a user's name."""
    common = {word for word in DICTIONARY.read_text().split() if word.islower()}

    def is_ordinary(word: str) -> bool:
        zipf, capitalised = ENGLISH.zipf(word), ENGLISH.capitalised_share(word) or 0
        return capitalised < 0.8 or zipf < 3.5 if word in common else zipf >= 3.5 and capitalised < 0.4

    inflected = (seed + ending for seed in seeds for ending in ("s", "d", "ed", "ing", "ly", "ness"))
    candidates = [*ENGLISH.words, *(word for word in inflected if word in common)]
    words = [*(word for word in candidates if len(word) > 1 and is_ordinary(word)), *seeds]
    words = [
        word
        for word in dict.fromkeys(words)
        if re.fullmatch(r"[a-z]+|[a-z]+n't", word) and word not in ENGLISH.group_words
    ]
    spelt = tokenize(words)
    return [word for post, word in enumerate(words) if spelt.terms(post) == [word]]


def read_lines(path: Path) -> list[str]:
    return gzip.decompress(path.read_bytes()).decode().split("\n")


def distant_labels(folder: Path) -> tuple[Corpus, np.ndarray]:
    """The distinct posts that typed faces, or a file named *-pos or *-neg, give a class."""
    posts, classes = [], []
    for path in sorted(folder.glob("en-*.txt.gz")):
        lines = read_lines(path)
        posts += lines
        classes += [("-pos." in path.name) - ("-neg." in path.name)] * len(lines)
    corpus = tokenize(posts)
    # Emoji in these posts are nearly all happy and from later years, so they would teach the year, not the mood.
    marked = marker_lexicon().read(corpus).contributions * (corpus.kinds == Token.EMOTICON)
    sides = [np.bincount(corpus.posts, marked * sign > 0, len(posts)) > 0 for sign in (1, -1)]
    labels = np.where(classes, classes, sides[0].astype(int) - sides[1])
    firsts = np.sort(np.unique(corpus.fingerprints(), return_index=True)[1])
    rows = firsts[labels[firsts] != 0]
    return corpus.take(rows), labels[rows]


def word_counts(corpus: Corpus, words: list[str]) -> sparse.csr_array:
    """Posts by words, weighted as the scorer would weigh them."""
    reading = Lexicon(FUNCTION_WORDS.values(), SETTINGS).read(corpus)
    places = {word: place for place, word in enumerate(words)}
    columns = np.array([places.get(term, -1) for term in corpus.vocabulary.terms])[corpus.ids]
    weights = reading.factors * np.where(reading.effects & NEGATED, -0.4, 1)
    used = (columns >= 0) & (weights != 0)
    return sparse.csr_array((weights[used], (corpus.posts[used], columns[used])), (len(corpus), len(words)))


def beyond(values: np.ndarray, noise: float) -> np.ndarray:
    return np.sign(values) * np.maximum(abs(values) - noise, 0)


def word_vectors(data: Path, words: list[str]) -> np.ndarray:
    """Pretrained vectors, beside those of a word space that `induce` learns from the tweets."""
    posts = [post for path in sorted(data.glob("unlabelled/en-*.txt.gz")) for post in read_lines(path)]
    space = LexiconInducer().fit(posts).space_
    rows = {term: row for row, term in enumerate(space.terms)}
    learnt = np.vstack([space.directions(), np.zeros(space.vectors.shape[1])])[[rows.get(word, -1) for word in words]]
    return np.hstack([pretrained_vectors(words), learnt], dtype=np.float32)


def word_evidence(data: Path, words: list[str], seeds: dict[str, float]) -> tuple[np.ndarray, ...]:
    """Each word's score among the seeds, that of words with similar vectors, and the log-odds of the faces near it."""
    vectors, (corpus, labels) = word_vectors(data, words), distant_labels(data / "unlabelled")
    counts, seeded = word_counts(corpus, words), np.array([seeds.get(word, 0.0) for word in words])
    is_plain = (seeded == 0) & np.array([ENGLISH.zipf(word) > 4 for word in words])

    def smoothed(target: np.ndarray, weights: np.ndarray, alpha: float) -> np.ndarray:
        fitted = Ridge(alpha).fit(vectors, target, weights).predict(vectors)
        return fitted - np.median(fitted[is_plain])  # neutral words must add no drift

    def distant(cost: float) -> np.ndarray:
        return LogisticRegression(C=cost, class_weight="balanced", max_iter=300).fit(counts, labels).coef_[0]

    similar = smoothed(seeded, np.where(seeded != 0, 1, 0.03), 60)
    similar *= abs(seeded[seeded != 0]).mean() / abs(similar[seeded != 0]).mean()
    uses = np.bincount(counts.indices, minlength=len(words))
    return seeded, similar, smoothed(distant(0.2), uses / (uses + 50), 10) + 0.7 * distant(0.03)


def teacher_log_odds(teacher: Teacher, texts: list[str]) -> np.ndarray:
    """The log-odds of positive against negative. Half of neutral goes to each, so a neutral text is near 0."""
    negative, neutral, positive = np.exp(teacher.read(texts)).T
    return np.log((positive + neutral / 2) / (negative + neutral / 2))


def word_scores(seeded: np.ndarray, similar: np.ndarray, faces: np.ndarray, taught: np.ndarray) -> np.ndarray:
    """Add up four opinions on each word."""
    opinions = seeded, similar, faces, taught - np.median(taught[seeded == 0])
    return sum(weight * beyond(values, noise) for values, weight, noise in zip(opinions, WEIGHTS, NOISES, strict=True))


def expressions(kind: str) -> list[str]:
    """Spell out one list of expressions.toml."""
    found = []
    for item in re.split(r"[|\n]", EXPRESSIONS[kind].strip()):
        choices = (part.split("/") for part in re.split(r"[()]", item))
        found += (" ".join("".join(parts).split()) for parts in product(*choices))
    return list(dict.fromkeys(found))


def first_lexicon(scores: dict[str, float]) -> Lexicon:
    """The scored words, with the words and expressions that shift them."""
    entries = {term: Entry(term, score, kind_of(term)) for term, score in scores.items() if abs(score) >= LEAST_SCORE}
    for term, entry in FUNCTION_WORDS.items():
        entries[term] = entry._replace(score=min(scores.get(term, 0.0), 0.0)) if entry.kind is Kind.NEGATOR else entry
    entries |= {term: Entry(term, BOOST, Kind.BOOSTER) for term in expressions("boosters")}
    entries |= {term: Entry(term, NEGATOR_SCORE, Kind.NEGATOR) for term in expressions("negators")}
    entries |= {term: Entry(term, 0.0, Kind.PHRASE) for term in expressions("silent")}
    return tidy(Lexicon(entries.values(), SETTINGS))


def with_idioms(lexicon: Lexicon) -> Lexicon:
    """Add the expressions that their words alone would get wrong, or leave neutral."""
    idioms = []
    for side, score in (("positive", IDIOM_SCORE), ("negative", -IDIOM_SCORE)):
        phrases = expressions(side)
        is_missed = lexicon.score(phrases) / score < 1
        idioms += [Entry(phrase, score, Kind.PHRASE) for phrase in compress(phrases, is_missed)]
    return tidy(Lexicon([*lexicon, *idioms], lexicon.settings))


def training_posts(data: Path, teacher: Teacher) -> tuple[list[str], np.ndarray, list[str]]:
    """Texts, their probability of each class, and their sources: labelled rows, and tweets that the teacher reads."""
    rows = [row for source in read_rows(data).values() for row in source if row.label is not None]
    texts, sources, measured = [row.text for row in rows], [row.source for row in rows], measured_texts(data)
    unlabelled, paths = [], sorted(data.glob("unlabelled/en-*.txt.gz"))
    for path in paths:
        posts = {text_key(post): post for post in read_lines(path)}
        usable = [post for key, post in posts.items() if key not in measured]
        unlabelled += random.Random(0).sample(usable, TAUGHT_POSTS // len(paths))
    classes = np.vstack([np.eye(3)[[row.label for row in rows]], np.exp(teacher.read(unlabelled))])
    return texts + unlabelled, classes, sources + ["unlabelled"] * len(unlabelled)


def long_neutral_posts(texts: list[str], classes: np.ndarray, sources: list[str]) -> list[str]:
    """Join neutral posts, each source's as often as another's. Faint leans add up in them, so the fit sees drift."""
    rng, pools = random.Random(0), defaultdict(list)
    for place in np.flatnonzero(classes[:, NEUTRAL] == 1):
        pools[sources[place]].append(texts[place])
    return ["\n".join(rng.sample(pool, POSTS_IN_LONG)) for pool in rng.choices(list(pools.values()), k=LONG_POSTS)]


def balanced(shares: np.ndarray, sources: list[str]) -> np.ndarray:
    """Weights for posts and their two outcomes, under which both count alike in each source, and large sources less."""
    codes = np.unique(sources, return_inverse=True)[1]
    totals = np.column_stack([np.bincount(codes, outcome) for outcome in shares.T])
    sizes = np.sqrt(totals.min(axis=1, keepdims=True))
    weights = shares * (sizes / totals.clip(min=1))[codes]
    return weights * shares.sum() / weights.sum()


def fitted(lexicon: Lexicon, words: list[str], texts: list[str], classes: np.ndarray, sources: list[str]) -> Lexicon:
    """Fit scores and opinions with the learner of `adapt`. A neutral post asks for even odds, which counters drift."""
    corpus = tokenize(texts)
    is_word = np.isin(corpus.vocabulary.kinds, (Token.WORD, Token.EMOJI, Token.EMOTICON))
    barred = frozenset(compress(corpus.vocabulary.terms, is_word)) - set(words) - set(FUNCTION_WORDS)
    constraints = Constraints(barred, function_words_in(corpus, lexicon), expands=False, least_posts=2)
    sides = balanced(classes[:, [NEGATIVE, POSITIVE]], sources) + NEUTRAL_WEIGHT / 2 * classes[:, [NEUTRAL]]
    long_posts = long_neutral_posts(texts, classes, sources)
    sides = np.vstack([sides, np.full((len(long_posts), 2), LONG_WEIGHT / 2)])
    lexicon, _ = fit_scores(lexicon, tokenize(texts + long_posts), soft_loss(sides), SCORE_PENALTY, constraints)
    opinions = balanced(np.column_stack([classes[:, NEUTRAL], 1 - classes[:, NEUTRAL]]), sources) * OPINION_SHARES
    return tidy(fit_opinions(lexicon, corpus, soft_loss(opinions), OPINION_PENALTY, constraints))


def soft_loss(weights: np.ndarray) -> LogisticLoss:
    """The cross-entropy of posts that have a weight for no and one for yes."""
    totals = weights.sum(axis=1)
    return LogisticLoss(weights[:, 1] / totals.clip(min=1e-9), SLOPE, totals)


def tidy(lexicon: Lexicon) -> Lexicon:
    """Sorted, within the scale, and to two decimals."""
    entries = (e._replace(score=round(float(np.clip(e.score, -4, 4)), 2)) for e in lexicon.without_duplicates())
    return Lexicon(sorted(entries, key=lambda entry: entry.term), lexicon.settings)


def main(data: Path) -> None:
    teacher, seeds = load_teacher(), seed_scores(data)
    words = vocabulary(seeds)
    scored = word_scores(*word_evidence(data, words, seeds), teacher_log_odds(teacher, words))
    scores = seeds | dict(zip(words, scored.tolist(), strict=True))
    scores |= POLITE | {entry.term: entry.score for entry in (*emoji_entries(), *vote_entries())}
    lexicon = with_idioms(first_lexicon(scores))
    lexicon = fitted(lexicon, words, *training_posts(data, teacher))
    neutral = (Entry(word, 0.0, Kind.WORD) for word in expressions("neutral") if word not in lexicon)
    tidy(lexicon.with_entries(neutral)).save(TARGET)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
