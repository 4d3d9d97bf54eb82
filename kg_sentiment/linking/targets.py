"""The user's own targets: names pinned to an entity, forbidden, or defined as a topic."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from kg_sentiment.errors import InputError
from kg_sentiment.graph import DBPEDIA, Graph
from kg_sentiment.linking.entities import TOPIC
from kg_sentiment.linking.spans import name_keys
from kg_sentiment.linking.words import CONTENT, PLAIN, is_common_noun, word_facts
from kg_sentiment.tables import Table, read_table
from kg_sentiment.text import tokenize

logger = logging.getLogger(__name__)

TargetSource: TypeAlias = str | os.PathLike[str] | Mapping[str, str | None] | Iterable[str | os.PathLike[str]]
FORBID = "-"
STEM = re.compile(r"(?<=\w)\*(?= |$)")
_IRI_START = re.compile(r"<?(https?://|urn:|dbr:)", re.IGNORECASE)
_HAS_TAG, _NOT_IN_TAG = re.compile(r"\w[\w '.&-]*\*?"), re.compile(r"[^\w*]|_")


class Target(NamedTuple):
    name: str
    target: str | None  # None: whatever the name is linked to, else a topic of its own
    needs_capitals: bool  # typed with capitals and made of everyday words, like "Best Buy"
    typed: str  # the name on its row; `name` may be its hashtag or handle

    @property
    def has_stem(self) -> bool:
        return "*" in self.name and STEM.search(self.name) is not None


def read_targets(source: TargetSource | None) -> list[Target]:
    """Read a file with the columns `name` and `target`, a mapping of the one to the other, or a list of names.

    In a list, a `Path` stands for the rows of that file.
    """
    rows = list(_rows_of(source))

    def refuse(row: int, fault: str) -> InputError:
        name, _, table, number = rows[row]
        return InputError(f"{table.where(number) if table else 'The targets'}: {name!r} {fault}")

    names = [" ".join(name.split()) if isinstance(name, str) else "" for name, *_ in rows]
    corpus = tokenize(names)
    roles = word_facts(corpus).roles[corpus.ids]
    is_everyday = np.bincount(corpus.posts, roles & (CONTENT | PLAIN) == CONTENT, len(names)) == 0
    listed: dict[int, Target] = {}
    spellings: dict[str, str] = {}  # of each target: one that differs only in letter case is the same
    for row, (name, (_, target, *_), key) in enumerate(zip(names, rows, name_keys(corpus).tolist(), strict=True)):
        if not key or not isinstance(target, str | None):
            raise refuse(row, f"with the target {target!r} is no name. Type it as the posts write it.")
        # A spreadsheet capitalises the first word by itself, so that one capital says nothing.
        needs_capitals = bool(is_everyday[row]) and name[0] not in "#@" and name[1:] != name[1:].lower()
        new = Target(name, _first_spelling((target or "").strip(), spellings) or None, needs_capitals, name)
        old = listed.setdefault(key, new)
        if old.target != new.target:
            raise refuse(row, f"has two targets, {old.target!r} and {new.target!r}. Keep one.")
        listed[key] = old._replace(needs_capitals=old.needs_capitals and needs_capitals)

    tags = [
        Target(sign + _NOT_IN_TAG.sub("", row.name), row.target, False, row.name)
        for row in listed.values()
        if _HAS_TAG.fullmatch(row.name)
        for sign in ("#" if row.has_stem else "#@")
    ]
    for key, tag in zip(name_keys(tokenize([tag.name for tag in tags])).tolist(), tags, strict=True):
        listed.setdefault(key, tag)
    return list(listed.values())


def _rows_of(source: TargetSource | None) -> Iterator[tuple[Any, Any, Table | None, int]]:
    """Each name and its target, unchecked, with the table and row that they come from."""
    if isinstance(source, str | os.PathLike):
        table = read_table(source, ["name"], ["target"])
        if "target" not in table.frame.columns and (others := set(table.frame.columns) - {"name", "mentions"}):
            raise InputError(f"{table.name} has no column 'target'. Give that name to {min(others)!r}, or remove it.")
        yield from (
            (row["name"], row.get("target"), table, number) for number, row in enumerate(table.frame.to_dicts())
        )
    elif isinstance(source, Mapping):
        yield from ((name, target, None, 0) for name, target in source.items())
    else:
        for item in () if source is None else source:
            yield from _rows_of(item if isinstance(item, os.PathLike) else {item: None})


def _first_spelling(target: str, spellings: dict[str, str]) -> str:
    if _IRI_START.match(target):
        return target
    prefix = TOPIC if target.lower().startswith(TOPIC) else ""
    name = target[len(prefix) :].strip()
    return prefix + spellings.setdefault(name.casefold(), name)


def identify_targets(
    targets: Sequence[Target], graph: Graph | None, linked: Mapping[str, str] | None = None
) -> tuple[list[str | None], set[str]]:
    """Each row's IRI or topic id, or None if it forbids a link; and those of the IRIs that the graph holds.

    A row without a target stands for what its name is `linked` to, else for a topic of that name.
    """
    texts = sorted({row.target for row in targets if row.target and row.target != FORBID})
    addresses = dict.fromkeys(text for text in texts if _IRI_START.match(text))
    titles = [text for text in texts if not (text in addresses or text.startswith(TOPIC) or is_common_noun(text))]
    held: dict[str, str] = {}
    if graph and (addresses or titles):
        for title, candidates in graph.candidates(titles).items():
            if candidates[0].match != "disambiguation":
                held[title] = candidates[0].iri
        held |= graph.identify([*addresses, *titles])
        if absent := [address for address in addresses if address not in held]:
            logger.warning(
                "The graph does not hold these targets%s, so they have no types: %s",
                graph.cache_note(),
                ", ".join(absent),
            )
    schema = graph.schema if graph else DBPEDIA
    ids = {text: schema.entity_iri(text) if text in addresses else topic_id(text) for text in texts}
    topics = {topic.casefold(): topic for topic in ids.values()}
    ids |= held

    def id_of(row: Target) -> str | None:
        if row.target:
            return ids.get(row.target)
        topic = topic_id(row.typed)
        return (linked or {}).get(row.typed) or topics.get(topic.casefold(), topic)

    return list(map(id_of, targets)), set(held.values())


def topic_id(name: str) -> str:
    return TOPIC + name.removeprefix(TOPIC)
