"""The learner without a teacher: what it takes from the posts and the graph, and what it leaves alone."""

from functools import partial

import numpy as np
import polars as pl
import pytest
import rdflib

from kg_sentiment import Lexicon, LexiconAdapter
from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.lexicon import Entry, Kind, Settings
from tests.adapt.corpora import EXAMPLES, example_posts, posts_about
from tests.lexicon.readings import check_readings

untaught = partial(LexiconAdapter, teacher="none")
POSTS = posts_about(["the tarmac", "some credit", "a #gatefail"], ["the legroom", "the wifi", "a #flyhigh"])


@pytest.fixture(scope="module")
def adapter():
    return untaught().fit(POSTS)


@pytest.fixture(scope="module")
def with_graph():
    return untaught(graph=EXAMPLES / "graph.ttl").fit(example_posts())


def test_terms_take_on_the_sentiment_of_their_company(adapter):
    lexicon = adapter.lexicon_
    assert Lexicon.load()["credit"] > 0 > lexicon["tarmac"]
    assert lexicon["credit"] < Lexicon.load()["credit"]
    assert lexicon["legroom"] > 0


def test_the_changes_are_exactly_what_differs_and_each_has_its_reason(adapter):
    old, new = ({entry.term: entry.score for entry in lexicon} for lexicon in (Lexicon.load(), adapter.lexicon_))
    changes = adapter.changes_
    assert dict(changes["term", "new_score"].iter_rows()) == {t: s for t, s in new.items() if s != old.get(t, 0)}
    assert changes.select((pl.col("support") >= 3) & (pl.col("standard_error") > 0)).to_series().all()
    row = changes.row(by_predicate=pl.col("term") == "credit", named=True)
    assert (row["old_score"], row["rule"], row["support"]) == (
        old["credit"],
        "flipped" if new["credit"] < 0 else "weakened",
        40,
    )
    assert "more negative" in row["reason"]
    assert {"awful", "terrible"} & set(row["context_words"].split(", "))


def test_the_order_of_the_posts_and_their_retweets_change_nothing(adapter):
    again = untaught().fit([*reversed(POSTS), *(f"RT @fan: {POSTS[0]}" for _ in range(500)), None, ""])
    assert again.lexicon_ == adapter.lexicon_


def test_modes():
    prior = {entry.term: entry.score for entry in Lexicon.load()}
    updated, expanded = (untaught(mode=mode).fit(POSTS).lexicon_ for mode in ("update", "expand"))
    assert {entry.term for entry in updated} == set(prior)
    assert updated["credit"] < prior["credit"]
    assert expanded["legroom"] > 0
    assert all(expanded[term] == score for term, score in prior.items())


@pytest.mark.parametrize("method", ["auto", "context", "so-pmi"])
def test_pinned_terms_and_groups_of_people_are_left_alone(method):
    posts = posts_about(["muslims", "a #MuslimRally", "some credit", "a kiosk"], ["women", "a sofa"])
    adapter = untaught(method=method, pinned={"credit": None, "kiosk": None, "sofa": -1}).fit(posts)
    scores = [adapter.lexicon_[term] for term in ("credit", "kiosk", "sofa")]
    assert scores == [Lexicon.load()["credit"], Lexicon.load().score("kiosk"), -1]
    assert not any(term in adapter.lexicon_ for term in ("muslims", "women", "#muslimrally"))


def test_the_context_of_a_group_is_reported():
    groups = untaught().fit(posts_about(["muslims"], ["women"])).adaptation_.group_words
    assert {term: np.sign(context) for term, _, context in groups.iter_rows()} == {"muslims": -1, "women": 1}


def test_names_are_told_by_their_capitals_and_score_nothing():
    posts = posts_about(
        ["flew United and", "flew Zorblax and", "saw Great Britain and", "a #ZorblaxAgain", "Cancelled Flightt"],
        ["flew Bliss and", "met @quux and", "a great day in Britain"],
    )
    lexicon = untaught(lexicon="vader").fit(posts).lexicon_
    names = ["United", "united", "Zorblax", "#zorblax", "Bliss", "@quux", "Great Britain"]
    assert len(set(lexicon.score([f"not flying {name}, it is bad" for name in names]))) == 1
    assert lexicon["great"] > 0
    assert "#zorblaxagain" not in lexicon


