"""Build kg_sentiment/lexicon/default.tsv: python recipes/default_lexicon.py FOLDER. See docs/default-lexicon.md."""

import gzip
import re
import sys
from pathlib import Path

import numpy as np
import wordfreq
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge
from word_vectors import pretrained_vectors

from kg_sentiment.induce.estimator import LexiconInducer
from kg_sentiment.induce.labels import marker_lexicon
from kg_sentiment.lexicon import Entry, Kind, Lexicon, Settings, kind_of
from kg_sentiment.lexicon.builtin import listed_entries, vader_entries
from kg_sentiment.lexicon.emoji import emoji_entries, vote_entries
from kg_sentiment.lexicon.function_words import function_words
from kg_sentiment.lexicon.scoring import NEGATED
from kg_sentiment.text import ENGLISH, Corpus, Token, tokenize

TARGET = Path(__file__).parent.parent / "kg_sentiment" / "lexicon" / "default.tsv"
DICTIONARY = Path("/usr/share/dict/american-english")  # Debian's wamerican; its names are capitalised
SETTINGS = Settings(scale=4.0, neutral_prior=0.5, neutral_band=1.4, length_damping=0.5)
FUNCTION_WORDS = {entry.term: entry for entry in function_words(SETTINGS)}
LEAST_SCORE = 0.15
LEAST_PHRASE_USES, LEAST_PHRASE_SURPRISE = 40, 0.5

# VADER's abbreviations that are mostly something else: "gt" from &gt;, "tx" for Texas, "kia" the car.
SHORT_FORMS_KEPT = set(
    "lol lmao rofl wtf wth smh ffs ftw thx tnx ily ilu bff fav xd ok ugh meh grrr zzz gr8 h8".split()
)
# Model-labelled nuisances that both lexicons lack, so that "no fee" and "no queues" are not read as complaints.
MISSING_SEEDS = dict.fromkeys("fee fees surcharge surcharges queue queues hassle hassles".split(), -1.7)
# Model-labelled forms of politeness, which open complaints as often as praise.
POLITE = dict.fromkeys("kindly dear sincerely regards".split(), 0.3)
# Model-labelled idioms, whose words mislead one by one.
IDIOMS = {
    "fed up": -2.6, "looking forward": 2.2, "look forward": 2.0, "well done": 2.8, "let down": -2.4, "rip off": -2.6,
    "ripped off": -2.6, "sick of": -2.8, "tired of": -2.4, "shut up": -2.2, "fall short": -1.8, "falls short": -1.8,
    "thumbs up": 2.4, "thumbs down": -2.4, "as well": 0.0, "no thanks": -1.4, "thanks for nothing": -3.0,
}  # fmt: skip


def seed_scores() -> dict[str, float]:
    """VADER and AFINN on one scale: the mean where both have a term."""
    afinn = {e.term: 0.85 * e.score for e in listed_entries(TARGET.with_name("afinn") / "AFINN-en-165.txt")}
    vader = {e.term: e.score for e in vader_entries()}
    dictionary = set(DICTIONARY.read_text().split())

    def is_misleading(term: str) -> bool:
        is_code = re.fullmatch(r"[a-z]{1,3}|[a-z]*\d[a-z\d)]*", term) and (term not in dictionary or len(term) < 3)
        return bool(is_code) and term not in SHORT_FORMS_KEPT and term not in afinn

    afinn |= MISSING_SEEDS
    seeds = {term: np.mean([side[term] for side in (vader, afinn) if term in side]) for term in vader | afinn}
    listed = Lexicon(Entry(term, score) for term, score in seeds.items() if not is_misleading(term))
    return {
        entry.term: float(entry.score) for entry in listed.without_duplicates() if entry.term not in ENGLISH.group_words
    }


def vocabulary(seeds: dict[str, float]) -> list[str]:
    """Ordinary words: no names, no groups of people, and nothing so rare that it could be a user's name."""
    common = {word for word in DICTIONARY.read_text().split() if word.islower()}

    def is_ordinary(word: str) -> bool:
        zipf, capitalised = ENGLISH.zipf(word), ENGLISH.capitalised_share(word) or 0
        return capitalised < 0.8 or zipf < 3.5 if word in common else zipf >= 3.5 and capitalised < 0.4

    candidates = [*ENGLISH.words, *wordfreq.top_n_list("en", 60_000)]
    words = [*(word for word in candidates if len(word) > 1 and is_ordinary(word)), *seeds]
    words = [
        word
        for word in dict.fromkeys(words)
        if re.fullmatch(r"[a-z]+|[a-z]+n't", word) and word not in ENGLISH.group_words
    ]
    spelt = tokenize(words)
    return [word for post, word in enumerate(words) if spelt.terms(post) == [word]]


def distant_labels(folder: Path) -> tuple[list[str], Corpus, np.ndarray]:
    """All posts, and the distinct ones that typed faces, or a file named *-pos or *-neg, give a class."""
    posts, classes = [], []
    for path in sorted(folder.glob("en-*.txt.gz")):
        lines = gzip.decompress(path.read_bytes()).decode().split("\n")
        posts += lines
        classes += [("-pos." in path.name) - ("-neg." in path.name)] * len(lines)
    corpus = tokenize(posts)
    # Emoji in these posts are nearly all happy and from later years, so they would teach the year, not the mood.
    marked = marker_lexicon().read(corpus).contributions * (corpus.kinds == Token.EMOTICON)
    sides = [np.bincount(corpus.posts, marked * sign > 0, len(posts)) > 0 for sign in (1, -1)]
    labels = np.where(classes, classes, sides[0].astype(int) - sides[1])
    firsts = np.sort(np.unique(corpus.fingerprints(), return_index=True)[1])
    rows = firsts[labels[firsts] != 0]
    return posts, tokenize([posts[row] for row in rows]), labels[rows]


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


