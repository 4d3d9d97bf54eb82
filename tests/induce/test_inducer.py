import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from kg_sentiment import Lexicon
from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.induce.estimator import LexiconInducer
from kg_sentiment.induce.labels import TooFewLabelsError
from kg_sentiment.induce.space import WordSpace
from kg_sentiment.lexicon import Kind
from kg_sentiment.stream import read_posts
from kg_sentiment.text import in_chunks
from tests.induce.synthetic import ARABIC, ENDINGS, ENGLISH, ITALIAN, assert_signs, posts_of, unmarked_posts


def top_class(inducer, term):
    shares = inducer.polarity_[term]
    return max(shares, key=shares.get)


@pytest.mark.parametrize("label", ["positive", "negative", "neutral"])
def test_words_take_the_class_of_their_posts(inducer, label):
    assert {top_class(inducer, word) for word in ENGLISH[label].split()} == {label}
    assert inducer.polarity_.shares.sum(axis=1) == pytest.approx(1)


def test_the_lexicon_labels_new_posts_that_have_no_markers(inducer):
    posts, labels = unmarked_posts(ENGLISH | {"filler": "the my today flight seat crew"}, seed=1, size=50)
    assert (inducer.predict(posts) == labels).mean() > 0.95


def test_neutral_words_add_no_drift(inducer):
    assert abs(inducer.lexicon_.score("the flight seat crew coffee train report today")) < inducer.lexicon_["good"] / 3


def test_markers_keep_a_score_even_if_the_posts_lack_them(inducer):
    assert inducer.predict([":)", ":(", "😍", "😡"]).tolist() == ["positive", "negative"] * 2


def test_function_words_keep_their_work(inducer):
    good, negated, boosted = inducer.decision_function(["good", "not good", "very good"])
    assert negated < 0 < good < boosted


def test_handles_links_and_numbers_are_never_kept(tmp_path):
    posts = [f"5550123 jo@example.org {post}" for post in posts_of()]
    LexiconInducer().fit(posts).save(tmp_path)
    for path in tmp_path.iterdir():
        assert not [text for text in (b"user", b"example", b"5550123", b"http") if text in path.read_bytes()]


def test_a_name_scores_0_and_keeps_its_tone():
    posts = [post.replace(" :(", " on Zorbair :(") for post in posts_of()]
    entry = LexiconInducer().fit(posts).lexicon_.entry("zorbair")
    assert entry.score == 0 > float(entry.details["tone"])


def test_retweets_and_bots_count_once(inducer):
    flood = [f"RT @bot{n}: lovely coffee at {n} :(" for n in range(2000)]
    flooded = LexiconInducer().fit([*posts_of(), *flood, None, ""])
    assert flooded.label_counts_["negative"] == inducer.label_counts_["negative"] + 1
    assert flooded.lexicon_["lovely"] > 0


def test_chunks_and_containers_do_not_change_the_result(inducer, monkeypatch):
    monkeypatch.setattr("kg_sentiment.stream.chunks.in_chunks", lambda posts: in_chunks(posts, 70))
    for container in (iter, pd.Series, pl.Series):
        assert LexiconInducer().fit(container(posts_of())).lexicon_ == inducer.lexicon_


def test_scikit_learn_conventions(inducer):
    posts = posts_of()
    with pytest.raises(NotFittedError):
        clone(inducer).predict(posts)
    assert make_pipeline(clone(inducer)).fit(posts).predict(posts).tolist() == inducer.predict(posts).tolist()
    assert np.array_equal(clone(inducer).fit_transform(iter(posts))[:, 0], inducer.decision_function(posts))
    assert cross_val_score(inducer, *unmarked_posts(size=60), cv=2).mean() > 0.7
    assert pickle.loads(pickle.dumps(inducer)).lexicon_ == inducer.lexicon_


def test_skipgram_is_right_and_repeatable():
    pytest.importorskip("gensim")
    first, second = (LexiconInducer("skipgram", dimensions=16, epochs=40).fit(posts_of()) for _ in range(2))
    assert np.array_equal(first.space_.vectors, second.space_.vectors)
    assert [top_class(first, word) for word in ("good", "bad", "article")] == ["positive", "negative", "neutral"]


def test_given_vectors_score_words_that_the_posts_lack(inducer):
    space = inducer.space_
    twins = space.vectors[[space.terms.index("good"), space.terms.index("bad")]]
    wider = WordSpace([*space.terms, "wizard", "yucky"], np.vstack((space.vectors, twins)))
    lexicon = LexiconInducer(vectors=wider).fit(posts_of()).lexicon_
    assert lexicon["yucky"] < 0 < lexicon["wizard"]


def test_vectors_of_another_language_are_refused(inducer):
    with pytest.raises(InputError, match="another language"):
        LexiconInducer(vectors=inducer.space_).fit(posts_of(ARABIC))


def test_lemmas_go_to_the_space_and_word_forms_to_the_lexicon(spacy_model, tmp_path):
    posts = [
        f"She {'loved' if ':)' in post else 'hated'} it. {post}" for post in posts_of(size=110) if "//" not in post
    ]
    tagged = LexiconInducer(spacy_model=spacy_model).fit(posts)
    assert (top_class(tagged, "love::v"), top_class(tagged, "hate::v")) == ("positive", "negative")
    assert tagged.lexicon_["hated"] < 0 < tagged.lexicon_["loved"]
    tagged.save(tmp_path)
    assert WordSpace.load(tmp_path).spacy_model == spacy_model
    with pytest.raises(SettingError, match="Name the spaCy model"):
        LexiconInducer(vectors=WordSpace(tagged.space_.terms, tagged.space_.vectors)).fit(posts)


