"""The cache: one SQLite file of answers, shared by runs and corpora, that knows which corpus used which."""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from kg_sentiment.errors import InputError

FORMAT_VERSION = 1
FILE_NAME = "graph-cache.sqlite"
UNNAMED = "unnamed"

_APPLICATION_ID = 0x4B475343  # "KGSC", which tells this file from other SQLite files
_COMPRESS_FROM = 1000
_SCHEMA = f"""
CREATE TABLE shelves (id INTEGER PRIMARY KEY, source TEXT, kind TEXT, settings TEXT, UNIQUE (source, kind, settings));
CREATE TABLE entries (id INTEGER PRIMARY KEY, shelf INTEGER, key TEXT, value, fetched REAL, UNIQUE (shelf, key));
CREATE TABLE datasets (id INTEGER PRIMARY KEY, name TEXT UNIQUE);
CREATE TABLE uses (dataset INTEGER, entry INTEGER, PRIMARY KEY (dataset, entry)) WITHOUT ROWID;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
"""


def default_folder() -> Path:
    """Return $KG_SENTIMENT_CACHE, else a checkout's `cache/`, else the user's cache folder."""
    if named := os.environ.get("KG_SENTIMENT_CACHE"):
        return Path(named)
    root = Path(__file__).parents[2]
    is_checkout = (root / "pyproject.toml").exists() and (root / "queries").is_dir()
    return root / "cache" if is_checkout else user_cache_path("kg-sentiment", appauthor=False)


def iso_date(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(moment))


def decode(value: str | bytes) -> str:
    """Return the JSON text of a stored value."""
    return zlib.decompress(value).decode() if isinstance(value, bytes) else value


def create_tables(database: sqlite3.Connection) -> None:
    database.executescript(f"BEGIN; {_SCHEMA} COMMIT;")


def check_format(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise InputError(f"{path} is not a cache of kg-sentiment.")
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) != FORMAT_VERSION:
        raise InputError(
            f"The cache {path} has format {version}; this kg-sentiment reads {FORMAT_VERSION}. Upgrade it."
        )


