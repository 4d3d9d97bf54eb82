"""Sentiment towards every target of a corpus: the teacher reads what it can afford, and its student the rest.

The student's labels are corrected, entity by entity, by how it errs on the posts that the teacher did read: the
difference estimator of survey sampling (Särndal, Swensson and Wretman 1992). So an entity's shares estimate what the
teacher would have found in all its posts, and do not jump where a corpus outgrows the budget.
"""

from collections.abc import Collection
from functools import partial

import numpy as np
import polars as pl

from kg_sentiment.lexicon import Lexicon
from kg_sentiment.lexicon.scoring import DECIMALS
from kg_sentiment.stream import Chunk, Stream
from kg_sentiment.stream.sampling import fingerprints, rows_within, texts_at
from kg_sentiment.teacher.passages import MOST_PASSAGES, PASSAGE_CHARACTERS
from kg_sentiment.teacher.student import TargetFeatures, TargetStudent
from kg_sentiment.teacher.teacher import NEGATIVE, NEUTRAL, POSITIVE, Teacher

# All that the teacher reads in a run, in characters: a share of the corpus, within two bounds. The least, which is
# about 5,000 tweets, is what a lexicon learns from.
TEACHER_CHARACTERS, CORPUS_SHARE, MOST_CHARACTERS = 500_000, 0.15, 1_600_000
TOWARDS_CHARACTERS = 3_000_000  # The budget where the targets are all that the user asked for.
MAIN_ENTITIES = 12
MOST_TARGETS = 200  # Of one post, the teacher reads so many. The student takes the rest of a book-length one.
_MAIN_SHARE = 0.8  # Of the budget. The rest is spread over all posts alike.
_ENOUGH_POSTS = 1500  # So many of an endless entity's posts settle its net sentiment to about 1.3 points.
_PRIOR_POSTS = 30  # An entity's correction is shrunk as if so many more of its posts had shown no error.
_LEAST_TAUGHT = 50  # Posts that are read whatever the budget, for the student to learn from.
_GUESSED_AT_ONCE = 20_000  # Targets. The features of each take up to 3 kB.
_LEXICON_LOGIT = 4 / 3  # for a score of the whole scale. It gives the lexicon the share that it has in a post's target.
_SPAN = ("start", "end", "sentiment_score")
JUDGED = {"sentiment_score": pl.Float64, "side": pl.Int8}
_PLAIN_NAME = "Alex"
_CLASSES = ("negative", "neutral", "positive")


def target_sentiment(readings: np.ndarray, own_scores: np.ndarray, lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray]:
    """Return scores and sides (1, 0, -1) for a teacher's readings of targets, and the lexicon's own scores for them.

    A score is P(positive) - P(negative), on the lexicon's scale. The side is the likeliest class.
    """
    joint = _with_lexicon(readings, own_scores, lexicon)
    return _scores(np.exp(joint), lexicon), (joint.argmax(axis=1) - NEUTRAL).astype(np.int8)


def _with_lexicon(readings: np.ndarray, own_scores: np.ndarray, lexicon: Lexicon) -> np.ndarray:
    """The lexicon knows the corpus, the user's pins and any labels, and errs on other posts than the teacher does."""
    logits = readings + _LEXICON_LOGIT * np.outer((own_scores / lexicon.settings.scale).clip(-1, 1), (-1, 0, 1))
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


