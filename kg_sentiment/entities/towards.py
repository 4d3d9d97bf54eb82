"""Sentiment towards a mention, or towards a text that the user names for each post, as a teacher judges it."""

import logging
import re
from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import LABELS, Lexicon, LexiconSource
from kg_sentiment.lexicon.scoring import DECIMALS
from kg_sentiment.linking import LinkedCorpus
from kg_sentiment.linking.entities import TOPIC
from kg_sentiment.stream import Chunk, Stream, stream_texts
from kg_sentiment.teacher import JUDGED, TOWARDS_CHARACTERS, Teacher, judge_targets, load_teacher, target_sentiment
from kg_sentiment.teacher.minilm import EnglishModel
from kg_sentiment.text import ENGLISH, Posts, as_texts

logger = logging.getLogger(__name__)

_CLAUSE_BREAK = re.compile(r"[.!?;]\s|\n|\s(?:but|unlike|whereas|while|although|though)\s", re.IGNORECASE)
_LOADED_SCORE = 0.8
_SPANS = {"post": pl.Int64, "start": pl.Int64, "end": pl.Int64, "target": pl.String}


def mention_teacher(lexicon: Lexicon, at_hand: Teacher | None = None) -> Teacher | None:
    """Return the teacher that the lexicon names, if any. If that is `at_hand`, what it has read is not read again."""
    name = lexicon.settings.mention_teacher
    if name == EnglishModel.name and lexicon.language.tag != ENGLISH.tag:
        return None
    if at_hand and at_hand.name == name:
        return at_hand
    teacher = load_teacher(name or None)
    return teacher and teacher.working(None, at_hand is not None and at_hand.reads_all)


def score_towards(posts: Posts, targets: Posts, lexicon: LexiconSource = "default") -> pl.DataFrame:
    """Return the sentiment of each post towards its target, at that text's first occurrence in it.

    Args:
        posts, targets: Strings, also as pandas or Polars Series. One string serves as the target of every post.
        lexicon: Anything that `Lexicon.load` takes. The teacher that it names judges, or else the lexicon by clause.

    Returns:
        A row for each post: `start`, `end`, `sentiment_score` and `sentiment_label`. All are null where the post does
        not hold its target.

    >>> score_towards(["The room was lovely but the food was awful"] * 2, ["room", "food"])["sentiment_label"].to_list()
    ['positive', 'negative']
    """
    texts, lexicon = as_texts(posts), Lexicon.load(lexicon)
    named = [targets] * len(texts) if isinstance(targets, str) else as_texts(targets)
    if len(named) != len(texts):
        raise InputError(f"There are {len(texts):,} posts and {len(named):,} targets. Give one for each post.")
    judged = _judge_spans(_find_targets(texts, named, 0), stream_texts(texts), lexicon, mention_teacher(lexicon))
    return judged.select("start", "end", "sentiment_score", "sentiment_label")


def judge_column(stream: Stream, column: str, lexicon: Lexicon, at_hand: Teacher | None = None) -> pl.DataFrame:
    """Return a row for each post, with its `sentiment_score`, `sentiment_label` and `side` towards this column."""
    spans = pl.concat([_find_targets([], [], 0), *stream.map(partial(_find_in_chunk, column), "Finding targets")])
    if len(spans) and spans["start"].is_null().all():
        raise InputError(f"No post holds the text of its column {column!r}. Name the column that has the targets.")
    return _judge_spans(spans, stream, lexicon, mention_teacher(lexicon, at_hand))


def judge_mentions(
    mentions: pl.DataFrame, stream: Stream, links: LinkedCorpus, lexicon: Lexicon, at_hand: Teacher | None = None
) -> pl.DataFrame:
    """Return the rows of `read_mentions` as the lexicon's teacher judges them, or as they are if it names none.

    The mentions of one entity in one post share their mean.
    """
    if (teacher := mention_teacher(lexicon, at_hand)) is None:
        return mentions
    themes = [place for place, entity in enumerate(links.entities) if entity.iri.startswith(TOPIC)]
    targets = mentions.with_columns(is_disguised=_is_loaded_name(mentions, links))
    return mentions.with_columns(judge_targets(teacher, stream, lexicon, targets, themes)).with_columns(
        pl.col("sentiment_score").mean().over("post", "entity").round(DECIMALS) + 0.0,
        pl.col("side").sum().over("post", "entity").sign().cast(pl.Int8),
    )


def _is_loaded_name(mentions: pl.DataFrame, links: LinkedCorpus) -> pl.Series:
    """Which mentions are names made of opinion words, such as "Best Buy". A teacher never sees a handle's words."""
    is_name = pl.Series([entity.is_name for entity in links.entities], dtype=pl.Boolean).gather(mentions["entity"])
    names, everyday = mentions["name"].filter(is_name).unique(), Lexicon.load()
    reading = everyday.read(everyday.tokenize(names))
    loaded = names.gather(reading.corpus.posts[abs(reading.contributions) >= _LOADED_SCORE])
    return is_name & mentions["name"].is_in(loaded.implode())


