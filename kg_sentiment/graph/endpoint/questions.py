"""Everything that an endpoint is asked, and the form in which each answer is cached."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from kg_sentiment.graph import terms
from kg_sentiment.graph.endpoint import queries
from kg_sentiment.graph.endpoint.fetching import Question
from kg_sentiment.graph.endpoint.replies import Row
from kg_sentiment.graph.settings import View

# Virtuoso's time to compile VALUES grows faster than their number.
_NAMES_PER_QUERY = 200
_NODES_PER_QUERY = 400
# Paths are never followed from an entity with more neighbours, if the other end has fewer.
_HUB_DEGREE = 10_000


def names(view: View) -> Question:
    def reduce(rows: list[Row]) -> list[tuple[str, int]]:
        return sorted({(iri, int(predicate in view.schema.aliases)) for iri, predicate in rows if terms.is_iri(iri)})

    return Question("names", view.language, partial(queries.names, view=view), reduce, _NAMES_PER_QUERY, 0.08)


def labels(view: View) -> Question:
    def reduce(rows: list[Row]) -> list[tuple[int, str]]:
        return sorted({(int(not language), text) for text, language in rows if terms.is_name(text)})

    return Question("labels", view.language, partial(queries.labels, view=view), reduce, _NODES_PER_QUERY, 0.1)


def objects(view: View, predicate: str) -> Question:
    def reduce(rows: list[Row]) -> list[str]:
        return sorted(iri for (iri,) in rows if terms.is_iri(iri))

    # DBpedia gives an entity dozens of YAGO types. The built-in ones tell a class from an entity.
    starts = (view.namespace, *terms.BUILT_IN) if view.namespace and predicate in view.schema.types else ()
    query = partial(queries.objects, predicate=predicate, starts=starts)
    kinds = ("types", "redirects", "disambiguations")
    kind = next((kind for kind in kinds if predicate in getattr(view.schema, kind)), "values")
    return Question(kind, [predicate, starts], query, reduce, _NODES_PER_QUERY, 0.05)


def subclasses(view: View) -> Question:
    return Question("subclasses", view.namespace, lambda _, hash_range: queries.subclasses(hash_range, view), sorted)


def degrees(view: View, kind: str = "degrees") -> Question:
    return Question(kind, view.path_settings, partial(queries.edges, view=view), _total, _NODES_PER_QUERY, 0.15)


def neighbours(view: View) -> Question:
    query = partial(queries.edges, view=view, group="?neighbour")
    return Question("neighbours", view.path_settings, query, _totals, _NODES_PER_QUERY)


def predicate_counts(view: View) -> Question:
    query = partial(queries.edges, view=view, group="?predicate")
    return Question("predicates", view.path_settings, query, _totals, _NODES_PER_QUERY)


def predicate_totals() -> Question:
    return Question(
        "totals", None, lambda _, hash_range: queries.predicate_totals(hash_range), _totals, seconds=5, penalty=7
    )


def pattern_counts(view: View, degrees: Mapping[str, int]) -> Question:
    """Its keys come from `pattern_key`, and `degrees` holds their entities'."""

    def query(keys: Sequence[str], hash_range: queries.HashRange) -> queries.Query:
        source, target, pattern = _parts(keys[0])
        lead = degrees[target] - degrees[source] if max(degrees[source], degrees[target]) > _HUB_DEGREE else 0
        return queries.path_count(source, target, pattern, hash_range, view, lead)

    def reduce(rows: list[Row]) -> int:
        if not rows:
            raise ValueError("a count has a row, even if it is 0")
        return sum(int(count or 0) for (count,) in rows)  # to Virtuoso, the sum of nothing is unbound

    return Question("patterns", view.path_settings, query, reduce, seconds=0.08)


def pattern_paths(view: View) -> Question:
    """Its keys come from `pattern_key`."""
    return Question(
        "paths",
        view.path_settings,
        lambda keys, hash_range: queries.path_list(*_parts(keys[0]), hash_range, view),
        sorted,
    )


def pattern_key(source: str, target: str, pattern: str) -> str:
    return f"{source} {target} {pattern}"


def _parts(key: str) -> tuple[str, str, str]:
    source, target, pattern = key.split(" ")
    return source, target, pattern


def _total(rows: list[Row]) -> int:
    return sum(int(count) for (count,) in rows)


def _totals(rows: list[Row]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for name, count in rows:
        totals[name] += int(count)
    return totals
