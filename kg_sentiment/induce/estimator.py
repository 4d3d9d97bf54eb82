"""`LexiconInducer`: the whole induction, with scikit-learn's conventions."""

import logging
import os
from collections.abc import Collection, Iterable
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.induce import labels
from kg_sentiment.induce.labels import Labelling
from kg_sentiment.induce.polarity import PolarityLexicon, polarity_shares
from kg_sentiment.induce.posts import TrainingPosts, training_posts
from kg_sentiment.induce.space import DPL_FILE, MOST_TERMS, SPACE_FILES, WordSpace
from kg_sentiment.induce.strengths import scoring_lexicon
from kg_sentiment.induce.tagging import Tagger, check_tags, split_tag
from kg_sentiment.induce.vectors import DIMENSIONS, commonest_terms, lsa_vectors, scaled_min_count, skipgram_vectors
from kg_sentiment.lexicon import Lexicon, LexiconSource
from kg_sentiment.lexicon.estimator import LexiconEstimator
from kg_sentiment.output_folder import OutputFolder, all_of
from kg_sentiment.stream import stream_texts
from kg_sentiment.text import ENGLISH, Corpus, Language, Posts, as_texts, tokenize
from kg_sentiment.text.detection import other_language, reads_as
from kg_sentiment.text.language import named_language

logger = logging.getLogger(__name__)

SPACES = ("lsa", "skipgram")
_MIN_TERMS = 10
_MOST_DIMENSIONS = 2000
_LEAST_COVERAGE = 0.25
_LANGUAGE_SAMPLE = 5000  # posts


