"""What a graph's vocabulary means. The built-in schemas are the files in `schemas/`."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, unquote

from kg_sentiment.errors import InputError
from kg_sentiment.graph.terms import PREFIXES, expand, is_absolute_iri, local_name

FORMAT_VERSION = 1
FAMILIES = ("Place", "Organisation", "Person", "Work", "Product", "Affliction", "Character", "Thing")
IDENTIFIERS = ("handles", "tickers", "codes")
NAME_FIELDS = ("labels", "aliases", *IDENTIFIERS)

_CLASS_GROUPS = (*FAMILIES, "agent", "region", "band", "ignored", "general", "broad")
_OPTIONAL_PREDICATES = (*NAME_FIELDS, "types", "roles", "redirects", "disambiguations")
_ESCAPED_IN_TITLES = re.compile(r'["#%<>?\[\\\]^`{|}]')
_SERIAL_NUMBER = re.compile(r"[A-Za-z]{0,8}[_-]?\d+|[0-9a-f-]{32,}")

Terms = tuple[str, ...]


@dataclass(frozen=True)
class GraphSchema:
    """Which predicates give names, types and redirects, which classes are names, and which nodes are no entities.

    The fields are the keys of a schema file, which docs/graph-schemas.md describes. Schemas add up with `+`.
    """

    recognised_by: Terms = ()
    languages: Terms = ()
    labels: Terms = ()
    aliases: Terms = ()
    handles: Terms = ()
    tickers: Terms = ()
    codes: Terms = ()
    types: Terms = ()
    roles: Terms = ()
    subclass_of: Terms = ()
    redirects: Terms = ()
    disambiguations: Terms = ()
    resources: Terms = ()
    titled: Terms = ()
    ontologies: Terms = ()
    non_entities: Terms = ()
    non_entity_types: Terms = ()
    excluded: Terms = ()
    frequent: Terms = ()
    classes_are_entities: bool = False
    classes: Mapping[str, Terms] = field(default_factory=dict)
    typical_properties: Mapping[str, Terms] = field(default_factory=dict)
    property_items: Mapping[str, Terms] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.of(tomllib.loads(path.read_text("utf-8-sig")))
        except (ValueError, re.error) as error:
            raise InputError(f"{path} is no graph schema: {error}. See docs/graph-schemas.md.") from error

    @classmethod
    def of(cls, document: Mapping[str, Any]) -> Self:
        """Build a schema from a file's content, or from what `dataclasses.asdict` made of one."""
        values, defaults = dict(document), vars(cls())
        if (version := values.pop("format", FORMAT_VERSION)) != FORMAT_VERSION:
            raise ValueError(f"it has format {version}, and this kg-sentiment reads format {FORMAT_VERSION}")
        own = values.pop("prefixes", {})
        if not isinstance(own, dict) or not all(isinstance(start, str) for start in own.values()):
            raise ValueError("prefixes must be a table of strings")
        prefixes = PREFIXES | own

        def terms_of(key: str, value: Any) -> Terms:
            listed = [value] if isinstance(value, str) else value
            if not isinstance(listed, list | tuple) or not all(isinstance(item, str) and item for item in listed):
                raise ValueError(f"{key} must be a list of strings")
            if key in ("languages", "non_entities"):
                return tuple(listed)
            for iri in (iris := tuple(expand(item, prefixes) for item in listed)):
                if not is_absolute_iri(iri) and not (key == "classes" and iri.isidentifier()):
                    raise ValueError(f"{iri!r} in {key} is no IRI, and has no prefix that [prefixes] defines")
            return iris

        for key, value in values.items():
            if key not in defaults:
                raise ValueError(f"there is no key {key!r}; choose from {', '.join(defaults)}")
            if isinstance(defaults[key], tuple):
                values[key] = terms_of(key, value)
            elif not isinstance(value, type(defaults[key])):
                raise ValueError(f"{key} must be {'a table' if defaults[key] == {} else 'true or false'}")
            elif isinstance(value, dict):
                values[key] = {expand(name, prefixes): terms_of(key, entry) for name, entry in value.items()}
        schema = cls(**values)
        if unknown := schema.classes.keys() - _CLASS_GROUPS:
            raise ValueError(f"[classes] has no key {min(unknown)!r}; choose from {', '.join(_CLASS_GROUPS)}")
        if not all(re.fullmatch("[a-z]+(-[a-z0-9]+)*", tag) for tag in schema.languages):
            raise ValueError("languages must hold tags in lower case, such as en-gb")
        if re.search(r'[\\"]|[^ -~]|\(\?', schema.non_entity_pattern):  # Python, Polars and servers must read it alike
            raise ValueError("non_entities must be ASCII, with no backslash, quote or (?...); write a full stop as [.]")
        re.compile(schema.non_entity_pattern)
        return schema

    def __add__(self, other: Self) -> Self:
        """Join the lists. Only `resources` is replaced, as a title can stand for one IRI alone."""

        def joined(one: Any, two: Any) -> Any:
            if isinstance(one, dict):
                return {key: joined(one.get(key, ()), two.get(key, ())) for key in one | two}
            return one or two if isinstance(one, bool) else tuple(dict.fromkeys(one + two))

        values: dict[str, Any] = {
            key.name: joined(getattr(self, key.name), getattr(other, key.name)) for key in fields(self)
        }
        return replace(replace(self, **values), resources=other.resources or self.resources)

    def predicates(self, keys: Collection[str] = _OPTIONAL_PREDICATES) -> Terms:
        """The predicates of some fields; by default, of those that a graph may well lack."""
        return tuple(dict.fromkeys(predicate for key in keys for predicate in getattr(self, key)))

    def restricted_to(self, held: Collection[str]) -> Self:
        """Leave out the predicates that a graph does not hold, so that it is never asked for them."""
        kept: dict[str, Any] = {
            key: tuple(filter(held.__contains__, getattr(self, key))) for key in _OPTIONAL_PREDICATES
        }
        return replace(self, **kept)

    @property
    def non_entity_pattern(self) -> str:
        return "|".join(self.non_entities)

    @property
    def ignored_starts(self) -> Terms:
        """The namespaces of classes that say nothing of use."""
        return tuple(name[:-1] for name in self.classes.get("ignored", ()) if name.endswith("*"))

    def is_entity(self, iri: str) -> bool:
        return not re.search(self.non_entity_pattern, iri)

    def is_opaque(self, iri: str) -> bool:
        """Tell whether an IRI ends in a serial number, such as Q76, so that only its label can be read."""
        return not iri.startswith(self.titled) and bool(_SERIAL_NUMBER.fullmatch(local_name(iri)))

    def item_of(self, predicate: str) -> str:
        """Return the node that bears a predicate's label: wd:P102 for wdt:P102, and for most others itself."""
        for start, (item, *_) in self.property_items.items():
            if predicate.startswith(start):
                return item + predicate.removeprefix(start)
        return predicate

    def predicate_of(self, item: str) -> str:
        """Undo `item_of`."""
        for start, (prefix, *_) in self.property_items.items():
            if item.startswith(prefix):
                return start + item.removeprefix(prefix)
        return item

    def entity_iri(self, name: str) -> str:
        """Return the IRI of the entity that has this title or web address; any other IRI is only expanded.

        >>> DBPEDIA.entity_iri("https://dbpedia.org/page/Beyonc%C3%A9"), DBPEDIA.entity_iri("AT&T Park")
        ('http://dbpedia.org/resource/Beyoncé', 'http://dbpedia.org/resource/AT&T_Park')
        """
        iri = expand(name)
        starts = "|".join(re.escape(start.rpartition("://")[2]) for start in self.resources)
        if not (match := re.fullmatch(f"https?://(?:{starts})(.+)|([^:]+)", iri)):
            return iri
        title = "_".join(unquote(match[1] or match[2]).replace("_", " ").split())
        return self.resources[0] + _ESCAPED_IN_TITLES.sub(lambda found: quote(found[0]), title)


@cache
def built_in(name: str, chapter: str = "") -> GraphSchema:
    """Return a schema of `schemas/`. `chapter` is the language of a localised DBpedia."""
    text = (Path(__file__).with_name("schemas") / f"{name}.toml").read_text("utf-8")
    return GraphSchema.of(tomllib.loads(text.replace("CHAPTER", chapter)))


# Every graph's schema starts from this one, which holds plain RDFS too.
DBPEDIA = built_in("dbpedia")
