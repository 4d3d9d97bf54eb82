"""No command writes over one of its inputs, or over a file of another command's output folder."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from kg_sentiment.errors import SettingError

# The parameters, of any command, whose values may name files or folders to read.
_DATA = ("posts", "pairs", "labelled", "corpus", "files", "targets", "graph", "graph_schema", "teacher")
_MODELS = ("lexicon", "seed_lexicon", "source", "before", "after", "vectors")


def input_files() -> list[Path]:
    """Every file that the running command reads, also through a folder or standard input."""
    arguments = click.get_current_context().params
    return [
        file
        for name in (*_DATA, *_MODELS)
        if (values := arguments.get(name))
        for value in (values if isinstance(values, tuple) else [values])
        for file in _files_of(value, is_model=name in _MODELS)
    ]


def check_output_files(*paths: str | os.PathLike[str] | None, also_read: Path | None = None) -> None:
    """Refuse files of output that would cost the user another file. Call it before the work starts."""
    outputs = [Path(path) for path in paths if path not in (None, "-")]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise SettingError(f"{outputs[0]} is named for two outputs. Give each its own name.")
    if not (existing := [path for path in outputs if path.is_file()]):
        return
    from kg_sentiment.output_folder import is_among

    inputs = [*input_files(), *([also_read] if also_read else [])]
    for path in existing:
        if is_among(path, inputs):
            raise SettingError(f"{path} is an input of this run, and would be overwritten. Choose another name.")
        if path.resolve().name in _written_in(path.resolve().parent):
            raise SettingError(f"{path} is part of an output folder, and would be overwritten. Choose another name.")


def _files_of(value: str | os.PathLike[str], is_model: bool) -> Iterator[Path]:
    if value == "-":
        with suppress(OSError, ValueError):  # standard input is no file
            yield Path(f"/dev/fd/{sys.stdin.fileno()}")
    elif not os.path.isdir(value):  # noqa: PTH112 - unlike Path.is_dir, it takes a URL of any length
        yield from [Path(value)] if os.path.isfile(value) else ()  # noqa: PTH113
    elif is_model and (written := _written_in(Path(value))):
        yield from (Path(value, name) for name in written)  # the user's other files there are not read
    else:
        yield from Path(value).rglob("*")


def _written_in(folder: Path) -> set[str]:
    from kg_sentiment.output_folder import MANIFEST, read_manifest
    from kg_sentiment.runs.layout import unrecorded_files

    written = {*read_manifest(folder), *unrecorded_files(folder)}
    return written and written | {MANIFEST}
