"""`Run`: what one run of `adapt` or `report` keeps in its output folder."""

import json
import os
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property, partial, reduce
from operator import add
from pathlib import Path
from typing import Any, Self

import polars as pl

from kg_sentiment import __version__
from kg_sentiment.adapt.pipeline import Adaptation
from kg_sentiment.entities.towards import judge_column
from kg_sentiment.errors import InputError
from kg_sentiment.lexicon.builtin import BUILT_IN
from kg_sentiment.runs import layout
from kg_sentiment.runs.analysis import Analysis, Subject
from kg_sentiment.runs.baseline import Baseline
from kg_sentiment.runs.findings import Collector, Findings
from kg_sentiment.runs.scored_file import scored_rows
from kg_sentiment.stream import Chunk, Stream, stream_files
from kg_sentiment.tables import TableWriter, read_table, write_table
from kg_sentiment.tables.guard import guard
from kg_sentiment.tables.writer import Encoded, Encoder

FORMAT_VERSION = 1  # of run.json and baseline.json


@dataclass(frozen=True)
class Run:
    """An output folder. Its parts are read when they are asked for."""

    folder: Path

    @classmethod
    def beside(cls, lexicon: object) -> Self | None:
        """The run that a lexicon's source names, by its folder or by its `lexicon.tsv`."""
        if not isinstance(lexicon, str | os.PathLike) or (isinstance(lexicon, str) and lexicon.lower() in BUILT_IN):
            return None
        folder = Path(lexicon).parent if Path(lexicon).name == layout.LEXICON else Path(lexicon)
        return cls(folder) if (folder / layout.SUMMARY).is_file() else None

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        if (run := cls.beside(Path(folder))) is None:
            raise InputError(f"{folder} holds no {layout.SUMMARY}. Name the output folder of adapt or report.")
        return run

    def save(self, stream: Stream, adaptation: Adaptation, subject: Subject, names: Collection[str]) -> Analysis:
        """Score the posts, and write the files into the empty folder. A table is written if `names` has it."""
        column = subject.towards_column
        towards = None if column is None else judge_column(stream, column, adaptation.lexicon, adaptation.teacher)
        findings = reduce(add, self._write_scores(stream, Collector.of(adaptation, subject.slicing), towards))
        analysis = Analysis(adaptation, findings.judged(stream, adaptation, towards), subject)
        adaptation.lexicon.save(self.folder / layout.LEXICON)
        if adaptation.before_labels is not None:
            adaptation.before_labels.save(self.folder / layout.BEFORE_LABELS)
        tables = {f"{name}.csv": table for name, table in analysis.tables.items()}
        tables |= {layout.CHANGES: adaptation.changes, layout.UNLINKED: adaptation.linked.unlinked}
        if adaptation.themes:
            tables[layout.THEMES] = adaptation.themes.targets
        for name in tables.keys() & names:
            write_table(tables[name], self.folder / name)
        if baseline := analysis.baseline():
            self._write_json(layout.BASELINE, asdict(baseline))
        self._write_json(layout.SUMMARY, {"kg_sentiment": __version__, **analysis.summary(stream.text_column)}, 2)
        return analysis

    def has(self, name: str) -> bool:
        return (self.folder / name).is_file()

    def table(self, name: str, columns: Mapping[str, Any]) -> pl.DataFrame:
        """A table of the folder, which must have these columns. They get these types, and the others stay text."""
        if not self.has(name):
            raise InputError(f"{self.folder} holds no {name}. Make the folder anew with adapt or report.")
        table = read_table(self.folder / name, required=list(columns)).frame
        try:
            return table.with_columns(_typed(table[column], kind) for column, kind in columns.items())
        except pl.exceptions.InvalidOperationError:
            raise InputError(f"{self.folder / name} is damaged: a number is none. Make the folder anew.") from None

    def posts(self) -> Stream:
        """The posts, from `scores.csv`."""
        return stream_files([self.folder / layout.SCORES], self.settings.get("text_column"))

    def scored_posts(self) -> pl.DataFrame:
        """The `text`, score and label in every row of `scores.csv`. `posts` skips empty rows, which shifts the rest."""
        try:
            rows = guard(pl.read_csv(self.folder / layout.SCORES, infer_schema=False), undo=True)
            texts = rows[self.settings["text_column"]]
            return rows.select(pl.col("sentiment_score").cast(pl.Float64), "sentiment_label", text=texts)
        except pl.exceptions.PolarsError:
            raise InputError(f"{self.folder / layout.SCORES} is not as the run wrote it. Run again.") from None

    @cached_property
    def settings(self) -> dict[str, Any]:
        return self._read_json(layout.SUMMARY, lambda settings, **_: dict(settings))

    @property
    def themes_file(self) -> Path | None:
        return self.folder / layout.THEMES if self.has(layout.THEMES) else None

    @cached_property
    def baseline(self) -> Baseline | None:
        return self._read_json(layout.BASELINE, Baseline) if self.has(layout.BASELINE) else None

    def _write_scores(self, stream: Stream, collector: Collector, towards: pl.DataFrame | None) -> Iterator[Findings]:
        with TableWriter(self.folder / layout.SCORES) as writer:
            for rows, findings in stream.map(partial(_score, collector, towards, writer.encode), "Scoring"):
                writer.write_encoded(rows)
                yield findings

    def _write_json(self, name: str, record: dict[str, Any], indent: int | None = None) -> None:
        text = json.dumps({"format_version": FORMAT_VERSION, **record}, indent=indent, ensure_ascii=False)
        (self.folder / name).write_text(text + "\n", "utf-8")

    def _read_json(self, name: str, build: Callable[..., Any]) -> Any:
        path = self.folder / name
        try:
            record = json.loads(path.read_bytes())
            if (version := record.pop("format_version")) <= FORMAT_VERSION:
                return build(**record)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InputError(f"{path} is damaged. Adapt again, or delete it to go on without it.") from None
        raise InputError(
            f"{path} has format version {version}, so a newer kg_sentiment wrote it; this one reads version "
            f"{FORMAT_VERSION}. Upgrade to open it."
        )


def _score(
    collector: Collector, towards: pl.DataFrame | None, encode: Encoder, chunk: Chunk
) -> tuple[Encoded, Findings]:
    reading = collector.lexicon.read(chunk.corpus)
    return encode(scored_rows(chunk, reading, towards)), collector.collect(chunk, reading)


def _typed(cells: pl.Series, kind: Any) -> pl.Series:
    """As a spreadsheet may have saved them again: with TRUE, and with a decimal comma."""
    if kind == pl.Boolean:
        return cells.str.to_lowercase() == "true"
    return cells.str.replace(",", ".").replace("", None).cast(kind) if kind.is_numeric() else cells
