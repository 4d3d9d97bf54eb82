"""Folders of output, in which a run replaces only what a run of its kind wrote there and nobody has changed."""

import errno
import hashlib
import json
import logging
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from kg_sentiment.atomic import clear_leftovers, keep_mode, move_together, staging_in
from kg_sentiment.errors import InputError, SettingError

logger = logging.getLogger(__name__)

MANIFEST = "kg-sentiment-files.json"
FORMAT_VERSION = 1
_BACKUP = "previous"


@dataclass(frozen=True)
class OutputFolder:
    """A folder, and what one run is about to write there.

    Attributes:
        kind: The command that writes. The folder's manifest holds it, with a checksum, for each file.
        names: The files that the run may write.
        unrecorded: Given a folder whose manifest has none of `names`, the files there that a run of this kind seems
            to have written. They cannot be verified, so they move to a folder named `previous`.
        inputs: The files that the run reads. They always stay as they are.
    """

    path: Path
    kind: str
    names: Collection[str]
    unrecorded: Callable[[Path], Collection[str]]
    inputs: Collection[Path] = ()

    def check(self) -> None:
        """Refuse, with the way on, if writing would cost the user a file. Call it before the work starts."""
        if self.path.exists() and not self.path.is_dir():
            raise NotADirectoryError(errno.ENOTDIR, "is a file; name a folder", os.fspath(self.path))
        clear_leftovers(self.path)
        records = read_manifest(self.path)
        unverified = self._unverified(records)
        faults: list[str] = []
        inputs = [name for name in self.names if is_among(self.path / name, self.inputs)]
        for name in dict.fromkeys([*inputs, *self.names]):  # an input is the cause to name first
            file = self.path / name
            if name in inputs:
                faults.append(f"{file} is an input of this run")
            elif not file.exists() or name in unverified:
                continue
            elif name not in records:
                faults.append(f"{file} was not written by {self.kind}")
            elif records[name]["kind"] != self.kind:
                faults.append(f"{file} was written by {records[name]['kind']}")
            elif records[name] != self._record(file):
                faults.append(f"{file} was edited after {self.kind} wrote it")
        if faults:
            others = f" In all, {len(faults)} files there are in the way." if faults[1:] else ""
            raise SettingError(
                f"{faults[0]}, and would be overwritten. Choose another --out, or move or rename the file.{others}"
            )

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """Yield an empty folder. If the block ends well, its files take the place of the earlier run's, all at once."""
        self.check()
        is_new = not self.path.exists()
        try:
            with staging_in(self.path) as staging:
                (staging / "new").mkdir()
                yield staging / "new"
                self._commit(staging)
        finally:
            if is_new:
                with suppress(OSError):  # it holds the output
                    self.path.rmdir()

    def _commit(self, staging: Path) -> None:
        # The folder is looked at anew: a file may have been edited while the run was at work.
        new, replaced, records = staging / "new", staging / "replaced", read_manifest(self.path)
        written = {file.name: self._record(file) for file in sorted(new.iterdir())}
        unverified, obsolete, precious = self._unverified(records), [], []
        for name in sorted({*written, *unverified, *(name for name in records if records[name]["kind"] == self.kind)}):
            if not (file := self.path / name).exists() or is_among(file, self.inputs):
                continue
            if self._record(file) in (records.get(name), written.get(name)):
                obsolete.append(name)
            elif name in written or name in unverified:
                precious.append(name)
        kept = {name: records[name] for name in records if (self.path / name).exists() and name not in obsolete}
        manifest = {"format_version": FORMAT_VERSION, "files": dict(sorted((kept | written).items()))}
        (new / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", "utf-8")

        replaced.mkdir()
        renames = [(self.path / name, replaced / name) for name in (MANIFEST, *obsolete) if (self.path / name).exists()]
        if precious:
            backups = (self.path / (f"{_BACKUP}-{number}" if number > 1 else _BACKUP) for number in count(1))
            backup = next(path for path in backups if not path.exists())
            (staging / _BACKUP).mkdir()
            renames += [(staging / _BACKUP, backup), *((self.path / name, backup / name) for name in precious)]
        for name in (*written, MANIFEST):
            keep_mode(self.path / name, new / name)
            renames.append((new / name, self.path / name))
        move_together(staging, renames)
        if precious:
            logger.warning(f"These files may hold your edits, so they were moved to {backup}: {', '.join(precious)}")

    def _unverified(self, records: Collection[str]) -> Collection[str]:
        return () if any(name in records for name in self.names) else self.unrecorded(self.path)

    def _record(self, file: Path) -> dict[str, str]:
        if not file.is_file():
            return {}
        with file.open("rb") as stream:
            return {"kind": self.kind, "sha256": hashlib.file_digest(stream, "sha256").hexdigest()}


def read_manifest(folder: Path) -> dict[str, dict[str, str]]:
    """The `kind` and `sha256` of each file that a run wrote into the folder."""
    if not (path := folder / MANIFEST).is_file():
        return {}
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format_version"] <= FORMAT_VERSION:
            files = {name: record for name, record in manifest["files"].items() if Path(name).name == name}
            return {name: {"kind": record["kind"], "sha256": record["sha256"]} for name, record in files.items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged. Delete it; the next run then keeps a copy of what it replaces.") from None
    raise InputError(f"{path} was written by a newer kg_sentiment. Upgrade, or choose another --out.")


def all_of(*names: str) -> Callable[[Path], Collection[str]]:
    """An `unrecorded` for output that always consists of these files."""
    return lambda folder: names if all((folder / name).is_file() for name in names) else ()


def is_among(file: Path, others: Collection[Path]) -> bool:
    """Whether the file is one of the others, under whatever name or link."""
    return file.is_file() and any(other.exists() and file.samefile(other) for other in others)
