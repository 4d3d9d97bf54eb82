"""Count kg_sentiment/text/english.tsv from English posts, one a line: python recipes/english_words.py FILE.gz..."""

import gzip
import re
import sys
from pathlib import Path

import numpy as np

from kg_sentiment.text import Token, tokenize
from kg_sentiment.text.scanner import CAPITALISED, IN_HASHTAG, STRETCHED

TARGET = Path(__file__).parent.parent / "kg_sentiment" / "text" / "english.tsv"
LEAST_USES = 5


def read_posts(paths: list[str]) -> list[str]:
    """The distinct posts of gzipped text files: a retweet or a bot's template counts once."""
    posts = [post for path in paths for post in gzip.decompress(Path(path).read_bytes()).decode().split("\n")]
    _, firsts = np.unique(tokenize(posts).fingerprints(), return_index=True)
    return [posts[post] for post in np.sort(firsts)]


def main(paths: list[str]) -> None:
    corpus = tokenize(read_posts(paths))
    terms = corpus.vocabulary.terms

    def count(tokens: np.ndarray) -> np.ndarray:
        return np.bincount(corpus.ids[tokens], minlength=len(terms))

    uses = count((corpus.kinds == Token.WORD) & (corpus.marks & (IN_HASHTAG | STRETCHED) == 0))
    as_handle = dict(zip(terms, count(corpus.kinds == Token.HANDLE).tolist(), strict=True))
    tells = corpus.is_case_informative()
    shares = (count(tells & (corpus.marks & CAPITALISED > 0)) + 0.25) / (count(tells) + 0.5)
    zipfs = np.log10(1e9 * np.maximum(uses, 1) / uses.sum())
    rows = [
        f"{terms[i]}\t{zipfs[i]:.2f}\t{shares[i]:.2f}\n"
        for i in sorted(np.flatnonzero(uses >= LEAST_USES), key=lambda i: (-uses[i], terms[i]))
        # A string seen mostly after an @ is somebody's user name.
        if re.fullmatch(r"[a-z]+('[a-z]+)?", terms[i]) and as_handle.get("@" + terms[i], 0) < uses[i]
    ]
    TARGET.write_text("word\tzipf\tcapitalised\n" + "".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
