"""The default method: one learner, given a teacher's readings, then the posts' contexts, then the user's labels.

Each step minimises its own loss plus a penalty on the change from the step before, so a source that is missing
changes nothing. Names are taken out first, and never come back.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from kg_sentiment.adapt.candidates import Constraints, function_words_in
from kg_sentiment.adapt.centroids import revise_by_centroids
from kg_sentiment.adapt.changes import Revised, revised_entries, with_revisions
from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import Role
from kg_sentiment.adapt.group_words import likely_group_words
from kg_sentiment.adapt.learner import LEAST_CHANGE, Estimate, rounded
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.revision import LEAST_SUPPORT, Revision, may_change
from kg_sentiment.lexicon import SCORED_KINDS, Entry, Kind, Lexicon
from kg_sentiment.linking import Names
from kg_sentiment.text import Corpus, Token

NAME_REASON = "It is a name here. Sentiment about it is reported, and not used to score posts."
CONTEXT_REASON = "The other terms in its posts are more {} than usual."
ENTITY_REASON = "Its posts, and those of entities like it, are more {} than usual."
TEACHER_REASON = "The teacher reads its posts as more {} than the lexicon did."
MEANING_REASON = "The teacher reads words of like meaning as more {} here than the lexicon did."
LABEL_REASON = "The labels of its posts are more {} than the lexicon's reading was."
PHRASE_REASON = "Its posts are more {} than its words alone explain."


class Step(NamedTuple):
    """What one source of evidence changed."""

    reason: str  # with a place for "positive" or "negative"
    estimates: dict[str, Estimate]


def name_revisions(lexicon: Lexicon, names: Names, options: Options) -> list[Revised]:
    """Entries that make the corpus's names score 0. Without expansion, only of those that would otherwise score."""
    spellings = [*names.spellings.rows(), *((e.term, None, 0) for e in lexicon if e.kind is Kind.NAME and e.score)]
    scores, listed = lexicon.term_scores([name for name, _, _ in spellings]), {entry.term: entry for entry in lexicon}
    revised = []
    for (name, iri, uses), score in zip(spellings, scores, strict=True):
        if options.updates if name in listed else options.expands or score:
            details = {**(listed[name].details if name in listed else {}), **({"iri": iri} if iri else {})}
            revised.append(Revised(Entry(name, 0.0, Kind.NAME, details=details), -1, uses, "name", NAME_REASON))
    return revised


def constraints_of(corpus: Corpus, lexicon: Lexicon, names: Names, options: Options) -> Constraints:
    words = corpus.vocabulary.terms
    opinions = {entry.term for entry in lexicon if abs(entry.score) >= lexicon.settings.scale / 4}
    doubtful = {word for word, is_doubtful in zip(words, names.may_be_name(words), strict=True) if is_doubtful}
    tags = np.flatnonzero(corpus.vocabulary.kinds == Token.HASHTAG)  # a tag counts as a use of its word too
    as_tag = np.append(corpus.frequencies[tags], 0)[corpus.vocabulary.positions_in([words[tag][1:] for tag in tags])]
    doubtful.update(words[word] for word in np.flatnonzero(2 * as_tag > corpus.frequencies))  # a campaign's "tcot"
    # A word that the lexicon holds to be an opinion stays one, though it follow "those" or have a capital.
    barred = ((doubtful | likely_group_words(corpus)) - opinions) | corpus.language.group_words
    fixed = frozenset() if options.updates else frozenset(entry.term for entry in lexicon)
    return Constraints(frozenset(barred), function_words_in(corpus, lexicon), fixed, options.expands)


def learn_from_contexts(
    context: Context, lexicon: Lexicon, options: Options, constraints: Constraints, surfaces: pl.DataFrame | None
) -> tuple[Lexicon, Revision, list[Step]]:
    scale, is_entity = lexicon.settings.scale, context.roles == Role.ENTITY
    is_open = may_change(context, lexicon, options, SCORED_KINDS - {Kind.NAME})
    is_open &= is_entity | ((context.roles <= Role.WORD) & (context.support >= LEAST_SUPPORT))
    for term in np.flatnonzero(is_open).tolist():
        entity = context.entities.get(term)
        text = entity.label if entity else context.terms[term]
        is_name = entity is not None and entity.is_name
        is_open[term] = not is_name and constraints.is_open(Entry(text, 0.0)) and constraints.may_score(text)
    revision = revise_by_centroids(context, is_open, scale, options)
    is_changed = abs(revision.scores - context.priors) >= LEAST_CHANGE * scale
    revision.scores = np.where(is_changed, rounded(revision.scores, scale), context.priors)

    revised = [row for row in revised_entries(context, lexicon, revision, surfaces) if constraints.is_open(row.entry)]
    steps = Step(CONTEXT_REASON, {}), Step(ENTITY_REASON, {})
    for entry, term, support, *_ in revised:
        change = entry.score - context.priors[term]
        steps[int(is_entity[term])].estimates[entry.term] = Estimate(change, revision.errors[term], int(support))
    return with_revisions(lexicon, revised), revision, list(steps)


def scores_under(prior: Lexicon, context: Context) -> np.ndarray:
    """What the prior gave each of the context's terms, which were found with a later lexicon."""
    scores, texts = np.zeros(len(context)), np.flatnonzero(context.roles <= Role.HASHTAG)
    scores[texts] = prior.term_scores(context.terms[texts].tolist())
    return rounded(scores, prior.settings.scale)


def learnt_revisions(context: Context, prior: Lexicon, learnt: Lexicon, steps: list[Step]) -> list[Revised]:
    """A row for each score that the steps changed. Its reason is that of the step which did most to move it."""
    texts = np.flatnonzero(context.roles <= Role.WORD)
    places = dict(zip(context.terms[texts], texts.tolist(), strict=True))
    places_by_iri = {entity.iri: term for term, entity in context.entities.items()}
    old = {entry.term for entry in prior}
    entries = [entry for entry in learnt if any(entry.term in step.estimates for step in steps)]
    revised = []
    for entry, before in zip(entries, prior.term_scores([entry.term for entry in entries]).tolist(), strict=True):
        direction = 1 if entry.score > before else -1
        found = [(step.estimates[entry.term], step.reason) for step in steps if entry.term in step.estimates]
        chief, reason = max(found, key=lambda pair: direction * pair[0].change)
        term = places.get(entry.term, places_by_iri.get(entry.details.get("iri", ""), -1))
        if " " in entry.term and entry.term not in old and "iri" not in entry.details:
            reason = PHRASE_REASON
        support = context.support[term] if term >= 0 else max(estimate.support for estimate, _ in found)
        reason = reason.format("positive" if direction > 0 else "negative")
        revised.append(Revised(entry, term, support, _rule(before, entry.score), reason, chief.standard_error))
    return revised


def _rule(old: float, new: float) -> str:
    if old == 0:
        return "added"
    return "flipped" if old * new < 0 else "strengthened" if abs(new) > abs(old) else "weakened"
