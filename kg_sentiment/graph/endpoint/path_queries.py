"""Queries for the paths between entities (Pirrò 2015), in which a path of length k has one of 2^k patterns."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, product

from kg_sentiment.graph.endpoint import sparql
from kg_sentiment.graph.endpoint.sparql import HashRange, Query, iri
from kg_sentiment.graph.results import Pair
from kg_sentiment.graph.settings import View

_LOOK_UPS = (sparql.FROM_SUBJECT, sparql.FROM_OBJECT)  # by whether a step runs against its triple


def patterns(max_length: int) -> Iterator[str]:
    """Yield the 2^k patterns of each length k, where ">" follows a triple forwards and "<" backwards.

    >>> list(patterns(2))
    ['>', '<', '>>', '><', '<>', '<<']
    """
    for length in range(1, max_length + 1):
        yield from map("".join, product("><", repeat=length))


def joined_counts(pairs: Sequence[Pair], max_length: int, view: View) -> Query:
    """Count the paths of many pairs by length. The source of each should be the end with fewer neighbours."""
    listed = " ".join(f"({iri(source)} {iri(target)})" for source, target in pairs)
    values = f"{{ SELECT DISTINCT ?source ?target WHERE {{ VALUES (?source ?target) {{ {listed} }} }} }}"
    targets = f"FILTER(?target IN ({', '.join(map(iri, sorted({target for _, target in pairs})))}))"
    branches, longest = [], _variables(max_length)
    for pattern in patterns(max_length):
        own = _variables(len(pattern))
        # A shorter path fills the other columns with what passes their tests: Virtuoso miscounts unbound ones.
        filled = [f"({'?p1' if name in longest[::2] else '?source'} AS {name})" for name in longest[len(own) :]]
        columns = " ".join([f"?source ?target ({len(pattern)} AS ?length)", *own, *filled])
        triples, filters = _walk("?source", "?target", pattern, view, sparql.BY_HASH)
        filters += f"\n{targets}" if len(pattern) > 1 else ""  # it bounds the hash table
        branches.append(sparql.fill("path_join", columns=columns, pairs=values, triples=triples, filters=filters))
    middle, nodes = longest[2:-1:2], longest[1::2]
    return sparql.select(
        "path_counts",
        "?key ?length ?paths",
        branches=sparql.union(branches),
        middle=" ".join(middle),
        is_followed=" && ".join(test for name in middle for test in sparql.slow_predicate_tests(name, view)) or "true",
        is_non_entity=" || ".join(f"!isIRI({name}) || {sparql.is_non_entity(name, view)}" for name in nodes) or "false",
    )


def path_lists(pair: Pair, keys: Sequence[str], is_reversed: bool, hash_range: HashRange, view: View) -> Query:
    """List one pair's paths of the patterns that the `keys` end in, walking from the target if `is_reversed`.

    The columns are the key, then the predicates and the nodes between them, from source to target. The caller
    must drop the paths that pass an excluded predicate or a non-entity on the way.
    """
    branches, listed = [], [key.rpartition(" ")[2] for key in keys]
    for pattern in listed:
        variables = _variables(len(pattern))
        triples, filters = _walk(iri(pair[0]), iri(pair[1]), pattern, view, sparql.FROM_SUBJECT, is_reversed)
        columns = f'(CONCAT(STR({iri(pair[0])}), " ", STR({iri(pair[1])}), " {pattern}") AS ?key) {" ".join(variables)}'
        filters += (
            "".join(f"\nFILTER(isIRI({node}))" for node in variables[1::2][-1:]) + f"\n{hash_range.filter(*variables)}"
        )
        branches.append(sparql.fill("path_join", columns=columns, pairs="", triples=triples, filters=filters))
    return sparql.select_union(" ".join(["?key", *_variables(max(map(len, listed)))]), branches)


def path_count(source: str, target: str, pattern: str, hash_range: HashRange, view: View, lead: int = 0) -> Query:
    """Count one pattern: from the source if `lead` is positive, the target if negative, else where it is cheaper.

    That is where more of the inner triples run forwards, since few nodes have many outgoing ones.
    """
    if (lead or pattern[1:-1].count(">") - pattern[1:-1].count("<")) < 0:
        source, target, pattern = target, source, pattern[::-1].translate(str.maketrans("<>", "><"))
    part = partial(_path_pattern, iri(source), iri(target), pattern, view=view)
    last = len(pattern) - 1
    if not last:
        return sparql.select("path_count_direct", "?paths", pattern=part(range(1), hash_range.filter("?p1")))
    meeting = f"?n{last}"
    first_steps, last_step = (part(steps, hash_range.filter(meeting)) for steps in (range(last), range(last, last + 1)))
    return sparql.select("path_count", "?paths", meeting=meeting, first_steps=first_steps, last_step=last_step)


def _variables(length: int) -> list[str]:
    """
    >>> _variables(2)
    ['?p1', '?n1', '?p2']
    """
    return [f"?{letter}{step}" for step in range(1, length + 1) for letter in "pn"][:-1]


def _triples(source: str, target: str, pattern: str) -> list[str]:
    parts = [source, *_variables(len(pattern)), target]
    return [" ".join(parts[2 * step : 2 * step + 3][:: 1 if way == ">" else -1]) for step, way in enumerate(pattern)]


def _no_node_twice(inner: list[str], ends: list[str]) -> list[str]:
    return [f"FILTER({one} != {other})" for one, other in combinations(inner + ends, 2) if one in inner]


def _walk(
    source: str, target: str, pattern: str, view: View, last_step: str, is_reversed: bool = False
) -> tuple[str, str]:
    """Write a pattern's triples in the order of the walk, and those of its filters that cost little.

    The last inner node is not even tested for being an IRI: before the join, that would quadruple the cost.
    """
    order, variables = -1 if is_reversed else 1, _variables(len(pattern))
    *walked, last = _triples(source, target, pattern)[::order]
    are_against = [(way == "<") != is_reversed for way in pattern[::order]]
    triples = [f"{triple} {_LOOK_UPS[is_against]}." for triple, is_against in zip(walked, are_against, strict=False)]
    triples.append(f"{last} {last_step if walked else sparql.FROM_SUBJECT}.")
    predicates, inner = variables[::2], variables[1::2]
    filters = [sparql.predicate_filters(name, view) for name in dict.fromkeys((predicates[0], predicates[-1]))]
    filters += [sparql.quick_predicate_filter(name, view) for name in predicates[1:-1]]
    filters += [f"FILTER(isIRI({node}))" for node in inner[:-1]] + _no_node_twice(inner, [source, target])
    return "\n".join(triples), "\n".join(filters)


def _path_pattern(source: str, target: str, pattern: str, steps: range, hash_range: str, view: View) -> str:
    """Write some of the steps of a pattern, with all their filters."""
    predicates = [f"?p{step + 1}" for step in steps]
    inner = [f"?n{step}" for step in range(max(steps.start, 1), min(steps.stop + 1, len(pattern)))]
    filters = [sparql.predicate_filters(name, view) for name in predicates]
    filters += [sparql.entity_filter(node, view) for node in inner] + _no_node_twice(inner, [source, target])
    triples = _triples(source, target, pattern)
    # The last step of several is taken from the target, and a lone one has both its ends.
    ways = [
        _LOOK_UPS[(way == "<") != (step == len(pattern) - 1)] * (len(pattern) > 1) for step, way in enumerate(pattern)
    ]
    return sparql.fill(
        "path_pattern",
        variables=" ".join(predicates + inner),
        triples="\n".join(f"{triples[step]} {ways[step]}." for step in steps),
        filters="\n".join(filters),
        hash_range=hash_range,
    )