class Cache:
    """The cache in a folder. With `refresh`, entries from before this object was made count as missing."""

    def __init__(self, folder: str | os.PathLike[str] | None = None, refresh: bool = False) -> None:
        self.path = Path(default_folder() if folder is None else folder).expanduser().resolve() / FILE_NAME
        self.opened = time.time()
        self.not_before = self.opened if refresh else 0.0
        self.hits = 0
        self.times_fetched: set[float] = set()
        self._database: sqlite3.Connection | None = None

    def shelf(self, source: str, kind: str, settings: Any, dataset: str | None) -> "Shelf":
        """Return the entries of one kind from one source under the given settings, for use by `dataset`."""
        place = (source, kind, json.dumps(settings))
        name = (UNNAMED if dataset is None else dataset.encode(errors="replace").decode(),)
        return Shelf(self, place, name)

    def dates_used(self) -> list[str]:
        """Return the first and the last day on which the entries used so far were fetched."""
        ends = (min(self.times_fetched), max(self.times_fetched)) if self.times_fetched else ()
        return [iso_date(moment) for moment in ends]

    def age_note(self) -> str:
        """Words to follow a claim that may rest on the answers of an earlier run."""
        days = sorted({iso_date(moment) for moment in self.times_fetched if moment < self.opened})
        when = f"on {days[0]}" if len(days) == 1 else days and f"between {days[0]} and {days[-1]}"
        return f" (by answers cached {when}; --refresh asks again)" if days else ""

    def holds_source(self, source: str) -> bool:
        with self.connection() as database:
            query = "SELECT 1 FROM shelves JOIN entries ON shelf = shelves.id WHERE source = ? AND fetched >= ? LIMIT 1"
            return database.execute(query, (source, self.not_before)).fetchone() is not None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Yield the database, locked against other runs, and commit if the block ends well."""
        with self.connection() as database, database:
            database.execute("BEGIN IMMEDIATE")
            yield database

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        try:
            if self._database is None:
                self._database = self._connect()
            yield self._database
        except sqlite3.OperationalError as error:
            raise InputError(f"The cache {self.path} cannot be used ({error}). Name another with --cache.") from error
        except (sqlite3.DatabaseError, zlib.error, json.JSONDecodeError) as error:
            raise InputError(f"The cache {self.path} is damaged ({error}). Delete it; it will fill again.") from error

    def close(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_database": None}

    def __del__(self) -> None:
        self.close()

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # SQLite does not wait for other runs while it changes its journal mode.
        with FileLock(self.path.with_suffix(".lock")):
            database = sqlite3.connect(self.path, timeout=300, isolation_level=None, check_same_thread=False)
            try:
                if not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                    create_tables(database)
                check_format(database, self.path)
                # A write-ahead log would be quicker, but does not work on a network disk, where many homes lie.
                database.executescript(
                    "PRAGMA journal_mode=DELETE; PRAGMA synchronous=NORMAL; PRAGMA cache_size=-65536"
                )
            except BaseException:
                database.close()
                raise
        return database


@dataclass(frozen=True)
class Shelf:
    """JSON values by key. Whatever is read or written is recorded as used by the dataset."""

    cache: Cache
    place: tuple[str, str, str]
    dataset: tuple[str]

    def get(self, keys: Iterable[str]) -> dict[str, Any]:
        """Return the values of those keys that are saved."""
        if not (keys := sorted(keys)):
            return {}
        with self.cache.transaction() as database:
            shelf, dataset = self._ids(database)
            rows = self._rows(database, shelf, keys, "entries.id, entries.key, entries.value, fetched")
            database.execute(
                "INSERT OR IGNORE INTO uses SELECT ?, value FROM json_each(?)",
                (dataset, json.dumps(sorted(row[0] for row in rows))),
            )
            values = json.loads(f"[{','.join(decode(row[2]) for row in rows)}]")
        self.cache.hits += len(rows)
        self.cache.times_fetched.update(row[3] for row in rows)
        return {row[1]: value for row, value in zip(rows, values, strict=True)}

    def holds(self, keys: Iterable[str]) -> set[str]:
        """Return those keys that are saved, without using them."""
        with self.cache.transaction() as database:
            return {key for (key,) in self._rows(database, self._ids(database)[0], sorted(keys), "entries.key")}

    def put(self, values: Mapping[str, Any]) -> None:
        """Save the values at once: a run that is killed keeps all of them or none."""
        if not values:
            return
        now = time.time()
        self.cache.times_fetched.add(now)
        with self.cache.transaction() as database:
            shelf, dataset = self._ids(database)
            database.executemany(
                "INSERT INTO entries (shelf, key, value, fetched) VALUES (?, ?, ?, ?) "
                "ON CONFLICT (shelf, key) DO UPDATE SET value = excluded.value, fetched = excluded.fetched",
                [(shelf, key, _encode(value), now) for key, value in values.items()],
            )
            database.executemany(
                "INSERT OR IGNORE INTO uses SELECT ?, id FROM entries WHERE shelf = ? AND key = ?",
                [(dataset, shelf, key) for key in values],
            )

    def _rows(self, database: sqlite3.Connection, shelf: int, keys: list[str], columns: str) -> list[Any]:
        return database.execute(
            f"SELECT {columns} FROM json_each(?) AS wanted CROSS JOIN entries "
            "ON shelf = ? AND entries.key = wanted.value WHERE fetched >= ?",
            (json.dumps(keys, ensure_ascii=False), shelf, self.cache.not_before),
        ).fetchall()

    def _ids(self, database: sqlite3.Connection) -> tuple[int, int]:
        database.execute("INSERT OR IGNORE INTO shelves (source, kind, settings) VALUES (?, ?, ?)", self.place)
        database.execute("INSERT OR IGNORE INTO datasets (name) VALUES (?)", self.dataset)
        return database.execute(
            "SELECT shelves.id, datasets.id FROM shelves, datasets WHERE (source, kind, settings, name) = (?, ?, ?, ?)",
            self.place + self.dataset,
        ).fetchone()


def _encode(value: Any) -> str | bytes:
    text = "[]" if value == [] else json.dumps(value, separators=(",", ":"))  # most entries are misses
    return text if len(text) < _COMPRESS_FROM else zlib.compress(text.encode(), 1)