def word_scores(
    words: list[str], seeds: dict[str, float], vectors: np.ndarray, counts: sparse.csr_array, labels: np.ndarray
) -> np.ndarray:
    """Three opinions on each word: the seeds', that of words with similar vectors, and that of the faces near it."""
    seeded = np.array([seeds.get(word, 0.0) for word in words])
    is_plain = (seeded == 0) & np.array([ENGLISH.zipf(word) > 4 for word in words])

    def smoothed(target: np.ndarray, weights: np.ndarray, alpha: float) -> np.ndarray:
        fitted = Ridge(alpha).fit(vectors, target, weights).predict(vectors)
        return fitted - np.median(fitted[is_plain])  # neutral words must add no drift

    def distant(cost: float) -> np.ndarray:
        return LogisticRegression(C=cost, class_weight="balanced", max_iter=300).fit(counts, labels).coef_[0]

    similar = smoothed(seeded, np.where(seeded != 0, 1, 0.03), 60)
    similar *= abs(seeded[seeded != 0]).mean() / abs(similar[seeded != 0]).mean()
    uses = np.bincount(counts.indices, minlength=len(words))
    faces = smoothed(distant(0.2), uses / (uses + 50), 10) + 0.7 * distant(0.03)
    return 0.35 * seeded + 0.7 * beyond(similar, 0.55) + 1.1 * beyond(faces, 0.1)


def negated_phrases(lexicon: Lexicon, corpus: Corpus, labels: np.ndarray, counts: sparse.csr_array) -> list[Entry]:
    """Pairs of a negator and a word that mean something else than the word negated: "can't wait", "no problem"."""
    terms = corpus.vocabulary.terms
    is_negator = np.array([term in FUNCTION_WORDS and FUNCTION_WORDS[term].kind is Kind.NEGATOR for term in terms])
    is_plain = np.array([term in lexicon._by_term and term not in FUNCTION_WORDS for term in terms])
    starts = np.flatnonzero(is_negator[corpus.ids[:-1]] & is_plain[corpus.ids[1:]] & (np.diff(corpus.posts) == 0))
    pairs, columns, uses = np.unique(
        np.column_stack([corpus.ids[starts], corpus.ids[starts + 1]]), axis=0, return_inverse=True, return_counts=True
    )
    holds = sparse.csr_array((np.ones(len(starts)), (corpus.posts[starts], columns)), (len(corpus), len(pairs)))
    reading = lexicon.read(corpus)
    expected = np.bincount(corpus.posts, reading.contributions * (corpus.kinds == Token.WORD), len(corpus))
    features = sparse.hstack([holds, counts, expected[:, None]], format="csr")
    surprises = LogisticRegression(C=0.1, max_iter=300).fit(features, labels).coef_[0]
    phrases = [f"{terms[first]} {terms[second]}" for first, second in pairs]
    scores = lexicon.with_settings(length_damping=0).score(phrases) + 2 * surprises[: len(pairs)]
    # A phrase ends negation, so only those that turn out positive are worth that.
    chosen = (uses >= LEAST_PHRASE_USES) & (surprises[: len(pairs)] > LEAST_PHRASE_SURPRISE) & (scores > 1.5)
    return [Entry(phrases[pair], scores[pair], Kind.PHRASE) for pair in np.flatnonzero(chosen)]


def assemble(scores: dict[str, float]) -> Lexicon:
    entries = {term: Entry(term, score, kind_of(term)) for term, score in scores.items() if abs(score) >= LEAST_SCORE}
    entries |= {term: Entry(term, score, Kind.PHRASE) for term, score in IDIOMS.items()}
    for term, entry in FUNCTION_WORDS.items():
        entries[term] = entry._replace(score=min(scores.get(term, 0.0), 0.0)) if entry.kind is Kind.NEGATOR else entry
    rounded = (e._replace(score=round(float(np.clip(e.score, -4, 4)), 2)) for e in sorted(entries.values()))
    return Lexicon(rounded, SETTINGS).without_duplicates()


def main(folder: Path) -> None:
    seeds = seed_scores()
    words = vocabulary(seeds)
    posts, corpus, labels = distant_labels(folder)
    space = LexiconInducer().fit(posts).space_
    rows = {term: row for row, term in enumerate(space.terms)}
    learnt = np.vstack([space.directions(), np.zeros(space.vectors.shape[1])])[[rows.get(word, -1) for word in words]]
    vectors = np.hstack([pretrained_vectors(words), learnt], dtype=np.float32)
    counts = word_counts(corpus, words)

    scores = seeds | dict(zip(words, word_scores(words, seeds, vectors, counts, labels).tolist(), strict=True))
    scores |= POLITE | {entry.term: entry.score for entry in (*emoji_entries(), *vote_entries())}
    scores |= {entry.term: entry.score for entry in negated_phrases(assemble(scores), corpus, labels, counts)}
    assemble(scores).save(TARGET)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
