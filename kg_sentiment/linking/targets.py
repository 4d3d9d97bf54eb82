"""The user's own targets: names pinned to an entity, forbidden, or defined as a topic."""

import logging
import os
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from kg_sentiment.errors import InputError
from kg_sentiment.graph import DBPEDIA, Graph
from kg_sentiment.linking.entities import TOPIC
from kg_sentiment.linking.spans import prefix_keys
from kg_sentiment.linking.words import CONTENT, PLAIN, is_common_noun, word_facts
from kg_sentiment.tables import read_table
from kg_sentiment.text import tokenize

logger = logging.getLogger(__name__)

TargetSource: TypeAlias = str | os.PathLike[str] | Mapping[str, str | None] | Iterable[str]
FORBID = "-"
_IRI_START = re.compile(r"<?(https?://|urn:|dbr:)", re.IGNORECASE)


class Target(NamedTuple):
    name: str
    key: int
    target: str | None  # None: whatever the name is linked to, else a topic of its own
    needs_capitals: bool  # typed with capitals and made of everyday words, like "Best Buy"
    typed: str  # the name on its row; `name` may be its hashtag or handle


def read_targets(source: TargetSource | None) -> list[Target]:
    """Read a file with the columns `name` and `target`, a mapping of the one to the other, or a list of names."""
    rows: list[tuple[str | None, str | None, str]]
    if isinstance(source, str | os.PathLike):
        table = read_table(source, ["name"], ["target"])
        if "target" not in table.frame.columns and (others := set(table.frame.columns) - {"name", "mentions"}):
            raise InputError(f"{table.name} has no column 'target'. Give that name to {min(others)!r}, or remove it.")
        rows = [(row["name"], row.get("target"), table.where(n)) for n, row in enumerate(table.frame.to_dicts())]
    else:
        given = source if isinstance(source, Mapping) else dict.fromkeys(() if source is None else source)
        rows = [(name, target, "The targets") for name, target in given.items()]

    listed: dict[int, Target] = {}
    for name, target, place in rows:
        if not isinstance(name, str) or not isinstance(target, str | None) or not len(tokenize([name]).ids):
            raise InputError(f"{place}: {name!r} with the target {target!r} is no name. Type it as the posts write it.")
        new = _target(" ".join(name.split()), (target or "").strip() or None)
        old = listed.setdefault(new.key, new)
        if old.target != new.target:
            raise InputError(f"{place}: {name!r} has two targets, {old.target!r} and {new.target!r}. Keep one.")
        listed[new.key] = old._replace(needs_capitals=old.needs_capitals and new.needs_capitals)
    for row in list(listed.values()):
        if re.fullmatch(r"\w[\w '.&-]*", row.name):
            for sign in "#@":
                variant = _target(sign + re.sub(r"[\W_]", "", row.name), row.target)
                listed.setdefault(variant.key, variant._replace(needs_capitals=False, typed=row.name))
    return list(listed.values())


def _target(name: str, target: str | None) -> Target:
    corpus = tokenize([name])
    roles = word_facts(corpus).roles
    is_everyday = bool((roles[roles & CONTENT > 0] & PLAIN).all()) and name[0] not in "#@"
    # A spreadsheet capitalises the first word by itself, so that one capital says nothing.
    needs_capitals = is_everyday and any(map(str.isupper, name[1:]))
    return Target(name, int(prefix_keys(corpus)[-1]), target, needs_capitals, name)


def identify_targets(targets: Iterable[Target], graph: Graph | None) -> tuple[dict[str, str], set[str]]:
    """The IRI or topic id for each text in the column `target`, and those of them that the graph holds."""
    texts = sorted({row.target for row in targets if row.target and row.target != FORBID})
    addresses = [text for text in texts if _IRI_START.match(text)]
    titles = [text for text in texts if not (text in addresses or text.startswith(TOPIC) or is_common_noun(text))]
    held: dict[str, str] = {}
    if graph:
        for title, candidates in graph.candidates(titles).items():
            if candidates[0].match != "disambiguation":
                held[title] = candidates[0].iri
        held |= graph.identify([*addresses, *titles])
        if absent := [address for address in addresses if address not in held]:
            logger.warning("The graph does not hold these targets, so they have no types: %s", ", ".join(absent))
    schema = graph.schema if graph else DBPEDIA
    ids = {text: schema.entity_iri(text) if text in addresses else topic_id(text) for text in texts}
    return ids | held, set(held.values())


def topic_id(name: str) -> str:
    return TOPIC + name.removeprefix(TOPIC).strip()
