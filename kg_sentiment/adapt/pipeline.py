"""The whole adaptation: link, gather evidence, ask the graph, revise, and write the reasons."""

import logging
import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
import polars as pl

from kg_sentiment.adapt.auto import (
    LABEL_REASON,
    MEANING_REASON,
    TEACHER_REASON,
    Step,
    constraints_of,
    learn_from_contexts,
    learnt_revisions,
    name_revisions,
    scores_under,
)
from kg_sentiment.adapt.changes import CHANGE_COLUMNS, change_table, display_names, revised_entries, with_revisions
from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import Role, gather
from kg_sentiment.adapt.labels import Labelled, labelled_sample, learn_from_labels
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.paper import revise_by_circles, revise_by_pmi
from kg_sentiment.adapt.priors import as_linear, check_language, in_language
from kg_sentiment.adapt.revision import Revision, is_group_word
from kg_sentiment.adapt.teaching import read_with_mentions, teach_opinions, teach_scores, teacher_sample
from kg_sentiment.entities import entity_table
from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.graph import PathCounts
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.lexicon.entries import MENTION_TEACHERS
from kg_sentiment.linking import LinkedCorpus, detect_names
from kg_sentiment.linking.surface_forms import count_surfaces
from kg_sentiment.stream import Stream, distinct_sample
from kg_sentiment.teacher import Teacher, load_teacher
from kg_sentiment.teacher.minilm import EnglishModel
from kg_sentiment.teacher.targets import TEACHER_CHARACTERS
from kg_sentiment.text import ENGLISH, Corpus
from kg_sentiment.text.detection import other_language
from kg_sentiment.themes import Themes

logger = logging.getLogger(__name__)

MOST_POSTS = 200_000  # that the paper's methods learn from, and of those with labels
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
    teacher: Teacher | None = None  # that read the sample
    before_labels: Lexicon | None = None  # the lexicon as it was, if it then learnt from labels
    themes: Themes | None = None

    @property
    def linked(self) -> LinkedCorpus:
        """`links`, of an adaptation that was made with them, as every run's is."""
        assert self.links is not None
        return self.links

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
        table = entity_table(mentions.filter(pl.col("entity") < self.linked.first_theme), self.linked.entities, paths)
        return table.join(self.contexts.select("iri", "context"), "iri", "left", maintain_order="left")


def adapt(
    stream: Stream, lexicon: Lexicon, options: Options, links: LinkedCorpus | None = None,
    labels: np.ndarray | None = None, themes: Themes | None = None,
) -> Adaptation:  # fmt: skip
    """Adapt the lexicon to the stream's posts. They may be some of those that `links` was made from.

    `labels` has 1, 0, -1 or NaN for each row of the stream. `themes` never change the lexicon.
    """
    adaptation = _adapt(stream, lexicon, options, links, labels, themes.links if themes else links)
    return replace(adaptation, links=themes.links, themes=themes) if themes else adaptation


def _adapt(
    stream: Stream, lexicon: Lexicon, options: Options, links: LinkedCorpus | None, labels: np.ndarray | None,
    targets: LinkedCorpus | None,
) -> Adaptation:  # fmt: skip
    if not (links and links.graph) and options.method in ("concepts", "relations"):
        raise SettingError(f"The method {options.method} needs a graph. Give --graph, or use the method context.")
    if labels is not None and options.method != "auto":
        raise SettingError(f"The method {options.method} cannot learn from labels. Use the method auto.")
    lexicon = in_language(lexicon, options.language)
    if options.method != "none" or options.teacher in ("none", None):
        lexicon = _judged_by(None, lexicon)
    stream = stream.in_language(lexicon.language)
    if options.method == "none":
        if any(other_language(chunk.corpus) for chunk in islice(stream.chunks(), 1)):  # the rest may differ
            check_language(distinct_sample(stream), lexicon, stream.name)
        return Adaptation(options, lexicon, lexicon, pl.DataFrame(schema=CHANGE_COLUMNS), links)

    sample = distinct_sample(stream) if options.method == "auto" else distinct_sample(stream, MOST_POSTS)
    is_language_known = check_language(sample, lexicon, stream.name)
    if options.method == "auto":
        labelled = None if labels is None else labelled_sample(stream, labels, MOST_POSTS)
        teacher = _teacher_for(options, lexicon, is_language_known)
        teacher = teacher and teacher.working(stream.client, options.read_all)
        return _learn(stream.name, sample, as_linear(lexicon), options, links, teacher, targets, labelled)

    context, surfaces = _context_of(stream.name, sample, lexicon, options, links)
    revision = (revise_by_pmi if options.method == "so-pmi" else revise_by_circles)(context, lexicon, options)
    revised = revised_entries(context, lexicon, revision, surfaces)
    adapted = with_revisions(lexicon, revised)
    changes = change_table(context, lexicon, adapted, revision, revised)
    return Adaptation(options, lexicon, adapted, changes, links, context, revision)


