import itertools
import json
import pickle
import random
import re
from functools import reduce
from operator import add

import pandas as pd
import polars as pl
import pytest

from kg_sentiment import Lexicon, LexiconAdapter
from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.report import Report, make_report
from kg_sentiment.runs.analysis import Analysis, Subject
from kg_sentiment.runs.findings import Collector
from kg_sentiment.runs.slices import Slicing
from kg_sentiment.stream import Chunk
from tests.report.runs import GRAPH


@pytest.fixture(scope="module")
def adapter(posts):
    return LexiconAdapter(graph=GRAPH).fit(posts["text"])


def term_rows(report):
    return json.loads(re.search('type="application/json">(.*?)</script>', report.html, re.DOTALL)[1])


def test_chunks_and_workers_make_no_difference(adapter, posts):
    posts = pl.concat([posts, posts.head(50).with_columns(text="RT @a " + pl.col("text"))])
    slicing = Slicing("date", "label")
    collector = pickle.loads(pickle.dumps(Collector.of(adapter.adaptation_, slicing)))

    def analysis(size):
        chunks = (Chunk(rows["text"], rows, size * n) for n, rows in enumerate(posts.iter_slices(size)))
        parts = (pickle.loads(pickle.dumps(collector(chunk))) for chunk in chunks)
        return Analysis(adapter.adaptation_, reduce(add, parts), Subject("posts", None, slicing))

    whole, cut = analysis(1000), analysis(23)
    assert Report(whole).html == Report(cut).html
    assert whole.mentions.equals(cut.mentions)
    assert whole.baseline() == cut.baseline()
    assert whole.counts["repeated"] >= 50


def test_the_mix_and_the_word_shift_are_those_of_the_scores(adapter, posts):
    report, texts, prior = make_report(adapter, posts["text"]), posts["text"], Lexicon.load()
    page = str(report.chart("mix").body)
    counts = [int(count) for count in re.findall(r'title="(\d+) ', page)]
    labels = [lexicon.predict(texts).to_list() for lexicon in (adapter.lexicon_, prior)]
    assert counts == [found.count(label) for found in labels for label in ("negative", "neutral", "positive")]

    cells = re.findall(r'<td class="num">([^<]+)', str(report.chart("word_shift").body))
    difference = adapter.decision_function(texts).mean() - prior.score(texts).mean()
    assert sum(float(cell.replace("−", "-")) for cell in cells) == pytest.approx(difference, abs=0.0005 * len(cells))
    assert abs(difference) > 0.1


def test_examples_are_distinct_posts_that_use_the_term():
    posts = ["so late", "RT @a so late", "LATE again", "fed  up now", "x " * 900 + "awful" + " y" * 900, None]
    rows = {row["term"]: row for row in term_rows(make_report({"late": -1, "fed up": -2, "awful": -3}, posts))}
    assert sorted(rows["late"]["examples"]) == [["", "LATE", " again", "negative"], ["so ", "late", "", "negative"]]
    assert rows["fed up"]["examples"] == [["", "fed  up", " now", "negative"]]
    assert rows["awful"]["examples"] == [["…" + "x " * 70, "awful", " y" * 70 + "…", "negative"]]


def test_quotations_hide_private_details_and_show_plain_text():
    posts = ["Corvid Air: mail jo.b@example.org &amp;amp; call +1 (555) 010-4477, so late", "late, x?a&copy=1"]
    report = make_report({"late": -1}, posts, graph=GRAPH)
    quoted = sorted("".join(example[:3]) for example in term_rows(report)[0]["examples"])
    assert quoted == [f"Corvid Air: mail {'•' * 16} & call {'•' * 17}, so late", "late, x?a&copy=1"]
    assert report.html.count("•" * 17) == 2
    assert not re.search("jo.b|4477", report.html)


def test_the_trend_draws_nothing_across_days_with_no_posts():
    days = [f"2025-01-{day:02}" for day in (1, 2, 3, 9, 20, 21)]
    drawing = make_report({"late": -1}, ["late"] * 600, dates=days * 100).chart("by_date").body
    assert [len(points.split()) for points in re.findall('<polyline points="(.*?)"', drawing)] == [3, 2]
    assert (drawing.count("<polygon"), drawing.count("<path")) == (2, 1)