def judge_targets(
    teacher: Teacher,
    stream: Stream,
    lexicon: Lexicon,
    targets: pl.DataFrame,
    minor: Collection[int] = (),
    characters: float | None = None,
) -> pl.DataFrame:
    """Return `sentiment_score` and `side` for each row of `targets`.

    Args:
        teacher: What it has already read of these targets costs nothing again.
        stream: The posts.
        lexicon: Gives the student its features, and the scores their scale.
        targets: `post` (from 1), `start`, `end`, the lexicon's `sentiment_score`, and an integer for each `entity`.
            Where a column `is_disguised` is true, the teacher sees a plain name in the target's place.
        minor: Entities that get no share of the budget as main ones, however many posts they have.
        characters: How much the teacher may read. By default it grows with the corpus.
    """
    if targets.is_empty():
        return pl.DataFrame(schema=JUDGED)
    stream = stream.in_language(lexicon.language)
    posts = pl.concat(stream.map(_describe_posts, "Choosing posts")).with_columns(draw=fingerprints(stream) / 2.0**64)
    teacher = teacher.working(stream.client, teacher.reads_all)
    if teacher.reads_all:
        characters = np.inf
    elif characters is None:
        characters = int(np.clip(CORPUS_SHARE * float(posts["cost"].sum()), TEACHER_CHARACTERS, MOST_CHARACTERS))
    is_disguised = targets.get_column("is_disguised", default=None)
    rows = targets.select(pl.col("post", "start", "end", "entity").cast(pl.Int64), "sentiment_score").with_row_index()
    rows = rows.with_columns(is_disguised=False if is_disguised is None else is_disguised)
    rows = rows.hstack(posts[rows["post"] - 1]).sort("post", maintain_order=True)
    is_early = pl.col("post").ne_missing(pl.col("post").shift(MOST_TARGETS))
    rows = rows.join(_sample(rows.filter(is_early), teacher, minor, characters), "text_id", maintain_order="left")
    rows = rows.with_columns(pl.col("is_read") & is_early)

    read, unread = rows.filter("is_read"), rows.filter(~pl.col("is_read"))
    firsts = read.group_by("text_id", maintain_order=True).agg(pl.col("post").first())
    texts = [text or "" for text in texts_at(stream, firsts["post"].to_numpy() - 1)]
    places = read["text_id"].replace_strict(firsts["text_id"], range(len(firsts))).to_numpy()
    spans = places, read["start"].to_numpy(), read["end"].to_numpy()
    for place, start, end in np.column_stack(spans)[read["is_disguised"].to_numpy()].tolist():
        texts[place] = texts[place][:start] + _PLAIN_NAME.ljust(end - start)[: end - start] + texts[place][end:]
    readings, own_scores = teacher.read_targets(texts, *spans), read["sentiment_score"].to_numpy()

    scores, sides = np.zeros(len(rows)), np.zeros(len(rows), np.int8)
    scores[read["index"]], sides[read["index"]] = target_sentiment(readings, own_scores, lexicon)
    if len(unread):
        # Copies of a post teach no more than one of them does.
        _, distinct, copies = np.unique(np.column_stack(spans), axis=0, return_index=True, return_inverse=True)
        reading, taught = lexicon.read(lexicon.tokenize(texts)), _with_lexicon(readings, own_scores, lexicon)
        features = TargetFeatures.of(reading, *(column[distinct] for column in (*spans, own_scores)))
        student, out_of_fold = TargetStudent.fit(features, taught[distinct], places[distinct])
        guess = partial(
            _guess, student, lexicon, unread["post"].to_numpy() - 1, unread[_SPAN].to_numpy(structured=True)
        )
        guessed = np.concatenate(list(stream.map(guess, "Scoring mentions")))
        errors = np.eye(3)[taught.argmax(axis=1)] - out_of_fold[copies]
        scores[unread["index"]] = guessed_scores = _scores(guessed, lexicon)
        sides[unread["index"]] = _matched_sides(unread, guessed, guessed_scores, _corrections(read, errors))
    return pl.DataFrame({"sentiment_score": scores, "side": sides})


def _scores(probabilities: np.ndarray, lexicon: Lexicon) -> np.ndarray:
    lean = probabilities[:, POSITIVE].astype(float) - probabilities[:, NEGATIVE]
    return (lexicon.settings.scale * lean).round(DECIMALS) + 0.0


def _describe_posts(chunk: Chunk) -> pl.DataFrame:
    """Return what choosing needs of each post. Only exact copies share a `text_id`, since offsets must agree."""
    texts = _as_series(chunk.texts)
    return pl.DataFrame(
        {
            "text_id": texts.hash(),
            "cost": texts.str.len_chars().cast(pl.Int64),
        }
    )


def _as_series(texts: Collection[str | None] | pl.Series) -> pl.Series:
    if isinstance(texts, pl.Series):
        return texts.fill_null("")
    return pl.Series([(text or "").encode(errors="replace").decode() for text in texts], dtype=pl.String)


