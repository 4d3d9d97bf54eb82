"""The lexicons and methods to compare, and running them without asking the graph twice."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from operator import add
from typing import Any

from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.pipeline import adapt
from kg_sentiment.errors import SettingError
from kg_sentiment.evaluate.measures import Verdicts
from kg_sentiment.graph import Graph, PathCounts
from kg_sentiment.graph.results import Pair
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.linking import Linker, LinkTable, Survey
from kg_sentiment.stream import Stream, stream_texts
from kg_sentiment.text import Posts, tokenize


@dataclass(frozen=True)
class System:
    name: str
    lexicon: Lexicon
    options: Options
    baseline: str | None = None  # the name of the system over which its gain is taken

    def adapted(self, stream: Stream, linker: Linker | None) -> Lexicon:
        if self.options.method == "none":
            return self.lexicon
        return adapt(stream, self.lexicon, self.options, linker if self.options.learns_from_graph else None).lexicon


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


class SettledLinker(Linker):
    """Gives every part of a corpus the links of the whole, and counts each pair's paths once. It reads no label."""

    def __init__(self, linker: Linker, stream: Stream) -> None:
        self.links = linker.resolve(
            reduce(add, stream.map(lambda chunk: linker.surveyor(chunk.corpus), "Finding names"))
        )
        nothing = linker.surveyor(tokenize([]))
        self.surveyor = lambda corpus: nothing  # type: ignore[assignment]
        self.graph = linker.graph and _RememberedPaths(linker.graph)  # type: ignore[assignment]

    def resolve(self, survey: Survey) -> LinkTable:
        return self.links


class _RememberedPaths:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._known: dict[int, dict[Pair, tuple[int, ...] | None]] = {}  # by length; None if the graph did not say

    def __getattr__(self, name: str) -> Any:
        return getattr(self._graph, name)

    def count_paths(self, pairs: Iterable[Pair], max_length: int = 3) -> PathCounts:
        pairs, known = list(pairs), self._known.setdefault(max_length, {})
        if new := [pair for pair in pairs if pair not in known]:
            counted = self._graph.count_paths(new, max_length)
            if not self._graph.allow_partial:
                counted.require_complete()
            known |= {pair: counted.exact.get(pair) for pair in new}
        return PathCounts(max_length, {pair: counts for pair in pairs if (counts := known[pair]) is not None})
