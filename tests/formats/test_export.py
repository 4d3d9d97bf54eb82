import pytest
import rdflib
from afinn import Afinn
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from kg_sentiment.errors import SettingError
from kg_sentiment.lexicon import Entry, Kind, Lexicon, Settings
from kg_sentiment.lexicon.formats.export import EXPORT_FORMATS, export_lexicon

LEXICON = Lexicon(
    [
        Entry("good", 1.0),
        Entry("Laggy", -2.0),
        Entry("meh", -0.1),
        Entry("#fail", -1.0),
        Entry("united", 1.0),
        Entry("United", 0.0, Kind.NAME, details={"iri": "http://example.org/United_Airlines"}),
        Entry('The "Best" Buy', 0.0, Kind.NAME, details={"iri": 'http://example.org/"Best" <Buy>'}),
        Entry("nope", -0.5),
        Entry(":D", 1.0),
        Entry("😍", 2.0),
        Entry("fed up", -1.5, Kind.PHRASE),
        Entry("delay*", -1.0, Kind.STEM),
        Entry("not", -0.5, Kind.NEGATOR),
        Entry("very", 0.3, Kind.BOOSTER),
        Entry("but", 0.0, Kind.CONTRAST),
        Entry("Airline", -0.5, Kind.SUBTYPE),
    ],
    Settings(scale=2.0, threshold=0.1),
)


@pytest.mark.parametrize("name", EXPORT_FORMATS)
def test_every_entry_is_written_or_counted(tmp_path, name):
    export = export_lexicon(LEXICON, name, tmp_path / "out")
    assert export.written + export.left_out.total() == len(LEXICON)
    assert "threshold" in export.lost_settings


def test_vader_loads_the_export_and_keeps_its_rules(tmp_path):
    export = export_lexicon(LEXICON, "VADER", tmp_path / "vader.txt")
    vader = SentimentIntensityAnalyzer(str(tmp_path / "vader.txt"))
    assert vader.lexicon == {"good": 2, "laggy": -4, "meh": -0.2, "fail": -2, ":d": 2}
    compound = {
        post: vader.polarity_scores(post)["compound"]
        for post in ("not good", "nope good", "#fail", "good", "very good")
    }
    assert (
        max(compound["not good"], compound["nope good"], compound["#fail"])
        < 0
        < compound["good"]
        < compound["very good"]
    )
    assert (export.left_out["negator"], export.left_out["phrase"], export.left_out["emoji"]) == (2, 1, 1)


def test_afinn_loads_the_export(tmp_path):
    export_lexicon(LEXICON, "afinn", tmp_path / "afinn.txt")
    afinn = Afinn()
    afinn.setup_from_file(tmp_path / "afinn.txt")
    assert [afinn.score(post) for post in ("good", "LAGGY", "so fed up", "meh")] == [3, -5, -4, 0]


def test_sentistrength_gets_whole_strengths_beyond_its_neutral_band(tmp_path):
    export_lexicon(LEXICON, "sentistrength", tmp_path / "first")
    assert (tmp_path / "first/EmoticonLookupTable.txt").read_text("utf-8") == ":D\t2\n😍\t4\n"
    loaded = Lexicon.load(tmp_path / "first")
    assert [loaded[term] for term in ("good", "laggy", "meh", "delay*", "fed up", ":D", "very")] == [
        3,
        -5,
        -1,
        -3,
        -4,
        3,
        1,
    ]
    assert loaded.entry("not").kind is Kind.NEGATOR
    export_lexicon(loaded, "sentistrength", tmp_path / "second")
    assert Lexicon.load(tmp_path / "second") == loaded


@pytest.mark.parametrize("name", ["lexicon.ttl", "lexicon.nt"])
def test_rdf_ties_names_to_their_iris(tmp_path, name):
    export_lexicon(LEXICON, "rdf", tmp_path / name)
    rows = rdflib.Graph().parse(tmp_path / name).query("""
        PREFIX ontolex: <http://www.w3.org/ns/lemon/ontolex#>
        PREFIX marl: <http://www.gsi.upm.es/ontologies/marl/ns#>
        SELECT ?term ?score ?polarity ?iri {
            ?entry ontolex:canonicalForm/ontolex:writtenRep ?term; ontolex:sense ?sense .
            ?sense marl:polarityValue ?score; marl:hasPolarity ?polarity .
            OPTIONAL { ?sense ontolex:reference ?iri }
        }""")  # fmt: skip
    found = {str(term): (float(score), polarity.fragment, iri and str(iri)) for term, score, polarity, iri in rows}
    assert found["Laggy"] == (-2, "Negative", None)
    assert found["United"] == (0, "Neutral", "http://example.org/United_Airlines")
    assert found['The "Best" Buy'][2] == "http://example.org/%22Best%22%20%3CBuy%3E"


@pytest.mark.parametrize(("name", "file"), [("liwc", "out"), ("rdf", "out.jsonld")])
def test_an_unknown_format_is_refused(tmp_path, name, file):
    with pytest.raises(SettingError, match="Use "):
        export_lexicon(LEXICON, name, tmp_path / file)
    assert not list(tmp_path.iterdir())
