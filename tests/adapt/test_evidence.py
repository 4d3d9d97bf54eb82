import numpy as np
import pytest

from kg_sentiment import Lexicon
from kg_sentiment.adapt.centroids import revise_by_centroids
from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import PASSAGE_TERMS, gather
from kg_sentiment.adapt.options import Options
from kg_sentiment.text import tokenize

LEXICON = Lexicon({"good": 2, "bad": -2, "fed up": -3})


def evidence_of(posts):
    return gather(LEXICON, LEXICON.read(tokenize(posts).distinct()[0]))


def test_retweets_and_repeats_count_once():
    evidence = evidence_of(["gate bad", "RT @ann: gate bad", "Gate bad!", "gate gate good"])
    assert dict(zip(evidence.terms, evidence.support, strict=True)) == {"gate": 2, "bad": 1, "good": 1}
    assert len(evidence) == 2


def test_a_hashtag_is_one_term_with_the_score_of_its_words():
    evidence = evidence_of(["#NotGood #FedUp fed up"])
    assert dict(zip(evidence.terms, evidence.priors, strict=True)) == {"#notgood": -1.5, "#fedup": -3, "fed up": -3}


def test_a_huge_post_has_a_linear_number_of_pairs():
    holds = evidence_of([" ".join(f"w{number}x" for number in range(20_000))]).incidence
    assert (holds.T @ holds).nnz == 20_000 * PASSAGE_TERMS


def test_a_term_is_no_part_of_its_own_context():
    posts = ["good good 1", "good 2", "gate bad 3", "seat good 4", "not seat bad 5"]
    context = Context.of(evidence_of(posts))
    found = dict(
        zip(
            context.terms,
            revise_by_centroids(context, np.ones(len(context), bool), 3, Options(iterations=1)).contexts,
            strict=True,
        )
    )
    assert found["gate"] < found["good"] < found["seat"]
    assert found["good"] == pytest.approx(3 * found["bad"] * 21 / 23)
