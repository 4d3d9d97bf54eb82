from hypothesis import given
from hypothesis import strategies as st

from kg_sentiment import Lexicon

WORDS = st.sampled_from(["not", "GOOD", "baaad", "but", "very", "#SoHappy", ":(", "\n", "\ud83d", "&amp;"])


@given(st.lists(WORDS | st.text(max_size=4)).map(" ".join))
def test_a_post_alone_reads_as_it_does_in_a_list(post):
    lexicon = Lexicon.load()
    assert (lexicon.score(post), lexicon.predict(post)) == (lexicon.score([post])[0], lexicon.predict([post])[0])
