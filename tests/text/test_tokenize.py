import os
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_sentiment.errors import InputError
from kg_sentiment.text import Token, as_texts, corpus, map_in_threads, tokenize
from kg_sentiment.text.scanner import IN_HASHTAG

PIECES = [*"#@'&:)(-_.Ant3 \n😍\u200d\u0301\ufe0f…<^*$\ud83dم;", *"amp; www http:// ooo &#x good dont".split()]
texts = st.one_of(st.text(max_size=40), st.lists(st.sampled_from(PIECES), max_size=25).map("".join))


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("“good”…bad,ugly", '" good " ... bad , ugly'),
        ("don't don’t dont DONT", "don't don't don't don't"),
        ("we'll well he'll Obama's", "we'll well he'll obama 's"),
        ("l'amore dell’anno", "l' amore dell' anno"),
        ("sooo goooood tooo loooove NOOO", "so good too love no"),
        ("www zzz IIIT AAA", "www zzz iiit aaa"),
        ("+2 -1 3-2 1,000.50 10:30", "+2 -1 3 2 1,000.50 10:30"),
        ("stress-free - f**k AT&T", "stress free - f**k at&t"),
        (":P :p :))) <33 -_- ^^ (: x=3 (a):", ":P :p :) <3 -_- ^^ (: x = 3 ( a ) :"),
        ("&lt;3 &amp;lt;3 caf&eacute; &#128525; a&nbsp;b &bogus;", "<3 <3 café 😍 a b & bogus ;"),
        ("😍great❤️👍🏽🤦🏽‍♀️🇬🇧👨‍👩‍👧", "😍 great ❤ 👍 🤦 🇬🇧 👨‍👩‍👧"),
        ("see http://t.co/best, bit.ly/x or help@air.com.", "see http:// , http:// or http:// ."),
        ("@United's $AAPL #1", "@united 's $aapl #1"),
        ("#WorstAirlineEver", "#worstairlineever worst airline ever"),
        ("#worstairlineever", "#worstairlineever worst airline ever"),
        ("#NBAFinals2016 #not_good", "#nbafinals2016 nba finals 2016 #not_good not good"),
        ("cafe\u0301 𝐠𝐨𝐨𝐝 ＧＯＯＤ", "café good good"),
        ("الـحُبّ أحمد مدرسة", "الحب احمد مدرسه"),
        ("我爱", "我 爱"),
        (" \t\n", ""),
    ],
)
def test_terms(text, terms):
    assert tokenize([text]).terms(0) == terms.split()


def test_offsets_are_code_points_of_the_original_text():
    text = "😀 cafe\u0301 &amp; 👍🏽 Paris"
    found = tokenize([text])
    assert [text[a:b] for a, b in zip(found.starts, found.ends, strict=True)] == text.split()


@given(st.lists(texts, max_size=5))
def test_a_post_is_read_the_same_alone_and_among_others(posts):
    together = tokenize(posts)
    for post, text in enumerate(posts):
        alone, tokens = tokenize([text]), slice(*together.bounds[post : post + 2])
        assert together.terms(post) == alone.terms(0)
        assert together.marks[tokens].tolist() == alone.marks.tolist()
        assert together.vocabulary.keys[together.ids[tokens]].tolist() == alone.vocabulary.keys[alone.ids].tolist()


@given(texts)
def test_tokens_lie_in_order_within_the_text(text):
    found = tokenize([text])
    whole = found.marks & IN_HASHTAG == 0
    edges = np.column_stack([found.starts[whole], found.ends[whole]]).ravel()
    assert (np.diff([0, *edges, len(text)]) >= 0).all()
    assert (found.starts < found.ends).all()


def test_no_index_leaves_its_array():
    """Compiled code checks no bounds, so run the same code as plain Python, which does."""
    program = f"""
import random, numpy as np
from kg_sentiment import Lexicon
from kg_sentiment.text import tokenize
np.seterr(all="ignore")
random.seed(0)
lexicon = Lexicon({{"good": 2, "goo*": 1, "good good": 3, "#good": 1, ": ) (": 1, "😍": 3}})
for _ in range(600):
    lexicon.read(tokenize(["".join(random.choices({PIECES!a}, k=random.randint(1, 8)))]))
"""
    done = subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()[-2000:]


@pytest.mark.parametrize("unit", ["a.", "#", "#a", "&amp;", ":", "a", "'", "@_", "-_", "😍\u200d", "ab"])
def test_a_long_run_of_anything_is_read(unit):
    found = tokenize([unit * 200_000])
    assert found.ends.max() >= len(unit) * 200_000 - 1


def test_retweets_and_repeats_share_a_fingerprint():
    posts = ["Bag lost again", "RT @ann: bag lost again! http://t.co/1", "Bag found again", "Bag lost again :)"]
    first, retweet, other, smiling = tokenize(posts).fingerprints()
    assert first == retweet
    assert len({first, other, smiling}) == 3


def test_capitals_tell_nothing_at_a_sentence_start_or_in_a_headline():
    found = tokenize(["@x Flew with Delta to see mum. Great", "Big Storm Hits The East Coast"])
    assert [found.vocabulary.terms[i] for i in found.ids[found.is_case_informative()]] == [
        "with",
        "delta",
        "to",
        "see",
        "mum",
    ]
    assert found.kinds[0] == Token.HANDLE


@pytest.mark.parametrize(
    "posts",
    [
        ["null", None, float("nan")],
        pd.Series(["null", None, pd.NA], dtype="string"),
        pl.Series(["null", None, None]),
        np.array([["null"], [None], [np.nan]], dtype=object),
        (post for post in ["null", None, None]),
    ],
)
def test_missing_posts_become_none(posts):
    assert as_texts(posts) == ["null", None, None]


@pytest.mark.parametrize("posts", ["one post", 3, [["a", "b"]], [b"bytes"], pd.DataFrame({"a": ["x"], "b": ["y"]})])
def test_what_is_not_a_column_of_posts_is_refused(posts):
    with pytest.raises(InputError):
        as_texts(posts)


def test_a_post_past_the_limit_is_refused_with_the_limit(monkeypatch):
    monkeypatch.setattr(corpus, "LONGEST_POST", 10)
    assert len(tokenize(["short one"] * 5)) == 5
    with pytest.raises(InputError, match="limit is 10"):
        tokenize(["a little too long"])


def test_threads_keep_the_order_and_read_only_a_little_ahead():
    source = iter(range(1000))
    results = map_in_threads(lambda number: -number, source)
    assert [next(results) for _ in range(3)] == [0, -1, -2]
    assert next(source) < 20
