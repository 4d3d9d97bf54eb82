"""Distributional Polarity Lexicons (Castellucci, Croce and Basili): a lexicon from raw posts, in any language."""
