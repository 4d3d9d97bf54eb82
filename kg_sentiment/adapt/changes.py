"""From a method's revision to the new lexicon, and to the table that gives the reason for each change."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
import polars as pl

from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import Role
from kg_sentiment.adapt.revision import Revision
from kg_sentiment.lexicon import Entry, Kind, Lexicon, kind_of
from kg_sentiment.linking import Entity
from kg_sentiment.text.compiled import kernel

CONTEXT_WORDS = 5
CHANGE_COLUMNS = {
    "term": pl.String,
    "kind": pl.String,
    "old_score": pl.Float64,  # empty if the lexicon gave the term none
    "new_score": pl.Float64,
    "rule": pl.String,
    "support": pl.Int64,
    "context": pl.Float64,
    "standard_error": pl.Float64,
    "context_words": pl.String,
    "reason": pl.String,
}
CONTEXT_REASONS = ("", "Its context is positive.", "Its context is negative.")  # by sign


def display_names(context: Context) -> np.ndarray:
    """Terms as a reader knows them: an entity by its label, and a subtype as `[Band]`."""
    names = context.terms.copy()
    names[list(context.entities)] = [entity.label for entity in context.entities.values()]
    is_subtype = context.roles == Role.SUBTYPE
    names[is_subtype] = list(map(subtype_labels(context.entities.values()).get, names[is_subtype]))
    return names


def subtype_labels(entities: Iterable[Entity]) -> dict[str, str]:
    """The subtypes of these entities as a reader knows them, by IRI."""
    pairs = (zip(entity.subtypes, entity.subtype_names, strict=True) for entity in entities)
    return {iri: f"[{name}]" for iri, name in chain.from_iterable(pairs)}


class Revised(NamedTuple):
    """An entry to write, with what `changes.csv` says of it."""

    entry: Entry
    term: int  # of the context, that it comes from; -1 for a name or phrase that is not one term there
    support: int
    rule: str
    reason: str
    standard_error: float = np.nan


def revised_entries(
    context: Context, lexicon: Lexicon, revision: Revision, surfaces: pl.DataFrame | None = None
) -> list[Revised]:
    """The entries for the scores that a method changed. An entity has one for each way in which it is written."""
    spellings = _spellings(context, lexicon, surfaces) if surfaces is not None else {}
    revised = []
    for term in np.flatnonzero(revision.scores != context.priors).tolist():
        text, role, score = context.terms[term], int(context.roles[term]), float(revision.scores[term])
        rule, reason = revision.rules[term], CONTEXT_REASONS[int(np.sign(revision.contexts[term]))]
        if role == Role.ENTITY:
            written = spellings.get(text, [])
        elif role == Role.ENTRY:
            written = [(lexicon.entries[context.evidence.sources[term]], context.support[term])]
        else:
            written = [(Entry(text, 0.0, Kind.SUBTYPE if role == Role.SUBTYPE else Kind.WORD), context.support[term])]
        for entry, uses in written:
            revised.append(Revised(entry._replace(score=score), term, min(uses, context.support[term]), rule, reason))
    return revised


def _spellings(context: Context, lexicon: Lexicon, surfaces: pl.DataFrame) -> dict[str, list[tuple[Entry, int]]]:
    """By IRI, the entries that would carry an entity's score. A disease that the lexicon lists keeps its own entry."""
    spellings = defaultdict(list)
    for name, iri, uses in context.names.spellings.drop_nulls().rows() if context.names else []:
        spellings[iri].append((Entry(name, 0.0, Kind.NAME, details={"iri": iri}), uses))
    iris = {context.evidence.sources[term]: e.iri for term, e in context.entities.items() if not e.is_name}
    concepts = [(text, iris[number], uses) for number, text, uses in surfaces.rows() if number in iris]
    matches = lexicon.read(lexicon.tokenize([text for text, _, _ in concepts])).matches
    for text, iri, uses in compress(concepts, matches == 0):
        spellings[iri].append((Entry(text, 0.0, kind_of(text), details={"iri": iri}), uses))
    return spellings


