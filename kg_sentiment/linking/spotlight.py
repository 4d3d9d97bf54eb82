"""DBpedia Spotlight as the linker. Each answer is saved as it comes, so that a stopped run can resume."""

import asyncio
import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterator, Sequence

import aiohttp
from aiolimiter import AsyncLimiter
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_exponential

from kg_sentiment.graph import DBPEDIA, UnansweredError
from kg_sentiment.graph.cache import Cache, default_folder
from kg_sentiment.graph.web import is_loopback, open_session, parse_url, run_blocking, without_secrets
from kg_sentiment.linking.annotations import Annotation
from kg_sentiment.linking.mentions import ALMOST_CERTAIN
from kg_sentiment.progress import progress

logger = logging.getLogger(__name__)

_WORKERS, _REMOTE_RATE, _LOCAL_RATE = 4, 4, 10_000  # rates are requests a second
_TIMEOUT = aiohttp.ClientTimeout(total=60)
_BAD_POST = (400, 413)
_PASSING = (403, 408, 429, 500, 502, 503, 504)  # the public service answers 403 under load
_MOST_REFUSED_IN_A_ROW = 20


class _PassingError(UnansweredError):
    """Another try may succeed."""


class Spotlight:
    """The service at a base URL, such as http://localhost:2222/rest."""

    def __init__(self, url: str, confidence: float, cache: str | os.PathLike[str] | None) -> None:
        base = parse_url(url)
        path = base.path.rstrip("/").removesuffix("/annotate")
        self._url = base.with_path(f"{path}/annotate").with_query(base.query)
        self._shown = without_secrets(self._url)
        self._confidence = confidence
        self._cache = Cache(default_folder() if cache is None else cache)

    def annotate(self, texts: Sequence[str]) -> dict[str, list[Annotation]]:
        """The annotations of each text. One that the service refuses has none, and is asked for again next time."""
        shelf = self._cache.shelf(self._shown, "annotations", [self._confidence], None)
        keys = {text: hashlib.sha256(text.encode()).hexdigest() for text in texts}  # the cache holds no post
        try:
            answers = shelf.get(keys.values())
            missing = [text for text in texts if keys[text] not in answers]
            with progress(total=len(missing), desc="Asking Spotlight", unit="post") as bar:

                def save(text: str, annotations: list[Annotation]) -> None:
                    answers[keys[text]] = annotations
                    shelf.put({keys[text]: annotations})
                    bar.update()

                if missing:
                    run_blocking(self._ask_all(iter(missing), save))
            if texts and not answers:
                raise UnansweredError("it refuses every post")
        except UnansweredError as error:
            raise UnansweredError(
                f"Spotlight at {self._shown} gave no answer: {error}. The answers for {len(answers):,} of "
                f"{len(texts):,} posts are cached. Run again to resume, or link with --graph alone."
            ) from None
        finally:
            self._cache.close()
        if refused := [text for text in texts if keys[text] not in answers]:
            logger.warning("Spotlight refused %d post(s), which get no links, such as %.60r.", len(refused), refused[0])
        return {text: [Annotation(*row) for row in answers.get(keys[text], ())] for text in texts}

    async def _ask_all(self, texts: Iterator[str], save: Callable[[str, list[Annotation]], None]) -> None:
        limiter = AsyncLimiter(1, 1 / (_LOCAL_RATE if is_loopback(self._url) else _REMOTE_RATE))
        failures: list[UnansweredError] = []
        refused_in_a_row = 0

        async def work(http: aiohttp.ClientSession) -> None:
            nonlocal refused_in_a_row
            while not failures and (text := next(texts, None)) is not None:
                try:
                    annotations = await self._ask(http, limiter, text)
                except UnansweredError as error:
                    failures.append(error)
                    return
                refused_in_a_row = refused_in_a_row + 1 if annotations is None else 0
                if annotations is not None:
                    save(text, annotations)
                elif refused_in_a_row >= _MOST_REFUSED_IN_A_ROW:
                    failures.append(UnansweredError(f"it refused {refused_in_a_row} posts in a row"))

        async with open_session(self._url, timeout=_TIMEOUT) as http:
            await asyncio.gather(*(work(http) for _ in range(_WORKERS)))
        if failures:
            raise failures[0]

    @retry(
        retry=retry_if_exception_type(_PassingError),
        stop=stop_after_attempt(4),
        wait=wait_exponential(multiplier=0.5),
        reraise=True,
    )
    async def _ask(self, http: aiohttp.ClientSession, limiter: AsyncLimiter, text: str) -> list[Annotation] | None:
        form = {"text": text, "confidence": str(self._confidence)}
        await limiter.acquire()
        try:
            # A redirect could send the post to a host that the user never named.
            request = http.post(self._url, data=form, headers={"Accept": "application/json"}, allow_redirects=False)
            async with request as response:
                body = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise _PassingError(f"the connection failed ({type(error).__name__})") from None
        if response.status in _BAD_POST:
            return None
        if response.status != 200:
            raise (_PassingError if response.status in _PASSING else UnansweredError)(f"status {response.status}")
        try:
            return _annotations(json.loads(body), text)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise _PassingError("its reply is not an annotation of the post") from None


def _annotations(reply: dict, text: str) -> list[Annotation]:
    """Spotlight counts in UTF-16 units, writes every value as a string, and omits an empty list."""
    units = text.encode("utf-16-le")
    if "@text" not in reply:
        raise ValueError
    annotations = []
    for resource in reply.get("Resources") or ():
        start = len(units[: 2 * int(resource["@offset"])].decode("utf-16-le"))
        end = start + len(resource["@surfaceForm"])
        if text[start:end].replace("’", "'") != resource["@surfaceForm"].replace("’", "'"):
            raise ValueError
        names = [name for name in resource["@types"].split(",") if name.startswith("DBpedia:")]
        types = sorted(DBPEDIA.ontologies[0] + name.removeprefix("DBpedia:") for name in names if "/" not in name)
        confidence = round(float(resource["@similarityScore"]), 4)
        annotations.append(
            Annotation(start, end, DBPEDIA.entity_iri(resource["@URI"]), min(confidence, ALMOST_CERTAIN), types)
        )
    return annotations
