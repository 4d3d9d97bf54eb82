"""A word space, and its files."""

import gzip
import json
import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np

from kg_sentiment.arrays import unit_rows
from kg_sentiment.errors import InputError
from kg_sentiment.induce.posts import LEFT_OUT
from kg_sentiment.induce.tagging import split_tag
from kg_sentiment.output_folder import OutputFolder, all_of
from kg_sentiment.text import tokenize
from kg_sentiment.text.scanner import IN_HASHTAG

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
VECTORS_FILE, ABOUT_FILE, DPL_FILE = "space.bin", "space.json", "dpl.tsv"
SPACE_FILES = (VECTORS_FILE, ABOUT_FILE)
MOST_TERMS = 200_000
_LONGEST_LINE = 1 << 20


@dataclass(eq=False)
class WordSpace:
    """A vector for each term, commonest first. `spacy_model` names the model whose `lemma::pos` the terms are."""

    terms: list[str]
    vectors: np.ndarray
    spacy_model: str | None = None

    def __repr__(self) -> str:
        return f"<WordSpace of {len(self.terms):,} terms, {self.vectors.shape[1]} dimensions>"

    def directions(self) -> np.ndarray:
        """The vectors at length 1, without the part that all of them share, which says only "a word"."""
        directions = unit_rows(self.vectors)
        return unit_rows(directions - directions.mean(axis=0))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the vectors in word2vec's binary format, with a note of what they are."""
        with OutputFolder(Path(folder), "WordSpace.save", SPACE_FILES, all_of(*SPACE_FILES)).replacing() as staged:
            self.write_into(staged)

    def write_into(self, empty_folder: Path) -> None:
        about = {"format_version": FORMAT_VERSION, "spacy_model": self.spacy_model}
        (empty_folder / ABOUT_FILE).write_text(json.dumps(about, indent=2) + "\n", "utf-8")
        with (empty_folder / VECTORS_FILE).open("wb") as file:
            file.write(b"%d %d\n" % self.vectors.shape)
            for term, vector in zip(self.terms, self.vectors.astype("<f4"), strict=True):
                file.write(term.encode(errors="replace") + b" " + vector.tobytes() + b"\n")

    @classmethod
    def load(cls, source: "WordSpace | str | os.PathLike[str]") -> "WordSpace":
        """Load an induction's folder, or a word2vec file: text or binary, also gzipped."""
        if isinstance(source, WordSpace):
            return source
        path = Path(source) / VECTORS_FILE if Path(source).is_dir() else Path(source)
        _about(path)  # a newer version is refused before its vectors are misread
        try:
            with cast(BinaryIO, gzip.open(path) if path.suffix == ".gz" else path.open("rb")) as file:
                rows = list(islice(_word2vec_rows(file), MOST_TERMS + 1))
            vectors = np.stack([vector for _, vector in rows[:MOST_TERMS]])
            if vectors.shape[1] < 2 or not np.isfinite(vectors).all():
                raise ValueError
        except (ValueError, EOFError, gzip.BadGzipFile):
            raise InputError(
                f"{path} is not in word2vec's format, or is cut short. Each row must be a word and as many numbers as "
                "the others. From gensim, write it with model.wv.save_word2vec_format."
            ) from None
        if len(rows) > MOST_TERMS:
            logger.info("Using the first %s words of %s.", f"{MOST_TERMS:,}", path)
        return cls(*normalize_terms(path, [word for word, _ in rows[:MOST_TERMS]], vectors))


def normalize_terms(path: Path, words: list[str], vectors: np.ndarray) -> tuple[list[str], np.ndarray, str | None]:
    """A file's terms, their vectors, and the spaCy model that tagged them, if it is known.

    Another program's words get our spelling. Of "Good" and "good" the first is kept; handles and phrases go.
    """
    if about := _about(path):
        return words, vectors, about.get("spacy_model")
    parts = [split_tag(word) for word in words]
    corpus = tokenize([word for word, _ in parts])
    is_whole = corpus.marks & IN_HASHTAG == 0
    is_single = np.bincount(corpus.posts[is_whole], minlength=len(words)) == 1
    rows: dict[str, int] = {}
    for token in np.flatnonzero(is_whole & is_single[corpus.posts] & ~np.isin(corpus.kinds, LEFT_OUT)).tolist():
        row = corpus.posts[token]
        rows.setdefault(corpus.vocabulary.terms[corpus.ids[token]] + parts[row][1], row)
    return list(rows), vectors[list(rows.values())], None


def _about(file: Path) -> dict[str, Any] | None:
    """The note beside a file of an induction's folder."""
    path = file.with_name(ABOUT_FILE)
    if file.name not in (VECTORS_FILE, DPL_FILE) or not path.exists():
        return None
    try:
        about = json.loads(path.read_bytes())
        is_newer = about["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged. Induce the lexicon again.") from None
    if is_newer:
        raise InputError(f"{path} was written by a newer kg_sentiment. Upgrade to open it.")
    return about


def _word2vec_rows(file: BinaryIO) -> Iterator[tuple[str, np.ndarray]]:
    first = file.readline(_LONGEST_LINE).removeprefix(b"\xef\xbb\xbf")
    header = first.split()
    if len(header) != 2:  # GloVe's files have no header
        yield from (_text_row(line, len(header) - 1) for line in chain([first], file) if line.strip())
        return
    count, dimensions = map(int, header)
    start = file.tell()
    try:
        _text_row(file.readline(_LONGEST_LINE), dimensions)
        is_text = True
    except ValueError:
        is_text = False
    file.seek(start)
    for _ in range(count):
        yield _text_row(file.readline(), dimensions) if is_text else _binary_row(file, dimensions)


def _text_row(line: bytes, dimensions: int) -> tuple[str, np.ndarray]:
    word, *numbers = line.rsplit(None, dimensions)
    if len(numbers) != dimensions:
        raise ValueError
    return word.decode(errors="replace"), np.array(numbers, np.float32)


def _binary_row(file: BinaryIO, dimensions: int) -> tuple[str, np.ndarray]:
    word = bytearray()
    while (byte := file.read(1)) not in (b" ", b""):
        word += byte
    return word.strip().decode(errors="replace"), np.frombuffer(file.read(4 * dimensions), "<f4", dimensions)
