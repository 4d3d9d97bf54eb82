"""Mentions as plain records, for Python callers and as JSON Lines."""

import json
import os
import sys
from collections.abc import Iterable
from typing import Any

from kg_sentiment.atomic import replacing_file
from kg_sentiment.linking.corpus import LinkedCorpus
from kg_sentiment.text import Corpus

_NO_MENTIONS = '{"mentions": []}'


def mention_records(links: LinkedCorpus, corpus: Corpus) -> list[list[dict[str, Any]]]:
    mentions = links.mentions(corpus)
    columns = (mentions.posts, mentions.starts, mentions.ends, mentions.entities, mentions.confidences)
    records: list[list[dict[str, Any]]] = [[] for _ in range(len(corpus))]
    for post, start, end, number, confidence in zip(*(column.tolist() for column in columns), strict=True):
        entity = links.entities[number]
        records[post].append(
            {"start": start, "end": end, "iri": entity.iri, "types": list(entity.types), "confidence": confidence}
        )
    return records


def json_lines(links: LinkedCorpus, corpus: Corpus) -> bytes:
    lines = (json.dumps({"mentions": found}) if found else _NO_MENTIONS for found in mention_records(links, corpus))
    return "".join(f"{line}\n" for line in lines).encode()


def write_lines(chunks: Iterable[bytes], path: str | os.PathLike[str] | None) -> None:
    """Write to a file that appears only once it is whole, or to standard output."""
    if path is None or path == "-":
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
        return
    with replacing_file(path) as staged, staged.open("wb") as file:
        file.writelines(chunks)
