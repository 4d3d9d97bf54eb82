"""One corpus from the chunks of a stream."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from kg_sentiment.arrays import bounds_from, number_distinct
from kg_sentiment.text.corpus import Corpus, Vocabulary, tokenize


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
