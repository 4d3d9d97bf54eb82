"""The teacher's training rows, read from public labelled sets.

Nothing here reads a measured set's labels. A text that is also in a test split or in a measured set is dropped.
"""

from __future__ import annotations

import csv
import json
import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

NEGATIVE, NEUTRAL, POSITIVE = range(3)
CLASSES = {"negative": NEGATIVE, "neutral": NEUTRAL, "positive": POSITIVE}
HELD_OUT_ONE_IN = 40
# Where all the targets of one of these texts agree, the text as a whole has that label too.
TARGETS_DECIDE_POST = {
    "sentfin": {NEGATIVE, NEUTRAL, POSITIVE},
    "semeval2014-laptops": {NEGATIVE, POSITIVE},
    "semeval2014-restaurants": {NEGATIVE, POSITIVE},
    "election2017": {NEGATIVE},
}
# The targets of these sets are names, few of them and often repeated, so a model could learn who is liked.
NAME_SWAP_SHARES = {"semeval2015-2016": 0.5, "semeval2016-topics": 0.5, "dong2014": 0.3, "newsmtsc-rw": 0.3}
ADDRESSED_SHARE, HANDLE = 0.25, "@someone"
# Each replacement is as long as its placeholder, so offsets hold.
PLACEHOLDERS = {"-LRB-": "(    ", "-RRB-": ")    ", "{link}": "      ", "[NAME]": " Alex ", "\ufffd": " "}


@dataclass(frozen=True)
class Target:
    """The sentiment towards `text[start:end]`."""

    start: int
    end: int
    label: int


@dataclass
class Row:
    """A text with its own label, labels towards its targets, or both. One pass of the model serves them all."""

    source: str
    text: str
    label: int | None = None
    targets: list[Target] = field(default_factory=list)

    @property
    def is_held_out(self) -> bool:
        """Whether the row is kept from training, to choose settings on."""
        return zlib.crc32(text_key(self.text).encode()) % HELD_OUT_ONE_IN == 0


def text_key(text: str) -> str:
    """Reduce a text to its letters, without links and handles, so that near copies compare equal."""
    return re.sub(r"https?://\S+|@\w+|[^a-z]", "", text.lower())


def read_csv(path: Path) -> list[dict[str, str]]:
    """Read a table with a header."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_json_lines(path: Path) -> Iterator[dict]:
    """Read one object from each line."""
    with path.open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def measured_texts(data: Path) -> set[str]:
    """Return the key of every text that the teacher is measured on."""
    texts = [row["text"] for path in data.glob("labelled*/*.csv") for row in read_csv(path) if "text" in row]
    for path in data.glob("targeted/*.jsonl"):
        texts += [row["text"] for row in read_json_lines(path) if row["split"] != "train"]
    return set(map(text_key, texts))


def read_rows(data: Path) -> dict[str, list[Row]]:
    """Read `training/` and the train rows of `targeted/`, by source, with one row for each distinct text."""
    rows: dict[str, Row] = {}
    for path in sorted(data.glob("training/*.csv")):
        for record in read_csv(path):
            text = record["text"].strip()
            rows.setdefault(text, Row(path.stem, text, CLASSES[record["label"]]))
    for path in sorted(data.glob("targeted/*.jsonl")):
        for record in read_json_lines(path):
            if record["split"] == "train":
                text = record["text"].rstrip()
                row = rows.setdefault(text, Row(path.stem, text))
                row.targets.append(Target(record["start"], record["end"], CLASSES[record["label"]]))

    measured = measured_texts(data)
    sources = defaultdict(list)
    for row in rows.values():
        if text_key(row.text) in measured:
            continue
        for placeholder, replacement in PLACEHOLDERS.items():
            row.text = row.text.replace(placeholder, replacement)
        labels = {target.label for target in row.targets}
        if len(labels) == 1 and labels <= TARGETS_DECIDE_POST.get(row.source, set()):
            row.label = labels.pop()
        sources[row.source].append(row)
    return dict(sources)


def swap_names(rows: list[Row], rng: random.Random) -> list[Row]:
    """Give some rows another row's name as their target, so that a name by itself predicts little."""
    swappable = [row for row in rows if row.source in NAME_SWAP_SHARES and len(row.targets) == 1]
    surfaces = {row.text[row.targets[0].start : row.targets[0].end] for row in swappable}
    names = sorted(name for name in surfaces if name.istitle() and len(name.split()) <= 2)

    def swap(row: Row) -> Row:
        if len(row.targets) != 1 or rng.random() >= NAME_SWAP_SHARES.get(row.source, 0):
            return row
        target, name = row.targets[0], rng.choice(names)
        text = row.text[: target.start] + name + row.text[target.end :]
        return replace(row, text=text, targets=[replace(target, end=target.start + len(name))])

    return [swap(row) for row in rows]


def address_reviews(rows: list[Row], rng: random.Random) -> list[Row]:
    """Open some reviews with a handle as their target: that is how people write to a company."""

    def address(row: Row) -> Row:
        if row.source != "app-reviews" or row.label is None or rng.random() >= ADDRESSED_SHARE:
            return row
        return replace(row, text=f"{HANDLE} {row.text}", targets=[Target(0, len(HANDLE), row.label)])

    return [address(row) for row in rows]
