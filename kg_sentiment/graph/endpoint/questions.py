"""Everything that an endpoint is asked, and the form in which each answer is cached."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from kg_sentiment.graph import terms
from kg_sentiment.graph.endpoint import path_queries, planner, sparql
from kg_sentiment.graph.endpoint.fetching import MAX_HALVINGS, Question
from kg_sentiment.graph.endpoint.planner import LITERALS_PER_QUERY, NODES_PER_QUERY
from kg_sentiment.graph.endpoint.replies import Row
from kg_sentiment.graph.endpoint.sparql import HashRange, Query, as_filter, iri, literal
from kg_sentiment.graph.recognition import SAMPLE_SIZE
from kg_sentiment.graph.results import Pair
from kg_sentiment.graph.schema import DBPEDIA, GraphSchema
from kg_sentiment.graph.settings import MAX_POPULARITY, View

# Paths are never followed from an entity with more neighbours, if the other end has fewer.
_HUB_DEGREE = 10_000


def survey(sought: GraphSchema, language: str | None = None) -> Question:
    """Sample each of the schema's predicates; with a `language`, only the labels in it; with "", untagged names."""
    if language is None:
        predicates, seconds, penalty = sought.predicates() + sought.recognised_by, 1, 4
    else:
        predicates = sought.labels if language else sought.labels + sought.aliases
        seconds, penalty = 8, MAX_HALVINGS  # it may read every name, and so would each part of it

    def branch(predicate: str) -> str:
        describes_schema = predicate in sought.labels + sought.aliases + sought.types
        tests = sparql.starts_with_none("?node", terms.BUILT_IN + sought.ontologies) if describes_schema else []
        tests += (
            [f"?value NOT IN ({', '.join(map(iri, DBPEDIA.non_entity_types))})"] if predicate in sought.types else []
        )
        if language is not None:  # IF has the cheap test made first
            is_wanted = f"LCASE(LANG(?value)) = {literal(language)}" if language else 'LANG(?value) = ""'
            tests = [f"IF({is_wanted}, {' && '.join(tests)}, false)"]
        limit = SAMPLE_SIZE if predicate in sought.labels else 1
        return sparql.fill("survey", predicate=iri(predicate), filters=as_filter(tests), limit=str(limit))

    def query(_: Sequence[str], hash_range: HashRange) -> Query:
        branches = [branch(predicate) for predicate in dict.fromkeys(predicates)]
        return sparql.select_union("?predicate ?language ?triples ?example", branches, hash_range.filter("?language"))

    def reduce(rows: list[Row]) -> list[tuple[str, str, int, str]]:
        return sorted(
            (predicate, tag.lower(), int(count), example) for predicate, tag, count, example in rows if int(count)
        )

    return Question("vocabulary", [sorted(set(predicates)), language], query, reduce, seconds=seconds, penalty=penalty)


