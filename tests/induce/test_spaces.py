import gzip
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_sentiment import Lexicon
from kg_sentiment.errors import InputError
from kg_sentiment.induce import vectors
from kg_sentiment.induce.polarity import PolarityLexicon
from kg_sentiment.induce.space import WordSpace
from kg_sentiment.text import tokenize
from tests.induce.synthetic import assert_signs


@given(st.lists(st.lists(st.integers(0, 5), max_size=12), min_size=1, max_size=6), st.integers(1, 20))
def test_cooccurrences_equal_a_plain_count(posts, block):
    expected = np.zeros((6, 6))
    for post in posts:
        for i, word in enumerate(post):
            for j, context in enumerate(post):
                expected[word, context] += 0 < abs(i - j) <= 5
    corpus = tokenize([" ".join("abcdef"[word] for word in post) for post in posts]).with_vocabulary(list("abcdef"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vectors, "_BLOCK_TOKENS", block)
        counts = vectors.cooccurrences(corpus, 4)
    assert np.array_equal(counts.toarray(), expected[:, :4])


def test_words_of_like_contexts_are_near(inducer):
    direction = dict(zip(inducer.space_.terms, inducer.space_.directions(), strict=True))
    assert direction["good"] @ direction["great"] > max(direction["good"] @ direction[w] for w in ("bad", "report"))


def test_a_folder_loads_as_it_was_saved(inducer, folder):
    space, polarity = WordSpace.load(folder), PolarityLexicon.load(folder)
    assert space.terms == polarity.terms == inducer.space_.terms
    assert np.array_equal(space.vectors, inducer.space_.vectors)
    assert polarity.shares == pytest.approx(inducer.polarity_.shares, abs=1e-4)
    assert Lexicon.load(folder) == inducer.lexicon_
    assert_signs(Lexicon.load(folder / "dpl.tsv"))


@pytest.fixture
def keyed_vectors():
    return pytest.importorskip("gensim.models").KeyedVectors


def test_gensim_reads_our_vectors(inducer, folder, keyed_vectors):
    theirs = keyed_vectors.load_word2vec_format(folder / "space.bin", binary=True)
    assert theirs.index_to_key == inducer.space_.terms
    assert np.array_equal(theirs.vectors, inducer.space_.vectors)


@pytest.mark.parametrize("name", ["words.vec", "words.gz"])
@pytest.mark.parametrize("options", [{"binary": True}, {"binary": False}, {"write_header": False}])
def test_we_read_gensims_vectors_in_our_spelling(tmp_path, name, options, keyed_vectors):
    theirs = keyed_vectors(3)
    theirs.add_vectors(["Good", "good", "@anna", "new_york", "Città", "أَمل", "Bad::j"], np.arange(21).reshape(7, 3))
    theirs.save_word2vec_format(str(tmp_path / name), **options)
    space = WordSpace.load(tmp_path / name)
    assert space.terms == ["good", "città", "امل", "bad::j"]
    assert space.vectors[:, 0].tolist() == [0, 12, 15, 18]


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"hello",
        b"term,score\n",
        b"2 3\ngood 1 2 3\n",
        b"a 1 2\nb 1\n",
        b"a 1 nan\n",
        b"1 3\ngood \x00\x00",
        b"0 3\n",
    ],
)
def test_damaged_vectors_are_refused(tmp_path, content):
    for name, packed in (("words.txt", content), ("words.gz", gzip.compress(content)[:-9])):
        (tmp_path / name).write_bytes(packed)
        with pytest.raises(InputError, match="word2vec's format"):
            WordSpace.load(tmp_path / name)


@pytest.mark.parametrize(("note", "message"), [('{"format_version": 2}', "newer"), ("{", "damaged")])
@pytest.mark.parametrize("kind", [WordSpace, PolarityLexicon])
def test_a_newer_or_damaged_folder_is_refused(folder, tmp_path, kind, note, message):
    shutil.copytree(folder, tmp_path / "copy")
    (tmp_path / "copy/space.json").write_text(note)
    with pytest.raises(InputError, match=message):
        kind.load(tmp_path / "copy")


def test_the_authors_format(tmp_path):
    path = tmp_path / "authors.txt"
    path.write_bytes(b"good::j\t0.74,0.11,0.15\r\n\r\n=)\t0.9,0.05,0.05\r\n@mario\t0.1,0.2,0.7\r\n")
    PolarityLexicon.load(path).save(path)
    assert path.read_text() == "good::j\t0.7400,0.1100,0.1500\n'=)\t0.9000,0.0500,0.0500\n"
    assert PolarityLexicon.load(path)["=)"] == {"positive": 0.9, "negative": 0.05, "neutral": 0.05}
    path.write_text("good\t0.7,0.1,0.2\nbad\t0.1,0.9\n")
    with pytest.raises(InputError, match="line 2"):
        PolarityLexicon.load(path)
