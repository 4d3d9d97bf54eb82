import random

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from kg_sentiment.cli import main
from kg_sentiment.linking import Linker
from kg_sentiment.stream import stream_texts
from kg_sentiment.text import ENGLISH, Language, tokenize
from kg_sentiment.themes import MOST_THEMES, find_themes
from kg_sentiment.themes.clustering import ward

SUBJECTS = {
    "food": "breakfast buffet omelette pancakes bacon waffles cereal",
    "bathroom": "bathroom shower towel towels toilet bathtub faucet sink",
    "parking": "parking garage valet driveway vehicle sedan",
    "billing": "refund refunded refunds invoice deposit surcharge receipt billing",
    "network": "wifi router modem bandwidth password browser",
    "noise": "noise drilling siren barking snoring banging",
}
OPINIONS = "awful great terrible amazing ridiculous lovely".split()


def hotel_posts(size=900):
    """Synthetic reviews, each on one subject, with a name, an opinion and filler."""
    draw = random.Random(0)
    posts = []
    for _ in range(size):
        first, second = draw.sample(draw.choice(list(SUBJECTS.values())).split(), 2)
        opening = draw.choice(["the hotel", "at Zorbinn", "honestly", "we think", "yesterday", "our hotel"])
        posts.append(f"{opening} the {first} and the {second} were {draw.choice(OPINIONS)}")
    return posts


def themes_of(posts, targets=None, language=ENGLISH):
    links = Linker(None, targets).link_corpus(stream_texts(posts).in_language(language))
    return find_themes(tokenize(posts, language).distinct()[0], links)


@pytest.fixture(scope="module")
def themes():
    return themes_of(hotel_posts())


def test_each_subject_is_one_theme(themes):
    subject_of = {word: subject for subject, words in SUBJECTS.items() for word in words.split()}
    pairs = {(subject_of[name.removesuffix("*")], theme) for name, theme in themes.items()}
    assert len(pairs) == len(SUBJECTS) == len(set(themes.values())) <= MOST_THEMES
    assert len(themes) > 30


def test_a_label_is_made_of_the_themes_own_terms(themes):
    for theme in set(themes.values()):
        for word in theme.removeprefix("topic:").lower().split(", "):
            assert any(word.startswith(name.removesuffix("*")) for name in themes if themes[name] == theme)


def test_inflections_become_a_stem_only_where_it_matches_no_other_word(themes):
    assert "refund*" in themes
    with_other_word = themes_of([*hotel_posts(), "Refundo is near", "we like Refundo"])
    assert {"refund", "refunds", "refunded"} <= with_other_word.keys()


def test_what_the_users_targets_match_is_left_to_them():
    assert not {"wifi", "router"} & themes_of(hotel_posts(), ["wifi", "router"]).keys()


def test_repeats_change_nothing(themes):
    assert themes_of([*hotel_posts(), *["RT @ann: " + hotel_posts()[0]] * 300]) == themes


@pytest.mark.parametrize("posts", [[], [None, ""], ["😀 123"] * 3, ["bag"] * 50, hotel_posts(12)], ids=len)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_too_few_posts_have_no_themes(posts):
    assert themes_of(posts) == {}


def test_rare_words_among_everyday_posts_make_no_theme():
    everyday = [f"I think we can do it in {n}" for n in range(8000)]
    assert themes_of([*hotel_posts(90), *everyday]) == {} != themes_of(hotel_posts(90))


def test_a_language_without_word_vectors_has_no_themes():
    assert themes_of(hotel_posts(), language=Language.of("fi")) == {}


@settings(max_examples=25)
@given(st.integers(0, 1000), st.integers(1, 6))
def test_a_weight_in_wards_method_is_so_many_copies(seed, n_clusters):
    draw = np.random.default_rng(seed)
    points, weights = draw.normal(size=(12, 3)), draw.integers(1, 5, 12)
    expected = fcluster(linkage(points.repeat(weights, axis=0), "ward"), n_clusters, "maxclust")[weights.cumsum() - 1]
    found = ward(points, weights, n_clusters)
    assert np.array_equal(found[:, None] == found, expected[:, None] == expected)


def run(command, posts, out, *options):
    file = out.with_suffix(".txt")
    file.write_text("\n".join(posts))
    done = CliRunner().invoke(main, [command, str(file), "--out", str(out), *map(str, options)])
    assert done.exit_code == 0, done.output
    mentions = pl.read_csv(out / "mentions.csv", infer_schema=False).filter(pl.col("iri").str.starts_with("topic:"))
    return mentions.select("post", "start", "end", "iri")


def test_the_file_of_themes_gives_their_mentions_again_and_can_be_edited(tmp_path):
    posts, out, file = hotel_posts(), tmp_path / "out", tmp_path / "out" / "themes.tsv"
    found = run("adapt", posts, out, "--teacher", "none")
    assert set(found["iri"]) == set(pl.read_csv(file, separator="\t")["target"]) != set()
    assert "topic:" not in (out / "entities.csv").read_text()
    assert run("adapt", posts, tmp_path / "again", "--teacher", "none", "--targets", file).equals(found)

    file.write_text(edited := "name\ttarget\ntowel*\ttopic:Linen\n")
    expected = sum(post.count("towel") for post in posts)
    assert (
        run("adapt", posts, out, "--teacher", "none", "--targets", file)["iri"].to_list() == ["topic:Linen"] * expected
    )
    assert file.read_text() == edited
    later = run("report", ["no towels", "slow wifi"], tmp_path / "later", "--lexicon", out)
    assert later.rows() == [("1", "3", "9", "topic:Linen")]
