"""What a graph's vocabulary means. The built-in schemas are the files in `schemas/`."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, unquote

from kg_sentiment.graph.terms import expand

_ESCAPED_IN_TITLES = re.compile(r'["#%<>?\[\\\]^`{|}]')


@dataclass(frozen=True)
class GraphSchema:
    """Which predicates give names, types and redirects, which classes are names, and which nodes are no entities.

    Attributes:
        resources: The start of the entities' IRIs, then the starts of web addresses that stand for them.
        ontologies: Namespaces in which a class that belongs to no family is known to be no name.
        non_entities: Regular expressions, read alike by Python, Polars and SPARQL, for IRIs that are no entities.
        non_entity_types: A node of one of these classes describes the data and is not part of it.
        excluded: Predicates that paths do not follow by default. A final `*` stands for any ending.
        classes: The root classes of each family, and other groups of classes. A bare word is the end of any IRI.
        typical_properties: For a class, the properties that show an entity to belong to it.
    """

    labels: tuple[str, ...]
    aliases: tuple[str, ...]
    types: tuple[str, ...]
    subclass_of: tuple[str, ...]
    redirects: tuple[str, ...]
    disambiguations: tuple[str, ...]
    resources: tuple[str, ...]
    ontologies: tuple[str, ...]
    non_entities: tuple[str, ...]
    non_entity_types: tuple[str, ...]
    excluded: tuple[str, ...]
    classes: Mapping[str, tuple[str, ...]]
    typical_properties: Mapping[str, tuple[str, ...]]

    @classmethod
    def read(cls, path: Path) -> Self:
        def expanded(value: Any) -> Any:
            if isinstance(value, dict):
                return {expand(key): expanded(entry) for key, entry in value.items() if key != "format"}
            return tuple(map(expand, value))

        return cls(**expanded(tomllib.loads(path.read_text("utf-8"))))

    @property
    def non_entity_pattern(self) -> str:
        return "|".join(self.non_entities)

    def is_entity(self, iri: str) -> bool:
        return not re.search(self.non_entity_pattern, iri)

    def entity_iri(self, name: str) -> str:
        """Return the IRI of the entity that has this title or web address; any other IRI is only expanded.

        >>> DBPEDIA.entity_iri("https://dbpedia.org/page/Beyonc%C3%A9"), DBPEDIA.entity_iri("AT&T Park")
        ('http://dbpedia.org/resource/Beyoncé', 'http://dbpedia.org/resource/AT&T_Park')
        """
        iri = expand(name)
        starts = "|".join(re.escape(start.partition("://")[2]) for start in self.resources)
        if not (match := re.fullmatch(f"https?://(?:{starts})(.+)|([^:]+)", iri)):
            return iri
        title = "_".join(unquote(match[1] or match[2]).replace("_", " ").split())
        return self.resources[0] + _ESCAPED_IN_TITLES.sub(lambda found: quote(found[0]), title)


DBPEDIA = GraphSchema.read(Path(__file__).with_name("schemas") / "dbpedia.toml")
