"""The names that fill a corpus, on a small graph that holds a trap for each. All posts are synthetic."""

from collections import Counter
from itertools import product

import pytest
import rdflib

from kg_sentiment.graph import open_graph
from kg_sentiment.linking import Linker
from kg_sentiment.stream import stream_texts
from kg_sentiment.text import tokenize

TREE = {
    "Airline": "Company", "Company": "Organisation", "RadioStation": "Organisation", "Band": "Organisation",
    "MilitaryUnit": "Organisation", "Airport": "Place", "City": "Place", "Politician": "Person", "Athlete": "Person",
    "TelevisionShow": "Work", "Software": "Work", "ProgrammingLanguage": "Software", "Plant": "Species",
}  # fmt: skip
# Each entity's class, the number of triples that make it popular, and the entities that it is tied to.
ENTITIES = {
    "Allied Airlines": ("Airline", 20, ["Martin L. Kestrel International Airport"]),
    "Allied Navy": ("MilitaryUnit", 200, []),
    "Sierra Airlines": ("Airline", 15, ["Martin L. Kestrel International Airport"]),
    "Sierra Records": ("Company", 30, []),
    "Northwind Airways": ("Airline", 12, ["Martin L. Kestrel International Airport"]),
    "Martin L. Kestrel International Airport": ("Airport", 20, []),
    "Imagine Dreams": ("Band", 40, []),
    "The Plan": ("TelevisionShow", 6, []),
    "Management": (None, 60, []),
    "Anna Quill": ("Politician", 20, ["Omar Vance"]),
    "Peter Quill": ("Athlete", 40, []),
    "Omar Vance": ("Politician", 20, []),
    "Mango": ("Plant", 20, []),
    "Mango Inc.": ("Company", 40, ["Zoogle"]),
    "Zoogle": ("Company", 40, []),
    "Zoogle Maps": ("Software", 30, ["Zoogle"]),
    "C++": ("ProgrammingLanguage", 50, []),
    "Kolb's": ("Company", 10, []),
    "KOLB": ("RadioStation", 10, []),
    "WEND": ("RadioStation", 10, []),
    "Marks & Sparks": ("Company", 10, []),
    "SEAT": ("Company", 300, ["Allied Airlines", "Sierra Airlines"]),
    "Ben Farrow": ("Politician", 30, ["Omar Vance"]),
}
IDENTIFIERS = """
<x:Zoogle> <http://dbpedia.org/property/symbol> "ZOOG" .
<x:Northwind_Airways> <http://dbpedia.org/property/twitter> "flynw" .
<x:Martin_L._Kestrel_International_Airport> dbo:iataLocationIdentifier "KXQ" .
"""
FLIGHTS = [
    *(f"@{handle} my flight is late again" for handle in ("allied", "SierraAir", "NorthwindAirways", "flynw")),
    *(f"we flew {name} last week" for name in ("Allied", "Sierra", "Northwind")),
    *("we are stuck at MLK for hours", "on our way to KXQ now", "well I'd like a seat", "tell your management"),
]
IN_FULL = [f"I booked with {name} today" for name in ("Allied Airlines", "Sierra Airlines", "Northwind Airways")]
TRAPS = ["my son is in the Allied Navy", "we heard Imagine Dreams on board"]


@pytest.fixture(scope="module")
def linker():
    lines = ["@prefix dbo: <http://dbpedia.org/ontology/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."]
    lines += [f"dbo:{child} rdfs:subClassOf dbo:{parent} ." for child, parent in TREE.items()]
    for label, (kind, degree, ties) in ENTITIES.items():
        iri, *others = (f"<x:{name.replace(' ', '_')}>" for name in (label, *ties))
        others += [f"{iri[:-1]}/{number}>" for number in range(degree)]
        lines.append(f'{iri} rdfs:label "{label}"@en ; dbo:related {", ".join(others)} .')
        lines += [f"{iri} a dbo:{kind} ."] * bool(kind)
    return Linker(open_graph(rdflib.Graph().parse(data="\n".join(lines) + IDENTIFIERS, format="turtle")))


def readings(linker, posts):
    """How often each text is a mention of each entity, by its label."""
    links = linker.link_corpus(stream_texts(posts))
    found = links.mentions(tokenize(posts))
    columns = zip(found.posts, found.starts, found.ends, found.entities, strict=True)
    return Counter(
        (posts[post][start:end], links.entities[n].iri.removeprefix("x:")) for post, start, end, n in columns
    )


@pytest.fixture(scope="module")
def flights(linker):
    return readings(linker, FLIGHTS * 20 + IN_FULL * 3 + TRAPS)