def names(view: View, kind: str, with_untagged: bool) -> Question:
    """Who has a spelling as one of its "names", or as one of the schema's kinds of identifier."""
    predicates = view.schema.predicates(("labels", "aliases") if kind == "names" else [kind])
    # To Virtuoso, a string with its datatype spelt out is another term than one without.
    endings = [f"@{tag}" for tag in view.languages if tag] + (["", "^^xsd:string"] if with_untagged else [])
    # With VALUES for the predicate, Virtuoso may scan every triple that has it.
    named = sparql.union(f"?entity {name} ?key BIND({name} AS ?predicate)" for name in map(iri, predicates))

    def query(spellings: Sequence[str], hash_range: HashRange) -> Query:
        listed = " ".join(text + ending for text in map(literal, spellings) for ending in endings)
        parts = {"names": listed, "named": named, "hash_range": hash_range.filter("?entity")}
        found = sparql.select("names", "?key ?entity ?predicate", **parts)
        return found._replace(text=f"PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n{found.text}")

    def reduce(rows: list[Row]) -> list[tuple[str, int]]:
        return sorted({(node, int(name not in view.schema.labels)) for node, name in rows if terms.is_iri(node)})

    return Question(kind, _name_settings(view, predicates), query, reduce, LITERALS_PER_QUERY // len(endings), 0.6)


def labels(view: View) -> Question:
    parts = {
        "labelled": sparql.union(f"?key {iri(name)} ?label" for name in view.schema.labels),
        "languages": ", ".join(map(literal, filter(None, view.languages))),
    }

    def query(iris: Sequence[str], hash_range: HashRange) -> Query:
        return sparql.select(
            "labels", "?key ?label ?language", keys=_keys(iris), hash_range=hash_range.filter("?label"), **parts
        )

    def reduce(rows: list[Row]) -> list[tuple[int, str]]:
        return sorted({(view.languages.index(tag.lower()), text) for text, tag in rows if terms.is_name(text)})

    return Question("labels", _name_settings(view, view.schema.labels), query, reduce, NODES_PER_QUERY)


def objects(view: View, predicate: str) -> Question:
    # DBpedia gives an entity dozens of YAGO types. The built-in ones tell a class from an entity.
    starts = (view.namespace, *terms.BUILT_IN) if view.namespace and predicate in view.schema.types else ()
    parts = {"predicate": iri(predicate), "restriction": as_filter(sparql.starts_with("?object", starts), "||")}

    def query(iris: Sequence[str], hash_range: HashRange) -> Query:
        return sparql.select(
            "objects", "?key ?object", keys=_keys(iris), hash_range=hash_range.filter("?object"), **parts
        )

    def reduce(rows: list[Row]) -> list[str]:
        return sorted(node for (node,) in rows if terms.is_iri(node))

    kinds = ("types", "redirects", "disambiguations")
    kind = next((kind for kind in kinds if predicate in getattr(view.schema, kind)), "values")
    return Question(kind, [predicate, starts], query, reduce, NODES_PER_QUERY)


def statements(view: View) -> Question:
    filters = f"{sparql.predicate_filters('?predicate', view)}\n{sparql.entity_filter('?object', view)}"

    def query(iris: Sequence[str], hash_range: HashRange) -> Query:
        parts = {"keys": _keys(iris), "filters": filters, "hash_range": hash_range.filter("?object")}
        return sparql.select("statements", "?key ?predicate ?object", **parts)

    return Question("statements", view.path_settings, query, sorted, NODES_PER_QUERY)


def subclasses(view: View) -> Question:
    predicates = view.schema.subclass_of
    tests = sparql.starts_with("?child", [view.namespace]) + sparql.starts_with_none(
        "?child", view.schema.ignored_starts
    )
    parts = {
        "pattern": sparql.union(f"?child {iri(name)} ?parent" for name in predicates),
        "restriction": as_filter(tests),
    }

    def query(_: Sequence[str], hash_range: HashRange) -> Query:
        return sparql.select("subclasses", "?child ?parent", hash_range=hash_range.filter("?child", "?parent"), **parts)

    settings = view.namespace if predicates == DBPEDIA.subclass_of else [view.namespace, predicates]
    return Question("subclasses", settings, query, sorted, seconds=2)


def degrees(view: View, kind: str = "degrees") -> Question:
    return Question(kind, view.path_settings, partial(_edges, view=view), _total, NODES_PER_QUERY, 1)


def rough_degrees(view: View) -> Question:
    """Enough to plan with. No neighbour's text is read, so Category pages and the like count too."""

    def query(iris: Sequence[str], hash_range: HashRange) -> Query:
        incident = _incident("?key", "?neighbour", hash_range, view, _keys(iris), is_rough=True)
        return sparql.select("rough_degrees", "?key ?triples", incident=incident)

    return _size_question("rough degrees", query, view)


def popularity(view: View) -> Question:
    return _size_question("popularity", partial(_edges, view=view, distinct="?neighbour"), view)


def _size_question(kind: str, query: Callable[[Sequence[str], HashRange], Query], view: View) -> Question:
    def capped(iris: Sequence[str], hash_range: HashRange) -> Query:
        parts = ({"node": node, "incident": _incident(node, "?neighbour", hash_range, view)} for node in map(iri, iris))
        branches = [sparql.fill("capped_neighbours", cap=str(MAX_POPULARITY), **part) for part in parts]
        return sparql.select_union("?key ?triples", branches)

    return Question(
        kind, view.path_settings, query, _total, NODES_PER_QUERY, 1, plan=planner.even_batches, bounded_query=capped
    )


def neighbours(view: View) -> Question:
    query = partial(_edges, view=view, group="?neighbour")
    return Question("neighbours", view.path_settings, query, _totals, NODES_PER_QUERY)


def predicate_counts(view: View) -> Question:
    query = partial(_edges, view=view, group="?predicate")
    return Question("predicates", view.path_settings, query, _totals, NODES_PER_QUERY, 1)


def predicate_totals() -> Question:
    def query(_: Sequence[str], hash_range: HashRange) -> Query:
        return sparql.select("predicate_totals", "?predicate ?triples", hash_range=hash_range.filter("?predicate"))

    return Question("totals", None, query, _totals, seconds=5, penalty=7)


def joined_counts(view: View, max_length: int, sizes: Mapping[str, int], only_virtuoso: bool) -> Question:
    """Each key is two entities with a space between, the one with the lower of the `sizes` first."""

    def query(keys: Sequence[str], _: HashRange) -> Query:
        return path_queries.joined_counts([_pair(key) for key in keys], max_length, view)

    def reduce(rows: list[Row]) -> list[int]:
        counts = _totals(rows)
        return [counts.get(str(length), 0) for length in range(1, max_length + 1)]

    def plan(keys: list[str]) -> list[list[str]]:
        return [list(map(" ".join, batch)) for batch in planner.join_batches(map(_pair, keys), sizes, max_length)]

    settings, seconds = [view.path_settings, max_length], planner.JOIN_SECONDS
    return Question(
        "joins",
        settings,
        query,
        reduce,
        NODES_PER_QUERY,
        seconds,
        plan=plan,
        is_optional=True,
        only_virtuoso=only_virtuoso,
    )


def pattern_counts(view: View, degrees: Mapping[str, int]) -> Question:
    """Its keys come from `pattern_key`, and `degrees` holds their entities'."""

    def query(keys: Sequence[str], hash_range: HashRange) -> Query:
        source, target, pattern = keys[0].split(" ")
        lead = degrees[target] - degrees[source] if max(degrees[source], degrees[target]) > _HUB_DEGREE else 0
        return path_queries.path_count(source, target, pattern, hash_range, view, lead)

    def reduce(rows: list[Row]) -> int:
        if not rows:
            raise ValueError("a count has a row, even if it is 0")
        return sum(int(count or 0) for (count,) in rows)  # to Virtuoso, the sum of nothing is unbound

    return Question("patterns", view.path_settings, query, reduce, seconds=0.08)


def pattern_paths(view: View, is_reversed: bool) -> Question:
    """Its keys come from `pattern_key`, all for one pair. If `is_reversed`, the target has fewer neighbours."""

    def query(keys: Sequence[str], hash_range: HashRange) -> Query:
        return path_queries.path_lists(_pair(keys[0]), keys, is_reversed, hash_range, view)

    def reduce(rows: list[Row]) -> list[Row]:
        paths = (tuple(filter(None, row)) for row in rows)  # shorter patterns leave the last columns empty
        return sorted(
            path for path in paths if all(map(view.follows, path[::2])) and all(map(view.schema.is_entity, path[1::2]))
        )

    return Question("paths", view.path_settings, query, reduce, batch=14, seconds=1)


def pattern_key(source: str, target: str, pattern: str) -> str:
    return f"{source} {target} {pattern}"


def _name_settings(view: View, predicates: Sequence[str]) -> object:
    """For plain RDFS the language says it all, and caches of every version hold their names under it."""
    is_plain = not view.schema.languages and set(predicates) <= {*DBPEDIA.labels, *DBPEDIA.aliases}
    return view.language if is_plain else [view.languages, predicates, view.schema.labels]


def _edges(iris: Sequence[str], hash_range: HashRange, view: View, group: str = "", distinct: str = "") -> Query:
    incident = _incident("?key", group or "?neighbour", hash_range, view, _keys(iris))
    parts = {"incident": incident, "distinct": distinct or "?predicate ?neighbour ?incoming"}
    return sparql.select("edges", f"?key {group} ?triples", group=group, **parts)


def _incident(node: str, hashed: str, hash_range: HashRange, view: View, keys: str = "", is_rough: bool = False) -> str:
    followed = sparql.predicate_filters("?predicate", view)
    entity = "FILTER(isIRI(?neighbour))" if is_rough else sparql.entity_filter("?neighbour", view)
    parts = {"followed": followed, "entity": entity, "hash_range": hash_range.filter(hashed)}
    return sparql.fill("incident", keys=keys, node=node, **parts)


def _keys(iris: Sequence[str]) -> str:
    return sparql.fill("keys", iris=" ".join(map(iri, iris)))


def _pair(key: str) -> Pair:
    source, target, *_ = key.split(" ")
    return source, target


def _total(rows: list[Row]) -> int:
    return sum(int(count) for (count,) in rows)


def _totals(rows: list[Row]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for name, count in rows:
        totals[name] += int(count)
    return totals
