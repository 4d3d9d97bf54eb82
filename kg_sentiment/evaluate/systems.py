"""The lexicons and methods to compare, and running them without asking the graph twice."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from kg_sentiment.adapt.labels import learnt_from
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.pipeline import adapt
from kg_sentiment.adapt.priors import in_language
from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.evaluate.measures import Verdicts
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.linking import LinkedCorpus
from kg_sentiment.runs.layout import BEFORE_LABELS
from kg_sentiment.runs.run import Run
from kg_sentiment.stream import Stream, stream_texts
from kg_sentiment.text import ENGLISH, Language, Posts


@dataclass(frozen=True)
class System:
    name: str
    lexicon: Lexicon
    options: Options
    baseline: str | None = None  # the name of the system over which its gain is taken
    uses_labels: bool = False  # whether it then learns from the labels, and so must be cross-fitted

    def adapted(self, stream: Stream, links: LinkedCorpus | None) -> Lexicon:
        """The lexicon before any label is read."""
        if self.options.method == "none":
            return self.lexicon
        return adapt(stream, self.lexicon, self.options, links if self.options.learns_from_graph else None).lexicon


def systems_of(
    lexicons: Any, methods: Sequence[str] | str, modes: Sequence[str] | str, options: Options,
    labelled: Sequence[str] = (), use_labels: bool = False,
) -> list[System]:  # fmt: skip
    """Each lexicon as it is, and then as each method and mode adapts it.

    An adapted lexicon is compared with the one it came from, and an unadapted one with the first. A lexicon that learnt
    from the `labelled` posts is taken as it was before, and learns again.
    With `use_labels`, the last system of any other lexicon has a twin that learns.
    """
    methods, modes = (list(dict.fromkeys([names] if isinstance(names, str) else names)) for names in (methods, modes))
    is_one = isinstance(lexicons, str | Mapping | Lexicon) or not isinstance(lexicons, Iterable)
    sources = {
        os.fspath(source) if isinstance(source, str | os.PathLike) else f"lexicon {number}": source
        for number, source in enumerate([lexicons] if is_one else lexicons, 1)
    }
    if not sources or not modes:
        raise SettingError("There is nothing to evaluate. Name at least one lexicon and one mode.")
    systems: list[System] = []
    for name, source in sources.items():
        lexicon = Lexicon.load(getattr(source, "lexicon_", source))
        if uses_labels := learnt_from(lexicon, lexicon.tokenize(labelled if lexicon.settings.labelled_posts else [])):
            lexicon = _before_labels(source, name, labelled)
        lexicon = in_language(lexicon, options.language)
        systems.append(System(name, lexicon, Options("none"), systems[0].name if systems else None, uses_labels))
        for method, mode in product([method for method in methods if method != "none"], modes):
            title = f"{name} + {method}" if modes == ["both"] else f"{name} + {method} ({mode})"
            systems.append(System(title, lexicon, replace(options, method=method, mode=mode), name, uses_labels))
        if use_labels and not uses_labels:
            last = systems[-1]
            systems.append(replace(last, name=f"{last.name} + labels", baseline=last.name, uses_labels=True))
    return systems


def _before_labels(source: Any, name: str, labelled: Sequence[str]) -> Lexicon:
    lexicon = getattr(getattr(source, "adaptation_", None), "before_labels", None)
    if (run := Run.beside(source)) and run.has(BEFORE_LABELS):
        lexicon = Lexicon.load(run.folder / BEFORE_LABELS)
    if lexicon is None or learnt_from(lexicon, lexicon.tokenize(labelled)):
        raise InputError(
            f"{name} learnt from these labels, so they cannot measure it. Give the folder of the run that learnt from "
            "them, which is cross-fitted, or label other posts."
        )
    return lexicon


def tokenised(posts: Posts, language: Language = ENGLISH) -> Stream:
    """A stream that keeps its chunks, so that all systems share their tokens."""
    return stream_texts(posts).in_language(language).cached()


def verdicts_of(lexicon: Lexicon, stream: Stream) -> Verdicts:
    return Verdicts.of([lexicon.read(chunk.corpus) for chunk in stream.in_language(lexicon.language).chunks()])
