"""A teacher whose readings are known, so that a test can tell what the lexicon should learn from it."""

import numpy as np

from kg_sentiment.teacher.teacher import Model, Teacher


class KeywordModel(Model):
    """Reads a post by the first of its keywords that it holds: 1, 0 or -1. Any other post is neutral."""

    name = "keywords"

    def __init__(self, sides):
        self.sides = sides

    def prepare(self):
        pass

    def read_passage(self, passage):
        side = next((side for keyword, side in self.sides.items() if keyword in passage.text.lower()), 0)
        logits = 6.0 * (np.arange(-1, 2) == side)
        return logits, np.tile(logits, (len(passage.spans), 1))


def keyword_teacher(sides):
    return Teacher(KeywordModel(sides))
