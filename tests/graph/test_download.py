"""DBpedia's dumps from a mirror on loopback, which can break off, change a file, or lack one."""

import bz2
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
from tenacity import wait_none

from kg_sentiment.graph import open_graph
from kg_sentiment.graph.index import download
from kg_sentiment.graph.index.dbpedia import dump_urls
from tests.graph import world


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server
        if (body := mirror.files.get(unquote(self.path))) is None:
            return self.send_error(404)
        tag = f'"{zlib.crc32(body)}"'
        is_range = "Range" in self.headers and self.headers["If-Range"] == tag and mirror.serves_ranges
        start = int(self.headers["Range"][6:-1]) if is_range else 0
        self.send_response(206 if is_range else 200)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", len(body) - start)
        self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.end_headers()
        mirror.sent += self.wfile.write(body[start : mirror.breaks_at])
        return None

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setattr(download, "_BACKOFF", wait_none())
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.sent, server.breaks_at, server.serves_ranges = (
            f"http://127.0.0.1:{server.server_port}",
            0,
            None,
            True,
        )
        lines, paths = world.document().encode().splitlines(keepends=True), [urlsplit(url).path for url in dump_urls()]
        server.files = {path: bz2.compress(b"".join(lines[number::5])) for number, path in enumerate(paths[:5])}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def build(mirror, run, tmp_path):
    return lambda *options: run("index", "dbpedia", "--mirror", mirror.url, "--out", tmp_path / "index", *options)


@pytest.mark.parametrize("then", ["goes on", "has no ranges", "has changed"])
def test_a_broken_download_is_completed_by_the_next_run(mirror, build, tmp_path, then):
    mirror.breaks_at = 500
    stopped = build()
    assert (stopped.exit_code, "run again" in stopped.stderr, (tmp_path / "index").exists()) == (1, True, False)
    mirror.breaks_at, mirror.sent, mirror.serves_ranges = None, 0, then != "has no ranges"
    if then == "has changed":
        first = next(iter(mirror.files))
        mirror.files[first] = bz2.compress(b"# another release\n" + bz2.decompress(mirror.files[first]))
    assert "disambiguations_lang=en.ttl.bz2 is not on the server" in build().stderr
    assert mirror.sent == sum(map(len, mirror.files.values())) - (499 if then == "goes on" else 0)
    assert open_graph(tmp_path / "index").count_paths(world.PAIRS).exact == world.expected()
    assert not list((tmp_path / "cache" / "downloads").iterdir())


def test_kept_downloads_are_not_fetched_again(mirror, build, tmp_path):
    build("--downloads", tmp_path / "dumps")
    mirror.sent = 0
    assert build("--downloads", tmp_path / "dumps").exit_code == 0
    assert mirror.sent == len(mirror.files)  # the last byte of each


def test_a_needed_file_is_missing(mirror, build):
    del mirror.files[next(path for path in mirror.files if "labels" in path)]
    result = build()
    assert (result.exit_code, "labels_lang=en.ttl.bz2 could not be downloaded (status 404)" in result.stderr) == (
        1,
        True,
    )
