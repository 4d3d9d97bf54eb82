"""An endpoint that misbehaves changes no answer."""

import itertools
import logging
import random
import time
from base64 import b64encode
from email.utils import formatdate

import pytest
from SPARQLWrapper import DIGEST, SPARQLWrapper

from benchmarks.servers import free_ports
from kg_sentiment.graph import BudgetError, UnansweredError, open_graph, web
from kg_sentiment.graph.endpoint import address, fetching
from kg_sentiment.graph.endpoint.replies import GarbledError, parse_reply
from tests.graph import world
from tests.graph.proxy import FAULTS, Reply
from tests.graph.world import HUB, PAIRS, R

FEW = PAIRS[:3] + PAIRS[-4:]


def exact(pairs):
    return {pair: world.expected()[pair] for pair in pairs}


def once(word, fault):
    """Play the fault on the first query that holds the word."""
    turns = itertools.count()
    return lambda request, true: fault(true) if word in request.query and not next(turns) else None


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_is_survived(proxy_for, name):
    # One server answers in CSV and the other in JSON.
    for server, strategy, word in [("virtuoso", "neighbours", "?key ?neighbour"), ("oxigraph", "patterns", "?p2")]:
        proxy = proxy_for(once(word, FAULTS[name]), server)
        graph = open_graph(proxy.url, strategy=strategy, timeout=1.5, concurrency=1)
        assert graph.count_paths([PAIRS[-4]], 2).exact == {PAIRS[-4]: (0, 90)}
        assert any(word in request.query for request in proxy.requests)


@pytest.mark.parametrize(("server", "strategy"), [("virtuoso", "auto"), ("oxigraph", "patterns")])
def test_a_fifth_of_the_replies_fail(proxy_for, server, strategy):
    chance, played = random.Random(1), []

    def tamper(request, true):
        if chance.random() < 0.2:
            played.append(chance.choice(list(FAULTS)))
            return FAULTS[played[-1]](true)
        return None

    graph = open_graph(proxy_for(tamper, server).url, strategy=strategy, timeout=1.5)
    pairs = PAIRS if strategy == "auto" else FEW
    assert graph.count_paths(pairs).exact == exact(pairs)
    assert len(graph.candidates(["spoke"])["spoke"]) == 130
    assert len(played) > 3


def test_odd_bodies():
    with pytest.raises(GarbledError):
        parse_reply(200, {}, b"a,end\nhttp://a/Washington,_D.C.,\n,1\n", ["a"])
    odd = rb'{"results": {"bindings": [{"a": {"value": "\U0001F600 \\U0001F600"}}, {"end": {"value": "1"}}]}}'
    assert parse_reply(200, {}, odd, ["a"]) == [("😀 \\U0001F600",)]


@pytest.mark.parametrize("fault", [FAULTS["206"], lambda _: Reply(400, b"Virtuoso 37000 Error SP030")])
def test_an_unknown_pair_is_named_not_zero_and_retried(proxy_for, run, pairs_file, tmp_path, fault):
    proxy = proxy_for(lambda request, true: fault(true) if f"<{R}League>" in request.query else None)
    out = tmp_path / "counts.tsv"
    command = ["relations", pairs_file, "--graph", proxy.url, "--out", out]
    failed = run(*command)
    assert failed.exit_code == 1
    assert f"1 of {len(PAIRS)} pairs" in failed.stderr
    assert f"{HUB}  {R}League" in failed.stderr
    assert f"{HUB}\t{R}League\t\t\t\n" in out.read_text("utf-8")
    assert run(*command, "--allow-partial").exit_code == 0
    proxy.tamper = None
    assert run(*command).exit_code == 0
    assert open_graph(proxy.url, offline=True).count_paths(PAIRS).exact == world.expected()


def test_patterns_stand_in_for_lists_that_fail(proxy_for):
    proxy = proxy_for(lambda request, _: Reply(400) if "GROUP BY ?key ?neighbour" in request.query else None)
    assert open_graph(proxy.url).count_paths(PAIRS[:2]).exact == exact(PAIRS[:2])


