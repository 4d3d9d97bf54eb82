import shutil
from contextlib import contextmanager

import polars as pl
import pytest
from playwright.sync_api import sync_playwright

from kg_sentiment import LexiconAdapter
from kg_sentiment.explain import explain_post, explain_term
from kg_sentiment.report import make_report
from tests.programs import require
from tests.report.runs import GRAPH, MARKUP, run


@pytest.fixture(scope="module")
def browser():
    require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def opened(browser, path, width=1200):
    """The page, which must not complain, open a dialog, ask for anything or scroll sideways."""
    page, troubles = browser.new_page(viewport={"width": width, "height": 800}, offline=True), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda found: troubles.append(found))
    page.on("request", lambda request: troubles.append(request.url))
    page.goto(path.as_uri())
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert troubles == [path.as_uri()]
    page.close()


def shown_terms(page):
    return page.locator("#term-table tbody th").all_text_contents()


def check_search_and_choice(page, folder, term):
    changes = pl.read_csv(folder / "changes.csv")
    page.fill("#search", f" {term[:3].upper()}")
    assert 0 < len(shown_terms(page)) < len(changes)
    assert all(term[:3] in shown.lower() for shown in shown_terms(page))
    page.locator("#term-table").get_by_role("button", name=term, exact=True).click()
    detail = page.locator("#detail")
    assert changes.filter(term=term)["reason"].item() in detail.inner_text()
    assert {mark.lower() for mark in detail.locator("mark").all_text_contents()} == {term}
    assert detail.locator(".labels text").count() == 12
    assert term not in detail.locator(".labels text").all_text_contents()


@pytest.mark.parametrize("width", [1200, 320])
def test_search_and_choice(browser, adapted, width):
    with opened(browser, adapted / "report.html", width) as page:
        for section in ("mix", "changes", "trend", "groups", "words", "entities", "relations"):
            assert page.locator(f"#{section}").is_visible()
        check_search_and_choice(page, adapted, "help")
        page.fill("#search", "no such term")
        assert shown_terms(page) == []
        assert "No term" in page.inner_text("#detail")
        page.fill("#search", "")
        page.select_option("#rule", "name")
        assert "Happy Skies" in shown_terms(page)
        assert "help" not in shown_terms(page)
        highlight = page.locator(".highlights button").last
        highlight.click()
        assert page.inner_text("#detail bdi") == highlight.inner_text()


def test_keyboard_alone(browser, adapted):
    with opened(browser, adapted / "report.html") as page:
        page.focus("#search")
        page.keyboard.type("e")
        for key in ("Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowUp"):
            page.keyboard.press(key)
        assert page.inner_text("#detail bdi") == page.inner_text(":focus") == shown_terms(page)[1]
        page.keyboard.press("Tab")
        assert page.locator("#term-table :focus").count() == 0


def test_markup_in_any_cell_shows_as_text(browser, tmp_path, posts):
    extra = pl.DataFrame({"text": [f"zorbly awful {markup}" for markup in MARKUP], "label": MARKUP})
    pl.concat([posts, extra], how="diagonal").rename({"label": "<b>kind"}).write_csv("<i>.csv")
    pl.DataFrame({"name": ["gate"], "target": ["<u>gates"]}).write_csv("targets.tsv", separator="\t")
    run("adapt", "<i>.csv", "--out", "out", "--group-column", "<b>kind", "--targets", "targets.tsv")
    with opened(browser, tmp_path / "out" / "report.html", 320) as page:
        page.fill("#search", "zorbly")
        assert set(page.locator(".examples li > span").all_text_contents()) == set(extra["text"])
        assert set(MARKUP) < set(page.locator("#groups bdi").all_text_contents())
        assert page.title() == "Sentiment in <i>.csv"
        assert (page.locator("img, u").count(), page.locator("script").count()) == (0, 2)


def test_the_page_cannot_fetch_or_run_other_scripts(browser, adapted):
    page = browser.new_page(offline=True)
    page.goto((adapted / "report.html").as_uri())
    refused = page.evaluate(
        """() => new Promise((resolve) => {
            const seen = new Set();
            document.addEventListener("securitypolicyviolation", (event) => {
                if (seen.add(event.effectiveDirective).size === 2) resolve([...seen].sort());
            });
            document.body.append(Object.assign(document.createElement("script"), { text: "1" }));
            fetch("data:,").catch(() => {});
            setTimeout(() => resolve([...seen]), 5000);
        })"""
    )
    assert refused == ["connect-src", "script-src-elem"]


def test_what_a_notebook_shows(browser, tmp_path, posts):
    texts = [*posts["text"], *(f"zorbly awful {markup}" for markup in MARKUP)]
    adapter = LexiconAdapter(method="context").fit(texts)
    report = make_report(adapter, texts)
    shown = [explain_post(adapter, texts[-2]), explain_term(adapter, "zorbly", texts), *report.charts.values(), report]
    cells = "".join(item._repr_html_() for item in shown)
    (tmp_path / "cells.html").write_text(f"<!doctype html><meta charset=utf-8>{cells}", "utf-8")
    with opened(browser, tmp_path / "cells.html") as page:
        assert page.inner_text(".quote") == texts[-2]
        assert page.locator("img, script").count() == 0
        assert "awful" in page.locator(".labels text").all_text_contents()
        frame = page.frame_locator("iframe")
        frame.get_by_role("link", name="Word shift").click()
        frame.locator("#search").fill("zorbly")
        assert frame.locator(".examples li").count() == len(MARKUP)


@pytest.mark.real_data
def test_airline_tweets(browser, real_data, tmp_path):
    tweets = pl.read_csv(real_data / "labelled" / "airline.csv")
    extra = pl.DataFrame({"text": [f"zorbly awful {markup}" for markup in MARKUP]})
    pl.concat([tweets, extra], how="diagonal").write_csv("airline.csv")
    run("adapt", "airline.csv", "--graph", GRAPH, "--out", "out")
    with opened(browser, tmp_path / "out" / "report.html") as page:
        check_search_and_choice(page, tmp_path / "out", "help")
        page.fill("#search", "zorbly")
        assert set(page.locator(".examples li > span").all_text_contents()) == set(extra["text"])