class LexiconInducer(LexiconEstimator):
    """Induces a Distributional Polarity Lexicon from raw posts, in any language.

    Castellucci, Croce and Basili: build a word space, label posts by their emoticons, train linear SVMs on the
    labelled posts, and apply them to single words.

    Parameters
    ----------
    space : "lsa" or "skipgram"
    vectors : a `WordSpace`, an induction's folder or a word2vec file, to use instead of learning a space
    language : a code such as "it". It selects the negators and spelling repairs; by default it is detected.
    spacy_model : the name of a spaCy model, to learn `lemma::pos` terms instead of words
    positive_markers, negative_markers : faces, hashtags or words that replace the usual faces
    neutral_markers : those that replace the usual mark of a neutral post, a link at its end; `[]` for two classes
    seed_lexicon : a lexicon that labels the posts, instead of markers
    min_count : how often a term must occur; by default from 2 to 50, by the size of the corpus
    dimensions, epochs : the size of the space, and skip-gram's passes over the posts

    Attributes
    ----------
    lexicon_ : the ordinary `Lexicon`, which `predict` and `decision_function` use
    polarity_ : the paper's three-way `PolarityLexicon`
    space_ : the `WordSpace`
    label_counts_ : how many distinct posts each class had
    """

    def __init__(
        self,
        space: str = "lsa",
        *,
        vectors: WordSpace | str | os.PathLike[str] | None = None,
        language: str | None = None,
        spacy_model: str | None = None,
        positive_markers: Collection[str] | None = None,
        negative_markers: Collection[str] | None = None,
        neutral_markers: Collection[str] | None = None,
        seed_lexicon: "LexiconSource | None" = None,
        min_count: int | None = None,
        dimensions: int = DIMENSIONS,
        epochs: int = 10,
    ) -> None:
        self.space = space
        self.vectors = vectors
        self.language = language
        self.spacy_model = spacy_model
        self.positive_markers = positive_markers
        self.negative_markers = negative_markers
        self.neutral_markers = neutral_markers
        self.seed_lexicon = seed_lexicon
        self.min_count = min_count
        self.dimensions = dimensions
        self.epochs = epochs

    def _fit(self, posts: Posts, y: Iterable[Any] | None) -> None:
        """Labels in `y`, which may have gaps, take the place of markers and seeds."""
        self._check_settings()
        space = None if self.vectors is None else WordSpace.load(self.vectors)
        spacy_model = self.spacy_model or (space.spacy_model if space else None)
        if space:
            check_tags(space.terms, spacy_model)
        training, labelling = self._label(posts, y, Tagger(spacy_model) if spacy_model else None)
        min_count = self.min_count or scaled_min_count(len(training.terms.ids))
        words = commonest_terms(training.words, min_count, MOST_TERMS)
        if space:
            words = list(dict.fromkeys([*words, *(split_tag(term)[0] for term in space.terms)]))
        space = replace(space or self._learn_space(training.terms, min_count), spacy_model=spacy_model)

        logger.info("Training the polarity model.")
        unmarked = training.terms.filter_tokens(training.matches < 0).with_vocabulary(space.terms)
        if len(unmarked.ids) < _LEAST_COVERAGE * (training.matches < 0).sum():
            raise InputError(
                f"The word space knows only {len(unmarked.ids):,} of the posts' {len(training.terms.ids):,} tokens. "
                + ("Lower the minimum count." if self.vectors is None else "Are the vectors of another language?")
            )
        shares = polarity_shares(space, unmarked, labelling.classes, labelling.weights)
        self.space_, self.polarity_ = space, PolarityLexicon(space.terms, shares, spacy_model)
        self.lexicon_ = scoring_lexicon(training, words, self.polarity_, labelling)
        self.label_counts_ = labels.class_counts(labelling.classes)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write `lexicon.tsv`, `dpl.tsv` and the word space."""
        check_is_fitted(self)
        with induction_folder(Path(folder)).replacing() as staged:
            self.lexicon_.save(staged / "lexicon.tsv")
            self.polarity_.save(staged / DPL_FILE)
            self.space_.write_into(staged)

    def _check_settings(self) -> None:
        if self.space not in SPACES:
            raise SettingError(f"There is no word space {self.space!r}. Use {' or '.join(SPACES)}.")
        if self.vectors is not None and self.space != SPACES[0]:
            raise SettingError(f"Given vectors take the place of the {self.space} space. Leave one of the two out.")
        for name, least in (("min_count", 1), ("dimensions", 2), ("epochs", 1)):
            value = getattr(self, name)
            if not (isinstance(value, Integral) and least <= int(value)) and (name, value) != ("min_count", None):
                raise SettingError(f"{name} is {value!r}; it must be a whole number of at least {least}.")
        if self.dimensions > _MOST_DIMENSIONS:
            raise SettingError(f"dimensions is {self.dimensions:,}, and the limit is {_MOST_DIMENSIONS:,}.")
        if self.seed_lexicon is not None and (self.positive_markers or self.negative_markers or self.neutral_markers):
            raise SettingError("Posts are labelled by markers or by a seed lexicon, not both. Leave one out.")

    def _label(self, posts: Posts, y: Iterable[Any] | None, tagger: Tagger | None) -> tuple[TrainingPosts, Labelling]:
        markers = None
        seeds = Lexicon.load(self.seed_lexicon) if self.seed_lexicon is not None and y is None else None
        texts = as_texts(posts)
        language = _language_of(texts, seeds) if self.language is None else named_language(self.language)
        stream = stream_texts(texts).in_language(language)
        if y is not None:
            given = labels.given_classes(y)
            training = training_posts(stream, Lexicon(()), tagger)
            classes = labels.usable_classes(labels.majority_classes(given, training.originals), "labels")
        elif seeds is not None:
            training = training_posts(stream, seeds, tagger)
            training.matches[:] = -1  # unlike markers, seeds are the posts' own words, and are not stripped
            is_neutral = training.markers.ends_in_link & (self.neutral_markers is None)
            classes = labels.usable_classes(labels.seed_classes(training.markers, is_neutral), "seeds")
        else:
            markers = labels.marker_lexicon(self.positive_markers, self.negative_markers, self.neutral_markers)
            training = training_posts(stream, markers, tagger)
            is_neutral = training.markers.ends_in_link & (self.neutral_markers is None)
            is_neutral[training.words.posts[np.isin(training.matches, np.flatnonzero(markers.scores == 0))]] = True
            classes = labels.usable_classes(labels.marker_classes(training.markers, is_neutral), "markers")
        weights = labels.balanced_weights(classes, training.markers.emoji if markers else None)
        return training, Labelling(classes, weights, markers, seeds)

    def _learn_space(self, posts: Corpus, min_count: int) -> WordSpace:
        terms = commonest_terms(posts, min_count, MOST_TERMS)
        if len(terms) < _MIN_TERMS:
            raise InputError(
                f"Only {len(terms)} terms occur {min_count} times or more: too few for a word space. "
                "Give more posts, or lower the minimum count."
            )
        logger.info(f"Learning the vectors of {len(terms):,} terms ({self.space}).")
        if self.space == "lsa":
            return WordSpace(terms, lsa_vectors(posts.with_vocabulary(terms), self.dimensions))
        return WordSpace(terms, skipgram_vectors(posts.with_vocabulary(terms), self.dimensions, self.epochs))


def induction_folder(path: Path, inputs: Collection[Path] = ()) -> OutputFolder:
    names = ("lexicon.tsv", DPL_FILE, *SPACE_FILES)
    return OutputFolder(path, "induce", names, all_of(*names), inputs)


def _language_of(texts: list[str | None], seeds: Lexicon | None) -> Language:
    sample = tokenize(texts[:: len(texts) // _LANGUAGE_SAMPLE + 1])
    if reads_as(sample, ENGLISH):
        return ENGLISH
    language = Language.of(
        seeds.settings.language if seeds and seeds.language is not ENGLISH else other_language(sample) or "und"
    )
    logger.info("The posts are read as %r, not as English. If that is wrong, name their language.", language.tag)
    return language
