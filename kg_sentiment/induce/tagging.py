"""Terms as `lemma::pos`, by a spaCy model."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from kg_sentiment.errors import MissingExtraError, SettingError
from kg_sentiment.progress import progress
from kg_sentiment.text import Corpus, Token, Vocabulary, tokenize

if TYPE_CHECKING:
    from spacy.language import Language

SEPARATOR = "::"
# The authors' letters. Other parts of speech keep spaCy's name.
_CONTENT_TAGS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "j", "ADV": "r"}


def split_tag(term: str) -> tuple[str, str]:
    """A term's word, and its tag with the separator, if it has one.

    >>> split_tag("good::j"), split_tag(":)")
    (('good', '::j'), (':)', ''))
    """
    word, separator, tag = term.rpartition(SEPARATOR)
    return (word, separator + tag) if word and tag.isalpha() else (term, "")


def is_content(term: str) -> bool:
    """Whether a term is a noun, verb, adjective or adverb, or has no tag, as faces and hashtags have none."""
    return split_tag(term)[1].removeprefix(SEPARATOR) in ("", *_CONTENT_TAGS.values())


def check_tags(terms: list[str], spacy_model: str | None) -> None:
    """Refuse terms that posts would never match, being tagged where the posts are not, or the other way round."""
    is_tagged = any(term.endswith(("::n", "::v", "::j")) for term in terms)
    if is_tagged and not spacy_model:
        raise SettingError("The terms have the form lemma::pos. Name the spaCy model that is to tag the posts.")
    if spacy_model and not is_tagged:
        raise SettingError("The terms are plain words, not lemma::pos. Leave out the spaCy model.")


@cache
def _pipeline(model: str) -> "Language":
    try:
        import spacy
    except ImportError:
        raise MissingExtraError("Tagging words", "spacy") from None
    try:
        return spacy.load(model, exclude=["parser", "ner"])
    except OSError:
        raise SettingError(
            f"spaCy has no model {model!r}. Name a model's folder, or install one: python -m spacy download {model}"
        ) from None


class Tagger:
    """Names each word of a corpus `lemma::pos`. One that the model cuts in two, such as "don't", stays as it is."""

    def __init__(self, model: str) -> None:
        self._nlp = _pipeline(model)

    def __call__(self, corpus: Corpus) -> Corpus:
        numbers = {(term, ""): number for number, term in enumerate(corpus.vocabulary.terms)}
        ids, is_word = corpus.ids.copy(), corpus.kinds == Token.WORD
        texts = ((text or "")[: self._nlp.max_length].encode(errors="replace").decode() for text in corpus.texts)
        for post, doc in enumerate(progress(self._nlp.pipe(texts), desc="Tagging", total=len(corpus), unit=" posts")):
            tagged = {(word.idx, word.idx + len(word)): word for word in doc if word.pos_}
            for token in range(corpus.bounds[post], corpus.bounds[post + 1]):
                if is_word[token] and (word := tagged.get((corpus.starts[token], corpus.ends[token]))) is not None:
                    key = word.lemma_ or word.text, SEPARATOR + _CONTENT_TAGS.get(word.pos_, word.pos_.lower())
                    ids[token] = numbers.setdefault(key, len(numbers))
        # Lemmas get the spelling of terms, which merges some of them.
        tagged_keys = list(numbers)[len(corpus.vocabulary) :]
        lemmas = tokenize([lemma for lemma, _ in tagged_keys], corpus.language)
        terms = corpus.vocabulary.terms + ["_".join(lemmas.terms(i)) + tag for i, (_, tag) in enumerate(tagged_keys)]
        return replace(corpus, vocabulary=Vocabulary.of(terms), ids=ids).with_vocabulary(list(dict.fromkeys(terms)))
