"""Bridges to tools that analysts already use: scikit-learn, spaCy, VADER and networkx."""
