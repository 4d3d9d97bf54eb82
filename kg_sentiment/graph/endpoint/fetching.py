"""Get exact answers for many keys: from the cache, else in batches that are split until their replies are whole."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from tqdm import tqdm

from kg_sentiment.graph.cache import Shelf
from kg_sentiment.graph.endpoint.client import Client, Session
from kg_sentiment.graph.endpoint.replies import CutOffError, RejectedError, ReplyError, Row, StalledError
from kg_sentiment.graph.endpoint.sparql import WHOLE, HashRange, Query
from kg_sentiment.graph.errors import UnansweredError
from kg_sentiment.graph.results import duration
from kg_sentiment.graph.web import run_blocking
from kg_sentiment.progress import progress

logger = logging.getLogger(__name__)

# How often one key's query may be halved. A failure that took several attempts uses up several halvings.
MAX_HALVINGS = 14
_RETRIED_PENALTY = 4
_MAX_CONSECUTIVE_FAILURES = 60
_PAGE_FILL = 0.85
_NOTICE_FROM_REQUESTS = 20
# A request is given up after this many times its estimate. Each stall doubles that, in case the server is just slow.
_DEADLINE_FACTOR, _MIN_DEADLINE_SECONDS = 15, 30
_MAX_CONSECUTIVE_STALLS = 8
_MAX_OPTIONAL_FAILURES = 4
_BOUNDED_BATCH = 25


@dataclass(frozen=True)
class Question:
    """One kind of thing to ask about keys.

    Attributes:
        kind: Its name in the cache and in messages.
        settings: Whatever else changes the answer.
        query: Writes the query for some keys and a hash range of the result.
        reduce: Turns all the rows of one key into the value to cache.
        batch: The most keys in a query. Above 1, a row's first column is its key, which `reduce` does not see.
        seconds: The server's time for a full batch, as a guess for estimates.
        penalty: The halvings that are used up when the server finds the query too heavy.
        plan: Divides the keys into batches, in place of filling each in turn.
        bounded_query: Another shape, which is slower but bounds each key's cost, for when `query` proves too heavy.
        is_optional: Whether there is another way to the answers, to which keys are left after a few failures.
        only_virtuoso: Whether to leave every key to that other way at any other server.
    """

    kind: str
    settings: Any
    query: Callable[[Sequence[str], HashRange], Query]
    reduce: Callable[[list[Row]], Any]
    batch: int = 1
    seconds: float = 0.2
    penalty: int = 1
    plan: Callable[[list[str]], list[list[str]]] | None = None
    bounded_query: Callable[[Sequence[str], HashRange], Query] | None = None
    is_optional: bool = False
    only_virtuoso: bool = False


@dataclass
class Fetcher:
    """Asks one endpoint, and learns its row cap on the way.

    `forecast` is stated before the next request, if there is one. If it covers the whole run, the run `is_announced`,
    and no step states another.
    """

    client: Client
    offline: bool
    row_cap: int = 10_000
    longest_reply: int = 0
    last_cut: int = 0
    stalls: int = 0
    forecast: str | None = None
    is_announced: bool = False
    failures: dict[str, UnansweredError] | None = None
    _stop: UnansweredError | None = None

    @property
    def page(self) -> int:
        """The rows to aim for in one reply."""
        return max(int(self.row_cap * _PAGE_FILL) - 1, 1)

    @contextmanager
    def collecting_failures(self) -> Iterator[dict[str, UnansweredError]]:
        """Within the block, keys that stay unanswered go into the yielded dict, and `fetch` raises nothing.

        Once the endpoint is down or the budget spent, the rest of the block is served from the cache alone.
        """
        self.failures = {}
        try:
            yield self.failures
        finally:
            self.failures = self._stop = None

    def fetch(
        self, question: Question, keys: Iterable[str], shelf: Shelf, sizes: Mapping[str, int] | None = None
    ) -> dict[str, Any]:
        """Answer every key, saving each answer as it arrives. `sizes` are the rows expected, where they are known."""
        keys = sorted(set(keys).difference(self.failures or ()))
        values = shelf.get(keys)
        missing = [key for key in keys if key not in values]
        if missing and self._stop is None:
            try:
                batches = deque(question.plan(missing) if question.plan else ())
                self._prepare(question, missing, sizes or {}, len(batches))
                waiting = deque(() if batches else missing)
                with progress(total=len(missing), desc=f"Asking for {question.kind}", unit="") as bar:
                    run_blocking(_Job(self, question, waiting, batches, sizes or {}, shelf, values, bar).run())
            except UnansweredError as error:
                if self.failures is None:
                    raise
                self._stop = error
        if self._stop is not None and self.failures is not None and not question.is_optional:
            self.failures |= {key: self.failures.get(key, self._stop) for key in missing if key not in values}
        return values

    def cost(self, requests: int, server_seconds: float) -> str:
        """Put in words a number of requests, and the time that they take within the limits."""
        limits = self.client.limits
        return f"{requests:,}, in {duration(max(requests / limits.rate, server_seconds / min(limits.concurrency, 2)))}"

    def notice_cut(self, rows: int) -> None:
        """Take a number of rows for the cap once two replies were cut there and none was longer."""
        if rows == self.last_cut and rows > max(self.longest_reply, 1):
            self.row_cap = rows
        self.last_cut = rows

    def _prepare(self, question: Question, missing: list[str], sizes: Mapping[str, int], batches: int) -> None:
        if self.offline:
            raise UnansweredError(
                f"The cache lacks {question.kind} from {self.client.address.identity} ({len(missing):,} in all, "
                f"such as {missing[0]!r}), and --offline forbids asking. Import a cache made with the same input and "
                "settings, or leave out --offline."
            )
        rows = sum(sizes.get(key, 0) for key in missing)
        requests = max(math.ceil(len(missing) / question.batch), math.ceil(rows / self.page), batches)
        if requests >= _NOTICE_FROM_REQUESTS and not (self.forecast or self.is_announced):
            cost = self.cost(requests, requests * question.seconds)
            self.forecast = f"{question.kind} ({len(missing):,}). Estimated requests: {cost}"
        if self.forecast:
            left = self.client.limits.budget - self.client.requests
            logger.info(f"Asking {self.client.address.shown} for {self.forecast}. Budget left: {left:,}.")
            self.forecast = None
        self.client.check_budget(requests)


@dataclass
class _Job:
    fetcher: Fetcher
    question: Question
    waiting: deque[str]
    planned: deque[list[str]]
    sizes: Mapping[str, int]
    shelf: Shelf
    values: dict[str, Any]
    bar: tqdm
    consecutive_failures: int = 0
    consecutive_stalls: int = 0
    rows_per_key: float = 1.0
    is_bounded: bool = False
    is_strained: bool = False
    one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def run(self) -> None:
        async with self.fetcher.client.session() as session:
            if self.question.only_virtuoso and not self.fetcher.client.is_virtuoso:
                return
            numbers = range(self.fetcher.client.limits.concurrency)
            workers = [asyncio.create_task(self._work(session, is_first=not number)) for number in numbers]
            try:
                await asyncio.gather(*workers)
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.gather(*workers, return_exceptions=True)

    async def _work(self, session: Session, is_first: bool) -> None:
        # Once the server has stalled or timed out, it is sent one request at a time for the rest of this job.
        while (self.waiting or self.planned) and (is_first or not self.is_strained):
            await self._answer_batch(session, self.planned.popleft() if self.planned else self._next_batch())

    def _next_batch(self) -> list[str]:
        keys: list[str] = []
        rows = 0.0
        while self.waiting and len(keys) < self.question.batch:
            rows += self.sizes.get(self.waiting[0], self.rows_per_key)
            if keys and rows > self.fetcher.page:
                break
            keys.append(self.waiting.popleft())
        return keys

    async def _answer_batch(self, session: Session, keys: list[str]) -> None:
        if self.question.is_optional and self.consecutive_failures >= _MAX_OPTIONAL_FAILURES:
            return None
        if self.is_bounded and len(keys) > _BOUNDED_BATCH:
            return await self._answer_in_parts(session, keys, _BOUNDED_BATCH)
        try:
            if len(keys) == 1 and not self.question.is_optional:
                rows = await self._select_in_ranges(session, keys, WHOLE, self.sizes.get(keys[0], 0), MAX_HALVINGS)
            else:
                rows = await self._select(session, keys, WHOLE)
            self._save(keys, rows)
        except ReplyError as error:
            may_be_size = len(keys) > 1 and isinstance(error, CutOffError | StalledError)
            if self.question.is_optional and not may_be_size:
                self.consecutive_failures += 1
            if len(keys) > 1:
                parts = 4 if isinstance(error, StalledError) else 2
                await self._answer_in_parts(session, keys, math.ceil(len(keys) / parts))
            elif not self.question.is_optional:
                await self._give_up(session, keys[0], error)

    async def _answer_in_parts(self, session: Session, keys: list[str], size: int) -> None:
        for start in range(0, len(keys), size):
            await self._answer_batch(session, keys[start : start + size])

    async def _select_in_ranges(
        self, session: Session, key: list[str], hash_range: HashRange, size: float, halvings_left: int
    ) -> list[Row]:
        parts = math.ceil(size / self.fetcher.page)
        if parts <= 1:
            try:
                return await self._select(session, key, hash_range)
            except ReplyError as error:
                if isinstance(error, CutOffError):
                    halvings_left -= 1 if error.rows else self.question.penalty
                else:
                    halvings_left -= max(self.question.penalty, _RETRIED_PENALTY)
                if halvings_left <= 0 or isinstance(error, RejectedError):
                    raise
            parts = 2
        rows = []
        for part in hash_range.divide(parts):
            rows += await self._select_in_ranges(session, key, part, size / parts, halvings_left)
        return rows

    async def _select(self, session: Session, keys: list[str], hash_range: HashRange) -> list[Row]:
        question = self.question
        query = (self.is_bounded and question.bounded_query) or question.query
        deadline = max(_DEADLINE_FACTOR * question.seconds, _MIN_DEADLINE_SECONDS) * 2**self.fetcher.stalls
        try:
            async with self.one_at_a_time if self.is_strained else nullcontext():
                rows = await session.select(query(keys, hash_range), deadline)
        except CutOffError as error:
            self.fetcher.notice_cut(error.rows)
            if error.rows <= 1:  # too heavy, rather than too long
                self.is_strained, self.is_bounded = True, bool(question.bounded_query)
            raise
        except StalledError as error:
            self.is_strained, self.is_bounded = True, bool(question.bounded_query)
            self.fetcher.stalls = min(self.fetcher.stalls + 1, _MAX_CONSECUTIVE_STALLS)
            self.consecutive_stalls += 1
            if self.consecutive_stalls >= _MAX_CONSECUTIVE_STALLS:
                raise UnansweredError(session.explain(error)) from None
            await session.ping()  # nothing more is asked of a server that cannot answer even this
            raise
        self.consecutive_stalls = 0
        self.fetcher.longest_reply = max(self.fetcher.longest_reply, len(rows))
        return rows

    def _save(self, keys: list[str], rows: list[Row]) -> None:
        by_key: dict[str, list[Row]] = {key: [] for key in keys}
        try:
            if len(keys) == 1:
                by_key[keys[0]] = rows if self.question.batch == 1 else [row[1:] for row in rows]
            else:
                for row in rows:
                    by_key[row[0]].append(row[1:])
            values = {key: self.question.reduce(found) for key, found in by_key.items()}
        except (KeyError, ValueError):
            raise RejectedError("its rows do not fit the query") from None
        self.shelf.put(values)
        self.values |= values
        self.consecutive_failures = 0
        if len(keys) > 1:
            self.rows_per_key = (self.rows_per_key + len(rows) / len(keys)) / 2
        self.bar.update(len(keys))

    async def _give_up(self, session: Session, key: str, error: ReplyError) -> None:
        failure = UnansweredError(session.explain(error))
        self.consecutive_failures += 1
        if self.fetcher.failures is None or self.consecutive_failures >= _MAX_CONSECUTIVE_FAILURES:
            raise failure from None
        self.fetcher.failures[key] = failure
        await session.ping()  # stops the job if the fault is the server's and not this key's
        self.bar.update()
