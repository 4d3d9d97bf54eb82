"""Which language posts are in."""

from collections import Counter

import numpy as np

from kg_sentiment.text.corpus import Corpus
from kg_sentiment.text.language import Language
from kg_sentiment.text.patterns import Token
from kg_sentiment.text.scanner import IN_HASHTAG

_COMMON_ZIPF = 5.5
_LEAST_COMMON_SHARE = 0.25  # English posts have 0.35 to 0.6 of their words among its commonest, and Italian ones 0.1
_LEAST_WORDS, _LEAST_POSTS, _MOST_POSTS, _MOST_WORDS = 4, 10, 300, 100
_NO_LANGUAGE = "zxx"  # codes, lists of ids and the like
_LEAST_OWN_SHARE = 0.2  # of the posts; short ones are often taken for a neighbouring language


def reads_as(corpus: Corpus, language: Language) -> bool:
    """Whether the language's commonest words make up their usual share of the corpus. False if they are not known."""
    uses = corpus.frequencies * (corpus.vocabulary.kinds == Token.WORD)
    is_common = corpus.vocabulary.is_among(language.words[: (language.zipfs >= _COMMON_ZIPF).sum()])
    return bool(uses[is_common].sum() > _LEAST_COMMON_SHARE * uses.sum())


def other_language(corpus: Corpus) -> str | None:
    """The tag of the posts' main language, if they are plainly not in `corpus.language`. In doubt, None.

    Evenly spaced posts are classified by langid.py (Lui and Baldwin 2012), without their handles, tags and links.
    """
    if reads_as(corpus, corpus.language):
        return None
    words = corpus.filter_tokens((corpus.kinds == Token.WORD) & (corpus.marks & IN_HASHTAG == 0))
    posts = np.flatnonzero(np.diff(words.bounds) >= _LEAST_WORDS)
    if len(posts) < _LEAST_POSTS:
        return None
    import py3langid

    posts = posts[:: len(posts) // _MOST_POSTS + 1].tolist()
    votes = Counter(py3langid.classify(" ".join(words.spellings(post)[:_MOST_WORDS]))[0] for post in posts)
    tag, count = votes.most_common(1)[0]
    return tag if tag != _NO_LANGUAGE and votes[corpus.language.tag] < _LEAST_OWN_SHARE * len(posts) < count else None
