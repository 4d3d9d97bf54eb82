import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner

from kg_sentiment import Lexicon, LexiconAdapter, open_graph
from kg_sentiment.cli import main
from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.evaluate import evaluate, systems
from tests.adapt.corpora import EXAMPLES

SMALL = {"love": 3, "great": 3, "thanks": 2, "awful": -3, "angry": -3, "worst": -3}
QUICK = ("--lexicon", "afinn", "--method", "none")


def run(*arguments):
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments)], catch_exceptions=False)


def figures(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture
def sampled(posts):
    is_drawn = pl.Series(np.random.default_rng(0).permutation(len(posts)) < 120)
    return posts.with_columns(label=pl.when(is_drawn).then("label"))


@pytest.mark.parametrize("method", ["auto", "relations"])
def test_it_measures_what_adapt_would_give(posts, examples, method):
    graph = examples / "graph.ttl"
    found = evaluate(posts["text"], posts["label"], lexicons="afinn", methods=method, graph=graph)
    adapter = LexiconAdapter("afinn", method=method, graph=graph).fit(posts["text"])
    assert found.systems == ["afinn", f"afinn + {method}"]
    assert found.value("accuracy", task="three classes") == (adapter.predict(posts["text"]) == posts["label"]).mean()
    gain = found.scores.filter(measure="AUC", baseline="afinn")["gain"].item()
    assert gain == pytest.approx(found.value("AUC") - found.value("AUC", "afinn"))
    entities = found.shares.filter(scope="entity", basis="labels", share="net")
    assert dict(entities["iri", "posts"].rows()) == dict(adapter.entities_["iri", "posts"].rows())
    paths = adapter.adaptation_.paths.exact
    assert any(map(any, paths.values()))


def test_a_post_with_no_match_is_negative_for_every_system():
    found = evaluate(["love", "table", "chair", "awful"], [1, 1, -1, -1], lexicons=[SMALL, "afinn"], methods="none")
    for system in found.systems:
        assert [found.value(name, system) for name in ("positive recall", "negative recall", "coverage")] == [
            0.5,
            1,
            0.5,
        ]


def test_shares_by_group_are_corrected_towards_the_labels():
    texts, labels = ["thanks for nothing"] * 300 + ["great"] * 100, ["neg", None] * 150 + ["pos", None] * 50
    found = evaluate(texts, labels, lexicons=SMALL, methods="none", groups=["a"] * 300 + ["b"] * 99 + [None])
    net = {row[:2]: row[2] for row in found.shares.filter(share="net")["name", "basis", "value"].rows()}
    assert net["all posts", "counted"] == net["a", "counted"] == 1
    assert [net[name, "corrected"] for name in ("all posts", "a", "b")] == pytest.approx([-0.5, -1, 1], abs=0.02)


def test_without_labels_every_interval_says_that_it_covers_sampling_noise_only(posts, examples):
    found = evaluate(posts["text"], lexicons=SMALL, methods="none", graph=examples / "graph.ttl")
    assert found.scores.is_empty()
    assert set(found.shares["interval_covers"]) == {"sampling noise only"}
    assert "sampling noise only" in str(found)


def test_a_sample_that_is_not_random_is_pointed_out(posts, sampled):
    def warnings(labels):
        return evaluate(posts["text"], labels, lexicons="afinn", methods="none").warnings

    assert not warnings(sampled["label"])
    assert "no random sample" in warnings([label if label == "negative" else None for label in posts["label"]])[0]
    assert "one run of rows" in warnings([*posts["label"][:100], *[None] * 380])[0]


def test_the_papers_protocol_adapts_on_the_training_folds_only(monkeypatch):
    texts, labels, seen = [f"love w{n}" if n % 2 else f"awful w{n}" for n in range(20)], [-1, 1] * 10, []

    def spy(stream, *arguments, adapt=systems.adapt):
        seen.append({text for chunk in stream.chunks() for text in chunk.texts})
        return adapt(stream, *arguments)

    monkeypatch.setattr(systems, "adapt", spy)
    found = evaluate([*texts, "unlabelled"], [*labels, None], lexicons=SMALL, methods="context", folds=5, repeats=2)
    held_out = [sorted(set(texts) - training) for training in seen[1:]]
    for repeat in (held_out[:5], held_out[5:]):
        assert sorted(text for fold in repeat for text in fold) == sorted(texts)
        assert all([text[0] for text in fold] == list("aall") for fold in repeat)
    assert held_out[:5] != held_out[5:]
    assert all("unlabelled" in training for training in seen)
    assert found.cross_validation == (5, 2)
    assert found.scores.filter(measure="accuracy")["wilcoxon_p"].to_list() == [None, 1]


def test_wilcoxons_test_pairs_the_300_folds_by_default():
    lexicons = [{"awful": -3}, SMALL]
    found = evaluate(["love", "awful"] * 10, [1, -1] * 10, lexicons=lexicons, methods="none", protocol="paper")
    assert found.cross_validation == (10, 30)
    assert found.scores.filter(measure="accuracy")["wilcoxon_p"][1] < 1e-50


def test_the_graph_is_asked_about_each_pair_once(posts, examples, monkeypatch):
    graph, asked = open_graph(examples / "graph.ttl"), []

    def spy(pairs, max_length=3, count=graph.count_paths):
        pairs = list(pairs)
        asked.extend(pairs * (max_length == 3))
        return count(pairs, max_length)

    monkeypatch.setattr(graph, "count_paths", spy)
    evaluate(posts["text"], posts["label"], lexicons=SMALL, methods="relations", graph=graph, folds=3, repeats=1)
    assert len(asked) == len(set(asked)) > 0


def test_pandas_columns_with_different_indexes_are_refused(posts):
    table = pd.DataFrame(posts.to_dict(as_series=False))
    with pytest.raises(InputError, match="different indexes"):
        evaluate(table["text"], table["label"][::-1], lexicons=SMALL)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"labels": ["pos"]}, InputError, "2 posts and 1 labels"),
        ({"labels": [None, ""]}, InputError, "has a label"),
        ({"labels": "label"}, InputError, "list or Series"),
        ({"methods": "best"}, SettingError, "method"),
        ({"methods": "concepts"}, SettingError, "needs a graph"),
        ({"protocol": "paper"}, InputError, "cannot fill 10 folds"),
        ({"folds": 1}, SettingError, "at least 2"),
        ({"lexicons": []}, SettingError, "nothing to evaluate"),
    ],
)
def test_wrong_calls_name_their_cause(arguments, error, message):
    with pytest.raises(error, match=message):
        evaluate(["love", "awful"], **{"labels": ["pos", "neg"], "lexicons": SMALL, **arguments})


