"""What an estimator that learns a lexicon offers to scikit-learn."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import SCORE_COLUMNS, Lexicon
from kg_sentiment.tables.labels import CLASS_NAMES, read_labels
from kg_sentiment.text import Posts, as_texts

# Clones share these. A copy of a graph would have a request budget and a rate limit of its own.
_SHARED = ("lexicon", "seed_lexicon", "vectors", "graph", "linker", "client")


class LexiconEstimator(ClassifierMixin, TransformerMixin, BaseEstimator):
    """A classifier of posts, and a transformer into their scores. A subclass's `fit` sets `lexicon_`."""

    lexicon_: Lexicon

    @property
    def classes_(self) -> np.ndarray:
        check_is_fitted(self)
        return np.array(list(CLASS_NAMES.values()), dtype=object)

    def decision_function(self, posts: Posts) -> Any:
        """Each post's score, above 0 if it leans positive."""
        check_is_fitted(self)
        return self.lexicon_.score(posts)

    def predict(self, posts: Posts) -> Any:
        """Each post's label: "positive", "negative" or "neutral"."""
        check_is_fitted(self)
        return self.lexicon_.predict(posts)

    def polarity_scores(self, text: str | None) -> dict[str, float]:
        """One post's `neg`, `neu`, `pos` and `compound`, as VADER gives them."""
        check_is_fitted(self)
        return self.lexicon_.polarity_scores(text)

    def score(self, posts: Posts, y: Iterable[Any], sample_weight: Any = None) -> float:
        """Accuracy on the posts that have a label. If no label is neutral, a score above 0 counts as positive."""
        texts, gold = as_texts(posts), read_labels(y)
        if len(texts) != len(gold) or np.isnan(gold).all():
            raise InputError(f"There are {len(texts):,} posts and {np.isfinite(gold).sum():,} labels. Give one a post.")
        if (gold == 0).any():
            found = read_labels(self.predict(texts))
        else:
            found = np.where(self.decision_function(texts) > 0, 1, -1)
        weights = np.isfinite(gold) * (1.0 if sample_weight is None else np.asarray(sample_weight))
        return float(np.average(found == gold, weights=weights))

    def transform(self, posts: Posts) -> np.ndarray:
        """The scores as one column, to be a feature of another model. A missing post gives 0."""
        return np.nan_to_num(np.asarray(self.decision_function(posts), float)).reshape(-1, 1)

    def fit_transform(self, posts: Posts, y: Any = None) -> np.ndarray:
        posts = list(posts) if isinstance(posts, Iterator) else posts  # they are read twice
        return self.fit(posts, y).transform(posts)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(SCORE_COLUMNS[:1], dtype=object)

    def __sklearn_clone__(self) -> Self:
        settings = self.get_params(deep=False)
        twin = type(self)(
            **{key: value if key in _SHARED else clone(value, safe=False) for key, value in settings.items()}
        )
        return twin.set_output(**getattr(self, "_sklearn_output_config", {}))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.target_tags.required = True, False, False
        return tags
