"""What every use of the network shares."""

import asyncio
import ipaddress
import os
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import aiohttp
from yarl import URL

from kg_sentiment import __version__
from kg_sentiment.errors import SettingError
from kg_sentiment.graph.waiting import results_of

T = TypeVar("T")


def contact_of(given: str | None) -> str:
    """Return whom a server's operator can write to: the given contact, else $KG_SENTIMENT_CONTACT."""
    contact = (given or os.environ.get("KG_SENTIMENT_CONTACT", "")).strip()
    if not (contact.isascii() and contact.isprintable()):
        raise SettingError(f"The contact {contact!r} cannot stand in a header. Give an e-mail address or URL in ASCII.")
    return contact


def user_agent(contact: str | None = None) -> str:
    about = contact_of(contact) or "adapts sentiment lexicons with a knowledge graph"
    return f"kg-sentiment/{__version__} ({about}) aiohttp/{aiohttp.__version__}"


def parse_url(text: str) -> URL:
    with suppress(ValueError):
        if (url := URL(text.strip())).host and url.port and url.scheme in ("http", "https"):
            return url
    # The text is not repeated: it may hold a password.
    raise SettingError("The URL is malformed. Write it as https://host/path, with a password percent-encoded.")


def is_loopback(url: URL) -> bool:
    try:
        return ipaddress.ip_address(url.host or "").is_loopback
    except ValueError:
        return url.host == "localhost"


def without_secrets(url: URL) -> str:
    """Return a URL that is safe to show: credentials can hide before the host and in the query."""
    return str(url.with_user(None).with_query(None).with_fragment(None))


def open_session(url: URL, **options: Any) -> aiohttp.ClientSession:
    """Return a session that names this tool, and uses the environment's proxy for other machines."""
    return aiohttp.ClientSession(headers={"User-Agent": user_agent()}, trust_env=not is_loopback(url), **options)


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine to its end. It gets a thread of its own, since a notebook's thread already runs a loop."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    async def finish() -> T:
        return await task

    def run() -> T:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.run(finish())

    with ThreadPoolExecutor(1) as thread:
        try:
            return results_of([thread.submit(run)])[0]
        except KeyboardInterrupt:
            with suppress(RuntimeError):  # the loop has just closed
                loop.call_soon_threadsafe(task.cancel)
            raise
