"""The lexicons and methods to compare, and running them without asking the graph twice."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.pipeline import adapt
from kg_sentiment.errors import SettingError
from kg_sentiment.evaluate.measures import Verdicts
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.linking import LinkedCorpus
from kg_sentiment.stream import Stream, stream_texts
from kg_sentiment.text import Posts


@dataclass(frozen=True)
class System:
    name: str
    lexicon: Lexicon
    options: Options
    baseline: str | None = None  # the name of the system over which its gain is taken

    def adapted(self, stream: Stream, links: LinkedCorpus | None) -> Lexicon:
        if self.options.method == "none":
            return self.lexicon
        return adapt(stream, self.lexicon, self.options, links if self.options.learns_from_graph else None).lexicon


def systems_of(
    lexicons: Any, methods: Sequence[str] | str, modes: Sequence[str] | str, options: Options
) -> list[System]:
    """Each lexicon as it is, and then as each method and mode adapts it.

    An adapted lexicon is compared with the one it came from, and an unadapted one with the first.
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
        systems.append(System(name, lexicon, Options("none"), systems[0].name if systems else None))
        for method, mode in product([method for method in methods if method != "none"], modes):
            title = f"{name} + {method}" if modes == ["both"] else f"{name} + {method} ({mode})"
            systems.append(System(title, lexicon, replace(options, method=method, mode=mode), name))
    return systems


def tokenised(posts: Posts) -> Stream:
    """A stream that keeps its chunks, so that all systems share their tokens."""
    stream = stream_texts(posts)
    chunks = list(stream.chunks())
    return replace(stream, read=lambda: iter(chunks))


def verdicts_of(lexicon: Lexicon, stream: Stream) -> Verdicts:
    return Verdicts.of([lexicon.read(chunk.corpus) for chunk in stream.chunks()])
