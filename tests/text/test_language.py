import pickle

import pytest

from kg_sentiment import Lexicon
from kg_sentiment.text import ENGLISH, Language, tokenize
from kg_sentiment.text.detection import other_language

FRENCH = Language.of("fr")
SPANISH_POSTS = [f"@ana el vuelo {n} llegó muy tarde y perdieron mi maleta otra vez" for n in range(20)]
ENGLISH_POSTS = [f"@ann flight {n} was very late and they lost my bag again" for n in range(20)]


def test_spelling_repairs_follow_the_language():
    assert tokenize(["dont #worstever"]).terms(0) == ["don't", "#worstever", "worst", "ever"]
    assert tokenize(["dont #worstever"], FRENCH).terms(0) == ["dont", "#worstever", "worstever"]


def test_a_language_is_one_object_whatever_its_region_or_process():
    assert Language.of("EN-gb") is ENGLISH is pickle.loads(pickle.dumps(ENGLISH))
    assert pickle.loads(pickle.dumps(FRENCH)) is Language.of("fr_CA")


@pytest.mark.parametrize(
    ("tag", "word", "negated"),
    [("es", "bueno", "no es bueno"), ("fr", "bon", "ce n'est pas bon"), ("de", "gut", "nicht gut")],
)
def test_a_lexicon_gets_the_negators_of_its_language(tag, word, negated):
    lexicon = Lexicon.from_scores({word: 2}, language=tag)
    assert lexicon.score(negated) < 0 < lexicon.score(f"not {word}")


def test_a_saved_lexicon_keeps_the_repairs_that_it_was_scored_with(tmp_path):
    path = tmp_path / "lexicon.tsv"
    Lexicon.from_scores({"super": 2}, language="fr").save(path)
    assert Lexicon.load(path).score("#superweekend") == 0
    path.write_text("# format version: 1\n# language: fr\n# scale: 2\nterm\tscore\tkind\tpinned\nsuper\t2\tword\t\n")
    Lexicon.load(path).save(tmp_path / "again.tsv")
    assert Lexicon.load(path).score("#superweekend") == Lexicon.load(tmp_path / "again.tsv").score("#superweekend") == 2


@pytest.mark.parametrize(
    ("posts", "tag", "found"),
    [
        (SPANISH_POSTS, "en", "es"),
        (ENGLISH_POSTS, "es", "en"),
        (SPANISH_POSTS, "es", None),
        (ENGLISH_POSTS, "en", None),
        (SPANISH_POSTS + ENGLISH_POSTS, "es", None),
        (SPANISH_POSTS[:3], "en", None),
        ([], "en", None),
    ],
)
def test_only_posts_that_are_plainly_in_another_language_are_called_so(posts, tag, found):
    assert other_language(tokenize(posts, Language.of(tag))) == found
