"""The spaCy component: `nlp.add_pipe("kg_sentiment", config={"lexicon": "out"})`.

spaCy imports this module for every pipeline that it makes, so the scoring code is imported only on use.
"""

import hashlib
import os
import tempfile
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from kg_sentiment.errors import InputError, KgSentimentError

if TYPE_CHECKING:
    from kg_sentiment.lexicon import Lexicon, LexiconSource

_FILE = "lexicon.tsv"
_VERDICT = ("sentiment_score", "sentiment_label", "sentiment_matches")
_TOWARDS = ("sentiment_towards_score", "sentiment_towards_label")
# A Doc keeps its reading as plain values under this key, so that it can cross processes and go into a DocBin.
_KEY = "kg_sentiment"
_OFFSET, _STARTS, _CONTRIBUTIONS, _DIGEST = range(len(_VERDICT), len(_VERDICT) + 4)
_LEXICONS: dict[str, "Lexicon"] = {}  # by digest, for the spans of those Docs


class SentimentComponent:
    """Scores each Doc. Assign to `lexicon` to use one that is in memory; it is saved with the pipeline."""

    def __init__(self, source: "LexiconSource") -> None:
        self._source, self._digest = source, ""
        _add_extensions()
        with suppress(InputError):  # a saved pipeline names a file that may be gone, and then brings its own copy
            self.lexicon = source

    @property
    def lexicon(self) -> "Lexicon":
        if not self._digest:
            self.lexicon = self._source
        return _LEXICONS[self._digest]

    @lexicon.setter
    def lexicon(self, source: "LexiconSource") -> None:
        from kg_sentiment.lexicon import Lexicon

        lexicon = Lexicon.load(source)
        rows = (f"{term}\t{score + 0.0}\t{kind}" for term, score, kind, *_ in lexicon)
        digest = hashlib.sha256("\n".join([repr(lexicon.settings), *rows]).encode(errors="replace")).hexdigest()[:16]
        lexicon.score("")  # compiles it here, and not in each forked worker
        self._source, self._digest, _LEXICONS[digest] = lexicon, digest, lexicon

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            self._annotate(batch)
            yield from batch

    def to_disk(self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()) -> None:
        self.lexicon.save(Path(path, _FILE))

    def from_disk(self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()) -> Self:
        self.lexicon = Path(path, _FILE)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.to_disk(folder)
            return Path(folder, _FILE).read_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, _FILE).write_bytes(data)
            return self.from_disk(folder)

    def __reduce__(self) -> tuple:
        return SentimentComponent, (self._source,)

    def _annotate(self, docs: list[Doc]) -> None:
        for doc, fields in zip(docs, _read(self.lexicon, [doc.text for doc in docs]), strict=True):
            doc.user_data[_KEY] = (*fields, self._digest)


@Language.factory("kg_sentiment", default_config={"lexicon": "default"}, assigns=[f"doc._.{name}" for name in _VERDICT])
def make_component(nlp: Language, name: str, lexicon: str) -> SentimentComponent:
    return SentimentComponent(lexicon)


def _read(lexicon: "Lexicon", texts: list[str]) -> Iterator[tuple]:
    """For each text: its score, label, matches and offset, then where each contribution starts, and its size."""
    from kg_sentiment.lexicon import LABELS

    reading = lexicon.read(corpus := lexicon.tokenize(texts))
    (tokens,) = reading.contributions.nonzero()
    starts, values = corpus.starts[tokens].tolist(), reading.contributions[tokens].tolist()
    bounds = tokens.searchsorted(corpus.bounds).tolist()
    parts = list(map(slice, bounds, bounds[1:]))
    columns = (
        column.tolist() for column in (reading.scores, LABELS[reading.classes], reading.matches, reading.offsets)
    )
    return zip(*columns, (starts[part] for part in parts), (values[part] for part in parts), strict=True)


def _doc_field(field: int, doc: Doc) -> Any:
    return doc.user_data[_KEY][field] if _KEY in doc.user_data else None


def _lexicon_of(doc: Doc) -> "Lexicon | None":
    if (digest := _doc_field(_DIGEST, doc)) is None:
        return None
    if digest not in _LEXICONS:
        raise KgSentimentError("A span is scored with its Doc's lexicon. Load the pipeline that made this Doc first.")
    return _LEXICONS[digest]


def _span_field(field: int, span: Span) -> Any:
    lexicon = _lexicon_of(span.doc)
    return None if lexicon is None else next(_read(lexicon, [span.text]))[field]


def _towards_field(field: int, span: Span) -> Any:
    from kg_sentiment.entities.towards import judge_span

    if (lexicon := _lexicon_of(span.doc)) is None or not span.text:
        return None
    return judge_span(span.doc.text, span.start_char, span.end_char, lexicon)[field]


def _contribution(part: Span | Token) -> float | None:
    if (fields := part.doc.user_data.get(_KEY)) is None:
        return None
    start, end = (part.start_char, part.end_char) if isinstance(part, Span) else (part.idx, part.idx + len(part))
    return sum(fields[_CONTRIBUTIONS][bisect_left(fields[_STARTS], start) : bisect_left(fields[_STARTS], end)], 0.0)


def _add_extensions() -> None:
    for field, name in enumerate(_VERDICT):
        Doc.set_extension(name, getter=partial(_doc_field, field), force=True)
        Span.set_extension(name, getter=partial(_span_field, field), force=True)
    for field, name in enumerate(_TOWARDS):
        Span.set_extension(name, getter=partial(_towards_field, field), force=True)
    Doc.set_extension("sentiment_offset", getter=partial(_doc_field, _OFFSET), force=True)
    Span.set_extension("sentiment_contribution", getter=_contribution, force=True)
    Token.set_extension("sentiment_contribution", getter=_contribution, force=True)
