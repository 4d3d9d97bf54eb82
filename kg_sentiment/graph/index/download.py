"""Fetch dumps that are named by their URLs, going on where an earlier try stopped."""

import hashlib
import json
import re
from pathlib import Path

import aiohttp
from filelock import FileLock
from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt, wait_exponential

from kg_sentiment.errors import InputError
from kg_sentiment.graph.web import open_session, parse_url, run_blocking, without_secrets
from kg_sentiment.progress import progress

_ATTEMPTS = 6
_BACKOFF = wait_exponential(multiplier=0.25, max=10)
_TIMEOUT = aiohttp.ClientTimeout(connect=30, sock_read=120)


class MissingFileError(InputError):
    """The server has no such file."""


class Download:
    """A file in `folder`, with a record beside it of the version that it is all or the start of."""

    def __init__(self, address: str, folder: Path) -> None:
        self.url = parse_url(address)
        self.name = without_secrets(self.url)
        stem = hashlib.sha256(str(self.url.with_user(None)).encode()).hexdigest()[:12]
        self.path = folder / f"{stem}-{re.sub(r'[^A-Za-z0-9=._-]', '_', self.url.name)[-100:]}"
        self._record, self._lock = folder / f"{stem}.json", folder / f"{stem}.lock"

    def fetch(self) -> None:
        """Get what is missing of the file, or all of it if it has changed at the server."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self._lock):
                run_blocking(self._fetch_with_retries())
        except (aiohttp.ClientError, TimeoutError) as error:
            status = getattr(error, "status", None)
            raise (MissingFileError if status == 404 else InputError)(
                f"{self.name} could not be downloaded ({f'status {status}' if status else type(error).__name__}). "
                "Check the URL, or run again: what has arrived is kept."
            ) from None

    def delete(self) -> None:
        for path in (self.path, self._record, self._lock):
            path.unlink(missing_ok=True)

    async def _fetch_with_retries(self) -> None:
        retrying = AsyncRetrying(
            stop=stop_after_attempt(_ATTEMPTS), wait=_BACKOFF, retry=retry_if_exception(_may_pass), reraise=True
        )
        # Ranges count the file's own bytes, so the server must not compress it on the way.
        async with open_session(self.url, timeout=_TIMEOUT, auto_decompress=False) as session:
            await retrying(self._fetch_rest, session)

    async def _fetch_rest(self, session: aiohttp.ClientSession) -> None:
        try:
            (validator, size), have = json.loads(self._record.read_bytes()), self.path.stat().st_size
        except (FileNotFoundError, ValueError):
            validator, size, have = None, None, 0
        # The last byte is asked for again, so that a file that is already whole needs no other kind of reply.
        start = have - 1 if have and size else 0
        headers = {"Accept-Encoding": "identity"}
        if start:
            headers |= {"Range": f"bytes={start}-"} | ({"If-Range": validator} if validator else {})
        async with session.get(self.url, headers=headers) as response:
            is_part = response.status in (206, 416)
            if is_part and response.headers.get("Content-Range") != f"bytes {start}-{(size or 0) - 1}/{size}":
                self._record.unlink(missing_ok=True)
                raise aiohttp.ClientPayloadError("the file has changed")
            response.raise_for_status()
            if not is_part:
                start, size = 0, response.content_length
                self.path.write_bytes(b"")
                tag = response.headers.get("ETag", "W/")  # a weak one is of no use for ranges
                validator = response.headers.get("Last-Modified") if tag.startswith("W/") else tag
                self._record.write_text(json.dumps([validator, size]))
            bar = progress(total=size, initial=start, desc=f"Downloading {self.url.name}", unit="B", unit_scale=True)
            with self.path.open("r+b", buffering=0) as file, bar:
                file.seek(start)
                async for chunk in response.content.iter_any():
                    bar.update(file.write(chunk))


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, aiohttp.ClientResponseError):
        return error.status >= 500 or error.status == 429
    return isinstance(error, aiohttp.ClientError | TimeoutError)
