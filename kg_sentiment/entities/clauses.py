"""What a post says of each entity that it names."""

from dataclasses import replace

import numpy as np

from kg_sentiment.arrays import expand_ranges
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.lexicon.scoring import OPENS_CLAUSE, Reading
from kg_sentiment.linking import Mentions
from kg_sentiment.text import Token
from kg_sentiment.text.scanner import OPENS_SENTENCE

_REACH = 100  # tokens to each side of a mention, so that time stays linear in a post that lists many entities


def mention_scores(reading: Reading, mentions: Mentions, lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray]:
    """The score and the side (1, 0 or -1) of what its post says of each mention's entity, by `lexicon`'s reading.

    A post with one entity counts as a whole. One with several is divided by clause, and each entity's clauses are
    scored as a post of their own, under the lexicon's threshold, band and decision rule. The words within names never
    count: "United" is no praise of that airline.
    """
    corpus = reading.corpus
    codes, rows = np.unique(mentions.posts.astype(np.int64) << 32 | mentions.entities, return_inverse=True)
    posts = codes >> 32
    scores, classes = reading.scores[posts], reading.classes[posts]

    owners, tokens = expand_ranges(mentions.first_tokens, mentions.end_tokens)
    is_mention, is_hidden = np.zeros((2, len(corpus.ids)), bool)
    is_mention[tokens] = True
    is_hidden[tokens[mentions.are_names[owners] & (reading.contributions[tokens] != 0)]] = True
    is_shared = np.bincount(posts, minlength=len(corpus)) > 1
    is_reread = is_shared | (np.bincount(corpus.posts[is_hidden], minlength=len(corpus)) > 0)
    chosen = np.flatnonzero(is_reread[mentions.posts])
    if not len(chosen):
        return scores[rows], classes[rows]

    firsts = mentions.first_tokens[chosen]
    starts, stops = _scopes(reading, firsts, mentions.end_tokens[chosen], is_mention)
    addressees, asides = _addressed(reading, mentions, chosen)
    ranges = np.concatenate([np.arange(len(chosen)), asides])
    receivers = rows[chosen[np.concatenate([np.arange(len(chosen)), addressees])]]
    owners, tokens = expand_ranges(
        np.maximum(starts, firsts - _REACH)[ranges], np.minimum(stops, firsts + _REACH)[ranges]
    )
    cells = np.sort((receivers[owners] << 32 | tokens)[~is_hidden[tokens]])
    cells = cells[np.diff(cells, prepend=-1) > 0]
    # A "but" that leads on to another entity's clause must not weaken this one's.
    tokens = cells & 0xFFFFFFFF
    cells = cells[~(_is_conjunction(reading)[tokens] & (np.diff(cells, append=-1) != 1))]

    tokens, reread = cells & 0xFFFFFFFF, np.flatnonzero(is_reread[posts])
    columns = {name: getattr(corpus, name)[tokens] for name in ("ids", "marks", "starts", "ends")}
    bounds = np.append(np.searchsorted(cells >> 32, reread), len(cells))
    own = lexicon.read(replace(corpus, texts=[""] * len(reread), bounds=bounds, **columns))
    scores[reread], classes[reread] = own.scores, own.classes
    return scores[rows], classes[rows]


def _addressed(reading: Reading, mentions: Mentions, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of places in `chosen`: a handle that opens its post, and a later mention of something of another kind.

    "@united thanks. The flight to Denver was awful" is all about the airline; a clause about a rival is not.
    """
    corpus, posts, groups = reading.corpus, mentions.posts[chosen], mentions.subtype_ids[chosen]
    openers = np.searchsorted(posts, posts)
    tokens = mentions.first_tokens[chosen[openers]]
    is_addressed = (corpus.kinds[tokens] == Token.HANDLE) & (
        tokens - corpus.bounds[posts] <= (corpus.kinds[tokens - 1] == Token.STOP)
    )
    asides = np.flatnonzero(is_addressed & (groups != groups[openers]))
    return openers[asides], asides


def _is_conjunction(reading: Reading) -> np.ndarray:
    """By token: a word that ends a clause and has no score."""
    closes_clause = np.append(reading.effects[1:] & OPENS_CLAUSE > 0, False)
    return closes_clause & (reading.entries >= 0) & (reading.factors == 0) & (reading.corpus.kinds != Token.STOP)


def _scopes(
    reading: Reading, firsts: np.ndarray, ends: np.ndarray, is_mention: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The range of tokens that speaks of each mention.

    Posts are cut between the clauses that hold mentions: at the last sentence break there, else before the later
    clause. A part that is only names, as in "Obama and Biden were great", joins the part that it is listed with.
    """
    corpus = reading.corpus
    posts = corpus.posts[firsts]
    opens_clause = reading.effects & OPENS_CLAUSE > 0
    clause_starts = np.flatnonzero(opens_clause)
    sentence_starts = np.flatnonzero(opens_clause & (corpus.marks & OPENS_SENTENCE > 0))
    clause, sentence = (
        np.append(0, cuts)[np.searchsorted(cuts, firsts, "right")] for cuts in (clause_starts, sentence_starts)
    )
    opens_post, previous_end = np.diff(posts, prepend=-1) > 0, np.append(0, ends[:-1])
    opens_part = opens_post | (clause >= previous_end)
    starts = np.where(opens_post, corpus.bounds[posts], np.where(sentence >= previous_end, sentence, clause))[
        opens_part
    ]
    parts, posts, opens_post = np.cumsum(opens_part) - 1, posts[opens_part], opens_post[opens_part]
    closes_post = np.append(opens_post[1:], True)
    stops = np.where(closes_post, corpus.bounds[posts + 1], np.append(starts[1:], 0))

    is_conjunction = _is_conjunction(reading)
    is_small = corpus.vocabulary.is_among(corpus.language.name_particles)[corpus.ids]
    speaks = ~is_mention & ~is_conjunction & ((corpus.kinds == Token.WORD) & ~is_small | (reading.contributions != 0))
    spoken = np.append(0, np.cumsum(speaks))
    is_bare, places = spoken[stops] == spoken[starts], np.arange(len(starts))
    before = np.maximum.accumulate(np.where(is_bare & ~opens_post, 0, places))
    after = np.minimum.accumulate(np.where(is_bare & ~closes_post, len(places), places)[::-1])[::-1]
    ends_list = is_conjunction[starts - 1] | (corpus.marks[np.append(starts[1:], 0)] & OPENS_SENTENCE > 0)
    looks_back = ~is_bare[before] & (is_bare[after] | ends_list)
    return starts[np.where(looks_back, before, places)][parts], stops[np.where(looks_back, places, after)][parts]
