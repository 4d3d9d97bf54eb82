"""From a method's revision to the new lexicon, and to the table that gives the reason for each change."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
import polars as pl

from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import Role
from kg_sentiment.adapt.revision import Revision
from kg_sentiment.graph import local_name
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
NAME_REASON = "It is a name here. Sentiment about it is reported, and not used to score posts."
CONTEXT_REASONS = ("", "Its context is positive.", "Its context is negative.")  # by sign


def display_names(context: Context) -> np.ndarray:
    """Terms as a reader knows them: an entity by its label, and a subtype as `[Band]`."""
    names = context.terms.copy()
    names[list(context.entities)] = [entity.label for entity in context.entities.values()]
    is_subtype = context.roles == Role.SUBTYPE
    names[is_subtype] = [f"[{local_name(iri)}]" for iri in names[is_subtype]]
    return names


class Revised(NamedTuple):
    entry: Entry
    term: int  # of the context, that it comes from; -1 for a name that is not one term there
    support: int


def revised_entries(
    context: Context,
    lexicon: Lexicon,
    revision: Revision,
    surfaces: pl.DataFrame | None = None,
    entities: Sequence[Entity] = (),
) -> list[Revised]:
    """The entries to write. An entity has one for each way in which it is written."""
    spellings = _spellings(context, lexicon, surfaces, entities) if surfaces is not None else {}
    sources, is_name = context.evidence.sources, revision.rules == "name"
    revised = [Revised(Entry(name, 0.0, Kind.NAME), -1, uses) for name, uses in revision.names.items()]
    for term in np.flatnonzero((revision.scores != context.priors) | is_name).tolist():
        text, role, score = context.terms[term], int(context.roles[term]), float(revision.scores[term])
        if role == Role.ENTITY:
            revised += [row._replace(entry=row.entry._replace(score=score)) for row in spellings.get(text, ())]
            continue
        old = lexicon.entries[sources[term]] if role == Role.ENTRY else Entry(text, 0.0)
        kind = Kind.NAME if is_name[term] else Kind.SUBTYPE if role == Role.SUBTYPE else old.kind
        revised.append(Revised(Entry(old.term, score, kind, old.pinned, old.details), term, context.support[term]))
    return revised


def _spellings(
    context: Context, lexicon: Lexicon, surfaces: pl.DataFrame, entities: Sequence[Entity]
) -> dict[str, list[Revised]]:
    """By IRI, the entries that would carry an entity's score. A disease that the lexicon lists keeps its own entry."""
    named = context.names.spellings.drop_nulls().rows() if context.names else []
    found = [(Entry(name, 0.0, Kind.NAME, details={"iri": iri}), uses) for name, iri, uses in named]
    things = [
        (text, entities[number].iri, uses) for number, text, uses in surfaces.rows() if not entities[number].is_name
    ]
    matches = lexicon.read(lexicon.tokenize([text for text, _, _ in things])).matches
    found += [
        (Entry(text, 0.0, kind_of(text), details={"iri": iri}), uses)
        for text, iri, uses in compress(things, matches == 0)
    ]
    terms, spellings = {entity.iri: term for term, entity in context.entities.items()}, defaultdict(list)
    for entry, uses in found:
        if (term := terms.get(iri := entry.details["iri"])) is not None:
            spellings[iri].append(Revised(entry, term, min(uses, context.support[term])))
    return spellings


def with_revisions(lexicon: Lexicon, revised: list[Revised], settings: dict) -> Lexicon:
    """The lexicon with these entries in place of its own, but for the pinned ones, and in alphabetical order."""
    entries = [Entry(*entry[:4], {**entry.details, "support": str(support)}) for entry, _, support in revised]
    pinned = [entry for entry in lexicon if entry.pinned]
    held = Lexicon(pinned)
    # A name would hide a pinned word or phrase with its spelling.
    free = [entry for entry in entries if not pinned or entry.kind is not Kind.NAME or held.entry(entry.term) is None]
    by_term = {entry.term: entry for entry in (*lexicon, *free, *pinned)}
    ordered = [*(entry for entry in by_term.values() if not entry.pinned), *pinned]
    kept = Lexicon(ordered, lexicon.settings).without_duplicates()
    return Lexicon(sorted(kept, key=lambda entry: entry.term), replace(lexicon.settings, **settings))


def change_table(
    context: Context, old: Lexicon, new: Lexicon, revision: Revision, revised: list[Revised]
) -> pl.DataFrame:
    """A row for each entry that reads text differently now, with large changes of common terms on top."""
    written = {entry[:3] for entry in new}
    revised = [row for row in revised if row.entry[:3] in written]
    terms = np.array([row.term for row in revised], np.int64)
    scores = np.array([row.entry.score for row in revised])
    before = context.priors[terms]
    is_linked = (context.roles[terms] == Role.ENTITY) | (terms < 0)
    reading = old.with_settings(length_damping=0.0).read(
        old.tokenize([revised[row].entry.term for row in np.flatnonzero(is_linked)])
    )
    before[is_linked] = np.bincount(reading.corpus.posts, reading.contributions, is_linked.sum()).round(4)

    rules = np.where((scores == 0) & is_linked, "name", revision.rules[terms])
    leans = np.sign(revision.contexts[terms]).astype(int)
    is_explained = (rules != "name") & (scores != before)
    words = np.full(len(terms), "", dtype=object)
    words[is_explained] = _context_words(context, old, revision, terms[is_explained], leans[is_explained])
    reasons = np.array(CONTEXT_REASONS, dtype=object)[leans] if revision.reasons is None else revision.reasons[terms]

    columns = (
        [row.entry.term for row in revised],
        [str(row.entry.kind) for row in revised],
        np.where((before != 0) | ((context.roles[terms] == Role.ENTRY) & ~is_linked), before.round(4), np.nan),
        scores,
        rules.tolist(),
        [row.support for row in revised],
        np.where(terms < 0, np.nan, revision.contexts[terms].round(4) + 0.0),
        np.full(len(terms), np.nan) if revision.errors is None else revision.errors[terms].round(4) * (terms >= 0),
        words.tolist(),
        np.where(rules == "name", NAME_REASON, reasons).tolist(),
    )
    table = pl.DataFrame(dict(zip(CHANGE_COLUMNS, columns, strict=True)), nan_to_null=True).cast(CHANGE_COLUMNS)  # type: ignore[arg-type]
    change = pl.col("new_score") - pl.col("old_score").fill_null(0)
    table = table.filter(change != 0).unique("term", keep="last", maintain_order=True)
    return table.sort(-(change.abs() * pl.col("support").log1p()), "term")


def _context_words(
    context: Context, lexicon: Lexicon, revision: Revision, terms: np.ndarray, directions: np.ndarray
) -> list[str]:
    """For each term, the opinionated terms that occur with it more than chance and lean as its context does."""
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
