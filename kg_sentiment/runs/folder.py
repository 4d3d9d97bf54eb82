"""The output folder of `adapt` and `report`."""

import json
import os
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

import polars as pl

from kg_sentiment import __version__
from kg_sentiment.adapt.pipeline import Adaptation
from kg_sentiment.atomic import replacing_files_in
from kg_sentiment.entities import EntityTally, by_subtype, tally
from kg_sentiment.errors import InputError
from kg_sentiment.graph import Graph
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.linking import LinkTable
from kg_sentiment.runs.scored_file import scored_rows
from kg_sentiment.runs.totals import Totals
from kg_sentiment.stream import Chunk, Stream
from kg_sentiment.tables import TableWriter, write_table

FORMAT_VERSION = 1
_OPTIONAL_FILES = ("entities.csv", "subtypes.csv", "unlinked.tsv")


class _ScoredChunk(NamedTuple):
    rows: pl.DataFrame
    totals: Totals
    entities: EntityTally | None


def _score(lexicon: Lexicon, links: LinkTable | None, chunk: Chunk) -> _ScoredChunk:
    reading = lexicon.read(chunk.corpus)
    entities = tally(reading, links.mentions(chunk.corpus), lexicon) if links else None
    return _ScoredChunk(scored_rows(chunk, reading), Totals.of(reading), entities)


def write_folder(
    stream: Stream, adaptation: Adaptation, folder: str | os.PathLike[str], graph: Graph | None, lexicon_name: str
) -> dict[str, Any]:
    """Score the posts with the adapted lexicon, write all outputs or none, and return what `run.json` holds."""
    lexicon, links = adaptation.lexicon, adaptation.links
    with replacing_files_in(folder, stale=_OPTIONAL_FILES) as staged:
        totals, tallied = Totals(), None
        with TableWriter(staged / "scores.csv") as writer:
            for scored in stream.map(partial(_score, lexicon, links), "Scoring"):
                writer.write(scored.rows)
                totals += scored.totals
                tallied = scored.entities if tallied is None or scored.entities is None else tallied + scored.entities
        posts = totals.summary()
        if posts["empty"] == posts["total"]:
            raise InputError(f"Every post in {stream.name} is empty. Check that the text column is the right one.")
        lexicon.save(staged / "lexicon.tsv")
        write_table(adaptation.changes, staged / "changes.csv")

        entities = subtypes = pl.DataFrame()
        if links and tallied:
            entities = adaptation.entity_table(tallied)
            subtypes = by_subtype(entities)
            write_table(entities, staged / "entities.csv")
            write_table(subtypes, staged / "subtypes.csv")
            write_table(links.unlinked, staged / "unlinked.tsv")
        paths = adaptation.paths
        summary = {
            "format_version": FORMAT_VERSION,
            "kg_sentiment": __version__,
            "settings": {**asdict(adaptation.options), "lexicon": lexicon_name, "text_column": stream.text_column},
            "lexicon": {"terms": len(lexicon), **asdict(lexicon.settings)},
            "graph": graph.summary() if graph else None,
            "posts": posts,
            "entities": len(entities),
            "subtypes": len(subtypes),
            "pairs": len(paths.exact) + len(paths.unknown) if paths else 0,
            "paths": sum(map(sum, paths.exact.values())) if paths else 0,
            "unknown_pairs": list(paths.unknown) if paths else [],
            "changed_terms": len(adaptation.changes),
            "groups": adaptation.groups.to_dicts(),
        }
        (staged / "run.json").write_text(json.dumps(summary, indent=2, ensure_ascii=False) + "\n", "utf-8")
    return summary
