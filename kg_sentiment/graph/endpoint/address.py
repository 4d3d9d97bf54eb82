"""Where an endpoint is, how to get in, and how hard it may be asked."""

import hashlib
import math
import re
from base64 import b64encode
from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import quote, quote_plus

from SPARQLWrapper import POST, SPARQLWrapper
from yarl import URL

from kg_sentiment.errors import SettingError
from kg_sentiment.graph.settings import checked_iri
from kg_sentiment.graph.web import is_loopback, parse_url, user_agent, without_secrets

DBPEDIA_URL = "https://dbpedia.org/sparql"
DBPEDIA_GRAPH = "http://dbpedia.org"
WIKIDATA_URL = "https://query.wikidata.org/sparql"

_GRAPH_PARAMETER = "default-graph-uri"
_SET_BY_US = ("query", "format", "output", "results", "timeout")
_SECRET_NAME = re.compile("key|token|pass|pwd|secret|auth|sig|user|login|cred|session", re.IGNORECASE)


def _public_urls() -> dict[str, str]:
    return {"dbpedia": DBPEDIA_URL, "wikidata": WIKIDATA_URL}


def _service_at(url: URL) -> str | None:
    def place(url: URL) -> tuple[str, int | None, str]:
        path = url.path.rstrip("/").removeprefix("/bigdata/namespace/wdq")  # Wikidata's other path
        return (url.host or "").removeprefix("www."), None if url.is_default_port() else url.port, path

    return next((name for name, public in _public_urls().items() if place(URL(public)) == place(url)), None)


@dataclass(frozen=True, repr=False)
class Address:
    """An endpoint. Only `shown`, `graphs` and `identity` are free of credentials."""

    url: URL
    graphs: tuple[str, ...]
    headers: dict[str, str]
    login: tuple[str, str] | None
    uses_digest: bool = False
    contact: str | None = None

    @classmethod
    def of(cls, source: Any, named_graph: str | None) -> Self:
        """Read "dbpedia", "wikidata", a URL or a `SPARQLWrapper`. A public service is one, however it is given."""
        if isinstance(source, SPARQLWrapper):
            parameters = [(name, value) for name, values in source.parameters.items() for value in values]
            address = cls.of(str(parse_url(source.endpoint).extend_query(parameters)), named_graph)
            agent = {} if source.agent.startswith("sparqlwrapper") else {"User-Agent": source.agent}
            return replace(
                address,
                headers=agent
                | {name: text for name, text in source.customHttpHeaders.items() if name.lower() != "accept"},
                login=(source.user, source.passwd or "") if source.user else address.login,
                uses_digest=source.http_auth == "DIGEST",
            )
        url = parse_url(_public_urls().get(source, source))
        if service := _service_at(url):
            url = URL(_public_urls()[service]).with_query(url.query)
        graphs = [named_graph] if named_graph else filter(None, url.query.getall(_GRAPH_PARAMETER, []))
        graphs = list(graphs) or ([DBPEDIA_GRAPH] if service == "dbpedia" else [])
        login = (url.user or "", url.password or "") if url.user or url.password else None
        url = url.with_user(None).with_fragment(None).without_query_params(_GRAPH_PARAMETER, *_SET_BY_US)
        return cls(url, tuple(sorted({checked_iri(graph) for graph in graphs})), {}, login)

    @property
    def shown(self) -> str:
        return without_secrets(self.url)

    @property
    def service(self) -> str | None:
        """The name of the public service at this address, if it is one."""
        return _service_at(self.url)

    @property
    def identity(self) -> str:
        """The URL and graphs. Other parameters may change the answers or be secret, so they enter as a hash."""
        parameters = sorted(item for item in self.url.query.items() if not _SECRET_NAME.search(item[0]))
        digest = "?" + hashlib.sha256(repr(parameters).encode()).hexdigest()[:8] if parameters else ""
        return " ".join([self.shown + digest, *self.graphs])

    @property
    def basic_token(self) -> str:
        return b64encode(":".join(self.login).encode()).decode() if self.login else ""

    def request(self, query: str, headers: dict[str, str], **parameters: str) -> tuple[Any, dict[str, str]]:
        """Return the body and headers of a query's POST. SPARQLWrapper writes them; its own sending would block."""
        wrapper = SPARQLWrapper(self.shown, agent=user_agent(self.contact))
        wrapper.setMethod(POST)
        wrapper.setOnlyConneg(True)
        wrapper.setQuery(query)
        for name, value in [*((_GRAPH_PARAMETER, graph) for graph in self.graphs), *parameters.items()]:
            wrapper.addParameter(name, value)
        basic = {"Authorization": f"Basic {self.basic_token}"} if self.login and not self.uses_digest else {}
        for name, value in (headers | basic | self.headers).items():
            wrapper.addCustomHttpHeader(name, value)
        request = wrapper._createRequest()
        return request.data, {name.title(): value for name, value in request.header_items()}

    def scrub(self, text: str) -> str:
        """Blank out the credentials in a server's words, which may echo the request."""
        words = [word for value in self.headers.values() for word in (value, *value.split()[1:])]
        secrets = {*(self.login or ()), self.basic_token, *self.url.query.values(), *words} - {""}
        for secret in sorted(secrets, key=len, reverse=True):
            for form in (secret, quote(secret, safe=""), quote_plus(secret)):
                text = text.replace(form, "***")
        return text


@dataclass(frozen=True)
class Limits:
    """Requests in all, a second and at once, and the seconds to wait for each."""

    budget: int
    rate: float
    concurrency: int
    timeout: float = 130.0  # a little over DBpedia's own limit, so that its refusal arrives first

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not (math.isfinite(value) and (value > 0 or (name, value) == ("budget", 0))):
                raise SettingError(f"A {name} of {value} is out of range. Give a number above 0.")

    @classmethod
    def for_address(cls, address: Address, **chosen: Any) -> Self:
        """Return the defaults, but for the limits that are chosen.

        The public DBpedia allows 100 requests a second and 50 connections. Any other machine gets a tenth of that.
        Wikidata allows 60 s for a query and 60 s of queries a minute, which one request at a time cannot exceed.
        """
        if address.service == "wikidata":
            defaults = cls(2_000, 2, 1, 65)
        else:
            defaults = cls(200_000, 1000, 4) if is_loopback(address.url) and not address.service else cls(10_000, 10, 4)
        return replace(defaults, **{name: value for name, value in chosen.items() if value is not None})
