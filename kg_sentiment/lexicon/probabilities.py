"""A lexicon's reading of posts as log odds of the three classes."""

import numpy as np

from kg_sentiment.lexicon.lexicon import Lexicon
from kg_sentiment.text import Posts, in_chunks, map_in_threads

# Fitted by maximum likelihood on five labelled sets of posts, each read by an adapted lexicon and by two plain ones.
_POLARITY_SLOPE, _INTENSITY_SLOPE = 2.8, 2.0  # log odds for a whole scale of the lexicon
_NEUTRAL_MARGIN, _POLAR_MARGIN = 0.4, 0.3  # log odds for being on that side at all, however narrowly


def class_logits(lexicon: Lexicon, posts: Posts) -> np.ndarray:
    """A row of negative, neutral and positive for each post. The largest is its label; a missing post is neutral.

    Positive less negative follows the post's score. The larger of the two, less neutral, follows the distance of its
    intensity from the neutral band.
    """
    settings = lexicon.settings

    def logits(texts: list[str | None]) -> np.ndarray:
        reading = lexicon.read(lexicon.tokenize(texts))
        band = settings.neutral_band * (1 + settings.band_tilt * np.sign(reading.scores))
        distance = _INTENSITY_SLOPE * abs(reading.intensities - band) / settings.scale + _NEUTRAL_MARGIN
        polarity = _POLARITY_SLOPE * reading.scores / settings.scale + _POLAR_MARGIN * np.sign(reading.scores)
        neutral = np.where(reading.classes == 0, distance, -distance)
        return np.column_stack([np.minimum(-polarity, 0), neutral, np.minimum(polarity, 0)])

    return np.vstack([np.empty((0, 3)), *map_in_threads(logits, in_chunks(posts))])
