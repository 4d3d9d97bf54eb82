"""Carry out a journal of renames: all of them, or none.

This file is also run as a script, in a process of its own, so it imports nothing from the package.
"""

import errno
import json
import sys
from pathlib import Path


def carry_out(journal: Path) -> None:
    """Make each move of the journal, a JSON list of [source, target] paths from its folder, and then delete it.

    No move replaces a file, so a journal that was cut off half-way can be carried out again. A failure undoes all.
    """
    moves = [(journal.parent / source, journal.parent / target) for source, target in json.loads(journal.read_bytes())]
    if not all(path.parent.resolve().is_relative_to(journal.parents[1].resolve()) for move in moves for path in move):
        raise PermissionError(errno.EPERM, "names files outside its folder", str(journal))
    try:
        for source, target in moves:
            _move(source, target)
    except OSError:
        for source, target in reversed(moves):
            _move(target, source)
        journal.unlink()
        raise
    journal.unlink()


def _move(source: Path, target: Path) -> None:
    if source.exists() and not target.exists():
        source.rename(target)


if __name__ == "__main__":
    try:
        carry_out(Path(sys.argv[1]))
    except OSError as error:
        sys.exit(f"{Path(error.filename).name}: {error.strerror}")
