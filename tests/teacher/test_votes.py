import pytest

from kg_sentiment.teacher import NEGATIVE, POSITIVE, load_teacher


@pytest.mark.parametrize(("vote", "side"), [("+1", POSITIVE), ("-2", NEGATIVE)])
def test_a_vote_is_an_opinion(vote, side):
    assert load_teacher().read([f"{vote} for this answer"]).argmax() == side


@pytest.mark.parametrize("number", ["won 3-1", "rates -2% today", "at -1.5 degrees", "call +44"])
def test_other_signed_numbers_are_no_votes(number):
    tokenizer, _ = load_teacher().model.load()
    assert not {"👍", "👎"} & set(tokenizer.encode(number).tokens)
