"""Judge a reply: complete, cut off, or failed."""

import csv
import io
import json
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from operator import itemgetter

Row = tuple[str, ...]

_MESSAGE_KEYS = ("exception", "message", "error")
_PARTIAL_HEADERS = ("X-SPARQL-MaxRows", "X-SPARQL-Anytime", "X-SQL-State")
# Virtuoso's timeout, sort cap, cost estimate and overlong SQL; QLever's and Blazegraph's limits of time and memory.
_TOO_HEAVY = re.compile(r"S1TAT|S1T00|SR353|42000|SP031|timed out|Tried to allocate|TimeoutException|MemoryManager")


class ReplyError(Exception):
    """A reply that is no answer. Each kind says how many times the same query is worth sending."""

    attempts = 1


class CutOffError(ReplyError):
    """The answer is partial, or the query too heavy. A smaller query may do."""

    def __init__(self, cause: str, rows: int = 0) -> None:
        super().__init__(cause)
        self.rows = rows


class RejectedError(ReplyError):
    """The server does not accept this query."""


class GarbledError(ReplyError):
    """A server error, or a body that is no result. It may pass, or come with this query."""

    attempts = 4


class StalledError(ReplyError):
    """No reply came in time. The same query would only add to the server's work."""


class BusyError(ReplyError):
    """The server is out of reach or wants a pause, whatever the query."""

    attempts = 8

    def __init__(self, cause: str, pause: float = 0.0) -> None:
        super().__init__(cause)
        self.pause = pause


class DeniedError(ReplyError):
    """No query will be answered at this address with these credentials."""


def parse_reply(status: int, headers: Mapping[str, str], body: bytes, columns: Sequence[str]) -> list[Row]:
    """Return the distinct rows of a complete reply to a query that ends in a marker row; else raise `ReplyError`."""
    if status not in (200, 206):
        raise _failure(status, headers, body.decode(errors="replace"))
    flags = [name for name in _PARTIAL_HEADERS if headers.get(name, "00000") != "00000"]
    is_flagged = status == 206 or bool(flags)
    try:
        rows = _parse(body.decode("utf-8-sig"), [*columns, "end"])
    except (ValueError, LookupError, TypeError, AttributeError, csv.Error):
        if is_flagged:
            raise CutOffError("it sent a partial answer") from None
        raise GarbledError(f"it sent {headers.get('Content-Type', 'text')} that is no whole SPARQL result") from None
    answers = list(dict.fromkeys(row[:-1] for row in rows if not row[-1]))
    if is_flagged or not any(row[-1] for row in rows):
        raise CutOffError(f"it cut off its answer after {len(rows):,} rows", len(rows))
    return answers


def _parse(text: str, columns: list[str]) -> list[Row]:
    if text.lstrip().startswith("{"):
        # Virtuoso has written characters beyond the BMP with an escape that JSON lacks.
        text = re.sub(r"\\\\|\\U([0-9A-Fa-f]{8})", lambda found: chr(int(found[1], 16)) if found[1] else found[0], text)
        bindings = json.loads(text, strict=False)["results"]["bindings"]
        return [tuple(row[name]["value"] if name in row else "" for name in columns) for row in bindings]
    header, *lines = filter(None, csv.reader(io.StringIO(text, newline=""), strict=True))
    if any(len(line) != len(header) for line in lines):
        raise ValueError("a row is not as wide as the header")
    return list(map(itemgetter(*map(header.index, columns)), lines))


def _failure(status: int, headers: Mapping[str, str], body: str) -> ReplyError:
    message = body.partition("SPARQL query:")[0].strip()  # Virtuoso echoes the query, with the user's words in it
    with suppress(ValueError, TypeError, StopIteration):  # so does QLever, in a JSON object beside its message
        fields = json.loads(body)
        message = " ".join(str(next(fields[key] for key in _MESSAGE_KEYS if key in fields)).split())
    if message.startswith("SPARQL-QUERY:"):  # and Blazegraph, before a stack trace
        message = "".join(re.findall(r"(?m)^(?:java|com|org)\.\S+(?:Exception|Error)\b.*", message)[:1])
    cause = f"status {status}" + ("" if message.startswith("<") or not message else f": {message.splitlines()[0]}")
    if status in (413, 414) or (status in (400, 429, 500) and _TOO_HEAVY.search(message)):
        return CutOffError(cause)
    if status in (429, 503):
        return BusyError(cause, _pause(headers.get("Retry-After")))
    if status in (408, 504):
        return StalledError(cause)
    if status >= 500:
        return GarbledError(cause)
    if status in (401, 403, 407):
        return DeniedError(f"status {status}, so it wants other credentials or bars this client")
    return RejectedError(cause) if status in (400, 422) else DeniedError(cause)


def _pause(retry_after: str | None) -> float:
    """The seconds to wait. A server that asks for none still gets a short pause."""
    with suppress(TypeError, ValueError):
        return max(float(retry_after or ""), 0.25)
    with suppress(TypeError, ValueError):
        return max(parsedate_to_datetime(retry_after or "").timestamp() - time.time(), 0.25)
    return 1.0
