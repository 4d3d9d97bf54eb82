"""One corpus from the chunks of a stream."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from kg_sentiment.arrays import bounds_from, number_distinct
from kg_sentiment.text.corpus import Corpus, Vocabulary, tokenize

_SLACK = 1.5  # a sample grows to this many times its size before it is cut back


def concatenate(corpora: Sequence[Corpus]) -> Corpus:
    """The posts of all the corpora, in order, with one vocabulary."""
    if len(corpora) < 2:
        return corpora[0] if corpora else tokenize([])

    def joined(parts: Sequence[Corpus | Vocabulary], field: str) -> np.ndarray:
        arrays = [getattr(part, field) for part in parts]
        return bounds_from(np.concatenate(list(map(np.diff, arrays)))) if field == "bounds" else np.concatenate(arrays)

    vocabularies = [corpus.vocabulary for corpus in corpora]
    terms = Vocabulary(*(joined(vocabularies, field) for field in ("keys", "kinds", "letters", "bounds")))
    firsts, numbers = number_distinct(terms.keys)
    renumberings = np.split(numbers, np.cumsum(list(map(len, vocabularies)))[:-1])
    return Corpus(
        list(chain.from_iterable(corpus.texts for corpus in corpora)),
        corpora[0].language,
        terms.take(firsts),
        np.concatenate([numbers[corpus.ids] for numbers, corpus in zip(renumberings, corpora, strict=True)]),
        *(joined(corpora, field) for field in ("marks", "starts", "ends", "bounds", "rows", "repeats")),
    )


def distinct_sample(corpora: Iterable[Corpus], most: int) -> Corpus:
    """The first copy of each distinct post, in order, with its number of `repeats`.

    Beyond `most` posts, those with the lowest fingerprints are kept (bottom-k sampling). That is a random sample
    which does not depend on how the posts were cut into chunks, and memory follows `most`.
    """
    held: list[Corpus] = []
    ceiling = np.uint64(np.iinfo(np.uint64).max)

    def sample() -> Corpus:
        nonlocal ceiling
        corpus, _ = concatenate(held).distinct()
        if len(corpus) <= most:
            return corpus
        fingerprints = corpus.fingerprints()
        ceiling = np.partition(fingerprints, most - 1)[most - 1]
        return corpus.take(np.flatnonzero(fingerprints <= ceiling))

    for corpus in corpora:
        held.append(corpus.take(np.flatnonzero(corpus.fingerprints() <= ceiling)))
        if sum(map(len, held)) > _SLACK * most:
            held = [sample()]
    return sample()
