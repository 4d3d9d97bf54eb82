"""What the learner takes from a teacher and from labels."""

import random

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from kg_sentiment import Lexicon, LexiconAdapter, explain_post
from kg_sentiment.adapt.objective import Penalty, SquaredLoss, minimise
from kg_sentiment.adapt.teaching import teacher_sample
from kg_sentiment.cli import main
from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.evaluate import evaluate
from kg_sentiment.text import tokenize
from tests.adapt.teachers import keyword_teacher

PRIOR = {"awful": -3, "lovely": 3, "sick": -2, "today": 0.1, "😍": 3}
SIDES = {"on hold": -1, "laggy": -1, "sick": 1, "lovely": 1, "timetable": 0, "awful": -1, "dalits": -1, "#vote": -1}
FILLERS = "desk seat gate van bus tram dock yard lane hall".split()


def posts_with(*phrases, each=30):
    rng = random.Random(0)
    return [
        f"today {rng.choice(FILLERS)} {phrase} {rng.choice(FILLERS)} {n}" for phrase in phrases for n in range(each)
    ]


POSTS = posts_with(
    "on hold", "hold", "on time", "laggy", "sick", "lovely", "awful", "awful, timetable", "dalits", "#VoteRed", "you"
)


def taught(posts=POSTS, **options):
    return LexiconAdapter(PRIOR, teacher=keyword_teacher(SIDES), **options).fit(posts)


@pytest.fixture(scope="module")
def adapter():
    return taught()


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_without_lasso_or_limits_the_objective_is_ridge_regression(seed):
    rng = np.random.default_rng(seed)
    design, targets, weights = rng.normal(size=(30, 4)), rng.normal(size=30), rng.random(30)
    columns = np.column_stack([design, np.ones(30)])
    exact = np.linalg.solve(columns.T * weights @ columns + np.diag([2, 2, 2, 2, 5]), columns.T @ (weights * targets))
    loss = SquaredLoss(targets, np.zeros(30), weights)
    found = minimise(sparse.csr_array(design), np.zeros(30), loss, Penalty(2, 0, 5), 99 * np.sign(exact[:4]))
    assert [*found.changes, found.intercept] == pytest.approx(exact, abs=0.01)


def test_words_and_phrases_learn_what_the_teacher_reads(adapter):
    texts = [f"today bus {phrase} yard" for phrase in ("laggy", "sick", "on hold", "hold", "on time")]
    assert adapter.predict(texts).tolist() == ["negative", "positive", "negative", "neutral", "neutral"]
    reasons = dict(adapter.changes_["term", "reason"].iter_rows())
    assert "teacher reads its posts as more positive" in reasons["sick"]
    assert "more negative than its words alone" in reasons["on hold"]


def test_a_term_learns_that_it_makes_a_post_neutral(adapter):
    assert adapter.lexicon_.entry("timetable").opinion < 0
    assert adapter.predict(["today bus awful, timetable yard", "today bus awful yard"]).tolist() == [
        "neutral",
        "negative",
    ]


def test_groups_campaign_tags_and_function_words_learn_no_score(adapter):
    assert adapter.lexicon_.term_scores(["dalits", "#VoteRed", "vote", "red", "you", "on"]).tolist() == [0] * 6


def test_a_word_that_is_mostly_a_tag_learns_nothing_without_its_sign():
    posts = [*posts_with("#votezorb", "lovely"), *posts_with("votezorb", "votezarb", each=10)]
    lexicon = LexiconAdapter(PRIOR, teacher=keyword_teacher({"vote": -1, "lovely": 1})).fit(posts).lexicon_
    assert "votezorb" not in lexicon
    assert lexicon["votezarb"] < 0


def test_a_pin_holds_and_its_neighbours_do_not_cancel_it(adapter):
    lexicon = taught(pinned={"laggy": 3, "hold": None}).lexicon_
    assert (lexicon["laggy"], lexicon["hold"], lexicon.entry("laggy").opinion) == (3, 0, 0)
    assert "on hold" not in lexicon
    assert lexicon.predict("today bus laggy yard") == "positive"


def test_the_saved_lexicon_is_the_whole_model(adapter, tmp_path):
    adapter.lexicon_.save(tmp_path / "lexicon.tsv")
    assert (tmp_path / "lexicon.tsv").read_text().startswith("# format version: 2")
    assert Lexicon.load(tmp_path / "lexicon.tsv") == adapter.lexicon_
    reading = adapter.lexicon_.read(tokenize(POSTS[::30]))
    for post, intensity in zip(POSTS[::30], reading.intensities, strict=True):
        explanation = explain_post(adapter, post)
        assert sum(part.contribution for part in explanation.parts) == pytest.approx(explanation.score, abs=1e-3)
        assert not any(part.opinion for part in explanation.parts) or f"to {intensity:.2f}" in explanation.reason


def test_in_format_1_a_column_named_opinion_is_the_users_own(tmp_path):
    text = "# format version: {}\n# scale: 4\n# neutral band: 1\nterm\tscore\topinion\nfine\t0.5\t2\n"
    for version, label in ((1, "neutral"), (2, "positive")):
        (tmp_path / "lexicon.tsv").write_text(text.format(version))
        assert Lexicon.load(tmp_path / "lexicon.tsv").predict("fine") == label


