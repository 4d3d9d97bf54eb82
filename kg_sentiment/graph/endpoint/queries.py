"""Fill in the templates of `queries/`. Whatever comes from outside enters through `iri` or `literal`."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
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
    is_in_join_order: bool = True  # each pattern is written after those that bind it


class HashRange(NamedTuple):
    """The part of a result whose hashes lie in a range."""

    low: int = 0
    high: int = _HASHES

    def divide(self, parts: int) -> list["HashRange"]:
        cuts = [self.low + (self.high - self.low) * part // parts for part in range(parts + 1)]
        return [HashRange(cuts[part], cuts[part + 1]) for part in range(parts)]

    def filter(self, *variables: str) -> str:
        if self == WHOLE:
            return ""
        text = "CONCAT(" + ', " ", '.join(f"STR({variable})" for variable in variables) + ")"
        high = "g" if self.high == _HASHES else f"{self.high:08x}"
        return _fill("hash_range", text=text, low=f'"{self.low:08x}"', high=f'"{high}"')


WHOLE = HashRange()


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


def ping() -> Query:
    return _select("ping", "?key")


def names(spellings: Sequence[str], hash_range: HashRange, view: View) -> Query:
    # To Virtuoso, a string with its datatype spelt out is another term than one without.
    endings = (f"@{view.language}", "", "^^xsd:string")
    listed = " ".join(text + ending for text in map(literal, spellings) for ending in endings)
    named = _union("?entity {0} ?key BIND({0} AS ?predicate)", view.schema.labels + view.schema.aliases)
    query = _select(
        "names", "?key ?entity ?predicate", names=listed, hash_range=hash_range.filter("?entity"), named=named
    )
    return query._replace(text=f"PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n{query.text}")


def labels(iris: Sequence[str], hash_range: HashRange, view: View) -> Query:
    parts = {"keys": _keys(iris), "language": literal(view.language), "hash_range": hash_range.filter("?label")}
    return _select("labels", "?key ?label ?language", labelled=_union("?key {} ?label", view.schema.labels), **parts)


def objects(iris: Sequence[str], hash_range: HashRange, predicate: str, starts: Sequence[str]) -> Query:
    parts = {"keys": _keys(iris), "predicate": iri(predicate), "restriction": _starts_with("?object", starts)}
    return _select("objects", "?key ?object", hash_range=hash_range.filter("?object"), **parts)


def subclasses(hash_range: HashRange, view: View) -> Query:
    parts = {
        "restriction": _starts_with("?child", [view.namespace]),
        "hash_range": hash_range.filter("?child", "?parent"),
    }
    return _select(
        "subclasses", "?child ?parent", pattern=_union("?child {} ?parent", view.schema.subclass_of), **parts
    )


def edges(iris: Sequence[str], hash_range: HashRange, view: View, group: str = "") -> Query:
    parts = {"keys": _keys(iris), "filters": f"{_is_followed('?predicate', view)}\n{_is_entity('?neighbour', view)}"}
    return _select(
        "edges", f"?key {group} ?triples", group=group, hash_range=hash_range.filter(group or "?neighbour"), **parts
    )


def predicate_totals(hash_range: HashRange) -> Query:
    return _select("predicate_totals", "?predicate ?triples", hash_range=hash_range.filter("?predicate"))


def path_count(source: str, target: str, pattern: str, hash_range: HashRange, view: View, lead: int = 0) -> Query:
    """Count from the source if `lead` is positive, from the target if negative, else from where it is cheaper.

    That is where more of the inner triples run forwards, since few nodes have many outgoing ones.
    """
    if (lead or pattern[1:-1].count(">") - pattern[1:-1].count("<")) < 0:
        source, target, pattern = target, source, pattern[::-1].translate(str.maketrans("<>", "><"))
    part = partial(_path_pattern, source, target, pattern, view=view)
    last = len(pattern) - 1
    if not last:
        return _select("path_count_direct", "?paths", pattern=part(range(1), hash_range.filter("?p1")))
    meeting = f"?n{last}"
    first_steps, last_step = (part(steps, hash_range.filter(meeting)) for steps in (range(last), range(last, last + 1)))
    return _select("path_count", "?paths", meeting=meeting, first_steps=first_steps, last_step=last_step)


def path_list(source: str, target: str, pattern: str, hash_range: HashRange, view: View) -> Query:
    """Its columns are the predicates and the nodes between them, from source to target."""
    variables = [f"?{letter}{step}" for step in range(1, len(pattern) + 1) for letter in "pn"][:-1]
    whole = _path_pattern(source, target, pattern, range(len(pattern)), hash_range.filter(*variables), view)
    query = _select("path_list", " ".join(variables), variables=" ".join(variables), pattern=whole)
    return query._replace(is_in_join_order=False)  # either end may be the cheaper one


def _path_pattern(source: str, target: str, pattern: str, steps: range, hash_range: str, view: View) -> str:
    """Write some of the steps of a pattern."""
    ends = [iri(source), iri(target)]
    nodes = [ends[0], *(f"?n{step}" for step in range(1, len(pattern))), ends[1]]
    predicates = [f"?p{step + 1}" for step in steps]
    inner = [node for node in nodes[steps.start : steps.stop + 1] if node not in ends]
    triples = []
    for step, predicate in zip(steps, predicates, strict=True):
        subject, value = nodes[step : step + 2][:: 1 if pattern[step] == ">" else -1]
        triples.append(f"{subject} {predicate} {value} .")
    filters = [_is_followed(predicate, view) for predicate in predicates] + [_is_entity(node, view) for node in inner]
    filters += [f"FILTER({one} != {other})" for one, other in combinations(inner + ends, 2) if one in inner]
    parts = {"variables": " ".join(predicates + inner), "triples": "\n".join(triples), "filters": "\n".join(filters)}
    return _fill("path_pattern", hash_range=hash_range, **parts)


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


def _is_entity(variable: str, view: View) -> str:
    return f"FILTER(isIRI({variable}) && !REGEX(STR({variable}), {literal(view.schema.non_entity_pattern)}))"


def _union(pattern: str, predicates: Sequence[str]) -> str:
    # With VALUES for the predicate, Virtuoso may scan every triple that has it.
    return " UNION ".join(f"{{ {pattern.format(iri(predicate))} }}" for predicate in predicates)


def _keys(iris: Sequence[str]) -> str:
    return _fill("keys", iris=" ".join(map(iri, iris)))


def _select(name: str, columns: str, /, **parts: str) -> Query:
    text = _fill("complete", columns=columns, query=_fill(name, **parts))
    return Query(re.sub(r"\n\s*\n", "\n", text), tuple(column[1:] for column in columns.split()))


def _fill(name: str, /, **parts: str) -> str:
    template = _template(name)
    indents = {key: indent for indent, key in re.findall(r"(?m)^( *).*?\$\{(\w+)\}", template.template)}
    return template.substitute({key: part.replace("\n", "\n" + indents.get(key, "")) for key, part in parts.items()})


@cache
def _template(name: str) -> Template:
    lines = (_FOLDER / f"{name}.rq").read_text(encoding="utf-8").splitlines()
    return Template("\n".join(line for line in lines if not line.startswith("#")))
