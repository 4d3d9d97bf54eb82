"""Write output so that a failed run leaves an earlier good one as it was."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def _staging_in(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as staging:
        yield Path(staging)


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
    with _staging_in(target.parent) as staging:
        yield staging / target.name
        _move_over(staging / target.name, target)


@contextmanager
def replacing_files_in(folder: str | os.PathLike[str], stale: tuple[str, ...] = ()) -> Iterator[Path]:
    """Yield an empty folder, whose files move into `folder` if the block ends well.

    Other files in `folder` stay, but for those named in `stale`, which an earlier run may have left.
    """
    target = Path(folder)
    if target.exists() and not target.is_dir():
        raise NotADirectoryError(errno.ENOTDIR, "is a file; name a folder", os.fspath(folder))
    is_new = not target.exists()
    try:
        with _staging_in(target) as staging:
            yield staging
            written = sorted(path.name for path in staging.iterdir())
            for name in written:
                _move_over(staging / name, target / name)
            for name in set(stale).difference(written):
                (target / name).unlink(missing_ok=True)
    finally:
        if is_new and target.is_dir() and not any(target.iterdir()):
            target.rmdir()


def _move_over(source: Path, target: Path) -> None:
    if target.exists():
        shutil.copymode(target, source)  # a private file stays private
    source.replace(target)
