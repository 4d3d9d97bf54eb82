"""Turn whatever names a graph into a `Graph`."""

import logging
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.graph.base import Graph
from kg_sentiment.graph.schema import DBPEDIA, GraphSchema
from kg_sentiment.graph.settings import DEFAULT_EXCLUDED, View
from kg_sentiment.graph.terms import is_url

logger = logging.getLogger(__name__)

_SERVICES = ("dbpedia", "wikidata")


def open_graph(
    source: Any,
    *,
    cache: str | os.PathLike[str] | None = None,
    dataset: str | None = None,
    language: str | None = None,
    schema: GraphSchema | str | os.PathLike[str] | None = None,
    excluded: Iterable[str] = DEFAULT_EXCLUDED,
    namespace: str | None = None,
    named_graph: str | None = None,
    allow_partial: bool = False,
    refresh: bool = False,
    offline: bool = False,
    strategy: str = "auto",
    budget: int | None = None,
    rate: float | None = None,
    concurrency: int | None = None,
    timeout: float | None = None,
    contact: str | None = None,
) -> Graph:
    """Open a knowledge graph. No request is sent until something is asked that the cache does not hold.

    Args:
        source: An index folder, an RDF file, an `rdflib.Graph`, a SPARQL endpoint's URL, a `SPARQLWrapper`, or
            "dbpedia" or "wikidata" for the public endpoint. A `Graph` is returned as it is.
        cache: The cache folder. An endpoint has one by default; a local graph saves path counts only if given one.
        dataset: The corpus under whose name the cache records what is used.
        language: The tag of the names to use, besides untagged ones. By default it suits the graph and the posts.
        schema: A schema file, for a vocabulary that is not recognised by itself.
        excluded: Predicates that paths do not follow. A final `*` stands for any ending.
        namespace: Use only the predicates and classes that start with this. For "dbpedia" it is `dbo:`.
        named_graph: The endpoint's graph to ask, in place of its default.
        allow_partial: Accept results for which some pairs stayed unknown.
        refresh: Ask again for what was cached before now.
        offline: Answer from the cache alone.
        strategy: How an endpoint counts paths: "auto", "joins", "patterns" or "neighbours".
        budget: The most requests that this object may send.
        rate: The most requests a second.
        concurrency: The most requests at once.
        timeout: The seconds to wait for one reply.
        contact: An e-mail address or URL for the User-Agent. By default $KG_SENTIMENT_CONTACT.
    """
    if isinstance(source, Graph):
        return source
    if refresh and offline:
        raise SettingError("--refresh asks the endpoint again, which --offline forbids. Choose one.")
    additions = GraphSchema.read(Path(schema)) if isinstance(schema, str | os.PathLike) else schema or GraphSchema()
    view = View(
        language or "", (excluded,) if isinstance(excluded, str) else tuple(excluded), namespace or "", additions
    )

    from kg_sentiment.graph.cache import Cache

    graph: Graph
    if (isinstance(source, str) and source in _SERVICES) or is_url(source) or hasattr(source, "customHttpHeaders"):
        from kg_sentiment.graph.endpoint.address import Address, Limits
        from kg_sentiment.graph.endpoint.source import EndpointGraph
        from kg_sentiment.graph.web import contact_of

        address = replace(Address.of(source, named_graph), contact=contact)
        if (
            address.service == "dbpedia" and namespace is None
        ):  # it adds raw infoboxes, YAGO and Wikidata to the ontology
            view = replace(view, namespace=DBPEDIA.ontologies[0])
        if not contact_of(contact) and address.service == "wikidata" and not offline:
            logger.warning("Wikidata may bar a client that names no contact. Give your e-mail address with --contact.")
        timeout = getattr(source, "timeout", None) if timeout is None else timeout
        limits = Limits.for_address(address, budget=budget, rate=rate, concurrency=concurrency, timeout=timeout)
        store = Cache(cache, refresh=refresh)
        graph = EndpointGraph(address, limits, view, store, strategy=strategy, offline=offline)
    else:
        from kg_sentiment.graph.index.source import IndexGraph

        if named_graph is not None:
            raise SettingError(f"The named graph {named_graph!r} applies to an endpoint only. Leave it out.")
        graph = IndexGraph(
            _local_index(source, additions), view, None if cache is None else Cache(cache, refresh=refresh)
        )
    graph.dataset, graph.allow_partial = dataset, allow_partial
    return graph


def _local_index(source: Any, schema: GraphSchema) -> Any:
    from kg_sentiment.graph.index.store import Index

    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if path.is_dir():
            return Index.load(path)
        if not path.exists():
            shown = re.sub(r"[^/]*@|\?.*", "", str(source))  # it may be a mistyped URL with credentials
            raise InputError(
                f"There is no graph at {shown}. Give an index folder, an RDF file, a URL that starts with http, "
                "dbpedia or wikidata."
            )
    elif not hasattr(source, "triples"):
        raise SettingError(f"A {type(source).__name__} is no graph. Give a path, a URL, or an rdflib.Graph.")

    from kg_sentiment.graph.index.build import build_index

    return build_index([path if isinstance(source, str | os.PathLike) else source], schema)
