"""A synthetic graph for every source to serve, and networkx as the judge of its paths."""

import random
from collections import Counter
from functools import cache
from itertools import combinations

import networkx

from kg_sentiment.graph.terms import expand

R, DBO = expand("dbr:"), expand("dbo:")
MAIN, COPY, OTHER = "http://example.org/main", "http://example.org/copy", "http://example.org/other"
AWKWARD = [R + name for name in ("McDonald's", "AT&T", "Washington,_D.C.", "Beyoncé", "C++", "Up_(2009_film)", "Łódź")]
HUB, SPOKES = R + "Hub", [f"{R}Spoke_{number}" for number in range(130)]


def random_multigraph(seed, nodes, edges):
    """Triples with parallel edges, opposite edges and self-loops."""
    chance = random.Random(seed)
    return {(chance.choice(nodes), f"{DBO}p{chance.randrange(3)}", chance.choice(nodes)) for _ in range(edges)}


GROUPS = [AWKWARD, [f"{R}Dense_{n}" for n in range(5)], [f"{R}Sparse_{n}" for n in range(9)]]
RELATIONS = sorted(
    {triple for seed, nodes in enumerate(GROUPS) for triple in random_multigraph(seed, nodes, (18, 22, 13)[seed])}
    | {(spoke, DBO + "country", HUB) for spoke in SPOKES}
    | {(spoke, DBO + "league", R + "League") for spoke in SPOKES[:90]}
    | random_multigraph(9, SPOKES, 60)
    | {(R + "Obama", DBO + "party", R + "Democrats"), (R + "Obama", expand("dbp:office"), R + "Democrats")}
)
PAIRS = [pair for nodes in GROUPS for pair in combinations(nodes, 2)] + [
    (HUB, R + "League"),
    (SPOKES[0], HUB),
    (SPOKES[1], SPOKES[2]),
    (AWKWARD[0], HUB),
]

FACTS = """
dbr:Obama rdfs:label "Barack Obama"@en
dbr:Obama rdfs:label "A. Untagged"
dbr:Obama rdfs:label "Barack Hussein Obama"@de
dbr:Obama skos:altLabel "obama"@en
dbr:Obama skos:altLabel "Barack Obama"@en
dbr:Obama rdf:type dbo:President
dbr:Obama rdf:type <http://dbpedia.org/class/yago/Leader>
dbr:Obama dbo:birthYear "1961"
dbr:Obama_Town rdfs:label "obama"@en
dbr:BHO rdfs:label "BHO"@en
dbr:BHO dbo:wikiPageRedirects dbr:Barry
dbr:Barry dbo:wikiPageRedirects dbr:Obama
dbr:Ping rdfs:label "Ping"@en
dbr:Ping dbo:wikiPageRedirects dbr:Pong
dbr:Pong dbo:wikiPageRedirects dbr:Ping
dbr:O_(disambiguation) rdfs:label "O"@en
dbr:O_(disambiguation) dbo:wikiPageDisambiguates dbr:BHO
dbr:O_(disambiguation) dbo:wikiPageDisambiguates dbr:Obama_Town
dbr:O_(disambiguation) dbo:wikiPageDisambiguates dbr:Oo
dbr:Oo dbo:wikiPageDisambiguates dbr:Hub
dbr:Oh rdfs:label "Oh"@en
dbr:Oh dbo:wikiPageRedirects dbr:O_(disambiguation)
dbr:Category:Presidents rdfs:label "Presidents"@en
dbr:Beyoncé rdfs:label "Beyoncé"@en
dbr:Łódź rdfs:label "Łódź"@en
dbr:McDonald's rdfs:label "McDonald's"
dbr:C++ rdfs:label "C++"^^<http://www.w3.org/2001/XMLSchema#string>
dbr:AT&T rdfs:label "say \\"AT&T\\", } #"@en
dbr:Emoji rdfs:label "😀 face"@en
dbr:Year rdfs:label "1961"^^<http://www.w3.org/2001/XMLSchema#gYear>
dbo:President rdfs:subClassOf dbo:Person
dbo:President rdfs:label "president"@en
dbo:Person rdfs:subClassOf owl:Thing
dbo:party rdf:type owl:ObjectProperty
dbo:party rdfs:label "party"@en
"""


def n_triples(triples):
    return "".join(f"<{subject}> <{predicate}> <{value}> .\n" for subject, predicate, value in triples)


def noise():
    """Lines that join many of the nodes and must change no count."""
    nodes = [node for group in GROUPS for node in group]
    links = [(one, DBO + "wikiPageWikiLink", other) for one, other in combinations(nodes[::2], 2)]
    shared = {
        "dct:subject": R + "Category:Things",
        "dbo:category": R + "Category:Stuff",
        "dbo:picture": R + "File:Logo.png",
        "dbp:template": R + "Template:Infobox",
        "rdf:type": "http://dbpedia.org/class/yago/Entity",
        "owl:sameAs": "http://www.wikidata.org/entity/Q1",
    }
    links += [(node, expand(predicate), value) for node in nodes for predicate, value in shared.items()]
    return n_triples(links) + "".join(f'<{node}> <{DBO}motto> "same" .\n<{node}> <{DBO}part> _:b .\n' for node in nodes)


def document():
    lines = []
    for line in FACTS.strip().splitlines():
        words = line.split(" ", 2)
        lines.append(" ".join(word if word.startswith('"') else f"<{expand(word)}>" for word in words) + " .\n")
    crowd = "".join(f'<{spoke}> <{expand("skos:altLabel")}> "spoke"@en .\n' for spoke in SPOKES)
    return n_triples(RELATIONS) + "".join(lines) + crowd + noise()


def count_with_networkx(triples, pairs, max_length):
    graph = networkx.MultiGraph((subject, value) for subject, _, value in triples if subject != value)
    graph.add_nodes_from(node for pair in pairs for node in pair)
    counts = {}
    for pair in pairs:
        lengths = Counter(map(len, networkx.all_simple_edge_paths(graph, *pair, cutoff=max_length)))
        counts[pair] = tuple(lengths[length] for length in range(1, max_length + 1))
    return counts


@cache
def expected(max_length=3):
    return count_with_networkx(RELATIONS, PAIRS, max_length)
