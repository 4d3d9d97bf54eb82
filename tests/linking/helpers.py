from pathlib import Path

import rdflib

from kg_sentiment.graph import open_graph

EXAMPLES = Path(__file__).parents[2] / "examples"


def example_graph(more=""):
    """The example graph, with further statements in Turtle."""
    return open_graph(rdflib.Graph().parse(data=(EXAMPLES / "graph.ttl").read_text("utf-8") + more, format="turtle"))


def links(linker, *posts):
    """For the first post: each mention's text, and the end of its IRI."""
    return [(posts[0][found["start"] : found["end"]], found["iri"].split("/")[-1]) for found in linker.link(posts)[0]]
