"""What all explanations share."""

import os
import re
from abc import ABC, abstractmethod
from typing import Any

import polars as pl

from kg_sentiment.adapt.changes import CHANGE_COLUMNS
from kg_sentiment.report.making import adaptation_of
from kg_sentiment.report.rendering import Figure
from kg_sentiment.runs import layout
from kg_sentiment.runs.run import Run

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Explanation(ABC):
    """It prints as plain text, and shows itself in Jupyter."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The same facts, ready for JSON."""

    @abstractmethod
    def _lines(self) -> list[str]: ...

    @abstractmethod
    def _figure(self) -> Figure: ...

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as an HTML page."""
        self._figure().save(path)

    def _repr_html_(self) -> str:
        return self._figure()._repr_html_()

    def __repr__(self) -> str:
        # A post's control characters must not reach a terminal.
        return "\n".join(_CONTROLS.sub(" ", line).rstrip() for line in self._lines())


def changes_of(model: Any, terms: list[str]) -> dict[str, dict[str, Any]] | None:
    """The rows of these terms in an adapter's or a folder's changes. A lexicon alone has no record: None."""
    if adaptation := adaptation_of(model):
        changes = adaptation.changes
    elif (run := Run.beside(model)) and run.has(layout.CHANGES):
        changes = run.table(layout.CHANGES, CHANGE_COLUMNS).select(*CHANGE_COLUMNS)
    else:
        return None
    if changes.is_empty():  # the run was frozen, and an earlier one may have changed any term
        return None
    return {row["term"]: row for row in changes.filter(pl.col("term").is_in(terms)).to_dicts()}