def test_the_teacher_reads_a_bounded_sample_whatever_the_order():
    forward, backward = (teacher_sample(tokenize(posts), Lexicon(PRIOR), 1000).texts for posts in (POSTS, POSTS[::-1]))
    assert forward == backward
    assert 950 < sum(map(len, forward)) <= 1000
    assert not any("awful" in post or "lovely" in post for post in forward[:20])  # the lexicon is sure of those


def test_a_sure_teacher_outweighs_a_heap_of_grim_words():
    rng, grim = random.Random(0), ["murder", "terror", "evil", "dead", "victim", "blood"]
    praise = ["I loved this film about", "a wonderful film about", "a superb story of"]
    posts = [f"{rng.choice(praise)} {' and '.join(rng.sample(grim, 3))} {n}" for n in range(100)]
    assert np.mean(Lexicon.load("vader").predict(posts) == "positive") < 0.2
    lexicon = LexiconAdapter("vader", teacher=keyword_teacher({"": 1})).fit(posts).lexicon_
    assert np.mean(lexicon.predict(posts) == "positive") > 0.9
    assert lexicon.predict("a boring, awful mess") == "negative"


LABELLED = posts_with("zorp", "lovely", "awful", "lovely queue", "plain", each=40)
LABELS = [label for label in ("neg", "pos", "neg", "neutral", "neutral") for _ in range(40)]


def test_labels_are_read_only_when_asked_for_and_carry_over():
    some = [label if row % 4 else None for row, label in enumerate(LABELS)]
    ignoring, using = (
        LexiconAdapter(PRIOR, teacher="none", use_labels=use).fit(LABELLED, some) for use in (False, True)
    )
    assert ignoring.lexicon_ == LexiconAdapter(PRIOR, teacher="none").fit(LABELLED).lexicon_
    assert using.score(LABELLED[::4], LABELS[::4]) > 0.9 > 0.7 > ignoring.score(LABELLED[::4], LABELS[::4])


@pytest.mark.parametrize(
    ("labels", "options", "error"),
    [(None, {}, InputError), (LABELS[1:], {}, InputError), ([None] * 200, {}, InputError),
     (LABELS, {"method": "context"}, SettingError)],
)  # fmt: skip
def test_labels_that_cannot_be_used_are_refused(labels, options, error):
    with pytest.raises(error, match="label"):
        LexiconAdapter(PRIOR, teacher="none", use_labels=True, **options).fit(LABELLED, labels)


def test_evaluate_never_scores_a_label_that_was_learnt(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = random.Random(0)
    words = ["".join(rng.choices("bdfgklmnprtvz", k=5)) + "o" for _ in range(1500)]
    # Random labels can be learnt by heart, and say nothing of other posts.
    posts, labels = [f"today {' the '.join(rng.sample(words, 40))}" for _ in range(150)], rng.choices([0, 1], k=150)
    pl.DataFrame({"text": posts, "stars": labels}).write_csv("posts.csv")
    Lexicon(PRIOR).save("prior.tsv")
    command = (
        "adapt posts.csv --out run --lexicon prior.tsv --teacher none --label-column stars --label-map 0=neg,1=pos"
    )
    assert CliRunner().invoke(main, command.split()).exit_code == 0
    assert np.mean((Lexicon.load("run").score(posts) > 0) == labels) > 0.8

    options = {"methods": "none", "label_map": {0: "negative", 1: "positive"}}
    assert evaluate(posts, labels, lexicons="run", **options).value("accuracy") < 0.65
    twin = evaluate(posts, labels, lexicons="prior.tsv", use_labels=True, folds=3, repeats=1, **options)
    assert twin.value("accuracy", "prior.tsv + labels") < 0.65
    with pytest.raises(InputError, match="learnt from these labels"):
        evaluate(posts, labels, lexicons=Lexicon.load("run"), **options)


def test_evaluate_shows_what_labels_add():
    found = evaluate(LABELLED, LABELS, lexicons=[PRIOR], methods="none", use_labels=True)
    assert found.value("accuracy", "lexicon 1 + labels") >= found.value("accuracy", "lexicon 1")
    assert found.scores.filter(pl.col("measure") == "macro-F1")["gain"].max() > 0.2


SPANISH = [
    f"{start} {end} {n}"
    for start in ("el tren de hoy ha sido", "creo que la comida estaba")
    for end in ("un desastre", "una maravilla", "para los gitanos")
    for n in range(10)
]


@pytest.mark.parametrize("method", ["auto", "none", "context"])
def test_posts_in_another_language_are_refused_with_the_cure(method):
    with pytest.raises(InputError, match="--language es"):
        LexiconAdapter(method=method).fit(SPANISH)


def test_another_language_needs_no_seed_list():
    teacher = keyword_teacher({"desastre": -1, "maravilla": 1, "gitanos": -1})
    lexicon = LexiconAdapter(language="es", teacher=teacher).fit(SPANISH).lexicon_
    assert lexicon.settings.language == "es"
    assert lexicon["desastre"] < 0 < min(lexicon["maravilla"], lexicon["😍"])
    assert lexicon.score("no es una maravilla") < 0
    assert "awful" not in lexicon
    assert "gitanos" not in lexicon


def test_a_lexicon_of_no_stated_language_is_adapted_without_a_download(caplog):
    adapter = LexiconAdapter({"desastre": -3, "maravilla": 3}).fit(SPANISH)
    assert adapter.adaptation_.teacher is None
    assert "--language" in caplog.text
    assert LexiconAdapter({"desastre": -3}, language="es", teacher="none").fit(SPANISH).lexicon_["desastre"] < 0