def test_a_name_without_an_answer_is_no_miss(proxy_for):
    proxy = proxy_for(lambda request, true: FAULTS["206"](true) if '"obama"' in request.query else None)
    with pytest.raises(UnansweredError, match="cut off"):
        open_graph(proxy.url).candidates(["obama", "BHO"])
    proxy.tamper = None
    assert len(open_graph(proxy.url).candidates(["obama", "BHO"])) == 2


def test_paths_are_still_ranked_if_the_whole_graph_cannot_be_counted(proxy_for, caplog):
    proxy = proxy_for(lambda request, true: FAULTS["500 S1TAT"](true) if "?subject" in request.query else None)
    assert len(open_graph(proxy.url).paths(R + "Obama", R + "Democrats")) == 2
    assert "could not be counted" in caplog.text


def test_an_unreachable_endpoint_leaves_earlier_output(run, pairs_file, tmp_path):
    out = tmp_path / "counts.tsv"
    out.write_text("earlier")
    result = run("relations", pairs_file, "--graph", f"http://127.0.0.1:{free_ports(1)[0]}/sparql", "--out", out)
    assert (result.exit_code, out.read_text()) == (1, "earlier")
    assert "cannot be reached" in result.stderr


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Reply(403), "credentials"),
        (Reply(404), "status 404"),
        (Reply(429, b"", {"Retry-After": "86400"}), "pause of 86,400 s"),
    ],
)
def test_a_refusal_is_not_repeated(proxy_for, reply, words):
    proxy = proxy_for(lambda *_: reply)
    with pytest.raises(UnansweredError, match=words):
        open_graph(proxy.url).count_paths(PAIRS)
    assert len(proxy.requests) == 1


@pytest.mark.parametrize("header", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)])
def test_retry_after_is_honoured(proxy_for, header):
    proxy = proxy_for(once("?incoming", lambda _: Reply(429, b"", {"Retry-After": header()})))
    open_graph(proxy.url).degrees([HUB])
    assert proxy.requests[-1].time - proxy.requests[-2].time >= 1


def test_rate_concurrency_and_headers(proxy_for):
    proxy = proxy_for()
    open_graph(proxy.url, rate=20, strategy="patterns").count_paths(PAIRS[:1])
    times = sorted(request.time for request in proxy.requests[-14:])
    assert times[-1] - times[0] > 10 / 20
    assert proxy.requests[0].headers["User-Agent"].startswith("kg-sentiment/")
    assert "timeout" not in proxy.requests[-1].form

    slow = proxy_for(lambda _, true: Reply(200, true.body, true.headers, delay=0.1), "virtuoso")
    open_graph(slow.url, concurrency=2, strategy="patterns").count_paths(PAIRS[:1], 2)
    times = sorted(request.time for request in slow.requests)
    assert all(later - earlier >= 0.1 for earlier, later in zip(times, times[2:], strict=False))
    assert slow.requests[-1].form["timeout"] == ["0"]


@pytest.mark.parametrize("given", [lambda _: "dbpedia", lambda url: f"{url}/", SPARQLWrapper])
def test_dbpedia_is_one_service_however_it_is_given(proxy_for, monkeypatch, given):
    proxy = proxy_for(server="virtuoso")
    monkeypatch.setattr(address, "DBPEDIA_URL", proxy.url)
    monkeypatch.setattr(address, "DBPEDIA_GRAPH", world.MAIN)
    graph = open_graph(given(proxy.url))
    assert graph.count_paths([("Obama", "Democrats")]).exact.popitem()[1] == (1, 0, 0)  # not by dbp:office
    summary = graph.summary()
    assert (summary["identity"], summary["rate"], summary["concurrency"]) == (f"{proxy.url} {world.MAIN}", 10, 4)


