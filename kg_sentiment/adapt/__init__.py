"""Adapt a lexicon to a corpus: evidence, circles, rules, enrichment from the graph, and the pipeline."""