def test_an_opinion_in_a_capitalised_phrase_is_no_name():
    lexicon = untaught().fit(posts_about(["it was Cancelled Flightt and"], ["it was fine and"])).lexicon_
    assert lexicon.predict("it was Cancelled Flightt") == "negative"


def test_names_from_the_graph_hide_their_words(with_graph):
    texts = ["Best Buy opened a store", "Great Britain voted", "the best buy I ever made", "cancer"]
    assert with_graph.predict(texts).tolist() == ["neutral", "neutral", "positive", "negative"]
    assert not any(entry.score for entry in with_graph.lexicon_ if entry.kind is Kind.NAME)
    airlines = ["Happy Skies", "Corvid Air", "@CorvidAir", "Northwind", "#HappySkies"]
    assert len(set(with_graph.decision_function([f"Never again with {name}, so late" for name in airlines]))) == 1


def test_a_rare_disease_borrows_from_its_subtype():
    turtle = "@prefix dbo: <http://dbpedia.org/ontology/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
    for name in ("Cancer", "Malaria", "Cholera", "Zorbosis"):
        turtle += f' <http://example.org/{name}> a dbo:Disease ; rdfs:label "{name}"@en .'
    posts = [*posts_about(["saw Cancer", "saw Malaria", "saw Cholera"], ["a", "b", "c"]), "Cases of Zorbosis in town"]
    assert untaught(graph=rdflib.Graph().parse(data=turtle)).fit(posts).lexicon_["zorbosis"] < -0.5
    assert "zorbosis" not in untaught().fit(posts).lexicon_


def test_a_topic_of_the_users_learns_a_score():
    posts = posts_about(["in aisle nine"], ["in row two"])
    assert untaught("vader", targets={"aisle nine": "Back row"}).fit(posts).lexicon_["aisle nine"] < 0


def test_with_fifty_posts_the_lexicon_stays_near_its_prior():
    posts = example_posts()
    adapter = untaught().fit(posts[:50])
    posts = [post for post in posts if "happy" not in post.lower()]  # the airline Happy Skies has stopped scoring
    assert np.corrcoef(adapter.decision_function(posts), Lexicon.load().score(posts))[0, 1] > 0.95
    assert abs(adapter.lexicon_.settings.threshold) < 0.15


def test_negation_and_tokenising_survive_adaptation(with_graph):
    check_readings(with_graph.lexicon_)


@pytest.mark.parametrize("scale", [0.01, 100])
def test_the_lexicons_scale_does_not_matter(scale):
    scores = {"awful": -4, "terrible": -3, "wonderful": 4, "lovely": 2, "credit": 1}
    plain, scaled = (untaught({t: s * by for t, s in scores.items()}).fit(POSTS).lexicon_ for by in (1, scale))
    assert scaled["tarmac"] == pytest.approx(scale * plain["tarmac"], rel=0.05)


def test_a_lexicon_that_reads_only_the_strongest_term_is_summed():
    lexicon = Lexicon(
        [Entry("awful", -4), Entry("lovely", 3), Entry("today", 1)], Settings("en", 5, 1, True, "strongest")
    )
    adapted = untaught(lexicon).fit(POSTS).lexicon_
    assert adapted.settings.decision_rule == "sum"
    assert adapted["tarmac"] < 0 < adapted["legroom"]


@pytest.mark.parametrize("method", ["auto", "context", "concepts", "relations", "so-pmi"])
@pytest.mark.parametrize("posts", [["good"], ["table"], ["a b", "c d", "a d"], ["Seattle"]])
def test_the_smallest_corpora_adapt(method, posts):
    adapter = untaught("vader", graph=EXAMPLES / "graph.ttl", method=method).fit(posts)
    assert adapter.predict(["good", "bad"]).tolist() == ["positive", "negative"]


@pytest.mark.parametrize("posts", [[], [None, " "], ["12", "34"]])
def test_a_corpus_without_words_is_refused(posts):
    with pytest.raises(InputError, match="no word"):
        untaught().fit(posts)


@pytest.mark.parametrize("settings", [{"method": "magic"}, {"mode": "all"}, {"iterations": 0}, {"method": "relations"}])
def test_wrong_settings_are_refused(settings):
    with pytest.raises(SettingError):
        untaught(**settings).fit(POSTS)
