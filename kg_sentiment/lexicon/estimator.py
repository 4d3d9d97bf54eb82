"""What an estimator that learns a lexicon offers to scikit-learn."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np
from scipy.special import logit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import SCORE_COLUMNS, Lexicon
from kg_sentiment.lexicon.probabilities import class_logits
from kg_sentiment.tables.labels import CLASS_NAMES, LabelMap, UnclearLabelsError, read_labels
from kg_sentiment.text import Posts, as_texts
from kg_sentiment.text.posts import like

# Clones share these. A copy of a graph would have a request budget and a rate limit of its own.
_SHARED = ("lexicon", "seed_lexicon", "vectors", "graph", "linker", "client")
_SIDES = {2: [-1, 1], 3: [-1, 0, 1]}  # by the number of classes
_ORDERING_POSTS = 5000
_LEAST_PROBABILITY = 1e-12


class LexiconEstimator(ClassifierMixin, TransformerMixin, BaseEstimator):
    """A classifier of posts, and a transformer into their scores. A subclass's `_fit` sets `lexicon_`.

    Attributes
    ----------
    classes_ : the two or three labels of `y`, sorted. Without such, "negative", "neutral" and "positive".
    sides_ : what each of those labels means: -1, 0 or 1. None without them.
    """

    lexicon_: Lexicon

    def fit(self, posts: Posts, y: Iterable[Any] | None = None) -> Self:
        """Learn the lexicon from the posts, and take the classes from `y`."""
        posts, y = (list(given) if isinstance(given, Iterator) else given for given in (posts, y))  # type: ignore[assignment]
        label_map = getattr(self, "label_map", None)
        self._fit(posts, _decoded(y) if label_map is None else y)
        self.classes_, self.sides_ = np.array(list(CLASS_NAMES.values()), dtype=object), None
        if y is not None and (sides := self._sides_of(as_texts(posts), np.asarray(y, object).ravel(), label_map)):
            classes = np.array(sorted(sides, key=str if len(set(map(type, sides))) > 1 else lambda label: label))
            self.classes_ = classes.astype(object) if classes.dtype.kind == "U" else classes
            self.sides_ = np.array([sides[label] for label in self.classes_.tolist()])
        return self

    def _fit(self, posts: Posts, y: Iterable[Any] | None) -> None:
        raise NotImplementedError

    def _sides_of(self, texts: list[str | None], y: np.ndarray, label_map: LabelMap | None) -> dict[Any, int]:
        """The side of each label, if there are two or three, each with a side of its own."""
        labels = list(dict.fromkeys(label for label, text in zip(y, as_texts(y), strict=True) if text))
        try:
            read = zip(labels, read_labels(labels, label_map), strict=True)
            sides = {label: int(side) for label, side in read if not np.isnan(side)}
        except UnclearLabelsError:
            if len(labels) not in _SIDES or len(y) != len(texts):
                return {}
            # Codes such as 0, 1 and 2 could mean anything, so they are ranked by how their posts score.
            members = {label: np.flatnonzero(y == label)[:_ORDERING_POSTS] for label in sorted(labels, key=str)}
            ranked = sorted(members, key=lambda label: self._scores([texts[row] for row in members[label]]).mean())
            sides = dict(zip(ranked, _SIDES[len(labels)], strict=True))
        return sides if len(set(sides.values())) == len(sides) > 1 else {}

    def decision_function(self, posts: Posts) -> Any:
        """With three classes in `y`, the log odds of each. Otherwise each post's score, above 0 if it leans positive.

        As scikit-learn requires, the sign is turned if the negative one of two classes sorts last.
        """
        check_is_fitted(self)
        if self.sides_ is None:
            return self.lexicon_.score(posts)
        if len(self.sides_) == len(CLASS_NAMES):
            return logit(self.predict_proba(posts).clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))
        if 0 not in self.sides_:
            return self._scores(posts) * self.sides_[1]
        return np.diff(self._logits(posts)).ravel()

    def predict_proba(self, posts: Posts) -> np.ndarray:
        """A column for each of `classes_`. The largest is the class that `predict` gives."""
        return softmax(self._logits(posts), axis=1)

    def predict(self, posts: Posts) -> Any:
        """Each post's class. Where classes are words, a missing post gives None."""
        check_is_fitted(self)
        if self.sides_ is None:
            return self.lexicon_.predict(posts)
        if isinstance(posts, str):
            return self.predict([posts])[0]
        texts = as_texts(posts)
        labels = self.classes_[self._logits(texts).argmax(axis=1)]
        if labels.dtype == object:
            labels[[text is None for text in texts]] = None
        return like(posts, labels, SCORE_COLUMNS[1])

    def _logits(self, posts: Posts) -> np.ndarray:
        check_is_fitted(self)
        logits = class_logits(self.lexicon_, posts)
        return logits if self.sides_ is None else logits[:, self.sides_ + 1]

    def polarity_scores(self, text: str | None) -> dict[str, float]:
        """One post's `neg`, `neu`, `pos` and `compound`, as VADER gives them."""
        check_is_fitted(self)
        return self.lexicon_.polarity_scores(text)

    def score(self, posts: Posts, y: Iterable[Any], sample_weight: Any = None) -> float:
        """Accuracy on the posts that have a label. If no label is neutral, a score above 0 counts as positive."""
        check_is_fitted(self)
        own = {} if self.sides_ is None else dict(zip(self.classes_.tolist(), self.sides_.tolist(), strict=True))
        texts, gold = as_texts(posts), read_labels(y, own or getattr(self, "label_map", None))
        if len(texts) != len(gold) or np.isnan(gold).all():
            raise InputError(f"There are {len(texts):,} posts and {np.isfinite(gold).sum():,} labels. Give one a post.")
        if (gold == 0).any():
            found = read_labels(self.lexicon_.predict(texts))
        else:
            found = np.where(self.lexicon_.score(texts) > 0, 1, -1)
        weights = np.isfinite(gold) * (1.0 if sample_weight is None else np.asarray(sample_weight))
        return float(np.average(found == gold, weights=weights))

    def transform(self, posts: Posts) -> np.ndarray:
        """The scores as one column, to be a feature of another model. A missing post gives 0."""
        check_is_fitted(self)
        return self._scores(posts).reshape(-1, 1)

    def _scores(self, posts: Posts) -> np.ndarray:
        return np.nan_to_num(np.asarray(self.lexicon_.score(posts), float))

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


def _decoded(y: Any) -> Any:
    """Meta-estimators pass on labels as an array of their ranks in sorted order, where negative comes first."""
    if isinstance(y, np.ndarray) and y.dtype.kind == "i" and np.unique(y).tolist() in ([0, 1], [0, 1, 2]):
        return np.array(_SIDES[y.max() + 1])[y]
    return y
