"""Get exact answers for many keys: from the cache, else in batches that are split until their replies are whole."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from tqdm import tqdm

from kg_sentiment.graph.cache import Shelf
from kg_sentiment.graph.endpoint.client import Client, Session
from kg_sentiment.graph.endpoint.queries import WHOLE, HashRange, Query
from kg_sentiment.graph.endpoint.replies import CutOffError, RejectedError, ReplyError, Row
from kg_sentiment.graph.errors import UnansweredError
from kg_sentiment.graph.web import run_blocking
from kg_sentiment.progress import progress

logger = logging.getLogger(__name__)

# How often one key's query may be halved. A failure that took several attempts uses up several halvings.
_MAX_HALVINGS = 14
_RETRIED_PENALTY = 4
_MAX_CONSECUTIVE_FAILURES = 60
_PAGE_FILL = 0.85
_NOTICE_FROM_REQUESTS = 20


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
        penalty: The halvings_left that is used up when the server finds the query too heavy.
    """

    kind: str
    settings: Any
    query: Callable[[Sequence[str], HashRange], Query]
    reduce: Callable[[list[Row]], Any]
    batch: int = 1
    seconds: float = 0.2
    penalty: int = 1


@dataclass
class Fetcher:
    """Asks one endpoint, and learns its row cap on the way."""

    client: Client
    offline: bool
    row_cap: int = 10_000
    longest_reply: int = 0
    last_cut: int = 0
    has_given_notice: bool = False
    failures: dict[str, UnansweredError] | None = None
    _stop: UnansweredError | None = None
    _forecast: tuple[str, int, float] | None = None

    @property
    def page(self) -> int:
        """The rows to aim for in one reply."""
        return max(int(self.row_cap * _PAGE_FILL) - 1, 1)

    @contextmanager
    def collecting_failures(
        self, forecast: tuple[str, int, float] | None = None
    ) -> Iterator[dict[str, UnansweredError]]:
        """Within the block, keys that stay unanswered go into the yielded dict, and `fetch` raises nothing.

        Once the endpoint is down or the budget spent, the rest of the block is served from the cache alone.
        `forecast` (the work, its requests and its seconds) is stated before the first request, if there is one.
        """
        self.failures, self._forecast = {}, forecast
        try:
            yield self.failures
        finally:
            self.failures = self._stop = self._forecast = None

    def fetch(
        self, question: Question, keys: Iterable[str], shelf: Shelf, sizes: Mapping[str, int] | None = None
    ) -> dict[str, Any]:
        """Answer every key, saving each answer as it arrives. `sizes` are the rows expected, where they are known."""
        keys = sorted(set(keys).difference(self.failures or ()))
        values = shelf.get(keys)
        missing = [key for key in keys if key not in values]
        if missing and self._stop is None:
            try:
                self._prepare(question, missing, sizes or {})
                with progress(total=len(missing), desc=f"Asking for {question.kind}", unit="") as bar:
                    run_blocking(_Job(self, question, deque(missing), sizes or {}, shelf, values, bar).run())
            except UnansweredError as error:
                if self.failures is None:
                    raise
                self._stop = error
        if self._stop is not None and self.failures is not None:
            self.failures |= {key: self.failures.get(key, self._stop) for key in missing if key not in values}
        return values

    def notice_cut(self, rows: int) -> None:
        """Take a number of rows for the cap once two replies were cut there and none was longer."""
        if rows == self.last_cut and rows > max(self.longest_reply, 1):
            self.row_cap = rows
        self.last_cut = rows

    def _prepare(self, question: Question, missing: list[str], sizes: Mapping[str, int]) -> None:
        if self.offline:
            raise UnansweredError(
                f"The cache lacks {question.kind} from {self.client.address.identity} ({len(missing):,} in all, "
                f"such as {missing[0]!r}), and --offline forbids asking. Import a cache made with the same input and "
                "settings, or leave out --offline."
            )
        rows = sum(sizes.get(key, 0) for key in missing)
        requests = max(math.ceil(len(missing) / question.batch), math.ceil(rows / self.page))
        if self._forecast:
            self._state_estimate(*self._forecast)
            self._forecast = None
        if requests >= _NOTICE_FROM_REQUESTS or (len(missing) > 1 and not self.has_given_notice):
            self._state_estimate(f"{question.kind} ({len(missing):,})", requests, requests * question.seconds)
        self.client.check_budget(requests)

    def _state_estimate(self, work: str, requests: int, server_seconds: float) -> None:
        self.has_given_notice = True
        limits = self.client.limits
        seconds = max(requests / limits.rate, server_seconds / min(limits.concurrency, 2))
        time = f"{math.ceil(seconds)} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
        logger.info(
            f"Asking {self.client.address.shown} for {work}. Estimated requests: {requests:,}, in {time}. "
            f"Budget left: {limits.budget - self.client.requests:,}."
        )


@dataclass
class _Job:
    fetcher: Fetcher
    question: Question
    waiting: deque[str]
    sizes: Mapping[str, int]
    shelf: Shelf
    values: dict[str, Any]
    bar: tqdm
    consecutive_failures: int = 0
    rows_per_key: float = 1.0

    async def run(self) -> None:
        async with self.fetcher.client.session() as session:
            workers = [asyncio.create_task(self._work(session)) for _ in range(self.fetcher.client.limits.concurrency)]
            try:
                await asyncio.gather(*workers)
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.gather(*workers, return_exceptions=True)

    async def _work(self, session: Session) -> None:
        while self.waiting:
            keys: list[str] = []
            rows = 0.0
            while self.waiting and len(keys) < self.question.batch:
                rows += self.sizes.get(self.waiting[0], self.rows_per_key)
                if keys and rows > self.fetcher.page:
                    break
                keys.append(self.waiting.popleft())
            await self._answer_batch(session, keys)

    async def _answer_batch(self, session: Session, keys: list[str]) -> None:
        try:
            if len(keys) == 1:
                rows = await self._select_in_ranges(session, keys, WHOLE, self.sizes.get(keys[0], 0), _MAX_HALVINGS)
            else:
                rows = await self._select(session, keys, WHOLE)
            self._save(keys, rows)
        except ReplyError as error:
            if len(keys) == 1:
                await self._give_up(session, keys[0], error)
            else:
                await self._answer_batch(session, keys[: len(keys) // 2])
                await self._answer_batch(session, keys[len(keys) // 2 :])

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
        try:
            rows = await session.select(self.question.query(keys, hash_range))
        except CutOffError as error:
            self.fetcher.notice_cut(error.rows)
            raise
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
