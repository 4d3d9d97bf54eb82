"""The paper's supervised classifier: scikit-learn transformers from posts to features, and a pipeline of them.

The paper averages one cosine kernel for each kind of feature. Each transformer here gives rows of length 1, so a
linear SVM on the blocks side by side is the same model.
"""

import os
from dataclasses import replace
from typing import Any, Self, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, normalize
from sklearn.svm import LinearSVC
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from kg_sentiment.arrays import unit_rows
from kg_sentiment.errors import SettingError
from kg_sentiment.induce.polarity import PolarityLexicon
from kg_sentiment.induce.space import WordSpace
from kg_sentiment.induce.tagging import Tagger, check_tags, is_content
from kg_sentiment.lexicon import Lexicon, LexiconSource
from kg_sentiment.text import Corpus, Posts, Token, Vocabulary, as_texts, in_chunks, tokenize

PathName: TypeAlias = str | os.PathLike[str]
_PLACEHOLDERS = {Token.HANDLE: "@", Token.NUMBER: "0"}


class PostFeatures(TransformerMixin, BaseEstimator):
    """What the transformers share: posts go in, and are tokenised chunk by chunk."""

    def transform(self, posts: Posts) -> Any:
        check_is_fitted(self)
        blocks = [self._rows(tokenize(chunk)) for chunk in in_chunks(posts)] or [self._rows(tokenize([]))]
        return sparse.vstack(blocks, format="csr") if sparse.issparse(blocks[0]) else np.vstack(blocks)

    def fit_transform(self, posts: Posts, y: Any = None, **_: Any) -> Any:
        texts = as_texts(posts)  # a generator can be read only once
        return self.fit(texts, y).transform(texts)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.target_tags.required = True, False, False
        return tags

    def _rows(self, corpus: Corpus) -> Any:
        raise NotImplementedError


class BagOfWords(PostFeatures):
    """BoW: which terms a post holds. All handles count as one term, and so do all numbers."""

    def fit(self, posts: Posts, y: Any = None) -> Self:
        chunks = (_anonymous(tokenize(chunk)).vocabulary.terms for chunk in in_chunks(posts))
        self.terms_ = sorted({term for names in chunks for term in names})
        return self

    def _rows(self, corpus: Corpus) -> sparse.csr_array:
        rows = _anonymous(corpus).with_vocabulary(self.terms_).term_counts().sign()
        return normalize(rows) if len(corpus) else rows


class SummedVectors(PostFeatures):
    """The sum of a post's vectors. Of `lemma::pos` terms, only nouns, verbs, adjectives and adverbs count."""

    def _keep(self, terms: list[str], vectors: np.ndarray, spacy_model: str | None) -> Self:
        check_tags(terms, spacy_model)
        is_kept = [is_content(term) for term in terms]
        self.terms_ = [term for term, kept in zip(terms, is_kept, strict=True) if kept]
        self.vectors_, self.spacy_model_ = vectors[is_kept], spacy_model
        return self

    def _rows(self, corpus: Corpus) -> np.ndarray:
        terms = Tagger(self.spacy_model_)(corpus) if self.spacy_model_ else corpus
        return unit_rows(terms.with_vocabulary(self.terms_).term_counts() @ self.vectors_)


class SpaceFeatures(SummedVectors):
    """WS (a skip-gram space) or LSA. `space` is a `WordSpace`, an induction's folder or a word2vec file."""

    def __init__(self, space: WordSpace | PathName, spacy_model: str | None = None) -> None:
        self.space = space
        self.spacy_model = spacy_model

    def fit(self, posts: Posts = (), y: Any = None) -> Self:
        space = WordSpace.load(self.space)
        return self._keep(space.terms, space.directions(), self.spacy_model or space.spacy_model)


class PolarityFeatures(SummedVectors):
    """DPL or LDPL. `polarity` is a `PolarityLexicon`, an induction's folder or a file in the authors' format."""

    def __init__(self, polarity: PolarityLexicon | PathName, spacy_model: str | None = None) -> None:
        self.polarity = polarity
        self.spacy_model = spacy_model

    def fit(self, posts: Posts = (), y: Any = None) -> Self:
        polarity = PolarityLexicon.load(self.polarity)
        return self._keep(polarity.terms, polarity.shares, self.spacy_model or polarity.spacy_model)


class LexiconFeatures(PostFeatures):
    """SBJ, STX or any other lexicon: a post's sums of strong and weak, positive and negative terms, after negation."""

    def __init__(self, lexicon: LexiconSource = "default") -> None:
        self.lexicon = lexicon

    def fit(self, posts: Posts = (), y: Any = None) -> Self:
        self.lexicon_ = Lexicon.load(self.lexicon).with_settings(decision_rule="sum", length_damping=0.0)
        return self

    def _rows(self, corpus: Corpus) -> np.ndarray:
        values = self.lexicon_.read(corpus).contributions / self.lexicon_.settings.scale
        cells = 5 * corpus.posts + 2 * (values < 0) + (abs(values) > 0.5)
        sums = np.bincount(cells, abs(values), 5 * len(corpus)).reshape(-1, 5).astype(float)
        sums[:, -1] = 1  # without a constant, one faint term would have the same direction as ten
        return unit_rows(sums)


def sentiment_classifier(*features: PostFeatures, cost: float = 1.0) -> Pipeline:
    """A linear SVM on any mix of features, with classes weighted equally. `cost` is its C on the averaged kernel."""
    if not features:
        raise SettingError("A classifier needs features, such as sentiment_classifier(BagOfWords()).")
    svm = LinearSVC(C=cost / len(features), class_weight="balanced", dual=True, tol=0.01, random_state=0)
    return Pipeline([("posts", FunctionTransformer(as_texts)), ("features", make_union(*features)), ("svm", svm)])


def _anonymous(corpus: Corpus) -> Corpus:
    vocabulary = corpus.vocabulary
    names = [
        _PLACEHOLDERS.get(kind, term) for term, kind in zip(vocabulary.terms, vocabulary.kinds.tolist(), strict=True)
    ]
    return replace(corpus, vocabulary=Vocabulary.of(names))
