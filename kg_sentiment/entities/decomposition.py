"""Why two figures of net sentiment differ: by the themes of their posts, and by who is in them."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

_SHRINKAGE = 20.0  # posts; an entity with far fewer has an effect near 0


class ThemeSums(NamedTuple):
    """Sets of posts by themes. A post is divided equally among its themes; the last column is for posts with none."""

    posts: np.ndarray
    sides: np.ndarray  # positive less negative posts

    @classmethod
    def of(cls, rows: pl.DataFrame, sets: int, themed: pl.DataFrame, themes: int) -> "ThemeSums":
        """`rows` has a `set`, `post` and `side`, and `themed` a `post` and `theme`. Sets and themes count from 0."""
        cells = rows.select("set", "post", "side").join(themed, "post", "left", maintain_order="left")
        share = cells.select(1 / pl.len().over("set", "post")).to_series().to_numpy()
        places = (cells["set"].to_numpy(), cells["theme"].fill_null(themes).to_numpy())
        values = (share, share * cells["side"].to_numpy())
        return cls(*(sparse.coo_array((column, places), (sets, themes + 1)).toarray() for column in values))

    def mixed(self, weights: np.ndarray) -> "ThemeSums":
        """The sums of other sets, each of which unites those that its row of `weights` marks with 1."""
        return ThemeSums(weights @ self.posts, weights @ self.sides)

    def net(self) -> np.ndarray:
        """A column with each set's net sentiment, and NaN for an empty set."""
        return self.sides.sum(axis=1, keepdims=True) / self._sizes()

    def gap_parts(self, reference: "ThemeSums") -> np.ndarray:
        """Each theme's part in the gap between a set's net sentiment and its reference's. A row adds up to the gap.

        It is a shift-share decomposition. With a theme's share s of the posts, its net sentiment n, and the
        reference's overall net sentiment N, the part is s (n − N) in the set, less the same in the reference. So a
        theme counts where it is more common, if its posts are unusual, and where it is spoken of differently.

        >>> own = ThemeSums(np.array([[5.0, 5.0]]), np.array([[-5.0, 0.0]]))
        >>> own.gap_parts(ThemeSums(np.array([[2.0, 8.0]]), np.array([[-2.0, 0.0]]))).round(2).tolist()
        [[-0.24, -0.06]]
        """
        usual = reference.net()
        own, theirs = ((sums.sides - usual * sums.posts) / sums._sizes() for sums in (self, reference))
        return own - theirs

    def _sizes(self) -> np.ndarray:
        sizes = self.posts.sum(axis=1, keepdims=True)
        return np.where(sizes > 0, sizes, np.nan)


class Composition(NamedTuple):
    """By period: how far the mix of entities moved net sentiment from the period before. The first has NaN."""

    effects: np.ndarray
    errors: np.ndarray  # the standard error of an effect, if the mix had changed by chance alone
    chief_entities: np.ndarray  # the entity whose share of the posts changed most


def composition_effects(posts: np.ndarray, sides: np.ndarray) -> Composition:
    """From two arrays of periods by entities, in which each post counts once: its posts, and their sum of sides.

    A two-way fixed-effects regression, side = period + entity, gives each entity's level apart from when it is spoken
    of. A period's effect is the change in the entities' shares, times those levels.
    """
    sizes = posts.sum(axis=1, keepdims=True)
    shares = posts / sizes
    # The periods' terms are eliminated by centring within each period.
    gram = np.diag(posts.sum(axis=0) + _SHRINKAGE) - posts.T @ shares
    levels = np.linalg.solve(gram, (sides - shares * sides.sum(axis=1, keepdims=True)).sum(axis=0))
    moves, pooled = np.diff(shares, axis=0), (posts[1:] + posts[:-1]) / (sizes[1:] + sizes[:-1])
    centred = levels - pooled @ levels[:, None]
    errors = np.sqrt((pooled * centred**2).sum(axis=1) * (1 / sizes[1:] + 1 / sizes[:-1])[:, 0])
    chief = abs(moves).argmax(axis=1)
    return Composition(np.append(np.nan, moves @ levels), np.append(np.nan, errors), np.append(0, chief))
