from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from kg_sentiment.teacher.passages import MOST_PASSAGES, PASSAGE_CHARACTERS, Passage, passage_bounds, split_post

PIECES = st.sampled_from(["word ", "End. ", "\n", "x" * 300, "好。", "and so on " * 30])
TEXTS = st.lists(PIECES, min_size=1, max_size=60).map("".join)


@given(TEXTS)
def test_passages_cover_the_post_and_keep_to_the_limit(text):
    bounds = passage_bounds(text)
    assert (bounds[0], bounds[-1]) == (0, len(text))
    assert all(0 < last - first <= PASSAGE_CHARACTERS for first, last in pairwise(bounds))


@given(TEXTS, st.data())
def test_each_target_is_read_once_where_it_stands(text, data):
    starts = data.draw(st.lists(st.integers(0, len(text) - 1), max_size=5))
    parts = split_post(text, [(start, start + 1) for start in starts])
    found = [
        (target, part.passage.text[start:end])
        for part in parts
        for target, (start, end) in zip(part.targets, part.passage.spans, strict=True)
    ]
    assert sorted(found) == [(target, text[start]) for target, start in enumerate(starts)]


def test_a_book_is_sampled_from_its_first_passage_to_its_last():
    parts = split_post("First. " + "A sentence of the middle. " * 5000 + "Last.", [])
    assert len(parts) == MOST_PASSAGES
    assert parts[0].passage.text.startswith("First.")
    assert parts[-1].passage.text.endswith("Last.")


def test_a_span_without_tokens_takes_the_nearest():
    weights = Passage("see http://a.b   ok", ((4, 14),)).token_weights([(0, 0), (0, 3), (17, 19), (0, 0)])
    assert weights.tolist() == [[0, 1, 0, 0]]
