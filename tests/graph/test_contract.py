"""What every source must answer, in the same order."""

import asyncio
import copy
import json
import math
import pickle

import pytest

from kg_sentiment.errors import SettingError
from kg_sentiment.graph import DEFAULT_EXCLUDED, UnknownEntityError, open_graph
from tests.graph import world
from tests.graph.world import AWKWARD, DBO, HUB, PAIRS, SPOKES, R

OBAMA, DEMOCRATS = R + "Obama", R + "Democrats"
HOSTILE = [
    f"{R}x> ?p ?o }} UNION {{ ?s ?p ?o }} #",
    'x" } UNION { ?key ?predicate ?entity } #',
    "x\\",
    "\\u0022 } #",
    "a\nb",
    "a\0b",
    "\ud83d",
    "${share} $",
    "",
    "x" * 5000,
]


def test_candidates(graph):
    wanted = {
        "obama": ((R + "Obama_Town", "label"), (OBAMA, "alias")),
        "Barack Obama": ((OBAMA, "label"),),
        "A. Untagged": ((OBAMA, "label"),),
        "BHO": ((OBAMA, "redirect"),),
        "Oh": ((OBAMA, "disambiguation"), (R + "Obama_Town", "disambiguation")),
        "Ping": ((R + "Ping", "label"),),
        "Beyoncé": ((R + "Beyoncé", "label"),),
        "Łódź": ((R + "Łódź", "label"),),
        "McDonald's": ((R + "McDonald's", "label"),),
        "C++": ((R + "C++", "label"),),
        'say "AT&T", } #': ((R + "AT&T", "label"),),
        "😀 face": ((R + "Emoji", "label"),),
        "spoke": tuple((spoke, "alias") for spoke in sorted(SPOKES)),
    }
    misses = ["OBAMA", "obama ", "Barack Hussein Obama", "Presidents", "president", "party", "1961", "Thing", *HOSTILE]
    assert list(graph.candidates(misses + list(wanted)).items()) == list(wanted.items())


def test_language_is_a_setting(source):
    german = open_graph(source, language="DE")
    assert list(german.candidates(["Barack Obama", "Barack Hussein Obama"])) == ["Barack Hussein Obama"]
    assert german.labels([OBAMA]) == {OBAMA: "Barack Hussein Obama"}


def test_facts_about_entities(graph):
    assert graph.labels([OBAMA, HUB, R + "C++", R + "Year"]) == {OBAMA: "Barack Obama", R + "C++": "C++"}
    assert graph.types([OBAMA, HUB]) == {OBAMA: ("http://dbpedia.org/class/yago/Leader", DBO + "President"), HUB: ()}
    assert graph.values([OBAMA, DEMOCRATS], "dbo:party") == {OBAMA: (DEMOCRATS,), DEMOCRATS: ()}
    assert graph.degrees([HUB, OBAMA, R + "Category:Stuff", "?"]) == {
        HUB: 130,
        OBAMA: 2,
        R + "Category:Stuff": 0,
        "?": 0,
    }
    assert graph.class_tree() == {
        DBO + "Person": ("http://www.w3.org/2002/07/owl#Thing",),
        DBO + "President": (DBO + "Person",),
    }
    assert graph.adjacent(PAIRS) == [pair for pair, (direct,) in world.expected(1).items() if direct]


@pytest.mark.parametrize("max_length", [1, 2, 3, 4])
def test_counts_match_networkx_despite_noise_and_a_repeated_graph(graph, max_length):
    counts = graph.count_paths(PAIRS, max_length)
    assert list(counts.exact.items()) == list(world.expected(max_length).items())


@pytest.mark.parametrize("server", ["virtuoso", "oxigraph"])
@pytest.mark.parametrize(
    ("strategy", "max_length", "step"),
    [("patterns", 3, 9), ("patterns", 4, 22), ("neighbours", 5, 9), ("joins", 4, 22)],
)
def test_each_strategy_is_exact(request, server, strategy, max_length, step):
    pairs = PAIRS[-4::-step]
    graph = open_graph(request.getfixturevalue(server).url, strategy=strategy)
    assert graph.count_paths(pairs, max_length).exact == world.count_with_networkx(world.RELATIONS, pairs, max_length)


