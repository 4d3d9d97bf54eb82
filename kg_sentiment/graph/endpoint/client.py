"""The one seam through which SPARQL leaves the machine."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import aiohttp
from aiolimiter import AsyncLimiter
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, wait_exponential
from yarl import URL

from kg_sentiment.graph.endpoint import sparql
from kg_sentiment.graph.endpoint.address import Address, Limits
from kg_sentiment.graph.endpoint.replies import (
    BusyError,
    DeniedError,
    GarbledError,
    RejectedError,
    ReplyError,
    Row,
    StalledError,
    parse_reply,
)
from kg_sentiment.graph.endpoint.sparql import Query
from kg_sentiment.graph.errors import BudgetError, UnansweredError
from kg_sentiment.graph.web import open_session, without_secrets

_JSON = "application/sparql-results+json"
# Virtuoso writes CSV four times as fast as JSON. Others' CSV is not safe: Oxigraph leaves the commas of IRIs unquoted.
_CSV_OR_JSON = f"text/csv, {_JSON};q=0.8"
_REDIRECTS = (301, 302, 303, 307, 308)
_MAX_REDIRECTS = 5
_MAX_PAUSE_SECONDS = 120
_WIKIDATA_ERROR_PAUSE = 2  # it allows 30 errors a minute
_PING_ATTEMPTS = 6
_PING_TIMEOUT = 10
_BACKOFF = wait_exponential(multiplier=0.05, max=10)


@dataclass
class Client:
    """An endpoint, what has been learnt of it, and what has been spent on it. It holds no connection."""

    address: Address
    limits: Limits
    requests: int = 0
    bytes: int = 0
    is_reachable: bool = False
    is_virtuoso: bool = False
    moved_to: URL | None = None
    resume_at: float = 0.0

    def check_budget(self, requests: int) -> None:
        if self.requests + requests > self.limits.budget:
            raise BudgetError(
                f"This needs {requests:,} more request(s) to {self.address.shown}, and {self.requests:,} of the budget "
                f"of {self.limits.budget:,} are spent. Raise it with --budget, or use a local index. "
                "What has arrived is cached."
            )

    @asynccontextmanager
    async def session(self) -> AsyncIterator["Session"]:
        async with open_session(self.address.url) as http:
            session = Session(self, http)
            if not self.is_reachable:
                await session.ping()
            yield session


class Session:
    """Sends queries within the client's limits, and retries those that may pass."""

    def __init__(self, client: Client, http: aiohttp.ClientSession) -> None:
        self._client, self._http = client, http
        self._limiter = AsyncLimiter(1, 1 / client.limits.rate)
        login = client.address.login
        self._digest = [aiohttp.DigestAuthMiddleware(*login)] if login and client.address.uses_digest else []

    async def ping(self) -> None:
        """Raise `UnansweredError` unless the endpoint answers a trivial query."""
        self._client.is_reachable = False
        try:
            await self._retried(sparql.select("ping", "?key"), min(self._client.limits.timeout, _PING_TIMEOUT), True)
        except ReplyError as error:
            raise UnansweredError(self.explain(error)) from None
        self._client.is_reachable = True

    async def select(self, query: Query, deadline: float) -> list[Row]:
        """Return the complete answer. `ReplyError` is about this query; after `UnansweredError`, send no other.

        Virtuoso drops a query when its client hangs up, so it is given only `deadline` seconds. Another server would
        work on, so it gets the whole timeout.
        """
        timeout = self._client.limits.timeout
        try:
            return await self._retried(query, min(deadline, timeout) if self._client.is_virtuoso else timeout, False)
        except (BusyError, DeniedError) as error:
            self._client.is_reachable = False
            raise UnansweredError(self.explain(error)) from None

    def explain(self, error: ReplyError) -> str:
        address = self._client.address
        cause = address.scrub(str(error))[:300].rstrip(".")
        return f"The endpoint {address.shown} gave no answer: {cause}. Check the address, or run again later."

    async def _retried(self, query: Query, timeout: float, is_ping: bool) -> list[Row]:
        def should_stop(state: RetryCallState) -> bool:
            error = state.outcome and state.outcome.exception()
            assert isinstance(error, ReplyError)
            is_final = isinstance(error, DeniedError | RejectedError)
            return state.attempt_number >= (_PING_ATTEMPTS if is_ping and not is_final else error.attempts)

        retrying = AsyncRetrying(
            stop=should_stop, wait=_BACKOFF, retry=retry_if_exception_type(ReplyError), reraise=True
        )
        async for attempt in retrying:
            with attempt:
                # A caching proxy would answer the same text with the same broken reply.
                number = attempt.retry_state.attempt_number
                text = query.text if number == 1 else f"{query.text}\n# attempt {number}"
                rows = await self._ask(query._replace(text=text), timeout)
        return rows

    async def _ask(self, query: Query, timeout: float) -> list[Row]:
        client = self._client
        for _ in range(_MAX_REDIRECTS):
            url = client.moved_to or client.address.url
            response, body = await self._post(
                url, query.with_fixed_plan() if client.is_virtuoso else query.text, timeout
            )
            client.is_virtuoso |= (
                "Virtuoso" in response.headers.get("Server", "") or client.address.service == "dbpedia"
            )
            if response.status >= 400 and client.address.service == "wikidata":
                client.resume_at = max(client.resume_at, time.time() + _WIKIDATA_ERROR_PAUSE)
            if response.status in _REDIRECTS and "Location" in response.headers:
                client.moved_to = self._redirected(url, response.headers["Location"])
                continue
            try:
                return parse_reply(response.status, response.headers, body, query.columns)
            except BusyError as error:
                if error.pause > _MAX_PAUSE_SECONDS:
                    raise DeniedError(f"it asks for a pause of {error.pause:,.0f} s") from None
                client.resume_at = max(client.resume_at, time.time() + error.pause)
                raise
        raise DeniedError("it redirects in a circle")

    async def _post(self, url: URL, text: str, timeout: float) -> tuple[aiohttp.ClientResponse, bytes]:
        client, address = self._client, self._client.address
        await self._limiter.acquire()
        while (pause := client.resume_at - time.time()) > 0:  # one refusal holds back every worker
            await asyncio.sleep(pause)
            await self._limiter.acquire()
        client.check_budget(1)
        client.requests += 1
        # To Virtuoso, this means an error rather than a partial count. Other servers read it otherwise.
        parameters = {"timeout": "0"} if client.is_virtuoso else {}
        form, headers = address.request(text, {"Accept": _CSV_OR_JSON if client.is_virtuoso else _JSON}, **parameters)
        login = headers.pop("Authorization", None)

        async def log_in(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
            # Given at the outset, the header would clash with a login that aiohttp takes from .netrc.
            request.headers.update({"Authorization": login} if login else {})
            return await send(request)

        try:
            async with self._http.post(
                url,
                data=form,
                headers=headers,
                timeout=aiohttp.ClientTimeout(total=timeout),
                allow_redirects=False,  # aiohttp would turn the POST into a GET, without the query
                middlewares=[log_in, *self._digest],
            ) as response:
                body = await response.read()
        except TimeoutError:
            raise StalledError(f"no reply within {timeout:g} s") from None
        except aiohttp.ClientSSLError:
            raise DeniedError("no trusted TLS connection could be made") from None
        except aiohttp.ClientConnectorError:
            raise BusyError("it cannot be reached") from None
        except aiohttp.ClientError as error:
            raise GarbledError(f"the connection broke ({type(error).__name__})") from None
        client.bytes += len(body)
        return response, body

    def _redirected(self, url: URL, location: str) -> URL:
        """Follow a move within the host. The user's words and credentials go to no other, unless the user names it."""
        try:
            target = url.join(URL(location)).with_user(None).without_query_params("query")
        except ValueError:
            raise DeniedError("it redirects to a malformed URL") from None
        address = self._client.address
        is_upgrade = (url.scheme, target.scheme) == ("http", "https") and target.is_default_port()
        has_secrets = bool(address.login or address.headers or url.query)
        is_same_service = target.scheme == url.scheme and (target.port == url.port or not has_secrets)
        if target.host != url.host or not (is_upgrade or is_same_service):
            raise DeniedError(f"it has moved to {without_secrets(target)}; if you trust that address, give it instead")
        return target.update_query(url.query)
