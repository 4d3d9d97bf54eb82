"""List, export, import and clear the cache, by dataset."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from kg_sentiment.atomic import replacing_file
from kg_sentiment.errors import InputError
from kg_sentiment.graph.cache import Cache, check_format, create_tables, decode, iso_date

# The steps on the way to a path count. They are large, and a replay needs only the count.
_WORKING_KINDS = ("joins", "neighbours", "patterns", "sizes")

_USED_ENTRIES = """
    {0}.datasets JOIN {0}.uses ON dataset = datasets.id JOIN {0}.entries ON entry = entries.id
    JOIN {0}.shelves ON shelf = shelves.id
"""


class DatasetUsage(NamedTuple):
    """The entries of one kind that a dataset used, and the days between which they were fetched."""

    dataset: str
    source: str
    kind: str
    entries: int
    first_fetched: str
    last_fetched: str


def list_usage(cache: Cache) -> list[DatasetUsage]:
    if not cache.path.exists():
        return []
    with cache.connection() as database:
        rows = database.execute(
            f"SELECT name, source, kind, count(*), min(fetched), max(fetched) FROM {_USED_ENTRIES.format('main')} "
            "GROUP BY 1, 2, 3 ORDER BY 1, 2, 3"
        ).fetchall()
    return [DatasetUsage._make((*row[:4], *map(iso_date, row[4:]))) for row in rows]


def export_datasets(cache: Cache, names: Sequence[str], path: str | os.PathLike[str]) -> int:
    """Write one file with all that a replay of the datasets needs. Return the number of entries."""
    _check_names(cache, names)
    if Path(path).resolve() == cache.path:
        raise InputError(f"{path} is the cache itself. Export to another file.")
    with replacing_file(path) as staged:
        with closing(sqlite3.connect(staged)) as exported:
            create_tables(exported)
        with _attached(cache, staged) as database:
            return _copy(database, "main", "other", names)


def import_datasets(cache: Cache, path: str | os.PathLike[str]) -> tuple[list[str], int]:
    """Merge an exported file into the cache; of two answers, the later stays. Return its datasets and their entries."""
    path = Path(path)
    path.open("rb").close()  # SQLite would not say what is wrong with the path
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as exported:
            check_format(exported, path)
            names = [name for (name,) in exported.execute("SELECT name FROM datasets ORDER BY name")]
            if (verdict := exported.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
                raise ValueError(verdict)
            for (value,) in exported.execute("SELECT DISTINCT value FROM entries"):
                json.loads(decode(value))
    except InputError:
        raise
    except (sqlite3.DatabaseError, ValueError, TypeError, zlib.error) as error:
        raise InputError(f"{path} is damaged, or was not written by `cache export` ({error}).") from error
    if path.resolve() == cache.path:
        raise InputError(f"{path} is the cache itself. Import a file that `cache export` wrote.")
    with _attached(cache, path) as database:
        return names, _copy(database, "other", "main", names)


def clear_datasets(cache: Cache, names: Sequence[str]) -> int:
    """Forget the datasets, and delete the entries that no other one used. Return how many were deleted."""
    _check_names(cache, names)
    with cache.transaction() as database:
        database.executemany("DELETE FROM datasets WHERE name = ?", [(name,) for name in names])
        database.execute("DELETE FROM uses WHERE dataset NOT IN (SELECT id FROM datasets)")
        deleted = database.execute("DELETE FROM entries WHERE id NOT IN (SELECT entry FROM uses)").rowcount
        database.execute("DELETE FROM shelves WHERE id NOT IN (SELECT shelf FROM entries)")
    with cache.connection() as database:
        database.execute("VACUUM")
    return deleted


def dataset_names(cache: Cache) -> list[str]:
    if not cache.path.exists():
        return []
    with cache.connection() as database:
        used = database.execute("SELECT name FROM datasets WHERE EXISTS (SELECT 1 FROM uses WHERE dataset = id)")
        return sorted(name for (name,) in used)


def _check_names(cache: Cache, names: Sequence[str]) -> None:
    held = dataset_names(cache)
    if missing := [name for name in names if name not in held]:
        raise InputError(f"The cache {cache.path} has no dataset {missing[0]!r}. It has: {', '.join(held) or 'none'}.")


@contextmanager
def _attached(cache: Cache, path: Path) -> Iterator[sqlite3.Connection]:
    with cache.connection() as database:
        database.execute("ATTACH ? AS other", (os.fspath(path),))
        try:
            with database:
                database.execute("BEGIN")
                yield database
        finally:
            database.execute("DETACH other")


def _copy(database: sqlite3.Connection, old: str, new: str, names: Sequence[str]) -> int:
    # Writing first takes the lock on the receiving file before anything is read from it.
    database.executemany(f"INSERT OR IGNORE INTO {new}.datasets (name) VALUES (?)", [(name,) for name in names])
    database.execute(
        f"CREATE TEMP TABLE moving AS SELECT name, source, kind, settings, key, value, fetched "
        f"FROM {_USED_ENTRIES.format(old)} WHERE name IN (SELECT value FROM json_each(?)) "
        "AND kind NOT IN (SELECT value FROM json_each(?))",
        (json.dumps(list(names)), json.dumps(_WORKING_KINDS)),
    )
    shelved = f"moving JOIN {new}.shelves USING (source, kind, settings)"
    for statement in (
        f"INSERT OR IGNORE INTO {new}.shelves (source, kind, settings) "
        "SELECT DISTINCT source, kind, settings FROM moving",
        f"INSERT INTO {new}.entries (shelf, key, value, fetched) SELECT id, key, value, fetched FROM {shelved} "
        "WHERE true ON CONFLICT (shelf, key) DO UPDATE SET value = excluded.value, fetched = excluded.fetched "
        "WHERE excluded.fetched > fetched",
        f"INSERT OR IGNORE INTO {new}.uses SELECT datasets.id, entries.id FROM {shelved} "
        f"JOIN {new}.datasets USING (name) CROSS JOIN {new}.entries ON shelf = shelves.id AND entries.key = moving.key",
    ):
        database.execute(statement)
    (count,) = database.execute(
        "SELECT count(*) FROM (SELECT DISTINCT source, kind, settings, key FROM moving)"
    ).fetchone()
    database.execute("DROP TABLE moving")
    return count
