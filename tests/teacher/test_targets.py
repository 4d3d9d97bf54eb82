"""The student and its sample, beside a model whose judgement is known and costs nothing."""

import random
import zlib

import numpy as np
import polars as pl
import pytest

from kg_sentiment import Lexicon
from kg_sentiment.stream import Chunk, Stream, stream_texts
from kg_sentiment.teacher import Teacher, judge_targets
from kg_sentiment.teacher.teacher import Model
from kg_sentiment.text import in_chunks

LEXICON = Lexicon({"good": 2, "bad": -2})
SPAN = {"start": 0, "end": 4, "sentiment_score": 0.0}
NAMES = {"Acme": 6000, "Bolt": 3000, "Crux": 600}


class Fickle(Model):
    """Follows "good" and "bad", but in a quarter of Bolt's posts sees a complaint that no word shows."""

    name = "fickle"

    def __init__(self):
        self.texts = []

    def prepare(self):
        pass

    def read_passage(self, passage):
        self.texts.append(text := passage.text)
        is_hidden = "Bolt" in text and zlib.crc32(text.encode()) % 4 == 0
        logits = 3.0 * np.eye(3)[0 if is_hidden or "bad" in text else 2 if "good" in text else 1]
        return logits, np.tile(logits, (len(passage.spans), 1))


@pytest.fixture(scope="module")
def corpus():
    rng = random.Random(0)
    names = rng.sample(list(NAMES), sum(NAMES.values()), counts=NAMES.values())
    words = [f"{a}{b}{c}" for a in "dfklm" for b in "aeiou" for c in "npqxz"]
    texts = [f"{name} {rng.choice(['good', 'good', 'bad', 'is'])} {' '.join(rng.sample(words, 3))}" for name in names]
    entities = [list(NAMES).index(name) for name in names]
    return texts, pl.DataFrame({"post": range(1, len(texts) + 1), "entity": entities}).with_columns(**SPAN)


def net(targets, judged):
    return targets.with_columns(judged).group_by("entity").agg(pl.col("side").mean()).sort("entity")["side"].to_numpy()


def test_figures_stay_near_the_teachers_when_it_reads_a_quarter(corpus):
    texts, targets = corpus
    whole = judge_targets(Teacher(Fickle()), stream_texts(texts), LEXICON, targets)
    part = judge_targets(Teacher(model := Fickle()), stream_texts(texts), LEXICON, targets, characters=50_000)
    assert sum(map(len, model.texts)) <= 50_000 < sum(map(len, texts)) / 3
    assert net(targets, part) == pytest.approx(net(targets, whole), abs=0.04)
    shares = {name: sum(name in text for text in model.texts) / posts for name, posts in NAMES.items()}
    assert shares["Acme"] < shares["Bolt"] < shares["Crux"]


def test_chunks_and_the_order_of_targets_make_no_difference(corpus):
    texts, targets = corpus[0][:900], corpus[1].head(900)
    expected = judge_targets(Teacher(Fickle()), stream_texts(texts), LEXICON, targets, characters=4000)
    chunked = Stream("posts", lambda: map(Chunk, in_chunks(texts, 70)))
    assert judge_targets(Teacher(Fickle()), chunked, LEXICON, targets.reverse(), (), 4000).reverse().equals(expected)


def test_a_much_repeated_post_is_read_and_only_once(corpus):
    texts = [*corpus[0][:900], *["Acme again and again"] * 400]
    targets = pl.DataFrame({"post": range(1, len(texts) + 1)}).with_columns(**SPAN, entity=0)
    judge_targets(Teacher(model := Fickle()), stream_texts(texts), LEXICON, targets, characters=2000)
    assert model.texts.count("Acme again and again") == 1


def test_the_lexicon_tips_a_target_that_the_teacher_is_unsure_of():
    class Unsure(Fickle):
        def read_passage(self, passage):
            return np.zeros(3), np.array([[0.0, 0.5, 0.0]])

    targets = pl.DataFrame({"post": [1, 2, 3], "sentiment_score": [2.0, 0.1, -2.0]})
    targets = targets.with_columns(start=0, end=4, entity=0)
    judged = judge_targets(Teacher(Unsure()), stream_texts(["Acme a", "Acme b", "Acme c"]), LEXICON, targets)
    assert judged["side"].to_list() == [1, 0, -1]


def test_posts_that_were_read_for_the_lexicon_use_up_the_budget(corpus):
    (texts, targets), teacher = corpus, Teacher(model := Fickle())
    teacher.read([f"no target in post {number}" for number in range(1000)])
    judge_targets(teacher, stream_texts(texts), LEXICON, targets, characters=30_000)
    assert 29_000 < sum(map(len, model.texts)) <= 30_000


def test_a_teacher_can_be_told_to_read_every_post(corpus):
    (texts, targets), teacher = corpus, Teacher(model := Fickle()).working(None, reads_all=True)
    judge_targets(teacher, stream_texts(texts), LEXICON, targets, characters=1000)
    assert set(model.texts) == set(texts)


def test_no_target_needs_no_reading(corpus):
    judged = judge_targets(Teacher(model := Fickle()), stream_texts(["a"]), LEXICON, corpus[1].clear())
    assert (judged.shape, model.texts) == ((0, 2), [])
