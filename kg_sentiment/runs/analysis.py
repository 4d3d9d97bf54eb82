"""The results of a run: its counts and tables, from the findings of the pass that scored the posts."""

import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import polars as pl

from kg_sentiment.adapt.pipeline import Adaptation
from kg_sentiment.entities import by_property, by_subtype, entity_table, mention_table
from kg_sentiment.entities.crosstabs import MOST_ROWS, CrossTables
from kg_sentiment.entities.figures import sentiment_by
from kg_sentiment.errors import InputError
from kg_sentiment.graph import Graph
from kg_sentiment.linking import Entity
from kg_sentiment.linking.targets import TOPIC
from kg_sentiment.runs.baseline import Baseline, Drift
from kg_sentiment.runs.findings import Findings
from kg_sentiment.runs.layout import LEXICON
from kg_sentiment.runs.slices import Slicing, by_group, period_starts

logger = logging.getLogger(__name__)

SIDES = {"negative": -1, "neutral": 0, "positive": 1}


@dataclass(frozen=True)
class Subject:
    """What a run is about, beside the posts and the adaptation."""

    title: str
    lexicon_source: str | None  # as it was named; None for one made in Python
    slicing: Slicing
    graph: Graph | None = None
    roll_up: str | None = None  # a property of the graph
    baseline: Baseline | None = None  # of a frozen lexicon
    towards_column: str | None = None  # holds the text that each post's score is towards

    @property
    def lexicon_name(self) -> str | None:
        """Without the folders above it, since a page may be passed on."""
        if self.lexicon_source is None:
            return None
        path = Path(self.lexicon_source).absolute()
        return path.parent.name if path.name == LEXICON else path.name


class Analysis:
    """
    Attributes:
        posts: A row for each post that counts, as `Collector` makes it.
        mentions: A row for each mention that counts, as `read_mentions` makes it.
        crossed: The main entities and themes, and what each post says of them.
        mix: The posts that count, by label.
        counts: How many posts there were, and how they came out.
        tables: Those of the output folder that apply, by the name of their file.
        drift: For a frozen lexicon with a record of its own posts, how far these have moved from them.
        notes: What could not be made, and why.
    """

    def __init__(self, adaptation: Adaptation, findings: Findings, subject: Subject) -> None:
        self.adaptation, self.findings, self.subject = adaptation, findings, subject
        posts = pl.concat(findings.posts)
        if posts.is_empty():
            raise InputError(f"Every post in {subject.title} is empty. Check that the text column is the right one.")
        self.posts = subject.slicing.counted(posts)
        self.mix = _mix_of(self.posts)
        self.counts = {
            "total": findings.rows,
            "empty": findings.rows - len(posts),
            "repeated": len(posts) - posts["fingerprint"].n_unique(),
            "unmatched": len(posts) - int(posts["is_matched"].sum()),
            **dict(reversed(_mix_of(posts).items())),
        }
        self.parts = findings.usage.parts(adaptation.lexicon, len(posts))
        self.is_frozen = adaptation.options.method == "none"
        self.drift = Drift.of(findings.words.total(), subject.baseline) if subject.baseline else None
        self.notes: list[str] = []
        self.tables: dict[str, pl.DataFrame] = {}
        self._add_entity_tables(pl.concat(findings.mentions), adaptation.linked.entities)
        if subject.slicing.date_column:
            self._add_date_tables(posts)
        if subject.slicing.group_column:
            self.tables["by_group"] = by_group(subject.slicing.counted(posts, "group"))

    def baseline(self) -> Baseline | None:
        """What a later report on this lexicon is compared with. A frozen lexicon keeps the one that it came with."""
        if self.is_frozen:
            return self.subject.baseline
        return Baseline.of(self.adaptation.lexicon, self.mix, self.parts, self.findings.words.total())

    def summary(self, text_column: str | None) -> dict[str, Any]:
        """The contents of `run.json`."""
        adaptation, subject, paths = self.adaptation, self.subject, self.adaptation.paths
        columns = {"text_column": text_column, **asdict(subject.slicing), "roll_up": subject.roll_up}
        columns["towards_column"] = subject.towards_column
        return {
            "settings": {**asdict(adaptation.options), "lexicon": subject.lexicon_source, **columns},
            "lexicon": {"terms": len(adaptation.lexicon), **asdict(adaptation.lexicon.settings)},
            "graph": subject.graph.summary() if subject.graph else None,
            "posts": self.counts,
            **{name: len(self.tables.get(name, ())) for name in ("mentions", "entities", "subtypes")},
            "pairs": len(paths.exact) + len(paths.unknown) if paths else 0,
            "paths": sum(map(sum, paths.exact.values())) if paths else 0,
            "unknown_pairs": list(paths.unknown) if paths else [],
            "changed_terms": len(adaptation.changes),
            "groups": adaptation.group_words.to_dicts(),
            "drift": self.drift and {**asdict(self.drift), "adapt_again": self.drift.is_large},
        }

    def _add_entity_tables(self, mentions: pl.DataFrame, linked: list[Entity]) -> None:
        listed = mention_table(mentions, linked)
        self.mentions = mentions = self.subject.slicing.counted(mentions.with_columns(listed["iri"]), "entity")
        is_theme = pl.col("iri").str.starts_with(TOPIC)
        entities, themes = self.adaptation.entity_table(mentions), entity_table(mentions.filter(is_theme), linked)
        self.tables |= {"mentions": listed, "entities": entities, "subtypes": by_subtype(entities)}
        if predicate := self.subject.roll_up:
            self.tables["roll_up"] = by_property(entities, self.subject.graph, predicate)
            if self.tables["roll_up"].is_empty():
                self._warn(f"No entity in these posts has the property {predicate}, so there is no roll-up by it.")
        main = (table.select(themes.columns).head(MOST_ROWS) for table in (entities.filter(~is_theme), themes))
        self.crossed = CrossTables(mentions.unique(["post", "entity"], maintain_order=True), *main)
        self.tables["themes"] = themes.drop("subtypes", "types", "in_graph", "net_smoothed", "relative_score")
        self.tables["entity_by_theme"] = self.crossed.by_theme() if len(themes) else self.crossed.by_theme().clear()

    def _add_date_tables(self, posts: pl.DataFrame) -> None:
        slicing = self.subject.slicing
        try:
            starts = period_starts(posts, slicing.date_order)
        except InputError as error:  # it is known only now, and the scores are worth having without it
            self._warn(f"There is no trend by the column {slicing.date_column!r}. {error}")
            return
        period, posts = starts.name, posts.with_columns(starts)
        dated = slicing.counted(posts).drop_nulls(period)
        self.tables["by_date"] = sentiment_by(dated, period).sort(period).hstack(self.crossed.changes(dated, period))
        self.tables["entity_by_date"] = self.crossed.by_date(posts.select("post", period).drop_nulls())

    def _warn(self, note: str) -> None:
        logger.warning(note)
        self.notes.append(note)


def _mix_of(posts: pl.DataFrame) -> dict[str, int]:
    return {label: int((posts["side"] == side).sum()) for label, side in SIDES.items()}
