"""The whole adaptation: link, gather evidence, ask the graph, revise, and write the reasons."""

import logging
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import attrgetter

import numpy as np
import polars as pl

from kg_sentiment.adapt.auto import revise_automatically, summed
from kg_sentiment.adapt.changes import CHANGE_COLUMNS, change_table, display_names, revised_entries, with_revisions
from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import Role, gather
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.paper import revise_by_circles, revise_by_pmi
from kg_sentiment.adapt.revision import Revision, is_group_word
from kg_sentiment.entities import entity_table
from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.graph import PathCounts
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.linking import LinkedCorpus, detect_names
from kg_sentiment.linking.surface_forms import count_surfaces
from kg_sentiment.stream import Stream
from kg_sentiment.text import ENGLISH, Corpus, Language, distinct_sample, tokenize
from kg_sentiment.text.detection import reads_as

logger = logging.getLogger(__name__)

MOST_POSTS = 200_000  # of a larger corpus, so many distinct posts are drawn to learn from
_LEAST_GROUP_SUPPORT = 10


@dataclass
class Adaptation:
    """An adapted lexicon, with all that explains it. Under the method `none` there is no context and no revision."""

    options: Options
    prior: Lexicon
    lexicon: Lexicon
    changes: pl.DataFrame
    links: LinkedCorpus | None = None
    context: Context | None = None
    revision: Revision | None = None

    @property
    def paths(self) -> PathCounts | None:
        return self.context.paths if self.context else None

    @cached_property
    def contexts(self) -> pl.DataFrame:
        """The contextual sentiment of each term, entity and subtype, whether or not it changed the lexicon."""
        schema = {"term": pl.String, "role": pl.String, "support": pl.Int64, "prior": pl.Float64}
        schema |= {"context": pl.Float64, "is_group": pl.Boolean, "iri": pl.String}
        if self.context is None or self.revision is None:
            return pl.DataFrame(schema=schema)
        context = self.context
        columns = (
            display_names(context).tolist(),
            pl.Series([role.name.lower() for role in Role]).gather(context.roles),
            context.support,
            context.priors,
            self.revision.contexts.round(6) + 0.0,
            is_group_word(context, self.prior),
            np.where(context.roles >= Role.ENTITY, context.terms, np.array(None)).tolist(),
        )
        table = pl.DataFrame(dict(zip(schema, columns, strict=True)), schema)
        return table.filter(pl.col("role") != "handle").sort("support", "term", "iri", descending=[True, False, False])

    @property
    def group_words(self) -> pl.DataFrame:
        """How the corpus speaks around words for groups of people, which the lexicon leaves neutral."""
        found = self.contexts.filter("is_group", pl.col("support") >= _LEAST_GROUP_SUPPORT)
        return found.select("term", "support", pl.col("context").round(2))

    def entity_table(self, mentions: pl.DataFrame) -> pl.DataFrame:
        """Sentiment by entity, from mentions read with the adapted lexicon, with each entity's contextual score."""
        paths = self.paths.exact if self.paths else None
        table = entity_table(mentions, self.links.entities if self.links else [], paths)
        return table.join(self.contexts.select("iri", "context"), "iri", "left", maintain_order="left")


def adapt(stream: Stream, lexicon: Lexicon, options: Options, links: LinkedCorpus | None = None) -> Adaptation:
    """Adapt the lexicon to the stream's posts. They may be some of those that `links` was made from."""
    if not (links and links.graph) and options.method in ("concepts", "relations"):
        raise SettingError(f"The method {options.method} needs a graph. Give --graph, or use the method context.")
    if options.method == "none":
        return Adaptation(options, lexicon, lexicon, pl.DataFrame(schema=CHANGE_COLUMNS), links)

    if options.method == "auto":
        lexicon = summed(lexicon)
    sample, entities = _sample_of(stream, lexicon.language), links.entities if links else []
    mentions = links.mentions(sample) if links and options.learns_from_graph else None
    surfaces = None if mentions is None else count_surfaces(sample, mentions)
    evidence = gather(lexicon, lexicon.with_settings(length_damping=0.0).read(sample), mentions, entities)
    if not len(evidence):
        raise InputError(
            f"There is no word in {stream.name} to learn from. Check that the text column is the right one."
        )
    context = Context.of(evidence, entities, with_subtypes=options.method in ("auto", "concepts"))
    context.names = links.names if links else detect_names([sample]) if options.method == "auto" else None
    if links and options.counts_paths:
        context.paths = links.paths
    revise = {"auto": revise_automatically, "so-pmi": revise_by_pmi}.get(options.method, revise_by_circles)
    revision = revise(context, lexicon, options)

    revised = revised_entries(context, lexicon, revision, surfaces, entities)
    if not options.expands:  # of the names, only those that would otherwise score
        matches = lexicon.read(lexicon.tokenize([row.entry.term for row in revised])).matches
        revised = [row for row, found in zip(revised, matches, strict=True) if found or row.entry.score]
    adapted = with_revisions(lexicon, revised, revision.settings)
    changes = change_table(context, lexicon, adapted, revision, revised)
    return Adaptation(options, lexicon, adapted, changes, links, context, revision)


def _sample_of(stream: Stream, language: Language) -> Corpus:
    corpora = stream.in_language(language).map(attrgetter("corpus"), "Reading context")
    sample = distinct_sample(chain([tokenize([], language)], corpora), MOST_POSTS)
    if language is ENGLISH and not reads_as(sample, language):
        logger.warning(
            "The lexicon is English, and the posts do not look so. Give a lexicon of their language, or induce one."
        )
    return sample