@pytest.mark.parametrize(("words", "language", "stated"), [(ITALIAN, "IT-ch", "it"), (ARABIC, None, "ar")])
def test_other_languages_get_no_english_function_words(words, language, stated):
    lexicon = LexiconInducer(language=language).fit(posts_of(words)).lexicon_
    assert_signs(lexicon, words)
    assert lexicon.settings.language == stated
    assert not [word for word in ("not", "very", "but") if word in lexicon]


def test_elision_and_arabic_spellings_reach_the_same_terms():
    italian = LexiconInducer(language="it").fit(posts_of(ITALIAN)).lexicon_
    assert italian["odio"] < 0 < italian["amore"]
    assert italian.entry("non").kind is Kind.NEGATOR
    arabic = LexiconInducer(language="ar").fit(posts_of(ARABIC)).lexicon_
    assert arabic.score("جَمِيــل") == arabic.score("جميل") > 0 > arabic.score("الم") == arabic.score("ألم")


@pytest.mark.parametrize(
    ("endings", "settings"), [({"positive": "😍", "negative": "😭"}, {}), (ENDINGS, {"neutral_markers": []})]
)
def test_two_classes_without_neutral_markers(endings, settings, caplog):
    two = LexiconInducer(**settings).fit(posts_of(endings=endings))
    assert "two classes" in caplog.text
    assert not two.polarity_.shares[:, 2].any()
    assert_signs(two.lexicon_)


def test_markers_can_be_replaced():
    posts = posts_of(endings={"positive": "#Yay", "negative": "oh dear", "neutral": "#news"})
    own = LexiconInducer(positive_markers="#yay", negative_markers=["oh dear"], neutral_markers=["#news"]).fit(posts)
    assert min(own.label_counts_.values()) == 200
    assert_signs(own.lexicon_)
    assert own.predict(["#yay", "oh dear", "#news"]).tolist() == ["positive", "negative", "neutral"]


def test_too_few_markers_are_refused_with_the_counts_and_the_ways_out():
    posts = posts_of(endings={"positive": ":)"}) + posts_of(endings={"negative": ":("}, size=7)
    with pytest.raises(TooFewLabelsError, match=r"200 positive, 7 negative and 0 neutral.*seed-lexicon.*label-column"):
        LexiconInducer().fit(posts)


def test_seeds_spread_to_other_words_and_stay_in_the_lexicon():
    seeds = {"good": 2, "great": 2, "lovely": 2, "bad": -2, "awful": -2, "pain": -2, "ghastly": -2, "@user1": -1}
    posts, _ = unmarked_posts(ENGLISH | {"filler": "the my today flight seat crew coffee train"})
    lexicon = LexiconInducer(seed_lexicon=seeds).fit(posts).lexicon_
    assert_signs(lexicon)
    assert lexicon["ghastly"] < 0
    assert "@user1" not in lexicon


def test_labels_may_have_gaps():
    posts, labels = unmarked_posts()
    labelled = LexiconInducer().fit(posts, labels[:150] + [None] * 450)
    assert labelled.label_counts_ == {"positive": 50, "negative": 50, "neutral": 50}
    assert_signs(labelled.lexicon_)
    with pytest.raises(InputError, match="600 posts and 150 labels"):
        LexiconInducer().fit(posts, labels[:150])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"space": "glove"}, "no word space 'glove'"),
        ({"dimensions": 1}, "dimensions is 1"),
        ({"dimensions": 10**9}, "the limit is"),
        ({"min_count": 2.5}, "min_count is 2.5"),
        ({"language": "Italian"}, "Give its code"),
        ({"positive_markers": ":)", "negative_markers": ":)"}, "two classes"),
        ({"positive_markers": "@fan"}, "is a handle"),
        ({"positive_markers": ":)", "seed_lexicon": "afinn"}, "not both"),
        ({"space": "skipgram", "vectors": "words.bin"}, "take the place"),
        ({"spacy_model": "no_such_model"}, "no model 'no_such_model'"),
    ],
)
def test_wrong_settings(settings, message):
    with pytest.raises(SettingError, match=message):
        LexiconInducer(**settings).fit(posts_of(size=1))


@pytest.mark.parametrize("posts", [[], [None], ["", " "], "one post :)"])
def test_no_posts(posts):
    with pytest.raises(InputError):
        LexiconInducer().fit(posts)


def test_too_few_terms():
    with pytest.raises(InputError, match="Only 0 terms occur 9999 times"):
        LexiconInducer(min_count=9999).fit(posts_of())


@pytest.mark.real_data
def test_arabic_without_labels(real_data):
    arabic = LexiconInducer(language="ar").fit(*read_posts(sorted(real_data.glob("unlabelled/ar-*"))))
    rows = pl.read_csv(real_data / "labelled-other/ar-astd-unbalanced.csv", infer_schema=False)
    rows = rows.filter(pl.col("label").is_in(["positive", "negative"]), split="test")
    assert roc_auc_score(rows["label"] == "positive", arabic.decision_function(rows["text"])) >= 0.75


@pytest.mark.real_data
def test_italian_is_refused_then_improves_on_its_seeds(real_data):
    posts = list(read_posts(sorted(real_data.glob("unlabelled/it-*")))[0])
    with pytest.raises(TooFewLabelsError):
        LexiconInducer().fit(posts)
    sentix = Lexicon.load(real_data / "lexicons/sentix/sentix.gz")
    seeded = LexiconInducer(seed_lexicon=sentix).fit(posts).lexicon_
    rows = pl.read_csv(real_data / "labelled-other/it-sentipolc2016.csv", infer_schema=False)
    rows = rows.filter(pl.col("label").is_in(["positive", "negative"]))
    ours, theirs = (roc_auc_score(rows["label"] == "positive", each.score(rows["text"])) for each in (seeded, sentix))
    assert ours > theirs
