"""Measure a lexicon that learns from labels, without ever scoring a post by a lexicon that saw its label."""

from collections.abc import Sequence

import numpy as np

from kg_sentiment.adapt.auto import constraints_of
from kg_sentiment.adapt.labels import learn_from_labels
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.priors import as_linear
from kg_sentiment.evaluate.measures import Verdicts
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.linking import detect_names
from kg_sentiment.stream import Stream, distinct_sample

CROSS_FITS = 5


class LabelLearner:
    """Teaches one lexicon the labels of any part of the labelled posts."""

    def __init__(
        self, lexicon: Lexicon, options: Options, stream: Stream, texts: Sequence[str], labels: np.ndarray
    ) -> None:
        """`texts` and `labels` are those of the labelled posts, and `stream` holds all."""
        self._lexicon, self._labels, self._corpus = as_linear(lexicon), labels, lexicon.tokenize(texts)
        sample = distinct_sample(stream.in_language(lexicon.language))
        self._constraints = constraints_of(sample, lexicon, detect_names([sample]), options)
        self._fingerprints = self._corpus.fingerprints()

    def without(self, held_out: np.ndarray) -> Lexicon:
        """The lexicon after all labels but those of these posts, and of their copies."""
        kept = np.flatnonzero(~np.isin(self._fingerprints, self._fingerprints[held_out]))
        corpus, _ = self._corpus.take(kept).distinct()
        return learn_from_labels(self._lexicon, corpus, self._labels[corpus.rows], self._constraints).lexicon

    def cross_fitted(self) -> Verdicts:
        """Each labelled post's verdict, by the lexicon that learnt from the other folds."""
        folds, verdicts = self._fingerprints % np.uint64(CROSS_FITS), Verdicts(*np.zeros((3, len(self._labels))))
        for fold in np.unique(folds):
            posts = np.flatnonzero(folds == fold)
            for column, values in zip(
                verdicts, Verdicts.of([self.without(posts).read(self._corpus.take(posts))]), strict=True
            ):
                column[posts] = values
        return verdicts