@pytest.mark.parametrize(
    ("name", "entity"),
    [
        ("@allied", "Allied_Airlines"),
        ("Allied", "Allied_Airlines"),
        ("Sierra", "Sierra_Airlines"),
        ("@SierraAir", "Sierra_Airlines"),
        ("@flynw", "Northwind_Airways"),
        ("MLK", "Martin_L._Kestrel_International_Airport"),
        ("KXQ", "Martin_L._Kestrel_International_Airport"),
    ],
)
def test_among_airlines_a_short_name_is_an_airline_or_an_airport(flights, name, entity):
    assert flights[name, entity] == 20


def test_everyday_words_are_no_entities(flights, linker):
    assert not {"I'd", "management", "seat"} & {name for name, _ in flights}
    assert not readings(linker, ["vote for the plan now", "they read the plan"] * 10 + ["we saw The Plan"])[
        "the plan", "The_Plan"
    ]


def test_a_surname_stays_with_a_full_name_that_the_graph_lacks(linker):
    found = readings(linker, ["we heard Farrow today"] * 12 + ["we met Jim Farrow there"] * 8)
    assert found["Farrow", "name:Jim Farrow"] == 12


def test_adjectives_of_peoples_and_placeholders_get_no_row():
    found = readings(Linker(None), ["@user the Finnish maker Zorbex bought Tech Inc from an Inc"] * 8)
    assert {name for name, _ in found} == {"Zorbex", "Tech Inc"}


@pytest.mark.parametrize(("main", "other"), [("Anna Quill", "Peter Quill"), ("Peter Quill", "Anna Quill")])
def test_a_shared_surname_goes_to_the_person_whom_the_corpus_is_about(linker, main, other):
    found = readings(linker, ["we heard Quill today"] * 30 + [f"we met {main} there"] * 10 + [f"we met {other} there"])
    assert found["Quill", main.replace(" ", "_")] == 30


def test_among_companies_a_fruit_is_a_company_and_a_company_is_not_its_product(linker):
    posts = ["will Mango beat Zoogle now", "shares of Mango rose", "I work at Zoogle now", "buy $ZOOG now"] * 15
    found = readings(linker, posts + ["we used Zoogle Maps there"] * 20)
    assert (found["Mango", "Mango_Inc."], found["Zoogle", "Zoogle"], found["$ZOOG", "Zoogle"]) == (30, 30, 15)


@pytest.mark.parametrize("handle", ["@realAnnaQuill", "@SenQuill", "@senannaquill", "@AnnaQuillMP"])
def test_a_handle_may_have_a_title_around_its_name(linker, handle):
    found = readings(linker, [f"well said {handle} today"] * 10 + ["we met Anna Quill and Omar Vance"] * 5)
    assert found[handle, "Anna_Quill"] == 10


@pytest.mark.parametrize(
    ("name", "entity"),
    [("C++", "C++"), ("Kolb's", "Kolb's"), ("Marks & Sparks", "Marks_&_Sparks"), ("Wend's", "name:Wend's")],
)
def test_a_name_keeps_its_signs_and_its_possessive(linker, name, entity):
    assert readings(linker, [f"we like {name} a lot"] * 8) == {(name, entity): 8}


def test_the_author_of_a_retweet_is_no_target(linker):
    found = readings(linker, ["RT @Zoogle: we like @Vexlo", "RT @Vexlo: hello @Zoogle"] * 5)
    assert found == {("@Vexlo", "name:@Vexlo"): 5, ("@Zoogle", "Zoogle"): 5}


@pytest.mark.parametrize("has_graph", [False, True])
def test_every_frequent_name_has_one_entity_for_all_its_spellings(linker, has_graph):
    spellings = {
        "Vexlo Air": ["Vexlo Air", "@VexloAir", "#vexloair"],
        "$QRST": ["$QRST"],
        "Ida Brandt": ["Ida Brandt", "Brandt"],
    }
    posts = [f"we like {name} a lot" for names in spellings.values() for name, _ in product(names, range(4))]
    found = readings(linker if has_graph else Linker(None), [*posts, "we met Quuxley once", "see you on Monday"])
    assert found == {(name, f"name:{label}"): 4 for label, names in spellings.items() for name in names}
    assert not any(linker.link(posts))


def test_no_private_number_or_address_is_looked_up(linker, monkeypatch):
    asked = []
    look_up = linker.graph.candidates
    monkeypatch.setattr(linker.graph, "candidates", lambda spellings: look_up(asked.extend(spellings) or asked))
    linker.link(
        [
            "Call Anna 555 010 4477",
            "Ring Omar (555) 010-4477",
            "Booking X9184732 #5550104477 jo@example.org on Xbox 360",
        ]
    )
    assert "Xbox 360" in asked
    assert not [text for text in asked if any(part in text for part in ("555", "010", "4477", "9184", "example"))]
