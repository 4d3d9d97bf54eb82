"""Reports from Python, and what they and the explanations take as a model."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any

import polars as pl

from kg_sentiment.adapt.links import link_for
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.pipeline import Adaptation, adapt
from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.graph import Graph, open_graph
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.linking import Linker
from kg_sentiment.report.report import Report
from kg_sentiment.runs.analysis import Analysis, Subject
from kg_sentiment.runs.findings import Collector
from kg_sentiment.runs.run import Run
from kg_sentiment.runs.slices import Slicing
from kg_sentiment.stream import Chunk, Stream
from kg_sentiment.text import Posts, as_texts, in_chunks
from kg_sentiment.themes import add_themes

_DATE_ORDERS = (None, "day-first", "month-first")


def adaptation_of(model: Any) -> Adaptation | None:
    """The adaptation of a fitted `LexiconAdapter`, and None for any other model."""
    if hasattr(model, "fit") and not hasattr(model, "lexicon_"):
        raise SettingError(f"This {type(model).__name__} is not fitted yet. Call fit(posts) first.")
    return getattr(model, "adaptation_", None)


def lexicon_of(model: Any) -> Lexicon:
    """The lexicon of a fitted estimator, or of anything that `Lexicon.load` takes."""
    adaptation_of(model)
    return Lexicon.load(getattr(model, "lexicon_", model))


def graph_of(model: Any) -> Graph | None:
    """The graph that an adapter was given, by itself or in its linker."""
    source = getattr(getattr(model, "linker", None) or model, "graph", None)
    return None if source is None else open_graph(source)


def make_report(
    model: Any,
    posts: Posts,
    *,
    dates: Iterable[Any] | None = None,
    groups: Iterable[Any] | None = None,
    date_order: str | None = None,
    graph: Any = None,
    roll_up: str | None = None,
    count_once: bool = False,
    title: str = "your posts",
) -> Report:
    """Score posts, and report on them.

    Args:
        model: A fitted `LexiconAdapter`, with the posts that it was fitted on. For later posts, give its `lexicon_`,
            an output folder, or anything else that `Lexicon.load` takes: the lexicon is then frozen.
        posts: Strings, also as a pandas or Polars Series.
        dates, groups: A value for each post.
        date_order: "day-first" or "month-first", for dates such as 01/02/2024.
        graph: For the entities of a frozen lexicon's report. An adapter brings its own.
        roll_up: A property of the graph by which to sum up the entities, such as "dbo:party".
        count_once: Whether a post and its repeats count as one in every figure.

    >>> report = make_report({"late": -2, "smooth": 2}, ["late", "smooth", "late again"], groups=["a", "b", "a"])
    >>> report.tables["by_group"]["group", "net_sentiment"].rows()
    [('a', -1.0), ('b', 1.0)]
    """
    if date_order not in _DATE_ORDERS:
        raise SettingError(f"The date order is {date_order!r}; use day-first or month-first.")
    stream = _stream(posts, {"date": dates, "group": groups})
    slicing = Slicing(None if dates is None else "date", None if groups is None else "group", date_order, count_once)
    adaptation = adaptation_of(model)
    if adaptation is None:
        lexicon, run = lexicon_of(model), Run.beside(model)
        stream = stream.in_language(lexicon.language).cached()
        links = link_for(stream, None if graph is None else Linker(graph))
        themes = add_themes(links, stream, None, run.themes_file if run else None)
        adaptation = adapt(stream, lexicon, Options("none"), links, themes=themes)
        graph, source, baseline = links.graph, model, run.baseline if run else None
    elif graph is not None:
        raise SettingError("An adapter brings its own graph. Give it to LexiconAdapter, or report on adapter.lexicon_.")
    else:
        stream = stream.in_language(adaptation.lexicon.language).cached()
        graph, source, baseline = graph_of(model), model.lexicon, None
    subject = Subject(title, str(source) if isinstance(source, str | Path) else None, slicing, graph, roll_up, baseline)
    findings = reduce(add, stream.map(Collector.of(adaptation, slicing), "Scoring"))
    return Report(Analysis(adaptation, findings.judged(stream, adaptation), subject))


def _stream(posts: Posts, columns: dict[str, Iterable[Any] | None]) -> Stream:
    texts = as_texts(posts)
    if not texts:
        raise InputError("There are no posts to report on.")
    given = {name: as_texts(values) for name, values in columns.items() if values is not None}
    for name, values in given.items():
        if len(values) != len(texts):
            raise InputError(f"There are {len(texts):,} posts and {len(values):,} {name}s. Give one for each post.")
    rows = pl.DataFrame(given, dict.fromkeys(given, pl.String))

    def chunks() -> Iterator[Chunk]:
        start = 0
        for part in in_chunks(texts):
            yield Chunk(part, rows.slice(start, len(part)))
            start += len(part)

    return Stream("the input", chunks)
