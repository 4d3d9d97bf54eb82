"""`evaluate`: from posts and their labels to an `Evaluation`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np
from scipy import stats

from kg_sentiment.adapt.labels import check_alignment
from kg_sentiment.adapt.links import link_for
from kg_sentiment.adapt.options import Options
from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.evaluate.cross_fitting import LabelLearner
from kg_sentiment.evaluate.evaluation import Evaluation
from kg_sentiment.evaluate.protocol import FOLDS, REPEATS, Repeat, cross_validate, score_table
from kg_sentiment.evaluate.scopes import share_table
from kg_sentiment.evaluate.shares import FEWEST_LABELS
from kg_sentiment.evaluate.systems import systems_of, tokenised, verdicts_of
from kg_sentiment.linking import Linker
from kg_sentiment.tables.labels import CLASS_NAMES, LabelMap, read_labels
from kg_sentiment.text import Posts, as_texts

PROTOCOLS = ("corpus", "paper")
_UNLIKELY = 0.001  # the p-value below which the labelled posts are said not to look like a random sample


def evaluate(
    posts: Posts,
    labels: Iterable[Any] | None = None,
    *,
    lexicons: Any = "default",
    methods: Sequence[str] | str = "auto",
    modes: Sequence[str] | str = "both",
    graph: Any = None,
    linker: Linker | None = None,
    groups: Iterable[Any] | None = None,
    label_map: LabelMap | None = None,
    teacher: Any = Options.teacher,
    language: str | None = None,
    use_labels: bool = False,
    protocol: str = "corpus",
    folds: int | None = None,
    repeats: int | None = None,
    iterations: int = Options.iterations,
    max_length: int = Options.max_length,
    stronger_tie: str = Options.stronger_tie,
) -> Evaluation:
    """Measure lexicons, as they are and adapted, against labels, and estimate the true sentiment shares.

    No post is scored by a lexicon that learnt from its label: a lexicon that did, or is to, is cross-fitted.

    Args:
        posts: Strings, also as a pandas or Polars Series.
        labels: One for each post, in the same order. Leave them empty outside a random sample.
        lexicons: One, or a list, of fitted estimators or of anything that `Lexicon.load` takes.
        methods, modes: Each lexicon is adapted by each of these. With the method "none" alone, none is adapted.
        graph: For the methods that use one, and for shares by entity. Or give a configured `linker`.
        groups: A value for each post, for shares by group.
        label_map: The meaning of unusual labels, such as `{0: "negative", 1: "positive"}`.
        protocol: "corpus" adapts on all posts, as `adapt` does. "paper" adapts on the training folds only, with 10
            `folds` and 30 `repeats`; giving either of those selects it.
        use_labels: Also measure what learning from the labels adds.
        teacher, language, iterations, max_length, stronger_tie: As for `LexiconAdapter`.

    >>> posts, labels = ["love it", "awful", "so late", "fine"], ["pos", "neg", "neg", "pos"]
    >>> evaluate(posts, labels, lexicons={"love": 3, "awful": -3}, methods="none").value("accuracy")
    0.75
    """
    if protocol not in PROTOCOLS:
        raise SettingError(f"The protocol is {protocol!r}; use {' or '.join(PROTOCOLS)}.")
    options = Options(
        iterations=iterations, max_length=max_length, stronger_tie=stronger_tie, teacher=teacher, language=language
    )
    texts, gold, values, n_empty = _rows(posts, labels, groups, label_map)
    is_labelled = ~np.isnan(gold)
    if (labels is not None or use_labels) and not is_labelled.any():
        raise InputError("No post with a text has a label. Fill some in, or leave the labels out.")
    labelled = list(compress(texts, is_labelled))
    systems = systems_of(lexicons, methods, modes, options, labelled, use_labels)

    stream = tokenised(texts, systems[0].lexicon.language)
    linker = linker or (None if graph is None else Linker(graph))
    links = link_for(stream, linker, *(system.options for system in systems)) if linker else None
    if links:
        links.require_complete()
    adapted = {system.name: system.adapted(stream, links) for system in systems}
    verdicts = {name: verdicts_of(lexicon, stream) for name, lexicon in adapted.items()}
    for system in systems:
        if system.uses_labels:
            learner = LabelLearner(adapted[system.name], system.options, stream, labelled, gold[is_labelled])
            verdicts[system.name] = verdicts_of(learner.without(np.zeros(0, int)), stream)
            for column, values_held_out in zip(verdicts[system.name], learner.cross_fitted(), strict=True):
                column[is_labelled] = values_held_out
    runs = [Repeat({name: own.take(is_labelled) for name, own in verdicts.items()})] if is_labelled.any() else []
    design = None
    if protocol == "paper" or folds is not None or repeats is not None:
        design = (FOLDS if folds is None else folds, REPEATS if repeats is None else repeats)
        runs = cross_validate(systems, texts, gold, links, *design)

    counts = {name: int((gold == side).sum()) for side, name in reversed(CLASS_NAMES.items())}
    return Evaluation(
        scores=score_table(systems, gold[is_labelled], runs),
        shares=share_table(stream, links, values, gold, adapted, verdicts),
        systems=list(verdicts),
        posts={"total": len(texts), "empty": n_empty, "labelled": sum(counts.values()), **counts},
        cross_validation=design,
        warnings=list(_sample_warnings(is_labelled, verdicts[systems[-1].name].scores)),
    )


def _rows(
    posts: Posts, labels: Iterable[Any] | None, groups: Iterable[Any] | None, label_map: LabelMap | None
) -> tuple[list[str], np.ndarray, list[str | None], int]:
    """The texts, labels and groups of the posts that are not empty, and the number of the others."""
    texts = as_texts(posts)
    gold = np.full(len(texts), np.nan) if labels is None else read_labels(labels, label_map)
    values = [None] * len(texts) if groups is None else as_texts(groups)
    for name, given, column in (("labels", labels, gold), ("groups", groups, values)):
        check_alignment(posts, len(texts), given, len(column), name)
    kept = {row: text for row, text in enumerate(texts) if text and not text.isspace()}
    if not kept:
        raise InputError("There are no posts with a text. Check that the text column is the right one.")
    return list(kept.values()), gold[list(kept)], [values[row] for row in kept], len(texts) - len(kept)


def _sample_warnings(is_labelled: np.ndarray, scores: np.ndarray) -> Iterator[str]:
    if min(is_labelled.sum(), (~is_labelled).sum()) < FEWEST_LABELS:
        return
    if stats.ks_2samp(scores[is_labelled], scores[~is_labelled], method="asymp").pvalue < _UNLIKELY:
        yield (
            "The labelled posts score unlike the others, so they are probably no random sample, "
            "and the corrected shares may be wrong. Label posts that are drawn at random."
        )
    elif np.ptp(np.flatnonzero(is_labelled)) + 1 == is_labelled.sum():
        yield "The labelled posts are one run of rows. The corrected shares hold only if those were drawn at random."
