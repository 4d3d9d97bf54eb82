"""Against a mock on loopback, which replies in Spotlight's shapes."""

import asyncio
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs

import pytest
from tenacity import wait_none

from kg_sentiment.graph import UnansweredError
from kg_sentiment.linking import Linker
from kg_sentiment.linking.spotlight import Spotlight
from kg_sentiment.stream import stream_texts
from tests.linking.helpers import links

KNOWN = ("New York", "New York Times", "Paris", "Boston", "McDonald's")


def reply(text):
    text = text.replace("’", "'")
    resources = [
        {
            "@URI": "http://dbpedia.org/resource/" + name.replace(" ", "_"),
            "@types": "Schema:Place,DBpedia:Place,DBpedia:Settlement,DBpedia:Town",
            "@surfaceForm": name,
            "@offset": str(len(text[: text.index(name)].encode("utf-16-le")) // 2),
            "@similarityScore": "1.0",
        }
        for name in KNOWN
        if name in text
    ]
    return 200, json.dumps({"@text": text} | ({"Resources": resources} if resources else {}))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        (text,) = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["text"]
        self.server.asked.append(text)
        status, body = self.server.answer(text) if self.path == "/rest/annotate" else (404, "")
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setattr(Spotlight._ask.retry, "wait", wait_none())
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.answer, server.url = [], reply, f"http://127.0.0.1:{server.server_port}/rest"
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("😀😀 Paris", [("Paris", "Paris")]),
        ("New York Times says", [("New York Times", "New_York_Times")]),
        ("at McDonald’s", [("McDonald’s", "McDonald's")]),
        ("see #ParisNight ok", [("#ParisNight", "Paris")]),
        ("see http://example.org/Paris", []),
        ("nothing here", []),
    ],
)
def test_annotations_become_mentions(service, post, expected):
    assert links(Linker(None, spotlight=service.url), post) == expected


def test_blanks_and_repeats_are_not_sent_and_a_running_loop_is_no_obstacle(service):
    async def in_notebook():
        return Linker(None, spotlight=service.url).link(["Paris", " ", None, "Paris"])

    assert list(map(len, asyncio.run(in_notebook()))) == [1, 0, 0, 1]
    assert service.asked == ["Paris"]


def test_it_is_sent_nothing_private_and_offsets_hold(service):
    post = "jo@example.org or 555-010-4477 in Paris"
    assert links(Linker(None, spotlight=service.url), post) == [("Paris", "Paris")]
    assert [text.split() for text in service.asked] == [["or", "in", "Paris"]]


def test_targets_overrule_it_and_the_graph_types_it(service, graph):
    linker = Linker(graph, {"Paris": "-", "New York": "dbr:Miami"}, spotlight=service.url)
    assert links(linker, "Paris, New York, Boston, Denver") == [("New York", "Miami"), ("Boston", "Boston")]
    table = linker.link_corpus(stream_texts(["Boston McDonald's"]))
    subtypes = {entity.label: [name.split("/")[-1] for name in entity.subtypes] for entity in table.entities}
    assert subtypes == {"Miami": ["City"], "Boston": ["City"], "McDonald's": ["Town"]}


def test_one_refused_post_does_not_end_the_run(service, caplog):
    service.answer = lambda text: (400, "java.lang.Exception") if "bad" in text else reply(text)
    linker = Linker(None, spotlight=service.url)
    assert list(map(len, linker.link(["bad Paris", "Paris"]))) == [0, 1]
    assert "refused 1 post" in caplog.text
    with pytest.raises(UnansweredError, match="refuses every post"):
        linker.link(["bad"])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [((403, ""), "403"), ((502, ""), "502"), ((307, ""), "307"), ((200, "<html>"), "reply"), ((200, "{}"), "reply")],
)
def test_a_stopped_run_resumes(service, fault, cause):
    posts = ["Paris 1", "Paris 2", "Paris 3"]
    service.answer = lambda text: fault if text == posts[2] else reply(text)
    with pytest.raises(UnansweredError, match=rf"{cause}.*2 of 3 posts are cached. Run again"):
        Linker(None, spotlight=service.url).link(posts)
    service.answer, service.asked = reply, []
    assert all(Linker(None, spotlight=service.url).link(posts))
    assert service.asked == posts[2:]


def test_a_password_is_never_shown(service):
    service.answer = lambda text: (401, "")
    with pytest.raises(UnansweredError, match="401") as caught:
        Linker(None, spotlight=service.url.replace("//", "//me:hunter2@")).link(["Paris"])
    assert "hunter2" not in str(caught.value)
