"""Whole runs over files: score every post, and write the output folder."""