def with_revisions(lexicon: Lexicon, revised: list[Revised]) -> Lexicon:
    """The lexicon with these entries in place of its own, but for the pinned ones, and in alphabetical order."""
    entries = [row.entry._replace(details={**row.entry.details, "support": str(row.support)}) for row in revised]
    pinned = [entry for entry in lexicon if entry.pinned]
    held = Lexicon(pinned, lexicon.settings)
    # A name would hide a pinned word or phrase with its spelling.
    free = [entry for entry in entries if not pinned or entry.kind is not Kind.NAME or held.entry(entry.term) is None]
    by_term = {entry.term: entry for entry in (*lexicon, *free, *pinned)}
    ordered = [*(entry for entry in by_term.values() if not entry.pinned), *pinned]
    kept = Lexicon(ordered, lexicon.settings).without_duplicates()
    return Lexicon(sorted(kept, key=lambda entry: entry.term), lexicon.settings)


def change_table(
    context: Context, old: Lexicon, new: Lexicon, revision: Revision, revised: list[Revised]
) -> pl.DataFrame:
    """A row for each entry that reads text differently now. On top are those that move the posts' scores most."""
    written = {entry[:3] for entry in new}
    revised = [row for row in revised if row.entry[:3] in written]
    terms = np.array([row.term for row in revised], np.int64)
    scores = np.array([row.entry.score for row in revised])
    texts, listed = [row.entry.term for row in revised], {entry.term for entry in old}
    is_text = np.array([row.entry.kind is not Kind.SUBTYPE or row.entry.term in listed for row in revised], bool)
    before = (old.term_scores(texts) * is_text).round(4)

    is_explained = (terms >= 0) & (scores != before)
    words = np.full(len(terms), "", dtype=object)
    words[is_explained] = _context_words(
        context, old, revision, terms[is_explained], np.sign(scores - before)[is_explained]
    )
    columns = (
        texts,
        [str(row.entry.kind) for row in revised],
        np.where((before != 0) | np.array([text in listed for text in texts], bool), before, np.nan),
        scores,
        [row.rule for row in revised],
        [int(row.support) for row in revised],
        np.where(terms < 0, np.nan, revision.contexts[terms].round(4) + 0.0),
        np.array([row.standard_error for row in revised]).round(4),
        words.tolist(),
        [row.reason for row in revised],
    )
    table = pl.DataFrame(dict(zip(CHANGE_COLUMNS, columns, strict=True)), nan_to_null=True).cast(CHANGE_COLUMNS)  # type: ignore[arg-type]
    change = pl.col("new_score") - pl.col("old_score").fill_null(0)
    table = table.filter(change != 0).unique("term", keep="last", maintain_order=True)
    return table.sort(-(change.abs() * pl.col("support").sqrt()), "term")


def _context_words(
    context: Context, lexicon: Lexicon, revision: Revision, terms: np.ndarray, directions: np.ndarray
) -> list[str]:
    """For each term, the opinionated terms that occur with it more than chance and lean the way that it moved."""
    priors = revision.working_priors
    distinct, firsts, rows = np.unique(terms, return_index=True, return_inverse=True)
    direction_of = np.zeros(len(context))
    direction_of[distinct] = directions[firsts]
    is_context = abs(priors) > max(lexicon.settings.neutral_prior, lexicon.settings.scale / 5)
    shares, names, found = context.support / len(context.evidence), display_names(context), []
    for block, shared in context.circles.shared_posts(distinct, is_context):
        best = _strongest_associates(
            shared.indptr, shared.indices, shared.data, context.support[block], direction_of[block], shares, priors
        )
        found += [", ".join(names[word] for word in row if word >= 0) for row in best.tolist()]
    return [found[row] for row in rows]


@kernel
def _strongest_associates(
    bounds: np.ndarray, others: np.ndarray, counts: np.ndarray, support: np.ndarray, directions: np.ndarray,
    shares: np.ndarray, priors: np.ndarray,
) -> np.ndarray:  # fmt: skip
    best, pulls = np.empty((len(support), CONTEXT_WORDS), np.int32), np.empty(CONTEXT_WORDS)
    for row in range(len(support)):
        for place in range(CONTEXT_WORDS):
            best[row, place], pulls[place] = -1, 0.0
        for cell in range(bounds[row], bounds[row + 1]):
            other = others[cell]
            expected = support[row] * shares[other]
            pull = max(counts[cell] - expected, 0) / np.sqrt(expected + 1) * priors[other] * directions[row]
            for place in range(CONTEXT_WORDS):
                if pull > pulls[place]:
                    pull, pulls[place] = pulls[place], pull
                    other, best[row, place] = best[row, place], other
    return best
