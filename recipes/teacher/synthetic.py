"""Synthetic rows for the kinds of text that the labelled sets hold too little of.

grammar.toml has the templates and their fillers, and explains the notation. Its labels are model-labelled.
"""

from __future__ import annotations

import random
import re
import tomllib
from pathlib import Path

from rows import NEGATIVE, NEUTRAL, POSITIVE, Row, Target

GRAMMAR = tomllib.loads(Path(__file__).with_name("grammar.toml").read_text("utf-8"))
SIGNS = {"-": NEGATIVE, "=": NEUTRAL, "+": POSITIVE, "?": None}
SLOT = re.compile(r"\{([\w+-]+)\}")
CHOICE = re.compile(r"\(([^()]*/[^()]*)\)")
TARGET = re.compile(r"<([-=+])([^<>]+)>")
SIGN = re.compile(r"^[+-]|(?<=<)[+-]|[+-](?=\})")


def choices(listed: str) -> list[str]:
    """Split a list of the grammar at its bars and line ends."""
    return [choice.strip() for choice in re.split(r"[|\n]", listed) if choice.strip()]


FILLERS = {slot: choices(listed) for slot, listed in GRAMMAR["slots"].items()}


def expand(template: str, rng: random.Random) -> str:
    """Fill every slot and make every choice."""
    text = CHOICE.sub(lambda found: rng.choice(found[1].split("/")), template)
    text = SLOT.sub(lambda found: expand(rng.choice(FILLERS[found[1]]), rng), text)
    return re.sub(r"#+", lambda found: str(rng.randrange(2, 10 ** len(found[0]))), text)


def parse(source: str, marked: str) -> Row:
    """Turn an expanded template into a row."""
    marked = re.sub(r" (?=[,.!?;:])", "", " ".join(marked.split()))
    marked = re.sub(r"([.?])[.!]$", r"\1", marked)
    label, marked = SIGNS[marked[0]], re.sub(r"\ba (?=(<.)?[aeio])", "an ", marked[2:])
    targets = []
    while found := TARGET.search(marked):
        targets.append(Target(found.start(), found.start() + len(found[2]), SIGNS[found[1]]))
        marked = marked[: found.start()] + found[2] + marked[found.end() :]
    return Row(source, marked, label, targets)


def synthetic_rows(rng: random.Random) -> list[Row]:
    """Return the distinct rows of each kind."""
    rows = []
    for kind, settings in GRAMMAR["kinds"].items():
        mirrored = choices(settings.get("mirrored", ""))
        mirrors = [SIGN.sub(lambda sign: "-" if sign[0] == "+" else "+", template) for template in mirrored]
        templates = rng.choices(choices(settings.get("plain", "")) + mirrored + mirrors, k=settings["rows"])
        texts = dict.fromkeys(expand(template + " {ending}", rng) for template in templates)
        rows += [parse(f"synthetic {kind}", text) for text in texts]
    return rows