def test_the_wikidata_preset(proxy_for, monkeypatch, caplog):
    proxy = proxy_for()
    monkeypatch.setattr(address, "WIKIDATA_URL", proxy.url)
    open_graph("wikidata")
    assert "--contact" in caplog.text
    graph = open_graph("wikidata", contact="me@example.org")
    assert graph.labels([R + "Obama"]) == {R + "Obama": "Barack Obama"}
    assert '"mul"' in proxy.requests[-1].query
    assert "(me@example.org)" in proxy.requests[-1].headers["User-Agent"]
    assert (graph.summary()["concurrency"], graph.view.follows("http://www.wikidata.org/prop/direct/P31")) == (1, False)


@pytest.mark.parametrize("word", ["?length", "GROUP BY ?key"])
def test_a_stalled_query_is_asked_in_another_shape(proxy_for, monkeypatch, word):
    monkeypatch.setattr(fetching, "_DEADLINE_FACTOR", 0)
    monkeypatch.setattr(fetching, "_MIN_DEADLINE_SECONDS", 2)
    proxy = proxy_for(
        lambda request, true: Reply(200, true.body, delay=60) if word in request.query else None, "virtuoso"
    )
    assert open_graph(proxy.url).count_paths(PAIRS[:1], 2).exact == {PAIRS[0]: world.expected(2)[PAIRS[0]]}
    assert sum(word in request.query for request in proxy.requests) == 1


def test_a_struggling_server_is_left_alone(proxy_for):
    proxy = proxy_for(lambda request, _: Reply(504) if "?incoming" in request.query else None)
    with pytest.raises(UnansweredError, match="504"):
        open_graph(proxy.url).degrees([f"{R}Node_{number}" for number in range(10_000)])
    assert sum("?incoming" in request.query for request in proxy.requests) < 15


@pytest.mark.parametrize(
    "body",
    [
        b'{\n "exception": "Invalid SPARQL query: bad token",\n "query": "SELECT timed out", "status": "ERROR"\n}',
        b"SPARQL-QUERY: queryStr=SELECT\njava.util.concurrent.ExecutionException: bad token\n\tat x",
    ],
)
def test_a_servers_own_words_reach_the_user(proxy_for, body):
    proxy = proxy_for(lambda request, _: Reply(400, body) if "?incoming" in request.query else None)
    with pytest.raises(UnansweredError, match="bad token"):
        open_graph(proxy.url).degrees([HUB])
    assert sum("?incoming" in request.query for request in proxy.requests) == 1


