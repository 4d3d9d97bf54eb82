"""A loopback proxy that plays the faults which a real server will not play on demand."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    delay: float = 0.0
    missing_bytes: int = 0


@dataclass
class Request:
    path: str
    headers: dict
    form: dict
    time: float

    @property
    def query(self):
        return self.form["query"][0]


class Proxy(ThreadingHTTPServer):
    """Passes each query to `upstream`, and sends what `tamper(request, true_reply)` returns, if anything."""

    def __init__(self, upstream, tamper=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.upstream, self.tamper = urlsplit(upstream), tamper
        self.url = f"http://127.0.0.1:{self.server_port}/sparql"
        self.requests, self.lock = [], threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        proxy, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        request = Request(self.path, dict(self.headers), parse_qs(body.decode()), time.monotonic())
        with suppress(OSError):  # the client has given up, or the server was killed
            reply = self.forward(body)
            with proxy.lock:
                proxy.requests.append(request)
                reply = (proxy.tamper and proxy.tamper(request, reply)) or reply
            time.sleep(reply.delay)
            self.send_response_only(reply.status)
            for name, value in (reply.headers | {"Content-Length": len(reply.body) + reply.missing_bytes}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)

    def forward(self, body):
        connection = HTTPConnection(self.server.upstream.netloc)
        try:
            headers = {name: self.headers[name] for name in ("Accept", "Content-Type")}
            connection.request("POST", self.server.upstream.path, body, headers)
            response = connection.getresponse()
            kept = {name: text for name, text in response.getheaders() if name in ("Content-Type", "Server")}
            return Reply(response.status, response.read(), kept)
        finally:
            connection.close()


def with_rows(reply, choose):
    """Return the body, CSV or JSON, well formed and with the rows that `choose` makes of the true ones."""
    if not reply.body.lstrip().startswith(b"{"):
        header, *rows = reply.body.splitlines(keepends=True)
        return b"".join([header, *choose(rows)])
    result = json.loads(reply.body)
    result["results"]["bindings"] = choose(result["results"]["bindings"])
    return json.dumps(result).encode()


def first_half(reply):
    return with_rows(reply, lambda rows: rows[: len(rows) // 2])


def only_marker(reply):
    """What a timeout leaves of an aggregate: a well-formed reply without the answer."""
    return with_rows(reply, lambda rows: rows[-1:])


FAULTS = {
    "200 with S1TAT": lambda true: Reply(200, only_marker(true), {"X-SQL-State": "S1TAT"}),
    "200 with the anytime header": lambda true: Reply(200, only_marker(true), {"X-SPARQL-Anytime": "timeout=1000"}),
    "206": lambda true: Reply(206, only_marker(true)),
    "row-cap header": lambda true: Reply(200, first_half(true), {"X-SPARQL-MaxRows": "10000"}),
    "cut with no header": lambda true: Reply(200, first_half(true)),
    "500 S1TAT": lambda _: Reply(500, b"Virtuoso S1TAT Error Query did not complete"),
    "500 SR353": lambda _: Reply(500, b"Virtuoso 22023 Error SR353: Sorted TOP clause specifies more"),
    "500 estimate": lambda _: Reply(500, b"Virtuoso 42000 Error The estimated execution time 420 (sec) exceeds"),
    "500": lambda _: Reply(500, b"oops"),
    "414": lambda _: Reply(414),
    "429": lambda _: Reply(429),
    "429 with Retry-After": lambda _: Reply(429, b"", {"Retry-After": "0"}),
    "429 from QLever": lambda _: Reply(429, b'{"exception": "Operation timed out", "status": "ERROR"}'),
    "502": lambda _: Reply(502, b"<html>Bad gateway</html>"),
    "503": lambda _: Reply(503, b"", {"Retry-After": "0"}),
    "504": lambda _: Reply(504),
    "HTML with 200": lambda _: Reply(200, b"<html>Maintenance</html>", {"Content-Type": "text/html"}),
    "empty body": lambda _: Reply(200),
    "last bytes lost": lambda true: Reply(200, true.body[:-2]),
    "cut within a row": lambda true: Reply(200, true.body[: len(true.body) * 2 // 3]),
    "connection dropped": lambda true: Reply(200, true.body[:10], missing_bytes=len(true.body) - 10),
    "stack trace": lambda true: Reply(200, first_half(true) + b"java.util.concurrent.TimeoutException\n\tat x"),
    "duplicate rows": lambda true: Reply(200, with_rows(true, lambda rows: rows * 2)),
    "stall": lambda true: Reply(200, true.body, delay=3),
}
