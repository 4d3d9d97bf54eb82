"""An embedded graph: flat arrays built from RDF files and mapped into memory."""