def judge_span(text: str, start: int, end: int, lexicon: Lexicon) -> tuple[float, str]:
    """Return the score and the label of one text towards one of its spans."""
    scores, sides = _score_clauses([(text, start, end)], lexicon)
    if teacher := mention_teacher(lexicon):
        scores, sides = target_sentiment(teacher.read_targets([text], [0], [start], [end]), scores, lexicon)
    return float(scores[0]), LABELS[sides[0]]


def first_occurrence(text: str, target: str) -> tuple[int, int] | None:
    """Return the span of a target: as whole words and in its own case, if the post has it so.

    >>> first_occurrence("A smart Art show", "art"), first_occurrence("#smartart", "art"), first_occurrence("a", "b")
    ((8, 11), (3, 6), None)
    """
    start = text.find(target)
    end = start + len(target)
    if start >= 0 and not text[max(start - 1, 0) : start].isalnum() and not text[end : end + 1].isalnum():
        return start, end  # The usual case, which is worth not compiling a pattern for.
    words = r"\s+".join(map(re.escape, target.split()))
    whole = rf"(?<![^\W_]){words}(?![^\W_])"
    searches = (re.search(pattern, text) for pattern in (whole, f"(?i){whole}", words, f"(?i){words}"))
    return next((found.span() for found in searches if found), None)


def clause_around(text: str, start: int, end: int) -> str:
    """Return the clause that holds `text[start:end]`.

    >>> clause_around("Fine room but the bed sags. Pity.", 18, 21)
    'the bed sags'
    """
    before, after = [found.end() for found in _CLAUSE_BREAK.finditer(text, 0, start)], _CLAUSE_BREAK.search(text, end)
    return text[max(before, default=0) : after.start() if after else len(text)]


def _find_in_chunk(column: str, chunk: Chunk) -> pl.DataFrame:
    assert chunk.table is not None
    return _find_targets(as_texts(chunk.texts), as_texts(chunk.table[column]), chunk.first_row)


def _find_targets(texts: Sequence[str | None], targets: Sequence[str | None], first_row: int) -> pl.DataFrame:
    rows = []
    for post, (text, cell) in enumerate(zip(texts, targets, strict=True), first_row + 1):
        target = (cell or "").strip()
        span = first_occurrence(text, target) if text and target else None
        rows.append((post, *(span or (None, None)), target.casefold()))
    return pl.DataFrame(rows, _SPANS, orient="row")


def _judge_spans(spans: pl.DataFrame, stream: Stream, lexicon: Lexicon, teacher: Teacher | None) -> pl.DataFrame:
    found, missing = spans.drop_nulls("start"), spans.filter(pl.col("start").is_null())["post"]
    if len(missing):
        logger.warning(
            f"{len(missing):,} of {len(spans):,} posts do not hold their target, or have none, so they get no score. "
            f"The first is post {missing[0]:,}."
        )
    parts = stream.map(partial(_score_chunk, spans, lexicon), "Scoring targets")
    judged = pl.concat([pl.DataFrame(schema=JUDGED), *parts])
    if teacher is not None:
        targets = found.with_columns(judged["sentiment_score"], entity=pl.col("target").rank("dense"))
        judged = judge_targets(teacher, stream, lexicon, targets, characters=TOWARDS_CHARACTERS)
    judged = judged.with_columns(found["post"], sentiment_label=pl.Series(LABELS.tolist()).gather(judged["side"] % 3))
    return spans.join(judged, "post", "left", maintain_order="left")


def _score_chunk(spans: pl.DataFrame, lexicon: Lexicon, chunk: Chunk) -> pl.DataFrame:
    bounds = spans.slice(chunk.first_row, len(chunk.texts)).select("start", "end").rows()
    targets = [(text, start, end) for text, (start, end) in zip(chunk.texts, bounds, strict=True) if text and end]
    return pl.DataFrame(_score_clauses(targets, lexicon), JUDGED, orient="col")


def _score_clauses(targets: list[tuple[str, int, int]], lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray]:
    """Score each target's clause without the target, or all the rest of its post if that clause has no term."""
    posts = [text[:start] + " " * (end - start) + text[end:] for text, start, end in targets]
    clauses = [clause_around(post, start, end) for post, (_, start, end) in zip(posts, targets, strict=True)]
    near, whole = (lexicon.read(lexicon.tokenize(texts)) for texts in (clauses, posts))
    has_term = near.matches > 0
    return np.where(has_term, near.scores, whole.scores), np.where(has_term, near.classes, whole.classes)