def _sample(rows: pl.DataFrame, teacher: Teacher, minor: Collection[int], characters: float) -> pl.DataFrame:
    """Return for each `text_id` whether it `is_read`, and the `chance` that it had.

    This is sequential Poisson sampling (Ohlsson 1998): texts are taken in order of a uniform draw over their weight.
    A text weighs more with each copy, and with each main entity that has few other posts. The draw is the
    fingerprint, by which the learner chooses too, so the two samples overlap as far as they can.
    """
    sizes = rows.group_by("entity").agg(size=pl.col("post").n_unique()).sort("size", "entity", descending=[True, False])
    sizes = sizes.filter(~pl.col("entity").is_in(list(minor))).head(MAIN_ENTITIES)
    known = teacher.remembered_targets()
    distinct = dict.fromkeys(text for text, _, _ in known)  # so that a long post is not copied for each target
    ids = dict(zip(distinct, _as_series(distinct).hash(), strict=True))
    schema = {"text_id": pl.UInt64, "start": pl.Int64, "end": pl.Int64}
    remembered = pl.DataFrame([(ids[text], *span) for text, *span in known], schema, orient="row")
    remembered = remembered.with_columns(is_free=True)
    texts = (
        rows.join(sizes, "entity", "left")
        .join(remembered.unique(), ["text_id", "start", "end"], "left")
        .group_by("text_id")
        .agg(
            pl.col("post").min(),
            pl.col("draw").first(),
            pl.col("is_free").fill_null(False).all(),
            cost=pl.min_horizontal(pl.col("cost").first(), PASSAGE_CHARACTERS * (MOST_PASSAGES + pl.len())),
            copies=pl.col("post").n_unique(),
            need=(1 / (pl.col("size") + _ENOUGH_POSTS)).max().fill_null(0),
        )
        .sort("post")
    )
    draws, is_free, costs, copies, needs = (
        texts[column].to_numpy() for column in ("draw", "is_free", "cost", "copies", "need")
    )
    weights = copies * (1 - _MAIN_SHARE + _MAIN_SHARE * needs / (needs.mean() or 1))
    priorities = np.where(is_free, 0, draws / weights)
    order = np.argsort(priorities, kind="stable")
    # The posts that the lexicon learnt from count against the budget, also those with no target.
    left = characters - max(min(teacher.characters_read(), TEACHER_CHARACTERS) - costs[is_free].sum(), 0)
    taken = max(np.searchsorted(np.cumsum(costs[order]), left, "right"), is_free.sum(), _LEAST_TAUGHT)
    is_read = np.zeros(len(texts), bool)
    is_read[order[:taken]] = True
    threshold = priorities[order[taken]] if taken < len(texts) else np.inf
    chances = np.clip(threshold * weights, max(is_free.mean(), 1 / len(texts)), 1)
    return texts.select("text_id", is_read=is_read, chance=chances)


def _guess(student: TargetStudent, lexicon: Lexicon, rows: np.ndarray, targets: np.ndarray, chunk: Chunk) -> np.ndarray:
    """`rows` holds each target's post, from 0, and `targets` its start, its end and the lexicon's score."""
    within = rows_within(rows, chunk)
    if within.start == within.stop:
        return np.zeros((0, 3))
    reading, posts, own = lexicon.read(chunk.corpus), rows[within] - chunk.first_row, targets[within]
    blocks = (slice(first, first + _GUESSED_AT_ONCE) for first in range(0, len(posts), _GUESSED_AT_ONCE))
    features = (TargetFeatures.of(reading, posts[at], *(own[name][at] for name in _SPAN)) for at in blocks)
    return np.concatenate([student.probabilities(block) for block in features])


def _corrections(read: pl.DataFrame, errors: np.ndarray) -> pl.DataFrame:
    """Return each entity's mean error in the shares of the classes. A target counts for the unread ones like it."""
    weight = 1 / pl.col("chance") - 1
    total = weight.sum() + _PRIOR_POSTS * weight.mean()
    table = read.hstack(pl.DataFrame(errors, _CLASSES))
    return table.group_by("entity").agg(((pl.col(_CLASSES) * weight).sum() / total).fill_nan(0).name.suffix("_error"))


def _matched_sides(unread: pl.DataFrame, guessed: np.ndarray, scores: np.ndarray, errors: pl.DataFrame) -> np.ndarray:
    """Label each entity's highest scores positive and its lowest negative, as many as the teacher is expected to.

    Taking the likeliest class instead would give an entity's commonest class nearly all the doubtful targets.
    """

    def is_among(side: str, lean: pl.Expr) -> pl.Expr:
        expected = (pl.col(side) + pl.col(f"{side}_error").fill_null(0)).sum()
        return (lean.rank(descending=True) - 0.5 < expected).over("entity") & (lean > 0)

    table = unread.hstack(pl.DataFrame(guessed, _CLASSES)).with_columns(score=scores)
    table = table.join(errors, "entity", "left", maintain_order="left")
    side = is_among("positive", pl.col("score")).cast(pl.Int8) - is_among("negative", -pl.col("score")).cast(pl.Int8)
    return table.select(side).to_series().to_numpy()