def test_the_urls_login_wins_over_netrc(proxy_for, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login other password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(web, "is_loopback", lambda _: False)  # only another machine is looked up there
    proxy = proxy_for()
    assert open_graph(proxy.url.replace("//", "//me:hunter2@")).degrees([HUB]) == {HUB: 130}
    assert proxy.requests[-1].headers["Authorization"] == f"Basic {b64encode(b'me:hunter2').decode()}"


def test_an_announced_run_states_one_estimate(virtuoso, caplog):
    graph = open_graph(virtuoso.url)
    with caplog.at_level(logging.INFO, "kg_sentiment"):
        graph.announce(spellings=2, pairs=3)
        graph.candidates(["obama", "BHO"])
        graph.count_paths(PAIRS[:3])
    assert caplog.text.count("Estimated requests") == 1
    assert "2 names and the paths of 3 pair(s)" in caplog.text


def test_the_estimate_comes_first_and_the_budget_holds(proxy_for, caplog):
    stated_in_time = []
    proxy = proxy_for(lambda *_: stated_in_time.append("Estimated requests" in caplog.text))
    with caplog.at_level(logging.INFO, "kg_sentiment"), pytest.raises(UnansweredError, match="--budget"):
        open_graph(proxy.url, strategy="patterns", budget=100).count_paths(PAIRS)
    assert all(stated_in_time)
    assert 0 < len(proxy.requests) < 10  # refused before the work, not after 100 requests

    proxy = proxy_for(lambda request, true: None if "hello" in request.query else FAULTS["206"](true))
    with pytest.raises(BudgetError):
        open_graph(proxy.url, budget=5).degrees(world.SPOKES)
    assert len(proxy.requests) == 5


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_move_within_the_host_keeps_the_query(proxy_for, status):
    proxy = proxy_for(lambda request, _: None if request.path == "/new" else Reply(status, b"", {"Location": "/new"}))
    assert open_graph(proxy.url).degrees([HUB]) == {HUB: 130}
    assert [request.path for request in proxy.requests] == ["/sparql", "/new", "/new", "/new"]


@pytest.mark.parametrize(("login", "host"), [("", "localhost"), ("me:hunter2@", "127.0.0.1")])
def test_a_move_elsewhere_is_named_and_not_followed(proxy_for, login, host):
    elsewhere = proxy_for()
    location = elsewhere.url.replace("127.0.0.1", host)
    proxy = proxy_for(lambda *_: Reply(308, b"", {"Location": location}))
    with pytest.raises(UnansweredError, match=f"moved to {location}"):
        open_graph(proxy.url.replace("//", f"//{login}")).degrees([HUB])
    assert not elsewhere.requests


def test_credentials_reach_the_server_alone(proxy_for, run, pairs_file, tmp_path):
    def echo(request, _):
        words = f"bad login hunter2 {request.path} {request.headers['Authorization']}"
        return Reply(400, words.encode()) if "League" in request.query else None

    proxy = proxy_for(echo)
    url = proxy.url.replace("//", "//me:hunter2@") + "?k=opensesame"
    token = b64encode(b"me:hunter2").decode()
    result = run("relations", pairs_file, "--graph", url)
    assert "bad login" in result.stderr
    assert (proxy.requests[0].headers["Authorization"], proxy.requests[0].path) == (
        f"Basic {token}",
        "/sparql?k=opensesame",
    )
    graph = open_graph(url)
    seen = f"{result.output} {graph!r} {graph.summary()}".encode()
    seen += b"".join(path.read_bytes() for path in (tmp_path / "cache").iterdir())
    assert not [secret for secret in ("hunter2", "opensesame", token) if secret.encode() in seen]


def test_a_sparqlwrapper_brings_its_graph_and_headers(proxy_for):
    proxy, pair = proxy_for(server="virtuoso"), (R + "Left", R + "Right")
    assert open_graph(proxy.url).adjacent([pair]) == [pair]
    wrapper = SPARQLWrapper(proxy.url, defaultGraph=world.MAIN)
    wrapper.addCustomHttpHeader("X-Api-Key", "opensesame")
    assert open_graph(wrapper).adjacent([pair]) == []
    assert proxy.requests[-1].headers["X-Api-Key"] == "opensesame"


def test_digest_login_at_virtuoso(virtuoso):
    virtuoso.sql("user_create('reader', 'hunter2'); grant SPARQL_SELECT to \"reader\";")
    wrapper = SPARQLWrapper(virtuoso.url + "-auth")
    with pytest.raises(UnansweredError, match="401"):
        open_graph(wrapper).degrees([HUB])
    wrapper.setHTTPAuth(DIGEST)
    wrapper.setCredentials("reader", "hunter2")
    assert open_graph(wrapper).degrees([HUB]) == {HUB: 130}


def test_a_stalled_popularity_query_is_asked_in_another_shape(proxy_for, monkeypatch):
    monkeypatch.setattr(fetching, "_DEADLINE_FACTOR", 0)
    monkeypatch.setattr(fetching, "_MIN_DEADLINE_SECONDS", 2)
    word, nodes = "DISTINCT ?key ?neighbour", list(PAIRS[0])
    proxy = proxy_for(
        lambda request, true: Reply(200, true.body, delay=60) if word in request.query else None, "virtuoso"
    )
    healthy = proxy_for(lambda request, true: None, "virtuoso")
    assert open_graph(proxy.url).popularity(nodes) == open_graph(healthy.url).popularity(nodes)
    assert sum(word in request.query for request in proxy.requests) == 1