def _learn(
    name: str, sample: Corpus, prior: Lexicon, options: Options, links: LinkedCorpus | None, teacher: Teacher | None,
    targets: LinkedCorpus | None, labelled: Labelled | None,
) -> Adaptation:  # fmt: skip
    names = links.names if links else detect_names([sample])
    silenced = name_revisions(prior, names, options)
    lexicon, constraints = with_revisions(prior, silenced), constraints_of(sample, prior, names, options)
    characters = math.inf if options.read_all else TEACHER_CHARACTERS
    start, steps, taught, readings = lexicon, [], teacher_sample(sample, lexicon, characters), None
    if teacher is not None:
        readings = read_with_mentions(teacher, taught, targets)
        by_meaning, (lexicon, estimates) = teach_scores(
            lexicon, taught, readings, constraints, set(sample.vocabulary.terms)
        )
        steps += [Step(MEANING_REASON, by_meaning.estimates), Step(TEACHER_REASON, estimates)]
    context, surfaces = _context_of(name, sample, lexicon, options, links)
    lexicon, revision, context_steps = learn_from_contexts(context, lexicon, options, constraints, surfaces)
    steps += context_steps
    lexicon = teach_opinions(lexicon, start, taught, readings, constraints)
    before_labels = None
    if labelled is not None:
        before_labels = lexicon
        lexicon, estimates = learn_from_labels(lexicon, *labelled, constraints)
        steps.append(Step(LABEL_REASON, estimates))
    context.priors = scores_under(prior, context)
    revised = learnt_revisions(context, prior, lexicon, steps)
    lexicon = _judged_by(teacher, with_revisions(lexicon, revised))
    changes = change_table(context, prior, lexicon, revision, [*silenced, *revised])
    return Adaptation(options, prior, lexicon, changes, links, context, revision, teacher, before_labels)


def _context_of(
    name: str, sample: Corpus, lexicon: Lexicon, options: Options, links: LinkedCorpus | None
) -> tuple[Context, pl.DataFrame | None]:
    """The terms that share the posts, and the ways in which entities are written there."""
    entities = links.entities if links else []
    mentions = links.mentions(sample) if links and options.learns_from_graph else None
    evidence = gather(lexicon, lexicon.read(sample), mentions, entities)
    if not len(evidence):
        raise InputError(f"There is no word in {name} to learn from. Check that the text column is the right one.")
    context = Context.of(evidence, entities, with_subtypes=options.method in ("auto", "concepts"))
    if links:
        context.names, context.paths = links.names, links.paths if options.counts_paths else None
    return context, None if mentions is None else count_surfaces(sample, mentions)


def _judged_by(teacher: Teacher | None, lexicon: Lexicon) -> Lexicon:
    """Name in the lexicon who judges its mentions, so that later runs compare. A classifier knows no targets."""
    name = teacher.name if teacher else ""
    if name and name not in MENTION_TEACHERS:
        name = EnglishModel.name if lexicon.language.tag == ENGLISH.tag else ""
    return lexicon if name == lexicon.settings.mention_teacher else lexicon.with_settings(mention_teacher=name)


def _teacher_for(options: Options, lexicon: Lexicon, is_language_known: bool) -> Teacher | None:
    """The multilingual teacher is a download, so only the user's own choice of a language or teacher brings it."""
    is_english = is_language_known and lexicon.language.tag == ENGLISH.tag
    if options.teacher == "auto" and options.language is None and not is_english:
        logger.warning("The posts are not English, so no teacher reads them. Give --language for a multilingual one.")
        return None
    return load_teacher(options.teacher, lexicon.language.tag)
