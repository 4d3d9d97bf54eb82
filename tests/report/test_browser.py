import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import sync_playwright

from kg_sentiment import LexiconAdapter, Linker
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
        for section in ("mix", "changes", "trend", "groups", "words", "entities", "themes", "relations"):
            assert page.locator(f"#{section}").is_visible()
        check_search_and_choice(page, adapted, "help")
        page.fill("#search", "no such term")
        assert shown_terms(page) == []
        assert "No term" in page.inner_text("#detail")
        page.fill("#search", "")
        page.select_option("#rule", "name")
        assert "happy skies" in map(str.lower, shown_terms(page))
        assert "help" not in shown_terms(page)
        highlight = page.locator(".highlights button").last
        highlight.click()
        assert page.inner_text("#detail bdi") == highlight.inner_text()


def test_keyboard_alone(browser, adapted):
    with opened(browser, adapted / "report.html") as page:
        page.focus("#search")
        page.keyboard.type("e")
        page.locator("#term-table thead button").last.focus()
        for key in ("Tab", "ArrowDown", "ArrowDown", "ArrowUp"):
            page.keyboard.press(key)
        assert page.inner_text("#detail bdi") == page.inner_text(":focus") == shown_terms(page)[1]
        page.keyboard.press("Tab")
        assert page.locator("#term-table :focus").count() == 0


def open_by_mouse(page, label):
    page.locator("#entities").get_by_role("button", name=label).click()


def open_by_keyboard(page, label):
    while page.evaluate("document.activeElement.textContent") != label:
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")


def open_by_search(page, label):
    page.fill("#find", "@corvida")
    page.keyboard.press("Enter")


@pytest.mark.parametrize(("route", "width"), [(open_by_mouse, 320), (open_by_keyboard, 1200), (open_by_search, 700)])
def test_the_route_from_an_entity_to_its_posts(browser, adapted, posts, route, width):
    iri, count = pl.read_csv(adapted / "entities.csv").filter(label="Corvid Air")["iri", "posts"].row(0)
    labels = dict(pl.read_csv(adapted / "mentions.csv").filter(iri=iri)["post", "sentiment_label"].rows())
    with opened(browser, adapted / "report.html", width) as page:
        route(page, "Corvid Air")
        dialog = page.locator("dialog")
        assert f"{count} posts" in dialog.inner_text()
        assert dialog.evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
        assert all(dialog.locator(part).count() for part in (".trend", ".driving li", ".gap", ".neighbours tr"))
        quotes = dialog.locator(".examples li").all()
        assert len(quotes) >= 6
        for quote in quotes:
            label, post = quote.locator("small").inner_text().split(" · post ")
            assert (quote.locator("span").text_content(), label) == (posts["text"][int(post) - 1], labels[int(post)])
        theme = dialog.locator(".chart .opener").first
        name = theme.inner_text()
        theme.click()
        assert dialog.locator("h2").inner_text() == f"{name} theme"
        page.keyboard.press("Escape")
        assert not dialog.is_visible()


def test_a_copied_line_undoes_a_link(browser, adapted, posts):
    with opened(browser, adapted / "report.html") as page:
        open_by_mouse(page, "Seattle")
        page.locator("dialog .copy").first.click()
        page.evaluate("document.querySelector('dialog').append(document.createElement('textarea'))")
        page.press("textarea", "Control+v")
        Path("targets.tsv").write_text(f"name\ttarget\n{page.input_value('textarea')}")
    assert [len(Linker(GRAPH, targets).link(["We flew to Seattle"])[0]) for targets in (None, "targets.tsv")] == [1, 0]


def test_tables_sort_and_search_finds_unchanged_terms_and_entities(browser, adapted):
    entities = pl.read_csv(adapted / "entities.csv").filter(~pl.col("iri").str.starts_with("topic:"))
    with opened(browser, adapted / "report.html") as page:
        for net in (entities["net_sentiment"].max(), entities["net_sentiment"].min()):
            page.locator("#entities").get_by_role("button", name=re.compile("^Net")).click()
            assert float(page.locator("#entities tbody tr").first.get_attribute("data-net")) == net
        page.locator("#term-table").get_by_role("button", name="Term", exact=True).click()
        words = [term for term in shown_terms(page) if term.isalpha() and term.islower()]
        assert words == sorted(words)
        page.select_option("#rule", "unchanged")
        assert shown_terms(page)
        assert set(shown_terms(page)).isdisjoint(pl.read_csv(adapted / "changes.csv")["term"])
        page.fill("#search", "seat")
        assert "Seattle" in page.inner_text("#also-found")


def test_the_table_follows_a_filter_that_the_browser_restores(browser, adapted):
    with opened(browser, adapted / "report.html") as page:
        page.evaluate("document.getElementById('rule').value = 'name'; dispatchEvent(new Event('pageshow'))")
        page.locator("#term-table").get_by_role("button", name="help", exact=True).wait_for(state="detached")
        assert "happy skies" in map(str.lower, shown_terms(page))


BROKEN_WORDS = """() => [...document.querySelectorAll(".node, .link span, .opener bdi")].flatMap((label) =>
    [...label.textContent.matchAll(/\\w+/g)].filter((word) => {
        const range = new Range();
        range.setStart(label.firstChild, word.index);
        range.setEnd(label.firstChild, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }).map((word) => word[0]))"""


def test_the_layout_on_a_phone_a_tablet_and_paper(browser, adapted):
    with opened(browser, adapted / "report.html") as page:
        assert all(page.locator(f"#{name} h2").bounding_box()["y"] < 400 for name in ("mix", "entities", "themes"))
        for width, media in [(360, "screen"), (620, "screen"), (768, "screen"), (1000, "screen"), (700, "print")]:
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(media=media)
            assert page.evaluate(BROKEN_WORDS) == []
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert len(shown_terms(page)) > 50
        assert page.locator(".scroll").evaluate("box => box.scrollHeight <= box.clientHeight")
        assert page.locator(".relation").first.evaluate("one => getComputedStyle(one).breakInside") == "avoid"


def test_markup_in_any_cell_shows_as_text(browser, tmp_path, posts):
    extra = pl.DataFrame({"text": [f"zorbly awful {markup}" for markup in MARKUP], "label": MARKUP})
    pl.concat([posts, extra], how="diagonal").rename({"label": "<b>kind"}).write_csv("<i>.csv")
    pl.DataFrame({"name": ["gate"], "target": ["<u>gates"]}).write_csv("targets.tsv", separator="\t")
    run("adapt", "<i>.csv", "--out", "out", "--group-column", "<b>kind", "--targets", "targets.tsv")
    with opened(browser, tmp_path / "out" / "report.html", 320) as page:
        page.fill("#search", "zorbly")
        assert set(page.locator(".examples li > span").all_text_contents()) == set(extra["text"])
        page.locator("#themes").get_by_role("button", name="<u>gates").click()
        assert page.inner_text("dialog h2 bdi") == "<u>gates"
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
    run("adapt", real_data / "labelled" / "airline.csv", "--teacher", "none", "--out", "out")
    assert (tmp_path / "out" / "report.html").stat().st_size < 5e6
    with opened(browser, tmp_path / "out" / "report.html") as page:
        page.locator("#entities .opener").first.click()
        assert page.locator("dialog .examples li").count() == 9
