"""Fill in the templates of `queries/`. Whatever comes from outside enters through `iri` or `literal`."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, product
from pathlib import Path
from string import Template
from typing import NamedTuple

from kg_sentiment.errors import InputError
from kg_sentiment.graph import terms
from kg_sentiment.graph.settings import View

_PACKAGE = Path(__file__).parents[2]
_FOLDER = _PACKAGE / "queries" if (_PACKAGE / "queries").is_dir() else _PACKAGE.parent / "queries"
_HASHES = 16**8


class Query(NamedTuple):
    text: str
    columns: tuple[str, ...]


class Share(NamedTuple):
    """The part of a result whose hashes lie in a range."""

    low: int = 0
    high: int = _HASHES

    def divide(self, parts: int) -> list["Share"]:
        cuts = [self.low + (self.high - self.low) * part // parts for part in range(parts + 1)]
        return [Share(cuts[part], cuts[part + 1]) for part in range(parts)]

    def filter(self, *variables: str) -> str:
        if self == WHOLE:
            return ""
        text = "CONCAT(" + ', " ", '.join(f"STR({variable})" for variable in variables) + ")"
        high = "g" if self.high == _HASHES else f"{self.high:08x}"
        return _fill("share", text=text, low=f'"{self.low:08x}"', high=f'"{high}"')


WHOLE = Share()


def iri(text: str) -> str:
    if not terms.is_iri(text):
        raise InputError(f"{text!r} is no IRI. Write it in full, with spaces and quotes percent-encoded.")
    return f"<{text}>"


def literal(text: str) -> str:
    if not terms.is_name(text):
        raise InputError(f"{text!r} cannot be asked for: it is too long, or holds a backslash or a control character.")
    return '"' + text.replace('"', '\\"') + '"'


def patterns(max_length: int) -> Iterator[str]:
    """Yield the 2^k patterns of each length k, where ">" follows a triple forwards and "<" backwards.

    >>> list(patterns(2))
    ['>', '<', '>>', '><', '<>', '<<']
    """
    for length in range(1, max_length + 1):
        yield from map("".join, product("><", repeat=length))


def greeting() -> Query:
    return _select("greeting", "?key")


def names(spellings: Sequence[str], share: Share, view: View) -> Query:
    # To Virtuoso, a string with its datatype spelt out is another term than one without.
    endings = (f"@{view.language}", "", "^^xsd:string")
    listed = " ".join(text + ending for text in map(literal, spellings) for ending in endings)
    query = _select("names", "?key ?entity ?predicate", names=listed, share=share.filter("?entity"))
    return query._replace(text=f"PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n{query.text}")


def labels(iris: Sequence[str], share: Share, view: View) -> Query:
    parts = {"keys": _keys(iris), "language": literal(view.language), "share": share.filter("?label")}
    return _select("labels", "?key ?label ?language", **parts)


def objects(iris: Sequence[str], share: Share, predicate: str, starts: Sequence[str]) -> Query:
    parts = {"keys": _keys(iris), "predicate": iri(predicate), "restriction": _starts_with("?object", starts)}
    return _select("objects", "?key ?object", share=share.filter("?object"), **parts)


def subclasses(share: Share, view: View) -> Query:
    parts = {"restriction": _starts_with("?child", [view.namespace]), "share": share.filter("?child", "?parent")}
    return _select("subclasses", "?child ?parent", **parts)


def edges(iris: Sequence[str], share: Share, view: View, group: str = "") -> Query:
    parts = {"keys": _keys(iris), "filters": f"{_is_followed('?predicate', view)}\n{_is_entity('?neighbour')}"}
    return _select("edges", f"?key {group} ?triples", group=group, share=share.filter(group or "?neighbour"), **parts)


def predicate_totals(share: Share) -> Query:
    return _select("predicate_totals", "?predicate ?triples", share=share.filter("?predicate"))


def path_count(source: str, target: str, pattern: str, share: Share, view: View) -> Query:
    return _select("path_count", "?paths", pattern=_path_pattern(source, target, pattern, share, view))


def path_list(source: str, target: str, pattern: str, share: Share, view: View) -> Query:
    """Its columns are the predicates and the nodes between them, from source to target."""
    variables = " ".join(_path_variables(pattern))
    return _select(
        "path_list", variables, variables=variables, pattern=_path_pattern(source, target, pattern, share, view)
    )


def _path_variables(pattern: str) -> list[str]:
    return [f"?{letter}{step}" for step in range(1, len(pattern) + 1) for letter in "pn"][:-1]


def _path_pattern(source: str, target: str, pattern: str, share: Share, view: View) -> str:
    variables = _path_variables(pattern)
    predicates, between = variables[::2], variables[1::2]
    nodes = [iri(source), *between, iri(target)]
    triples = [
        f"{start} {predicate} {end} ." if direction == ">" else f"{end} {predicate} {start} ."
        for direction, start, predicate, end in zip(pattern, nodes, predicates, nodes[1:], strict=False)
    ]
    filters = [_is_followed(predicate, view) for predicate in predicates] + [_is_entity(node) for node in between]
    filters += [f"FILTER({one} != {other})" for one, other in combinations(nodes, 2) if "?" in (one[0], other[0])]
    parts = {"variables": " ".join(variables), "triples": "\n".join(triples), "filters": "\n".join(filters)}
    return _fill("path_pattern", share=share.filter(*variables), **parts)


def _is_followed(variable: str, view: View) -> str:
    tests = [f"!STRSTARTS(STR({variable}), {literal(start)})" for start in view.excluded_starts]
    if view.excluded_exactly:
        tests.append(f"{variable} NOT IN ({', '.join(map(iri, view.excluded_exactly))})")
    if view.namespace:
        tests.append(f"STRSTARTS(STR({variable}), {literal(view.namespace)})")
    return "FILTER(" + "\n  && ".join(tests) + ")" if tests else ""


def _starts_with(variable: str, starts: Sequence[str]) -> str:
    # To Virtuoso, nothing starts with the empty string.
    tests = " || ".join(f"STRSTARTS(STR({variable}), {literal(start)})" for start in starts if start)
    return tests and f"FILTER({tests})"


def _is_entity(variable: str) -> str:
    return f"FILTER(isIRI({variable}) && !REGEX(STR({variable}), {literal(terms.FURNITURE)}))"


def _keys(iris: Sequence[str]) -> str:
    return _fill("keys", iris=" ".join(map(iri, iris)))


def _select(name: str, columns: str, /, **parts: str) -> Query:
    text = _fill("complete", columns=columns, query=_fill(name, **parts))
    return Query(re.sub(r"\n\s*\n", "\n", text), tuple(column[1:] for column in columns.split()))


def _fill(name: str, /, **parts: str) -> str:
    return _template(name).substitute({key: part.replace("\n", "\n    ") for key, part in parts.items()})


@cache
def _template(name: str) -> Template:
    lines = (_FOLDER / f"{name}.rq").read_text(encoding="utf-8").splitlines()
    return Template("\n".join(line for line in lines if not line.startswith("#")))
