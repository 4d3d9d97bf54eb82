import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

from kg_sentiment import Lexicon
from kg_sentiment.errors import InputError

LEXICON = Lexicon({"smooth": 2, "awful": -3, "fed up": -2, "😍": 3}).with_settings(threshold=0.5)
TEXTS = ["😍 A smooth landing. Fed up with the #AwfulFood", "not smooth", "", "boarding now"]


def pipeline(lexicon=LEXICON):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("kg_sentiment", config={"lexicon": "afinn"}).lexicon = lexicon
    return nlp


def verdicts(docs):
    return [(doc._.sentiment_score, doc._.sentiment_label, doc._.sentiment_matches) for doc in docs]


def test_docs_are_scored_as_posts_are():
    nlp = pipeline()
    assert verdicts(map(nlp, TEXTS)) == verdicts(nlp.pipe(TEXTS, batch_size=3)) == LEXICON.score_table(TEXTS).rows()
    assert nlp.make_doc("smooth")._.sentiment_score is None


def test_contributions_sit_on_their_tokens_and_add_up_to_the_score():
    doc = list(pipeline().pipe(TEXTS[::-1]))[-1]
    found = {token.text: token._.sentiment_contribution for token in doc if token._.sentiment_contribution}
    assert found == {"😍": 3, "smooth": 2, "Fed": -2, "AwfulFood": -3}
    assert [sentence._.sentiment_contribution for sentence in doc.sents] == [5, -5]
    assert doc[:]._.sentiment_contribution + doc._.sentiment_offset == doc._.sentiment_score == -0.5
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert doc[0]._.sentiment_contribution == 5


def test_a_span_is_scored_as_a_post_with_its_own_pipelines_lexicon():
    doc, other = pipeline()(TEXTS[0]), pipeline({"smooth": -1})(TEXTS[0])
    assert verdicts(doc.sents) == [(4.5, "positive", 2), (-5.5, "negative", 2)]
    assert next(other.sents)._.sentiment_score == -1


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_results_cross_processes_and_docbins():
    nlp = pipeline()
    docs = list(nlp.pipe(TEXTS * 2, n_process=2, batch_size=2))
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    docs = list(DocBin().from_bytes(stored).get_docs(nlp.vocab))
    assert verdicts(docs) == LEXICON.score_table(TEXTS * 2).rows()
    assert (docs[0][2]._.sentiment_contribution, docs[0][:3]._.sentiment_label) == (2, "positive")


def test_bytes_and_pickles_keep_the_lexicon():
    nlp = pipeline()
    for twin in (pipeline("afinn").from_bytes(nlp.to_bytes()), pickle.loads(pickle.dumps(nlp))):
        assert twin.get_pipe("kg_sentiment").lexicon == LEXICON


def test_a_saved_pipeline_loads_through_the_entry_point_without_its_lexicons_file(tmp_path):
    LEXICON.save(tmp_path / "mine.tsv")
    nlp = spacy.blank("en")
    nlp.add_pipe("kg_sentiment", config={"lexicon": str(tmp_path / "mine.tsv")})
    nlp.to_disk(tmp_path / "nlp")
    (tmp_path / "mine.tsv").unlink()
    code = """import spacy, sys
spacy.blank("en")
assert "kg_sentiment.lexicon" not in sys.modules, "other pipelines must not pay for ours"
print(spacy.load("nlp")("smooth")._.sentiment_score)"""
    result = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout == "1.5\n", result.stderr


def test_a_missing_lexicon_is_named():
    nlp = spacy.blank("en")
    nlp.add_pipe("kg_sentiment", config={"lexicon": "no-such.tsv"})
    with pytest.raises(InputError, match="no lexicon at no-such"):
        nlp("smooth")


@pytest.mark.parametrize("lexicon", ["default", "vader"])
def test_a_span_knows_the_sentiment_towards_it(lexicon):
    doc = pipeline(lexicon)("The room was lovely but the food was awful")
    assert [doc[place : place + 1]._.sentiment_towards_label for place in (1, 6)] == ["positive", "negative"]
    assert doc[6:7]._.sentiment_towards_score < 0 == doc[6:7]._.sentiment_score
