"""Write output so that a failed or killed run leaves the earlier output whole, or else the new one."""

import errno
import json
import os
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from kg_sentiment import moves
from kg_sentiment.errors import KgSentimentError

_PREFIX, _JOURNAL = ".unfinished-", ".journal"


@contextmanager
def staging_in(folder: Path) -> Iterator[Path]:
    """Yield a hidden, private folder within `folder`. A lock beside it tells other runs that it is in use."""
    folder.mkdir(parents=True, exist_ok=True)
    clear_leftovers(folder)
    staging = folder / f"{_PREFIX}{secrets.token_hex(4)}"
    with _locked(staging):
        staging.mkdir(0o700)
        try:
            yield staging
        finally:
            _clear(staging)


def clear_leftovers(folder: Path) -> None:
    """Remove what this user's killed runs left in the folder."""
    for name in {path.stem for tail in ("", ".lock") for path in folder.glob(f"{_PREFIX}{'[a-z0-9_]' * 8}{tail}")}:
        with suppress(OSError), _locked(staging := folder / name):  # which fails if its run is alive
            if os.name != "posix" or staging.lstat().st_uid == os.getuid():
                _clear(staging)


@contextmanager
def replacing_file(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if the block ends well."""
    target = Path(path)
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "is a folder; name a file", os.fspath(path))
    if target.exists() and not target.is_file():  # a pipe or /dev/stdout
        yield target
        return
    target = target.resolve()
    with staging_in(target.parent) as staging:
        staged = staging / target.name
        yield staged
        keep_mode(target, staged)
        staged.replace(target)


def keep_mode(old: Path, new: Path) -> None:
    """A private file stays private."""
    if old.is_file():
        shutil.copymode(old, new)


def move_together(staging: Path, renames: Iterable[tuple[Path, Path]]) -> None:
    """Make all the renames or none, whatever becomes of this process.

    No system call swaps several files of a folder at once. So a process of its own does it, which a signal to this one
    does not reach. If the machine stops within that millisecond, the next run finishes the journal.
    """
    listed = [[os.path.relpath(path, staging) for path in rename] for rename in renames]
    (staging / "draft").write_text(json.dumps(listed))
    journal = (staging / "draft").rename(staging / _JOURNAL)
    command = [sys.executable, "-I", "-S", moves.__file__, str(journal)]
    mover = subprocess.run(command, capture_output=True, text=True, start_new_session=True)
    if journal.exists():  # the mover itself was killed
        moves.carry_out(journal)
    elif mover.returncode > 0:
        raise KgSentimentError(f"{staging.parent} is left as it was, since a file is stuck. {mover.stderr.strip()}")


@contextmanager
def _locked(staging: Path) -> Iterator[None]:
    path = Path(f"{staging}.lock")
    lock = FileLock(path, blocking=False)
    lock.acquire()
    try:
        yield
    finally:
        lock.release()
        path.unlink(missing_ok=True)


def _clear(staging: Path) -> None:
    if (staging / _JOURNAL).exists():
        moves.carry_out(staging / _JOURNAL)
    shutil.rmtree(staging, ignore_errors=True)
