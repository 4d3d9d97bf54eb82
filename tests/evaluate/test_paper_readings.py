"""The readings of the points that Saif, Fernandez, Kastler and Alani leave open."""

import pytest

from kg_sentiment import Lexicon, LexiconAdapter, open_graph
from kg_sentiment.adapt.options import MODES
from kg_sentiment.graph import PathCounts
from kg_sentiment.lexicon.formats.sentistrength import SETTINGS

WORDS = {"awful": -3, "angry": -3, "sad": -2, "poor": -2, "love": 3, "nice": 2, "great": 3, "sharp": 2}
LEXICON = Lexicon(WORDS, SETTINGS)
FILLER = [f"plain{n} other{n}" for n in range(30)]
GRAPH = """
@prefix : <http://example.org/> . @prefix dbo: <http://dbpedia.org/ontology/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Ebola rdfs:label "Ebola" ; :like :Cholera . :Cholera rdfs:label "Cholera" ; :like :Zika . :Zika rdfs:label "Zika" .
:Paris a dbo:City .
"""
TYPES = ":Ebola a dbo:Disease . :Cholera a dbo:Disease ."


def adapted(posts, **settings):
    return LexiconAdapter(LEXICON, **{"method": "context", **settings}).fit([*posts, *FILLER])


def repeated(post, times):
    return [f"{post} {' '.join(f'w{post[0]}{post[-1]}{n}{tag}' for tag in 'ab')}" for n in range(times)]


def graph_of(turtle, folder):
    (folder / "graph.ttl").write_text(turtle)
    return open_graph(folder / "graph.ttl")


def test_a_new_word_scores_only_if_its_context_is_one_sided():
    posts = repeated("tragedy awful", 8) + repeated("queue angry", 4) + repeated("twice awful", 2)
    lexicon = adapted(posts, mode="expand").lexicon_
    assert lexicon["tragedy"] < -1
    assert (lexicon["queue"], lexicon.score("queue")) == (-1, 0)
    assert "twice" not in lexicon


def test_a_word_that_mostly_stands_among_no_opinions_does_not_score():
    assert adapted(repeated("today awful", 8) + repeated("today then", 30)).lexicon_.score("today") == 0


@pytest.mark.parametrize("iterations", [2, 5])
def test_iterations_move_a_term_by_one_rule_in_all(iterations, tmp_path):
    settings = {"method": "relations", "graph": graph_of(GRAPH, tmp_path), "iterations": iterations}
    lexicon = adapted(repeated("nice love", 5) + repeated("sharp awful angry sad", 5), **settings).lexicon_
    assert (lexicon["nice"], lexicon["sharp"]) == (3, -1)


def test_the_mode_decides_only_what_is_written(posts, examples):
    graph = open_graph(examples / "graph.ttl")
    update, expand, both = (
        LexiconAdapter("afinn", method="relations", mode=mode, graph=graph).fit(posts["text"]) for mode in MODES
    )
    assert update.contexts_.equals(expand.contexts_)
    changes = [set(adapter.changes_["term", "new_score"].rows()) for adapter in (update, expand, both)]
    assert all(changes) and changes[0] | changes[1] == changes[2]


@pytest.mark.parametrize("mode", MODES)
def test_types_change_the_result_of_concepts(mode, tmp_path):
    posts = [*repeated("we fear Cholera awful angry", 8), "a sharp rise in Cholera", "we hear of Ebola"]
    typed, bare = (
        adapted(posts, method="concepts", mode=mode, graph=graph_of(turtle, tmp_path), targets=["Ebola", "Cholera"])
        for turtle in (GRAPH + TYPES, GRAPH)
    )
    probe = "sharp" if mode == "update" else "Ebola"
    assert typed.lexicon_.score(probe) < bare.lexicon_.score(probe)


@pytest.mark.parametrize("mode", MODES)
def test_path_counts_and_their_reading_change_the_contexts_of_relations(mode, posts, examples, monkeypatch):
    graph = open_graph(examples / "graph.ttl")

    def contexts(**settings):
        adapter = LexiconAdapter("afinn", method="relations", mode=mode, graph=graph, **settings).fit(posts["text"])
        return tuple(adapter.contexts_["context"])

    def zeroed(pairs, max_length=3, count=graph.count_paths):
        return count(pairs, 1) if max_length == 1 else PathCounts(max_length, dict.fromkeys(pairs, (0, 0, 0)))

    found = {contexts(), contexts(stronger_tie="fewer")}
    monkeypatch.setattr(graph, "count_paths", zeroed)
    assert len({*found, contexts()}) == 3


def test_so_pmi_takes_the_term_with_the_highest_pmi_and_not_the_commonest():
    posts = repeated("gate love sad", 4) + repeated("gate love", 2) + repeated("just love", 20)
    assert adapted(posts, method="so-pmi").lexicon_["gate"] == -2


def test_so_pmi_lets_no_rare_term_speak_for_a_common_word():
    posts = repeated("the poor", 3) + repeated("the table", 30) + repeated("sharp awful", 3)
    lexicon = adapted(posts, method="so-pmi").lexicon_
    assert "the" not in lexicon
    assert lexicon["sharp"] == -2