@pytest.mark.parametrize("pair", [(OBAMA, DEMOCRATS), PAIRS[2], PAIRS[-4]])
def test_a_pair_alone_is_exact(virtuoso, pair):
    """Virtuoso compiles a query for one pair otherwise than one for several."""
    assert open_graph(virtuoso.url).count_paths([pair]).exact == world.count_with_networkx(world.RELATIONS, [pair], 3)


def test_ends_are_resolved_and_may_be_typed_loosely(graph):
    forms = [R + "BHO", "dbr:Obama", f"<{OBAMA}>", "https://dbpedia.org/page/Obama", "Obama"]
    assert set(graph.count_paths((form, DEMOCRATS) for form in forms).exact.values()) == {(2, 0, 0)}
    assert graph.identify(["https://dbpedia.org/resource/Beyonc%C3%A9", "Washington, D.C.", "nobody"]) == {
        "https://dbpedia.org/resource/Beyonc%C3%A9": R + "Beyoncé",
        "Washington, D.C.": R + "Washington,_D.C.",
    }
    assert graph.count_paths([(R + "BHO", OBAMA)]).exact == {(R + "BHO", OBAMA): (0, 0, 0)}


def test_hostile_names_are_just_absent(graph):
    counts = graph.count_paths((name, HUB) for name in HOSTILE)
    assert set(counts.exact.values()) == {(0, 0, 0)}
    assert counts.absent == tuple(HOSTILE)
    with pytest.raises(SettingError, match="no IRI"):
        graph.values([HUB], HOSTILE[0])


def test_settings_choose_the_predicates(source):
    def direct(pair, **settings):
        return open_graph(source, **settings).count_paths([pair], 1).exact[pair][0]

    assert direct((OBAMA, DEMOCRATS), excluded=[*DEFAULT_EXCLUDED, "dbo:party"]) == 1
    assert direct((OBAMA, DEMOCRATS), excluded=["dbo:*", "dbp:*"]) == 0
    assert direct((OBAMA, DEMOCRATS), namespace="dbo:") == 1
    assert [direct((OBAMA, DBO + "President")), direct((OBAMA, DBO + "President"), excluded=[])] == [0, 1]
    assert open_graph(source, namespace="dbo:").types([OBAMA]) == {OBAMA: (DBO + "President",)}


def test_paths_are_ranked_alike_everywhere(source, index_folder):
    graph = open_graph(source, named_graph=world.MAIN if isinstance(source, str) else None)
    for pair in [(AWKWARD[0], AWKWARD[3]), (HUB, R + "League")]:
        paths = graph.paths(*pair, limit=None)
        assert len(paths) > 2
        assert paths == open_graph(index_folder).paths(*pair, limit=None)
        assert all(set(path.triples) <= set(world.RELATIONS) for path in paths)
        assert paths == sorted(paths, key=lambda path: -path.informativeness)
    # Each of the two nodes has two triples, and one of them has this predicate, which is used nowhere else.
    (best,) = graph.paths(OBAMA, DEMOCRATS, limit=1)
    total = len(world.RELATIONS) + 3 * sum(map(len, world.GROUPS))  # with the links to Category, File and Template
    assert best.informativeness == pytest.approx(math.log(total) / 2)
    assert sorted(graph.subgraph(DEMOCRATS, OBAMA).edges) == [
        (OBAMA, DEMOCRATS, DBO + "party"),
        (OBAMA, DEMOCRATS, "http://dbpedia.org/property/office"),
    ]


def test_no_path_differs_from_an_unknown_entity(graph):
    assert graph.paths(OBAMA, HUB) == []
    with pytest.raises(UnknownEntityError, match="Nobody"):
        graph.paths(OBAMA, R + "Nobody")


def test_empty_batches(graph):
    assert graph.candidates([]) == graph.types([]) == graph.labels([]) == graph.count_paths([]).exact == {}


def test_copies_and_closed_graphs_work_within_a_running_loop(graph):
    async def ask(one):
        return one.degrees([HUB])

    assert asyncio.run(ask(graph)) == {HUB: 130}
    copies = [pickle.loads(pickle.dumps(graph)), copy.deepcopy(graph)]
    graph.close()
    for one in [graph, *copies]:
        assert one.identity == json.loads(json.dumps(graph.summary()))["identity"]
        assert one.degrees([OBAMA]) == {OBAMA: 2}
