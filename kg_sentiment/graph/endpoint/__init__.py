"""A SPARQL endpoint as a graph: exact answers from a server that may cut them off."""
