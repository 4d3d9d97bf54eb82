import numpy as np
import polars as pl
import pytest

from kg_sentiment import LexiconAdapter, make_report
from kg_sentiment.entities import by_subtype
from kg_sentiment.entities.crosstabs import NO_THEME
from tests.linking.helpers import EXAMPLES

LEXICON = {"good": 2, "bad": -2}
TARGETS = {"bag": "topic:Bags", "meal": "topic:Meals"}
CORVID, BLUEJAY, NORTHWIND = "Corvid Air", "Bluejay Airways", "Northwind Airlines"


def tables(rows, **options):
    """`rows` has a number of distinct posts, their text and their day."""
    listed = [(text, f"2025-01-{day:02}") for count, text, day in rows for _ in range(count)]
    posts = [f"{text} {number}" for number, (text, _) in enumerate(listed)]
    adapter = LexiconAdapter(LEXICON, graph=EXAMPLES / "graph.ttl", targets=TARGETS, method="none").fit(posts)
    return make_report(adapter, posts, dates=[day for _, day in listed], **options).tables


def test_the_theme_that_sets_an_entity_apart_from_its_subtype_has_the_gap():
    usual = [(30, "good meal", 1), (10, "bad bag", 1), (20, "here", 1)]
    rows = [(count, f"{name} {text}", day) for name in (CORVID, BLUEJAY) for count, text, day in usual]
    found = tables([*rows, (60, f"{CORVID} bad bag", 1), (50, "Seattle bad meal", 1)])
    own = found["entity_by_theme"].filter(label=CORVID)
    assert own["theme", "posts", "net_sentiment"].rows() == [("Bags", 70, -1), ("Meals", 30, 1), (NO_THEME, 20, 0)]
    assert own["peers", "peer_net"].unique().rows() == [("Airline", 0.3333)]
    extra_shares, excess = np.array([70 / 120 - 10 / 60, 30 / 120 - 30 / 60, 20 / 120 - 20 / 60]), np.array([-4, 2, -1])
    assert own["gap_part"].to_list() == pytest.approx(extra_shares * excess / 3, abs=1e-4)
    assert found["themes"]["label", "posts"].rows() == [("Meals", 110), ("Bags", 80)]


@pytest.mark.parametrize("seed", range(3))
def test_the_parts_add_up_to_the_gap_and_to_the_change(seed):
    rng, words = np.random.default_rng(seed), ["good", "bad", "bag", "meal", "here"]
    texts = (f"{rng.choice([CORVID, BLUEJAY, NORTHWIND])} {' '.join(rng.choice(words, 3))}" for _ in range(40))
    found = tables([(rng.integers(1, 20), text, rng.integers(1, 5)) for text in texts])
    gaps = found["entity_by_theme"].group_by("iri").agg(net=pl.sum("gap_part") + pl.first("peer_net"))
    gaps = gaps.join(found["entities"], "iri")
    assert len(gaps) == 3
    assert gaps["net"].to_list() == pytest.approx(gaps["net_sentiment"].to_list(), abs=5e-4)
    days = found["by_date"]
    assert days["change"][1:].to_list() == pytest.approx(days["net_sentiment"].diff()[1:].to_list(), abs=2e-4)
    dated = found["entity_by_date"].group_by("iri").agg(pl.sum("posts", "negative"))
    assert sorted(dated.rows()) == sorted(found["entities"]["iri", "posts", "negative"].rows())


def test_a_newcomer_is_flagged_and_a_change_of_mood_is_not():
    calm = [(60, f"{BLUEJAY} good meal"), (40, f"{BLUEJAY} bad meal")]
    newcomer = [(10, f"{CORVID} good"), (90, f"{CORVID} bad")]
    days = [calm, calm + newcomer, [*calm, *newcomer, (50, f"{BLUEJAY} bad bag"), (50, f"{CORVID} bad bag")]]
    found = tables([(*row, day) for day, rows in enumerate(days, 1) for row in rows])
    first, second, third = found["by_date"].to_dicts()
    assert (first["change"], first["mix_entity"]) == (None, None)
    assert second["change"] == -0.5
    assert -0.5 <= second["mix_effect"] < -0.3
    assert second["mix_entity"] in (CORVID, BLUEJAY)
    assert (third["mix_effect"], third["mix_entity"]) == (0, None)
    assert third["change_themes"].startswith("Bags -")


@pytest.mark.parametrize(("count_once", "figures"), [(False, (12, 3, -0.6667)), (True, (3, 3, 0.3333))])
def test_repeats_count_each_time_or_once(count_once, figures):
    posts = [f"{CORVID} is good", f"{CORVID} was good", *(f"RT @u{n}: {CORVID} is bad" for n in range(10))]
    report = make_report(LEXICON, posts, graph=EXAMPLES / "graph.ttl", groups=["a"] * 12, count_once=count_once)
    tables = (report.tables["entities"].filter(label=CORVID), report.tables["by_group"])
    assert [table["posts", "distinct_posts", "net_sentiment"].row(0) for table in tables] == [figures] * 2
    assert len(report.tables["mentions"].filter(name=CORVID)) == report.posts["total"] == 12


def test_a_roll_up_lists_its_members_and_those_that_it_shares():
    entities = tables([(3, f"{CORVID} good", 1), (2, f"{BLUEJAY} bad", 1)])["entities"]
    rows = by_subtype(entities.with_columns(subtypes=pl.Series(["Airline; Company", "Airline"])))
    assert rows["subtype", "posts", "members", "shared_members"].rows() == [
        ("Airline", 5, f"{CORVID}; {BLUEJAY}", CORVID),
        ("Company", 3, CORVID, CORVID),
    ]
