from dataclasses import replace

import polars as pl
import pytest
import rdflib

from kg_sentiment import LexiconAdapter, open_graph
from kg_sentiment.adapt.options import MODES
from tests.adapt.corpora import EXAMPLES, example_posts

POSTS = example_posts()


def fitted(graph, **settings):
    return LexiconAdapter("vader", graph=graph, **settings).fit(POSTS)


def contexts_of(adapter, role):
    return dict(adapter.contexts_.filter(pl.col("role") == role)["term", "context"].iter_rows())


def graph_with_counts(change):
    """The example graph, with the counts that the adapter asks for passed through `change`."""
    graph = open_graph(EXAMPLES / "graph.ttl")
    count_paths = graph.count_paths
    graph.count_paths = lambda pairs, max_length: (change if max_length > 1 else replace)(
        count_paths(pairs, max_length)
    )
    return graph


def zeroed(counts):
    return replace(counts, exact=dict.fromkeys(counts.exact, (0, 0, 0)))


@pytest.mark.parametrize("mode", MODES)
def test_removing_the_types_changes_the_result_of_concepts(mode):
    untyped = rdflib.Graph().parse(EXAMPLES / "graph.ttl")
    untyped.remove((None, rdflib.RDF.type, None))
    with_types, without = (fitted(graph, method="concepts", mode=mode) for graph in (EXAMPLES / "graph.ttl", untyped))
    assert "[Airline]" in contexts_of(with_types, "subtype")
    assert not contexts_of(without, "subtype")
    assert contexts_of(with_types, "entry") != contexts_of(without, "entry")
    assert with_types.lexicon_ != without.lexicon_


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("method", ["relations", "auto"])
def test_zeroing_the_path_counts_changes_the_contextual_scores(method, mode):
    counted, without = (fitted(graph_with_counts(change), method=method, mode=mode) for change in (replace, zeroed))
    assert contexts_of(counted, "entity").keys() == contexts_of(without, "entity").keys()
    assert contexts_of(counted, "entity") != contexts_of(without, "entity")


def test_the_two_readings_of_the_tie_differ():
    more, fewer = (fitted(EXAMPLES / "graph.ttl", method="relations", stronger_tie=tie) for tie in ("more", "fewer"))
    assert contexts_of(more, "entity") != contexts_of(fewer, "entity")


@pytest.mark.parametrize("tie", ["more", "fewer"])
def test_an_unknown_pair_leaves_its_radius_unadjusted(tie):
    graph = graph_with_counts(
        lambda counts: replace(counts, exact={}, unknown=dict.fromkeys(counts.exact, "timed out"))
    )
    graph.allow_partial = True
    unknown, without = (fitted(g, method="relations", stronger_tie=tie) for g in (graph, graph_with_counts(zeroed)))
    assert contexts_of(unknown, "entity") == contexts_of(without, "entity")
