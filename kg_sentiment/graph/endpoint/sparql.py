"""Fill in the templates of `queries/`. Whatever comes from outside enters through `iri` or `literal`."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from string import Template
from typing import NamedTuple

from kg_sentiment.errors import InputError
from kg_sentiment.graph import terms
from kg_sentiment.graph.settings import View

_PACKAGE = Path(__file__).parents[2]
_FOLDER = _PACKAGE / "queries" if (_PACKAGE / "queries").is_dir() else _PACKAGE.parent / "queries"
_HASHES = 16**8

# A comment that marks the triple pattern before it. No literal can hold it, as none holds a line break.
# Comments after a triple, which say how Virtuoso is to join it.
BY_HASH, FROM_SUBJECT, FROM_OBJECT = "# by hash\n", "# from its subject\n", "# from its object\n"
_TRIPLE = r"(?<!\S)(?P<s>\S+) (?P<p>\?\w+) (?P<o>\S+) "
# A node's predicates from the index that lists them, and then its triples with each.
_LOOK_UPS = {
    FROM_SUBJECT: (r"\g<s> \g<p> \g<p>_any", "RDF_QUAD_SP", "RDF_QUAD"),
    FROM_OBJECT: (r"\g<p>_any \g<p> \g<o>", "RDF_QUAD_OP", "RDF_QUAD_POGS"),
}


class Query(NamedTuple):
    """A query in standard SPARQL, in which each pattern is written after those that bind it."""

    text: str
    columns: tuple[str, ...]

    def with_fixed_plan(self) -> str:
        """Return the text for Virtuoso, with the order and the method of every join laid down.

        Left to itself it plans from random samples, and now and then hashes the whole graph, for minutes and gigabytes.
        Or it takes an index in which a node's triples are not together, and scans. So the indexes are named too.
        """
        text = self.text.replace(BY_HASH, 'OPTION (TABLE_OPTION "hash")\n')
        for comment, (probe, partial_index, full_index) in _LOOK_UPS.items():
            first = f'{probe} OPTION (TABLE_OPTION "index {partial_index}, index_only") .'
            text = re.sub(_TRIPLE + comment, rf'{first}\n\g<0>OPTION (TABLE_OPTION "index {full_index}")\n', text)
        return 'DEFINE sql:select-option "order, loop"\n' + text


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
        return fill("hash_range", text=text, low=f'"{self.low:08x}"', high=f'"{high}"')


WHOLE = HashRange()


def iri(text: str) -> str:
    if not terms.is_iri(text):
        raise InputError(f"{text!r} is no IRI. Write it in full, with spaces and quotes percent-encoded.")
    return f"<{text}>"


def literal(text: str) -> str:
    if not terms.is_name(text):
        raise InputError(f"{text!r} cannot be asked for: it is too long, or holds a backslash or a control character.")
    return '"' + text.replace('"', '\\"') + '"'


def as_filter(tests: Iterable[str], joint: str = "&&") -> str:
    joined = f"\n  {joint} ".join(tests)
    return joined and f"FILTER({joined})"


def starts_with(variable: str, starts: Iterable[str]) -> list[str]:
    # To Virtuoso, nothing starts with the empty string.
    return [f"STRSTARTS(STR({variable}), {literal(start)})" for start in starts if start]


def starts_with_none(variable: str, starts: Iterable[str]) -> list[str]:
    return [f"!{test}" for test in starts_with(variable, starts)]


def quick_predicate_filter(variable: str, view: View) -> str:
    """Drop the excluded predicates that are known in full. A server does that within its index, reading no text."""
    known = {*view.excluded_exactly, *(name for name in view.schema.frequent if not view.follows(name))}
    return as_filter([f"{variable} NOT IN ({', '.join(map(iri, sorted(known)))})"] if known else [])


def slow_predicate_tests(variable: str, view: View) -> list[str]:
    """The rest of what makes a predicate one that paths follow."""
    return starts_with(variable, [view.namespace]) + starts_with_none(variable, view.excluded_starts)


def predicate_filters(variable: str, view: View) -> str:
    return f"{quick_predicate_filter(variable, view)}\n{as_filter(slow_predicate_tests(variable, view))}"


def is_non_entity(variable: str, view: View) -> str:
    return f'REGEX(STR({variable}), "{view.schema.non_entity_pattern}")'  # a schema lets in nothing that needs escaping


def entity_filter(variable: str, view: View) -> str:
    return f"FILTER(isIRI({variable}) && !{is_non_entity(variable, view)})"


def union(branches: Iterable[str]) -> str:
    return "\nUNION\n".join(f"{{ {branch} }}" for branch in branches)


def select(name: str, columns: str, /, **parts: str) -> Query:
    """Fill in a template, and add the marker row that shows a reply to be complete."""
    text = fill("complete", columns=columns, query=fill(name, columns=columns, **parts))
    return Query(re.sub(r"\n\s*\n", "\n", text), tuple(column[1:] for column in columns.split()))


def select_union(columns: str, branches: Sequence[str], hash_range: str = "") -> Query:
    return select("union", columns, branches=union(branches), hash_range=hash_range)


def fill(name: str, /, **parts: str) -> str:
    template = _template(name)
    indents = {key: indent for indent, key in re.findall(r"(?m)^( *).*?\$\{(\w+)\}", template.template)}
    return template.substitute({key: part.replace("\n", "\n" + indents.get(key, "")) for key, part in parts.items()})


@cache
def _template(name: str) -> Template:
    lines = (_FOLDER / f"{name}.rq").read_text(encoding="utf-8").splitlines()
    return Template("\n".join(line for line in lines if not line.startswith("#")))
