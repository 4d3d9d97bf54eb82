"""Each vocabulary is recognised with no option, alike in an index and at two servers. The graphs are synthetic."""

import pytest

from benchmarks.servers import Oxigraph, Virtuoso
from kg_sentiment.errors import InputError
from kg_sentiment.graph import Classifier, GraphSchema, open_graph
from kg_sentiment.graph.endpoint import source
from kg_sentiment.graph.index.build import build_index
from kg_sentiment.graph.terms import PREFIXES, expand
from tests.programs import require

EX, FR = "http://example.org/", "http://fr.dbpedia.org/resource/"
HEADER = "".join(
    f"@prefix {prefix}: <{start}> .\n"
    for prefix, start in (PREFIXES | {"ex": EX, "fr": FR, "frp": "http://fr.dbpedia.org/property/"}).items()
)
GRAPHS = {
    "today": """
        dbo:Person rdfs:subClassOf dbo:Animal . dbo:Animal rdfs:subClassOf dbo:Eukaryote .
        dbo:Eukaryote rdfs:subClassOf dbo:Species . dbo:Species rdfs:subClassOf owl:Thing .
        dbo:Airport rdfs:subClassOf dbo:Infrastructure . dbo:Infrastructure rdfs:subClassOf dbo:ArchitecturalStructure .
        dbo:ArchitecturalStructure rdfs:subClassOf owl:Thing .
        dbr:Joy_Hart a dbo:Person, dbo:Animal, dbo:Eukaryote, dbo:Species ; rdfs:label "Joy Hart"@en ;
            dbo:birthPlace dbr:Hope_Field ; dbp:birthPlace dbr:Hope_Field ; dbo:spouse dbr:Nobody .
        dbr:Hope_Field a dbo:Airport, <http://dbpedia.org/class/yago/Field> ; dbo:iataLocationIdentifier "HPF" .
        dbr:Otter a dbo:Animal, dbo:Species .
    """,
    "french": f"""
        dbo:City a owl:Class ; rdfs:label "city"@en . dbo:Town a owl:Class ; rdfs:label "town"@en .
        fr:Lyon a dbo:City ; rdfs:label "Lyon"@fr ; frp:wikiPageUsesTemplate ex:box ; frp:genre <{FR}Catégorie:Lyon> .
        fr:Nice a dbo:City ; rdfs:label "Nice"@fr ; frp:wikiPageUsesTemplate ex:box ; frp:genre <{FR}Catégorie:Lyon> .
        fr:Lyon dbo:country fr:France . fr:Nice dbo:country fr:France . <{FR}Catégorie:Lyon> rdfs:label "Lyon"@fr .
    """,
    "wikidata": """
        wd:Q901 a wikibase:Item ; rdfs:label "Ada Vell"@mul ; wdt:P31 wd:Q5 ; wdt:P106 wd:Q911, wd:Q912 ;
            wdt:P102 wd:Q903 ; wdt:P19 wd:Q904 ; wdt:P2002 "adavell" .
        wd:Q902 a wikibase:Item ; rdfs:label "Bo Tarn"@en, "B. Tarn"@mul ; wdt:P31 wd:Q5 ;
            wdt:P102 wd:Q903 ; wdt:P19 wd:Q904 .
        wd:Q903 rdfs:label "Harbour Party"@en ; wdt:P31 wd:Q913 . wd:Q905 wdt:P102 wd:Q903 . wd:Q906 wdt:P102 wd:Q903 .
        wd:Q907 rdfs:label "Harbour Party"@en ; wdt:P31 wd:Q4167410 .
        wd:Q913 rdfs:label "green party"@en ; wdt:P279 wd:Q7278 .
        wd:Q7278 wdt:P279 wd:Q914 . wd:Q914 wdt:P279 wd:Q386724 .
        wd:Q5 rdfs:label "human"@en . wd:Q911 rdfs:label "senator"@en .
        wd:P102 rdfs:label "member of political party"@en . wd:P19 rdfs:label "place of birth"@en .
    """,
    "skos": """
        ex:c1 a skos:Concept ; skos:prefLabel "Tide Museum"@en-GB ; skos:broader ex:c2 ; skos:inScheme ex:all .
        ex:c2 a skos:Concept ; skos:prefLabel "museums"@en-GB . ex:c3 skos:inScheme ex:all .
    """,
    "schema.org": 'ex:inn a sdo:Hotel ; sdo:name "Paradise" ; sdo:alternateName "The Inn" .',
    "own": 'ex:a ex:called "Acme" ; ex:kind ex:Firm ; ex:uses ex:draft_1 . ex:b ex:uses ex:draft_1 .',
    "untyped": 'dbo:City a owl:Class . ex:a rdfs:label "Acme" .',
}
OWN_SCHEMA = """
labels = ["my:called"]
types = "my:kind"
non_entities = ["/draft_"]
prefixes = { my = "http://example.org/" }
classes = { Organisation = ["my:Firm"] }
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("schemas")
    for name, text in GRAPHS.items():
        (folder / f"{name}.ttl").write_text(HEADER + text, "utf-8")
    return {name: folder / f"{name}.ttl" for name in GRAPHS}


@pytest.fixture(scope="module", params=["file", "oxigraph", "virtuoso"])
def opened(request, files, tmp_path_factory):
    if request.param == "file":
        yield lambda name, **settings: open_graph(files[name], **settings)
        return
    kind, program = {"oxigraph": (Oxigraph, "oxigraph"), "virtuoso": (Virtuoso, "virtuoso-t")}[request.param]
    require(program)
    with kind(tmp_path_factory.mktemp(program), {EX + name: [path] for name, path in files.items()}) as server:
        yield lambda name, **settings: open_graph(server.url, named_graph=EX + name, **settings)


def classified(graph, *names):
    graph.prepare_for_names()
    return Classifier(graph).classify(dict.fromkeys(map(expand, names), True), check_properties=True).values()


def test_todays_dbpedia(opened):
    graph = opened("today")
    person, airport, otter = classified(graph, "dbr:Joy_Hart", "dbr:Hope_Field", "dbr:Otter")
    assert person[:4] == ((expand("dbo:Person"),), (), "Person", True)
    assert airport[1:4] == ((expand("dbo:Airport"),), "Place", True)
    assert otter[1:4] == ((expand("dbo:Animal"),), "Thing", False)
    joy, field, nobody = map(expand, ("dbr:Joy_Hart", "dbr:Hope_Field", "dbr:Nobody"))
    assert (graph.identified("code", ["HPF", "hpf"]), graph.candidates(["HPF"])) == ({"HPF": (field,)}, {})
    assert (graph.degrees([joy]), graph.popularity([joy, EX])) == ({joy: 3}, {joy: 2, EX: 0})
    assert graph.neighbours([joy, field, EX]) == {joy: (field, nobody), field: (joy,), EX: ()}
    assert graph.statements([joy]) == {joy: [(expand("dbo:birthPlace"), field), (expand("dbo:spouse"), nobody)]}


def test_a_localised_dbpedia(opened):
    graph = opened("french")
    assert graph.candidates(["Lyon"]) == {"Lyon": ((FR + "Lyon", "label"),)}
    assert graph.count_paths([("Lyon", "https://fr.wikipedia.org/wiki/Nice")]).exact.popitem()[1] == (0, 1, 0)
    with pytest.raises(InputError, match=r"no labels in the language 'en'.*choose from: fr"):
        opened("french", language="en").prepare_for_names()


def test_wikidata(opened):
    graph = opened("wikidata")
    ada, bo, party = map(expand, ("wd:Q901", "wd:Q902", "wd:Q903"))
    found = graph.candidates(["Ada Vell", "Harbour Party", "place of birth"])
    assert found == {"Ada Vell": ((ada, "label"),), "Harbour Party": ((party, "label"),)}
    assert (graph.labels([bo]), graph.identified("handle", ["adavell"])) == ({bo: "Bo Tarn"}, {"adavell": (ada,)})
    kinds = [(found.family, *graph.term_names(found.subtypes).values()) for found in classified(graph, ada, bo, party)]
    assert kinds == [("Person", "senator"), ("Person", "human"), ("Organisation", "green party")]
    assert graph.count_paths([("Q901", "https://www.wikidata.org/wiki/Q902")]).exact.popitem()[1] == (0, 2, 0)
    # The birthplace is the more informative, but has no label.
    assert [path.nodes[1] for path in graph.paths(ada, bo)] == [party, expand("wd:Q904")]
    assert graph.values([ada], "wd:P102") == graph.values([ada], "wdt:P102") == {ada: (party,)}


@pytest.mark.parametrize(("name", "label"), [("french", "Nice"), ("schema.org", "The Inn")])
def test_many_spellings_find_tagged_and_untagged_names(opened, monkeypatch, name, label):
    monkeypatch.setattr(source, "_MANY_SPELLINGS", 2)
    assert list(opened(name).candidates([label, "Nowhere"])) == [label]


def test_paths_are_written_in_words(files, run, tmp_path):
    (tmp_path / "pairs.csv").write_text("source,target\nQ901,wd:Q902\n")
    run("relations", tmp_path / "pairs.csv", "--graph", files["wikidata"], "--paths-out", tmp_path / "paths.csv")
    words = "Ada Vell -member of political party-> Harbour Party <-member of political party- Bo Tarn"
    assert words in (tmp_path / "paths.csv").read_text()


def test_skos_and_schema_org(opened):
    thesaurus = opened("skos")
    (museum,) = classified(thesaurus, EX + "c1")
    assert list(thesaurus.term_names(museum.subtypes).values()) == ["museums"]
    assert thesaurus.count_paths([(EX + "c1", EX + "c3")]).exact.popitem()[1] == (0, 0, 0)
    hotels = opened("schema.org")
    assert hotels.candidates(["Paradise", "The Inn"]) == {
        "Paradise": ((EX + "inn", "label"),),
        "The Inn": ((EX + "inn", "alias"),),
    }
    assert [found.is_name for found in classified(hotels, EX + "inn")] == [True]


def test_a_schema_file_describes_any_other(opened, tmp_path):
    with pytest.raises(InputError, match=r"no names.*rdfs:label, skos:prefLabel, schema:name.*--schema"):
        opened("own").prepare_for_names()
    with pytest.raises(InputError, match=r"no types.*rdf:type, skos:broader, wdt:P31"):
        opened("untyped").prepare_for_names()
    (tmp_path / "own.toml").write_text(OWN_SCHEMA)
    graph = opened("own", schema=tmp_path / "own.toml")
    assert graph.candidates(["Acme"]) == {"Acme": ((EX + "a", "label"),)}
    assert [found.family for found in classified(graph, EX + "a")] == ["Organisation"]
    assert [one.count_paths([(EX + "a", EX + "b")]).exact.popitem()[1] for one in (opened("own"), graph)] == [
        (0, 1, 0),
        (0, 0, 0),
    ]


def test_an_index_keeps_its_schema(files, run, tmp_path):
    (tmp_path / "own.toml").write_text(OWN_SCHEMA)
    run("index", files["own"], "--schema", tmp_path / "own.toml", "--out", tmp_path / "index")
    assert list(open_graph(tmp_path / "index").candidates(["Acme"])) == ["Acme"]
    build_index([files["own"]]).save(tmp_path / "plain")
    with pytest.raises(InputError, match="Build it again, with the same --schema"):
        open_graph(tmp_path / "plain", schema=tmp_path / "own.toml")


def test_the_posts_language_is_preferred(tmp_path):
    (tmp_path / "both.ttl").write_text(HEADER + 'ex:a a ex:City ; rdfs:label "Munich"@en, "München"@de .', "utf-8")
    graph = open_graph(tmp_path / "both.ttl")
    for language, label in [("de-AT", "München"), ("es", "Munich")]:
        graph.prepare_for_names(language)
        assert graph.labels([EX + "a"]) == {EX + "a": label}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("labels = [", "is no graph schema"),
        ('label = ["rdfs:label"]', "no key 'label'; choose from"),
        ('labels = ["my:name"]', "'my:name' in labels is no IRI"),
        ("types = 3", "list of strings"),
        ('classes = ["Person"]', "must be a table"),
        ('classes = { People = ["Person"] }', "no key 'People'"),
        ('non_entities = ["(open"]', "unterminated"),
        ("non_entities = ['\") } #']", "with no backslash, quote"),
        ("format = 2", "format 2"),
    ],
)
def test_a_faulty_schema_file_is_explained(tmp_path, text, words):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(InputError, match=words):
        GraphSchema.read(tmp_path / "own.toml")
