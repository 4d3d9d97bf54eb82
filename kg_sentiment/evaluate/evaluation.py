"""The result of `evaluate`: its tables, and the same in words."""

import json
import os
import textwrap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from kg_sentiment.errors import SettingError
from kg_sentiment.evaluate.measures import TIE_RULE, TWO_CLASSES
from kg_sentiment.evaluate.protocol import HEADLINES
from kg_sentiment.evaluate.scopes import NOISE_ONLY
from kg_sentiment.evaluate.shares import FEWEST_LABELS, SHARES
from kg_sentiment.output_folder import OutputFolder, all_of
from kg_sentiment.tables import write_table

FORMAT_VERSION = 1
_SHOWN_GROUPS, _SYSTEMS_ACROSS, _WIDTH = 12, 4, 110


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Print it for a summary. All figures in the tables are fractions, and all intervals are 95%.

    Attributes:
        scores: A Polars frame with a row for each system, task and measure, with its gain over the system's baseline.
        shares: One with the sentiment shares of all posts, and by entity and group: counted, corrected, and by labels.
        systems: The names of what was compared.
        posts: How many posts there are with a text, and with each label.
        cross_validation: The numbers of folds and repeats, under the paper's protocol.
        warnings: Signs that the labelled posts are no random sample.
    """

    scores: pl.DataFrame
    shares: pl.DataFrame
    systems: list[str]
    posts: dict[str, int]
    cross_validation: tuple[int, int] | None
    warnings: list[str]

    def value(self, measure: str, system: str | None = None, task: str = TWO_CLASSES) -> float:
        """One figure of `scores`, by default the last system's."""
        found = self.scores.filter(measure=measure, system=system or self.systems[-1], task=task)
        if found.is_empty():
            raise SettingError(f"No {measure!r} was measured for {system or self.systems[-1]!r} on {task}. See scores.")
        return found["value"].item()

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for JSON."""
        facts = {name: getattr(self, name) for name in ("systems", "posts", "cross_validation", "warnings")}
        tables = {"scores": self.scores.to_dicts(), "shares": self.shares.to_dicts()}
        return {"format_version": FORMAT_VERSION, "tie_rule": TIE_RULE, **facts, **tables}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write `measures.csv`, `shares.csv` and `evaluation.txt`."""
        with evaluation_folder(Path(folder)).replacing() as staged:
            write_table(self.scores, staged / "measures.csv")
            write_table(self.shares, staged / "shares.csv")
            (staged / "evaluation.txt").write_text(f"{self}\n", "utf-8")

    def __repr__(self) -> str:
        return "\n\n".join([*self._opening(), *self._measures(), *self._shares()])

    def _opening(self) -> Iterator[str]:
        posts = self.posts
        empty = f" {posts['empty']:,} empty posts are left out." if posts["empty"] else ""
        if not posts["labelled"]:
            yield _prose(
                f"None of the {posts['total']:,} posts has a label, so accuracy is unknown, and every interval covers "
                f"{NOISE_ONLY}, not the lexicon's errors. Label about 200 random posts to measure those.{empty}"
            )
            return
        yield _prose(
            f"{posts['labelled']:,} of {posts['total']:,} posts have a label: {posts['positive']:,} positive, "
            f"{posts['neutral']:,} neutral and {posts['negative']:,} negative.{empty} "
            "Figures are percentages, with 95% intervals."
        )
        gains = self.scores.filter(pl.col("gain").is_not_null(), measure="macro-F1")
        if verdicts := [_verdict(row) for row in gains.iter_rows(named=True)]:
            yield "\n".join(verdicts)

    def _measures(self) -> Iterator[str]:
        for (task,), rows in self.scores.group_by("task", maintain_order=True):
            size = self.posts["labelled"] - self.posts["neutral"] * (task == TWO_CLASSES)
            cells = {(row["measure"], row["system"]): _figure(row) for row in rows.iter_rows(named=True)}
            names = rows["measure"].unique(maintain_order=True)
            for start in range(0, len(self.systems), _SYSTEMS_ACROSS):
                systems = self.systems[start : start + _SYSTEMS_ACROSS]
                lines = [[name, *(cells.get((name, system), "–") for system in systems)] for name in names]
                yield _table([[f"{task.capitalize()}, {size:,} posts", *systems], *lines])
            gains = rows.filter(pl.col("gain").is_not_null(), pl.col("measure").is_in(HEADLINES))
            if len(gains):
                lines = [
                    [f"{system} over {baseline}", *map(_gain, own.iter_rows(named=True))]
                    for (system, baseline), own in gains.group_by("system", "baseline", maintain_order=True)
                ]
                yield _table([["Gain", *gains["measure"].unique(maintain_order=True)], *lines])
        if self.posts["labelled"]:
            design = ""
            if self.cross_validation:
                design = " Each of {} folds was scored after adapting on the others; repeats: {}. ".format(
                    *self.cross_validation
                )
                design += "p is Wilcoxon's, over the folds. Repeats share their posts, so trust the interval more."
            yield _prose(f"{TIE_RULE} Coverage is the share of posts with a match.{design}")

    def _shares(self) -> Iterator[str]:
        last, is_sample = self.systems[-1], 0 < self.posts["labelled"] < self.posts["total"]
        titles: dict[tuple[str, str | None], str] = {("counted", name): f"counted by {name}*" for name in self.systems}
        if is_sample:
            titles["corrected", last] = "corrected"
        if self.posts["labelled"]:
            titles["labels", None] = "labels alone" if is_sample else "labels"
        rows = self.shares.filter(scope="all").iter_rows(named=True)
        cells = {(row["basis"], row["system"], row["share"]): _figure(row) for row in rows}
        lines = [[title, *(cells.get((*key, share), "–") for share in SHARES)] for key, title in titles.items()]
        yield _table([["Shares of all posts", *SHARES], *lines])

        titles = {key: title for key, title in titles.items() if key[1] in (last, None)}
        nets = self.shares.filter(pl.col("scope") != "all", share="net")
        for (scope,), scoped in nets.group_by("scope", maintain_order=True):
            groups, lines = scoped.select("name", "iri", "posts", "labelled").unique(maintain_order=True), []
            for name, iri, posts, labelled in groups.head(_SHOWN_GROUPS).iter_rows():
                rows = scoped.filter(pl.col("iri").eq_missing(iri), name=name).iter_rows(named=True)
                own = {(row["basis"], row["system"]): _figure(row) for row in rows}
                lines.append([name[:40], f"{posts:,}", f"{labelled:,}", *(own.get(key, "–") for key in titles)])
            shown = f", {_SHOWN_GROUPS} of {len(groups):,}" * (len(groups) > _SHOWN_GROUPS)
            yield _table([[f"Net sentiment by {scope}{shown}", "posts", "labelled", *titles.values()], *lines])

        notes = [f"* These intervals cover {NOISE_ONLY}, not the lexicon's errors."]
        if "entity" in nets["scope"]:
            notes.append("An entity is counted by what is said of it. Labels and corrections are of its whole posts.")
        if is_sample:
            notes.append(
                f"Corrected shares cover the lexicon's errors too, if the labelled posts are random. "
                f"They need {FEWEST_LABELS} labels."
            )
        yield "\n".join(map(_prose, [*notes, *(f"Warning: {warning}" for warning in self.warnings)]))


