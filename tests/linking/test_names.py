import pytest

from kg_sentiment.lexicon import Entry, Kind, Lexicon
from kg_sentiment.linking import Linker, detect_names
from kg_sentiment.stream import stream_texts
from kg_sentiment.text import tokenize

LEXICON = Lexicon.from_scores({"love": 3, "happy": 2, "best": 3, "great": 3, "cancer": -3, "cancelled": -2})


def silenced(names):
    return LEXICON.with_entries(Entry(name, 0.0, Kind.NAME) for name in names.spellings["name"])


def test_linked_names_stop_scoring_and_words_do_not(graph):
    names = ["Best Buy opened a store", "Great Britain voted", "we fly #HappySkies"]
    words = ["the best buy I ever made", "cancer", "Great day", "Love it", "I just Love it", "#love"]
    lexicon = silenced(Linker(graph).link_corpus(stream_texts(names + words)).names)
    assert all(LEXICON.score(names) > 0)
    assert not any(lexicon.score(names))
    assert lexicon.score(words).tolist() == LEXICON.score(words).tolist()


def test_the_exact_label_of_a_company_is_a_name_even_if_its_link_is_doubtful(graph):
    links = Linker(graph, min_confidence=0.99).link_corpus(stream_texts(["Best Buy opened a store"]))
    assert links.names.spellings.select("name", "iri").rows() == [("Best Buy", None)]


def test_a_pinned_everyday_word_is_a_name_only_with_its_capital():
    links = Linker(None, {"happy": "dbr:Happy_Air"}).link_corpus(stream_texts(["we fly Happy", "so happy"]))
    assert links.names.spellings["name"].to_list() == ["Happy"]


@pytest.mark.parametrize(
    ("posts", "expected"),
    [
        (["we went to Best Buy today"] * 5 + ["the best buy of my life"], ["Best Buy"]),
        (["we saw the Grateful Dead play"] * 5, ["grateful dead"]),
        (["we flew Zorbair home"] * 3 + ["zorbair again"], ["zorbair"]),
        (["we wish you a Happy Birthday"] * 5 + ["a happy birthday to you"] * 5, []),
        (["Great Game and fun to play"] * 9, []),
        (["it was Cancelled Today again"] * 9, []),
        (["and then I'd go, and you know I'd stay"] * 9, []),
        (["this is the WORST one"] * 9, []),
    ],
)
def test_the_corpus_alone_shows_its_names(posts, expected):
    assert detect_names([tokenize(posts)]).spellings["name"].to_list() == expected


def test_what_may_be_a_name_learns_nothing_but_common_words_do():
    posts = ["we flew Zorbair home"] * 3 + ["we met Quuxley", "we Love it", "we Love you", "love", "we love it"]
    terms = ["zorbair", "#zorbairagain", "quuxley", "love", "home", "#love"]
    assert detect_names([tokenize(posts)]).may_be_name(terms).tolist() == [True] * 3 + [False] * 3
