"""Fetch a dump that is named by its URL."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import aiohttp
from yarl import URL

from kg_sentiment.errors import InputError
from kg_sentiment.graph.web import open_session, parse_url, run_blocking, without_secrets
from kg_sentiment.progress import progress


@contextmanager
def downloaded(address: str) -> Iterator[tuple[Path, str]]:
    """Yield a temporary copy of the file, and its URL as messages may show it."""
    url = parse_url(address)
    name = without_secrets(url)
    with tempfile.TemporaryDirectory(prefix="kg-sentiment-") as folder:
        path = Path(folder, "dump")
        try:
            run_blocking(_save(url, path))
        except (aiohttp.ClientError, TimeoutError) as error:
            cause = f"status {error.status}" if isinstance(error, aiohttp.ClientResponseError) else type(error).__name__
            raise InputError(f"{name} could not be downloaded ({cause}). Check the URL, or try again.") from None
        yield path, name


async def _save(url: URL, path: Path) -> None:
    timeout = aiohttp.ClientTimeout(connect=30, sock_read=120)
    async with open_session(url, timeout=timeout) as session, session.get(url, raise_for_status=True) as response:
        bar = progress(total=response.content_length, desc=f"Downloading {url.name}", unit="B", unit_scale=True)
        with path.open("wb") as file, bar:
            async for chunk in response.content.iter_any():
                bar.update(file.write(chunk))