def test_a_word_for_a_group_of_people_has_the_tone_of_its_posts_beside_that_of_all():
    posts = [f"{who} {what} {n}" for n in range(20) for who, what in [("women", "bad"), *[("it", "awful bad")] * 3]]
    posts += [f"women good {n}" for n in range(10)]
    page = make_report(LexiconAdapter({"good": 2, "bad": -1, "awful": -3}, method="context").fit(posts), posts).html
    rows = re.findall(r'data-posts="(\d+)".*?data-net="(.*?)">.*?<bdi>(.*?)<', page.partition('id="people"')[2])
    assert [(name, int(count)) for count, _, name in rows] == [("All posts", 90), ("women", 30)]
    assert float(rows[0][1]) < float(rows[1][1]) < 0


def test_every_listed_term_has_its_circle():
    words = ["".join(letters) for letters in itertools.product("bcdfghjklm", repeat=3)]
    texts = [f"{word} awful" for word in words]
    adapter = LexiconAdapter(dict.fromkeys([*words, "awful"], -2), method="context").fit(texts)
    assert [bool(row["circle"]) for row in term_rows(make_report(adapter, texts))] == [True] * 1001


def test_every_path_has_a_route_of_its_own(adapter, posts):
    report = make_report(adapter, posts["text"])
    for relation in str(report.chart("relations").body).split('"relation"')[1:]:
        routes = [tuple(re.findall('"node">(.*?)<', path)) for path in relation.split("<li>")[1:]]
        assert len(set(routes)) == len(routes) > 0


def test_the_page_stays_under_five_megabytes():
    rng = random.Random(0)
    words = ["".join(rng.choices("bcdfghjklmnpqrstvwxz", k=9)) for _ in range(6000)]
    posts = [f"{'<&>' * 45} {word} {number} {'<&>' * 45}" for word in words for number in range(2)]
    report = make_report(dict.fromkeys(words, 1), posts, groups=range(len(posts)))
    assert 3e6 < len(report.html.encode()) < 5e6
    assert 1000 < len(term_rows(report)) < 2000


def test_groups_and_their_intervals():
    texts = [f"{'good' if number < 30 else 'bad'} {number}" for number in range(41)]
    frame = pd.DataFrame({"text": [*texts, None], "shop": ["a"] * 39 + [" a", None, "b"]})
    table = make_report({"good": 2, "bad": -2}, frame["text"], groups=frame["shop"]).tables["by_group"]
    assert table["group", "posts", "net_sentiment", "mean_score"].rows() == [("a", 40, 0.5, 1), ("(empty)", 1, -1, -2)]
    assert table["net_low", "net_high"].row(0) == pytest.approx((0.20, 0.72), abs=0.01)


@pytest.mark.parametrize("method", ["auto", "none", "context", "concepts", "relations", "so-pmi"])
def test_every_method_has_a_report(posts, method, tmp_path):
    report = make_report(LexiconAdapter("vader", graph=GRAPH, method=method).fit(posts["text"]), posts["text"])
    assert any(row.get("circle") for row in term_rows(report)) == (method not in ("none", "so-pmi"))
    report.chart("relations").save("relations.html")
    assert "share" in (tmp_path / "relations.html").read_text("utf-8")


@pytest.mark.parametrize("posts", [["zzyzx"], ["great"], ["!!!", "ok \ud83d good"]])
def test_a_report_on_next_to_nothing(posts, tmp_path):
    for model in (LexiconAdapter("afinn", graph=GRAPH).fit(posts), "afinn"):
        make_report(model, posts, dates=["2024-01-01"] * len(posts)).save("report.html")
        assert "1 Jan 2024" in (tmp_path / "report.html").read_text("utf-8")


def test_wrong_calls_name_their_cause(adapter):
    with pytest.raises(SettingError, match="not fitted"):
        make_report(LexiconAdapter(), ["good"])
    with pytest.raises(InputError, match="2 posts and 1 dates"):
        make_report(adapter, ["good", "bad"], dates=["2024-01-01"])
    with pytest.raises(InputError, match="is empty"):
        make_report(adapter, [None, " "])
    with pytest.raises(SettingError, match="It has mix, word_shift"):
        make_report(adapter, ["good"]).chart("by_date")
