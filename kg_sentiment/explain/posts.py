"""Why a post has its score and its label."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.explain.base import Explanation, changes_of
from kg_sentiment.lexicon import LABELS, Entry, Kind, Lexicon, Reading
from kg_sentiment.lexicon.scoring import (
    BOOSTED,
    CONTRASTED,
    DECIMALS,
    EMPHASISED,
    NEGATED,
    NEGATIVE_WEIGHT,
    length_factor,
)
from kg_sentiment.report.making import lexicon_of
from kg_sentiment.report.rendering import Figure, counted, macro, signed

_EFFECTS = {NEGATED: "negated", BOOSTED: "boosted or softened", EMPHASISED: "emphasised"}
_SILENT_KINDS = (Kind.BOOSTER, Kind.CONTRAST, Kind.CONJUNCTION)


class Part(NamedTuple):
    """A term's part in a score. That of the threshold, or of the floors, has no place in the text."""

    term: str  # as the lexicon spells it
    term_score: float | None
    contribution: float
    note: str
    start: int | None = None
    end: int | None = None
    opinion: float = 0.0  # what it adds to the post's intensity, which decides whether the post is neutral


@dataclass(frozen=True, repr=False)
class PostExplanation(Explanation):
    """The contributions of `parts` add up to `score`, and `reason` leads from there to `label`."""

    text: str
    score: float
    label: str
    reason: str
    parts: list[Part]

    @property
    def table(self) -> pl.DataFrame:
        """The parts as a Polars frame."""
        types = (pl.String, pl.Float64, pl.Float64, pl.String, pl.Int64, pl.Int64, pl.Float64)
        return pl.DataFrame(self.parts, dict(zip(Part._fields, types, strict=True)), orient="row")

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"parts": [part._asdict() for part in self.parts]}

    def _lines(self) -> list[str]:
        rows = [("term", "lexicon", "contribution", "")]
        for term, score, contribution, note, *_ in [*self.parts, Part("score", None, self.score, self.label)]:
            rows.append((term, "" if score is None else signed(score), signed(contribution, DECIMALS), note))
        width = max(len(row[0]) for row in rows)
        table = [f"  {term:<{width}}  {score:>7}  {part:>12}  {note}" for term, score, part, note in rows]
        return [self.text, "", *table, "", self.reason]

    def _figure(self) -> Figure:
        pieces: list[tuple[str, float | None]] = []
        shown = 0
        for part in self.parts:
            if part.start is not None and part.end is not None and part.start >= shown:
                pieces += [(self.text[shown : part.start], None), (self.text[part.start : part.end], part.contribution)]
                shown = part.end
        pieces.append((self.text[shown:], None))
        widest = max((abs(part.contribution) for part in self.parts), default=0) or 1
        return Figure(
            f"{self.label.capitalize()}, {signed(self.score)}", macro("reasons", "post", self, pieces, widest)
        )


def explain_post(model: Any, text: str) -> PostExplanation:
    """Each term's contribution to a post's score. `model` is a fitted adapter, or anything that `Lexicon.load` takes.

    >>> explanation = explain_post({"smooth": 2, "delay": -2}, "Not smooth: a delay")
    >>> [(part.term, part.contribution) for part in explanation.parts], explanation.score
    ([('not', 0.0), ('smooth', -1.5), ('delay', -2.0), ('threshold', 0.0)], -3.5)
    """
    if not isinstance(text, str):
        raise InputError(f"A post to explain is one string, not {type(text).__name__}.")
    lexicon = lexicon_of(model)
    reading = lexicon.read(lexicon.tokenize([text]))
    matched = {
        token: lexicon.entries[reading.entries[token]] for token in np.flatnonzero(reading.entries >= 0).tolist()
    }
    changes = changes_of(model, [entry.term for entry in matched.values()]) or {}
    damping = float(length_factor(lexicon.settings.length_damping, reading.matches[0])) if reading.matches[0] else 0.0
    parts = [
        Part(
            entry.term,
            float(entry.score),
            float(reading.contributions[token]) + 0.0,
            _note(lexicon, reading, token, entry, changes.get(entry.term)),
            int(reading.corpus.starts[token]),
            int(reading.corpus.ends[token + reading.spans[token] - 1]),
            entry.opinion * damping,
        )
        for token, entry in matched.items()
        if entry.kind not in _SILENT_KINDS
    ]
    if reading.matches[0]:
        threshold = lexicon.settings.threshold
        if floors := round(float(reading.offsets[0]) + threshold, DECIMALS):
            parts.append(Part("floor", None, floors, "a side with no term counts as strength 1"))
        parts.append(Part("threshold", None, 0.0 - threshold, "the same for every post with a scored term"))
    return PostExplanation(
        text, reading.scores.item(), LABELS[reading.classes[0]], _reason(lexicon, reading, parts), parts
    )


def _note(lexicon: Lexicon, reading: Reading, token: int, entry: Entry, change: dict[str, Any] | None) -> str:
    effects, is_strongest = reading.effects[token], lexicon.settings.decision_rule == "strongest"
    notes = [note for effect, note in _EFFECTS.items() if effects & effect and entry.score]
    if entry.kind is Kind.NAME:
        notes.append("a name")
    elif entry.kind is Kind.NEGATOR and not reading.contributions[token]:
        notes.append("only negates")
    elif is_strongest and not reading.contributions[token]:
        notes.append("not the strongest of its side")
    if entry.opinion:
        notes.append(f"opinion {signed(entry.opinion)}")
    if change and change["new_score"] == entry.score:
        notes.append("learnt here" if change["old_score"] is None else f"was {signed(change['old_score'])}")
    return ", ".join(notes)


def _reason(lexicon: Lexicon, reading: Reading, parts: list[Part]) -> str:
    settings, matches, score = lexicon.settings, int(reading.matches[0]), reading.scores[0]
    if not matches:
        return "It is neutral because no term in it has a score."
    if reading.classes[0]:
        place = "above 0" if score > 0 else "below 0" if score < 0 else "0, and a tie counts so"
        sentences = [f"It is {LABELS[reading.classes[0]]} because its score is {place}."]
    elif score == 0 and settings.decision_rule == "sum":
        sentences = ["It is neutral because its parts cancel out."]
    else:
        sentences = ["It is neutral because its terms are weak."]
    opinions, intensity = sum(part.opinion for part in parts), reading.intensities[0]
    if score and (opinions or not reading.classes[0]):
        band = settings.neutral_band * (1 + settings.band_tilt * np.sign(score))
        shifted = f", and its terms' opinions ({signed(opinions)}) bring that to {intensity:.2f}" if opinions else ""
        sentences.append(
            f"Two thirds of its strongest term plus a third of its score are {intensity - opinions:.2f}{shifted}: "
            f"{'beyond' if reading.classes[0] else 'within'} the lexicon's neutral band of {band:.3g}."
        )
    if settings.decision_rule == "strongest":
        sentences.append(f"Only the strongest term of each side counts, the negative one {NEGATIVE_WEIGHT} times.")
    if (reading.effects & CONTRASTED).any():
        sentences.append("What follows a contrast, such as “but”, counts for more than what comes before it.")
    if settings.length_damping and matches > 1:
        sentences.append(f"With {counted(matches, 'scored term')}, each counts for less than it would alone.")
    return " ".join(sentences)