def evaluation_folder(path: Path, inputs: Collection[Path] = ()) -> OutputFolder:
    names = ("measures.csv", "shares.csv", "evaluation.txt")
    return OutputFolder(path, "evaluate", names, all_of(*names), inputs)


def _verdict(row: dict[str, Any]) -> str:
    word = (
        "better than" if row["gain_low"] > 0 else "worse than" if row["gain_high"] < 0 else "not clearly different from"
    )
    return f"On {row['task']}, {row['system']} is {word} {row['baseline']}: {100 * row['gain']:+.1f} macro-F1."


def _figure(row: dict[str, Any]) -> str:
    sign = "+" * (row.get("share") == "net")
    value, low, high = (f"{100 * row[name]:{sign}.1f}" for name in ("value", "low", "high"))
    return value if row["low"] == row["high"] else f"{value} ({low} to {high})"


def _gain(row: dict[str, Any]) -> str:
    test = "" if row["wilcoxon_p"] is None else f", p={row['wilcoxon_p']:.1g}"
    return f"{100 * row['gain']:+.1f} ({100 * row['gain_low']:+.1f} to {100 * row['gain_high']:+.1f}{test})"


def _prose(text: str) -> str:
    return textwrap.fill(text, _WIDTH)


def _table(rows: Sequence[Sequence[str]]) -> str:
    rows = [["".join(letter if letter.isprintable() else " " for letter in cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("   ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows)