@pytest.mark.parametrize("labels", [["pos", None, "neg"], ["neu", "neu", None], ["neg", "pos", "neu"]])
def test_few_labels_and_empty_posts_still_give_a_summary(labels):
    found = evaluate(["love", "awful", " "], labels, lexicons=SMALL)
    assert "1 empty posts" in str(found).replace("\n", " ")
    assert "nan" not in f"{found}{found.to_json()}".lower()


def test_the_command_prints_what_python_returns_and_saves_it(posts, examples, tmp_path):
    result = run(examples / "posts.csv", "--lexicon", "afinn", "--out", tmp_path)
    expected = evaluate(posts["text"], posts["label"], lexicons="afinn")
    assert result.stdout == f"{expected}\n" == (tmp_path / "evaluation.txt").read_text("utf-8")
    assert pl.read_csv(tmp_path / "measures.csv")["value"].equals(expected.scores["value"])


def test_a_sample_in_its_own_file_gives_the_same_as_a_column_with_gaps(sampled, tmp_path):
    sampled.write_csv(tmp_path / "gaps.csv")
    sampled.drop("label").write_parquet(tmp_path / "all.parquet")
    sampled.drop_nulls().reverse().write_csv(tmp_path / "sample.csv", separator=";")
    apart = figures(tmp_path / "sample.csv", "--posts", tmp_path / "all.parquet", *QUICK)
    together = figures(tmp_path / "gaps.csv", *QUICK)
    assert apart["posts"] == together["posts"]
    assert apart["shares"] == [pytest.approx(row, abs=2e-6) for row in together["shares"]]
    assert "are not in" in run(tmp_path / "gaps.csv", "--posts", _first_rows(sampled, tmp_path), *QUICK).stderr


def _first_rows(table, folder):
    table.head(50).write_csv(folder / "first.csv")
    return folder / "first.csv"


def test_the_command_asks_about_ambiguous_labels(tmp_path):
    (tmp_path / "a.csv").write_text("text,label\nlove it,1\nawful,0\n")
    asked = run(tmp_path / "a.csv", *QUICK)
    assert (asked.exit_code, asked.stdout) == (1, "")
    assert '--label-map "0=negative,1=positive"' in asked.stderr
    assert figures(tmp_path / "a.csv", *QUICK, "--label-map", "0=negative,1=positive")["scores"][0]["value"] == 1


def test_the_lexicons_own_labels_are_not_taken_for_the_truth(posts, tmp_path):
    posts.drop("label").hstack(Lexicon.load("afinn").score_table(posts["text"])).write_csv(tmp_path / "scores.csv")
    assert figures(tmp_path / "scores.csv", *QUICK)["posts"]["labelled"] == 0


def test_an_entity_has_the_count_and_the_interval_of_its_table():
    posts = pl.read_csv(EXAMPLES / "posts.csv")["text"].to_list()
    posts = [None, *posts, *posts[:40], "Corvid Air was great, Bluejay Airways was awful"]
    table = LexiconAdapter(graph=EXAMPLES / "graph.ttl").fit(posts).entities_
    shares = evaluate(posts, graph=EXAMPLES / "graph.ttl").shares
    nets = shares.filter(scope="entity", share="net", system="default + auto").with_columns(pl.col("value").round(4))
    assert len(nets) > 10
    assert nets["iri", "posts", "low", "high"].sort("iri").rows() == (
        table["iri", "posts", "net_low", "net_high"].sort("iri").rows()
    )
    assert nets.sort("iri")["value"].to_list() == pytest.approx(table.sort("iri")["net_sentiment"].to_list(), abs=2e-4)
