"""Mentions as plain records, for Python callers and for JSON Lines."""

from typing import Any

from kg_sentiment.linking.table import LinkTable
from kg_sentiment.text import Corpus


def mention_records(table: LinkTable, corpus: Corpus) -> list[list[dict[str, Any]]]:
    mentions = table.mentions(corpus)
    columns = (mentions.posts, mentions.starts, mentions.ends, mentions.entities, mentions.confidences)
    records: list[list[dict[str, Any]]] = [[] for _ in range(len(corpus))]
    for post, start, end, number, confidence in zip(*(column.tolist() for column in columns), strict=True):
        entity = table.entities[number]
        records[post].append(
            {"start": start, "end": end, "iri": entity.iri, "types": list(entity.types), "confidence": confidence}
        )
    return records
