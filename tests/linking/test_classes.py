import pytest

from kg_sentiment.graph import local_name
from kg_sentiment.linking.resolving import describe
from tests.linking.helpers import example_graph

NOISY = """
dbo:Writer rdfs:subClassOf dbo:Person . dbo:President rdfs:subClassOf dbo:Person .
ex:Loop rdfs:subClassOf ex:Pool . ex:Pool rdfs:subClassOf ex:Loop .
dbr:Texas a dbo:City, dbo:Country, dbo:Place ; dbo:largestCity dbr:Houston .
dbr:Microsoft a dbo:Company, dbo:Person, dbo:Writer, dbo:Place ; rdfs:label "Microsoft" ; dbo:industry dbr:Software .
dbr:Grant a dbo:Writer, dbo:President, dbo:Person, dbo:City ; rdfs:label "Ulysses Grant" .
dbr:Someone a dbo:Person, dbo:Agent ; rdfs:label "Some One" .
dbr:Cancer a dbo:Band .
dbr:Round a ex:Loop ; rdfs:label "Round Table" .
dbr:Starbucks rdfs:label "Starbucks" . dbr:Coal rdfs:label "Nuclear power" .
"""


@pytest.fixture(scope="module")
def noisy():
    return example_graph(NOISY)


@pytest.mark.parametrize(
    ("title", "subtypes", "is_name"),
    [
        ("Texas", ["AdministrativeRegion"], True),
        ("Microsoft", ["Company"], True),
        ("Grant", ["President", "Writer"], True),
        ("Someone", [], True),
        ("Cancer", ["Disease"], False),
        ("Blizzard", ["Weather"], False),
        ("Round", ["Loop"], True),
        ("Starbucks", [], True),
        ("Coal", [], False),
    ],
)
def test_subtypes_fit_together(noisy, title, subtypes, is_name):
    iris = [f"http://dbpedia.org/resource/{title}"]
    (entity,) = describe(iris, noisy, iris)
    assert (list(map(local_name, entity.subtypes)), entity.is_name) == (subtypes, is_name)
