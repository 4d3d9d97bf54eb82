"""The graph must move scores in the right direction. Each test holds the posts fixed, and changes only the graph."""

from dataclasses import replace

import polars as pl
import pytest
import rdflib

from kg_sentiment import LexiconAdapter, open_graph
from kg_sentiment.adapt.options import MODES
from tests.adapt.corpora import posts_about

# Zorbosis has weak opinions of both kinds around it, and is named as often beside a blamed entity as a praised one.
POSTS = [
    *posts_about(["saw Grimpox", "saw Blightitis"], ["saw Sunfever", "saw Glowitis"]),
    *(f"Cases of Zorbosis and {other} in town {n}" for other in ("Grimpox", "Sunfever") for n in range(4)),
    *(f"Cases of Zorbosis in town {n}, {word}" for word in ("fine", "lag") for n in range(6)),
]
NAMES = ("Grimpox", "Blightitis", "Sunfever", "Glowitis", "Zorbosis")


def graph_of(types=None, paths=None):
    """A graph with these subtypes by entity, and these numbers of direct paths from Zorbosis."""
    turtle = "@prefix dbo: <http://dbpedia.org/ontology/> . @prefix : <http://example.org/> ."
    turtle += " :Elsewhere a dbo:Place ."  # a graph without any type is refused
    for name in NAMES:
        turtle += f' :{name} <{rdflib.RDFS.label}> "{name}"@en .'
    turtle += "".join(f" :{name} a dbo:{subtype} ." for name, subtype in (types or {}).items())
    turtle += "".join(f" :Zorbosis dbo:p{n} :{name} ." for name, count in (paths or {}).items() for n in range(count))
    return open_graph(rdflib.Graph().parse(data=turtle))


def context_of(graph, term="Zorbosis", **settings):
    targets = {name: f"http://example.org/{name}" for name in NAMES}
    contexts = LexiconAdapter("vader", graph=graph, targets=targets, teacher="none", **settings).fit(POSTS).contexts_
    return contexts.filter(pl.col("term") == term)["context"].item()


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("method", ["concepts", "auto"])
def test_an_entity_leans_as_the_others_of_its_subtype_do(method, mode):
    blamed, untyped, praised = (
        context_of(graph_of(dict.fromkeys(members, "Disease")), method=method, mode=mode)
        for members in (["Zorbosis", "Blightitis"], [], ["Zorbosis", "Glowitis"])
    )
    assert blamed < untyped < praised


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("method", ["relations", "auto"])
def test_an_entity_leans_towards_the_one_that_paths_join_it_to(method, mode):
    blamed, unrelated, praised = (
        context_of(graph_of(paths=paths), method=method, mode=mode) for paths in ({"Grimpox": 3}, {}, {"Sunfever": 3})
    )
    assert blamed < unrelated < praised


@pytest.mark.parametrize("method", ["relations", "auto"])
def test_the_two_readings_of_the_path_count_pull_opposite_ways(method):
    graph = graph_of(paths={"Grimpox": 9, "Sunfever": 1})
    more, fewer = (context_of(graph, method=method, stronger_tie=reading) for reading in ("more", "fewer"))
    assert more < context_of(graph_of(), method=method) < fewer


@pytest.mark.parametrize("reading", ["more", "fewer"])
def test_an_unknown_pair_leaves_its_radius_unadjusted(reading):
    graph = graph_of(paths={"Grimpox": 9, "Sunfever": 1})
    count_paths = graph.count_paths

    def timed_out(pairs, max_length):
        counts = count_paths(pairs, max_length)
        return replace(counts, exact={}, unknown=dict.fromkeys(counts.exact, "timed out")) if max_length > 1 else counts

    graph.count_paths, graph.allow_partial = timed_out, True
    unknown, unrelated = (context_of(g, method="relations", stronger_tie=reading) for g in (graph, graph_of()))
    assert unknown == unrelated
