"""Our own `lexicon.tsv`: `# key: value` lines, then a table of `term`, `score`, `kind` and any other columns."""

import csv
import io
from dataclasses import fields
from pathlib import Path

from kg_sentiment.atomic import replacing_file
from kg_sentiment.errors import InputError
from kg_sentiment.lexicon.entries import Entry, Kind, Settings
from kg_sentiment.lexicon.lexicon import Lexicon

FORMAT_VERSION = 1
_RUNNABLE = ("=", "+", "-", "@", "'")


def write_native(lexicon: Lexicon, path: Path) -> None:
    details = list(dict.fromkeys(name for entry in lexicon for name in entry.details))
    with replacing_file(path) as staged, staged.open("w", encoding="utf-8", newline="") as file:
        file.write(f"# format version: {FORMAT_VERSION}\n")
        for field in fields(Settings):
            file.write(f"# {field.name.replace('_', ' ')}: {str(getattr(lexicon.settings, field.name)).lower()}\n")
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["term", "score", "kind", "pinned", *details])
        for entry in lexicon:
            term = "'" * entry.term.startswith(_RUNNABLE) + entry.term
            score = repr(float(entry.score)).removesuffix(".0")
            writer.writerow(
                [term, score, entry.kind, "yes" * entry.pinned, *(entry.details.get(d, "") for d in details)]
            )


def read_native(path: Path) -> Lexicon:
    file = io.StringIO(path.read_text("utf-8"))
    stated = {}
    while (line := file.readline()).startswith("#"):
        key, _, value = line[1:].partition(":")
        stated[key.strip().replace(" ", "_")] = value.strip()
    if int(stated.pop("format_version")) > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer kg_sentiment. Upgrade to open it.")
    types = {field.name: field.type for field in fields(Settings)}
    settings = {key: value == "true" if types[key] is bool else types[key](value) for key, value in stated.items()}  # type: ignore[operator]
    details = line.rstrip("\n").split("\t")[4:]
    entries = [
        Entry(
            term.removeprefix("'"),
            float(score),
            Kind(kind),
            bool(pinned),
            {k: v for k, v in zip(details, rest, strict=True) if v},
        )
        for term, score, kind, pinned, *rest in csv.reader(file, delimiter="\t")
    ]
    return Lexicon(entries, Settings(**settings))
