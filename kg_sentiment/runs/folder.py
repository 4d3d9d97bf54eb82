"""The output folder of `adapt` and `report`."""

import json
import os
from dataclasses import asdict
from functools import partial
from typing import Any

import polars as pl

from kg_sentiment import __version__
from kg_sentiment.adapt.pipeline import Adaptation
from kg_sentiment.atomic import replacing_files_in
from kg_sentiment.report.baseline import FILE_NAME as BASELINE_FILE
from kg_sentiment.report.findings import Collector, Findings
from kg_sentiment.report.report import TABLES, Report, Subject
from kg_sentiment.runs.scored_file import scored_rows
from kg_sentiment.stream import Chunk, Stream
from kg_sentiment.tables import TableWriter, write_table

FORMAT_VERSION = 1
_OPTIONAL_FILES = (*(f"{name}.csv" for name in TABLES), "unlinked.tsv", BASELINE_FILE)


def _score(collector: Collector, chunk: Chunk) -> tuple[pl.DataFrame, Findings]:
    reading = collector.lexicon.read(chunk.corpus)
    return scored_rows(chunk, reading), collector.collect(chunk, reading)


def write_folder(stream: Stream, adaptation: Adaptation, subject: Subject, folder: str | os.PathLike[str]) -> Report:
    """Score the posts with the adaptation's lexicon, and write all outputs or none."""
    with replacing_files_in(folder, stale=_OPTIONAL_FILES) as staged:
        findings = None
        with TableWriter(staged / "scores.csv") as writer:
            for rows, found in stream.map(partial(_score, Collector.of(adaptation, subject.slicing)), "Scoring"):
                writer.write(rows)
                findings = found if findings is None else findings + found
        assert findings is not None  # a file without posts is refused when it is opened
        report = Report(adaptation, findings, subject)
        report.save(staged / "report.html")
        adaptation.lexicon.save(staged / "lexicon.tsv")
        write_table(adaptation.changes, staged / "changes.csv")
        for name, table in report.tables.items():
            write_table(table, staged / f"{name}.csv")
        if adaptation.links:
            write_table(adaptation.links.unlinked, staged / "unlinked.tsv")
        if baseline := report.baseline():
            baseline.save(staged)
        summary = _summary(stream, adaptation, subject, report)
        (staged / "run.json").write_text(json.dumps(summary, indent=2, ensure_ascii=False) + "\n", "utf-8")
    return report


def _summary(stream: Stream, adaptation: Adaptation, subject: Subject, report: Report) -> dict[str, Any]:
    lexicon, paths = adaptation.lexicon, adaptation.paths
    columns = {"text_column": stream.text_column, **asdict(subject.slicing), "roll_up": subject.roll_up}
    return {
        "format_version": FORMAT_VERSION,
        "kg_sentiment": __version__,
        "settings": {**asdict(adaptation.options), "lexicon": subject.lexicon_source, **columns},
        "lexicon": {"terms": len(lexicon), **asdict(lexicon.settings)},
        "graph": subject.graph.summary() if subject.graph else None,
        "posts": report.posts,
        "entities": len(report.tables.get("entities", ())),
        "subtypes": len(report.tables.get("subtypes", ())),
        "pairs": len(paths.exact) + len(paths.unknown) if paths else 0,
        "paths": sum(map(sum, paths.exact.values())) if paths else 0,
        "unknown_pairs": list(paths.unknown) if paths else [],
        "changed_terms": len(adaptation.changes),
        "groups": adaptation.group_words.to_dicts(),
        "drift": report.drift and {**asdict(report.drift), "adapt_again": report.drift.is_large},
    }
