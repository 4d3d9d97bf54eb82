"""Cross-tables: entity by theme, entity or theme by date, and what lies behind each period's change."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from kg_sentiment.entities.decomposition import ThemeSums, composition_effects
from kg_sentiment.entities.figures import COUNTS, FIGURES, REPEATS, rounded, sentiment_by
from kg_sentiment.entities.summary import SEPARATOR

MOST_ROWS = 200  # the entities, and the themes, with the most posts
NO_THEME = "(no theme)"
ALL_PEERS = "all other entities"
_FEWEST_PEER_POSTS = 20
_MIX_ENTITIES = 30
_LEAST_MIX_EFFECT, _LEAST_MIX_Z = 0.01, 3.0
_CHANGE_THEMES = 3


@dataclass(frozen=True)
class CrossTables:
    """
    Attributes:
        said: A row for each `post` and `iri` in it, with what `sentiment_by` needs.
        entities, themes: The rows of `entity_table` to cross, most posts first.
    """

    said: pl.DataFrame
    entities: pl.DataFrame
    themes: pl.DataFrame

    def by_theme(self) -> pl.DataFrame:
        """What is said of each entity in its posts on each theme, and that theme's part in its gap from its peers."""
        rows, (peers, are_peers) = self._rows_of(self.entities, "set"), self._peers()
        sums = ThemeSums.of(rows, len(self.entities), self._themed, len(self.themes))
        reference = sums.mixed(are_peers)
        parts, none = sums.gap_parts(reference), len(self.themes)
        cells = rows.join(self._themed, "post", "left").with_columns(pl.col("theme").fill_null(none))
        # A theme that only its peers have is part of the gap too.
        grid = pl.DataFrame(dict(zip(("set", "theme"), np.indices(parts.shape).reshape(2, -1), strict=True)))
        table = grid.join(sentiment_by(cells, "set", "theme"), ["set", "theme"], "left", maintain_order="left")
        own, themes = self.entities[table["set"]], self.themes.select("label", "iri")
        themes = themes.vstack(pl.DataFrame([(NO_THEME, None)], themes.schema, orient="row"))[table["theme"]]
        table = table.with_columns(
            pl.col(*COUNTS, *REPEATS).fill_null(0),
            *own.select("label", "iri"),
            theme=themes["label"],
            theme_iri=themes["iri"],
            share=rounded(pl.col("posts").fill_null(0) / own["posts"]),
            peers=pl.Series(peers, dtype=pl.String).gather(table["set"]),
            peer_net=_figures(reference.net().repeat(none + 1)),
            gap_part=_figures(parts.ravel()),
        )
        table = table.filter((pl.col("posts") > 0) | (pl.col("gap_part") != 0))
        table = table.sort("set", "posts", "theme", descending=[False, True, False])
        columns = (*COUNTS, "share", *FIGURES, "peers", "peer_net", "gap_part", "iri", "theme_iri", *REPEATS)
        return table.select("label", "theme", *columns)

    def by_date(self, periods: pl.DataFrame) -> pl.DataFrame:
        """Each entity and theme in each period. `periods` has each dated `post`, and then the start of its period."""
        period, subjects = periods.columns[1], pl.concat([self.entities, self.themes])
        table = sentiment_by(self._rows_of(subjects, "set").join(periods, "post"), "set", period).sort("set", period)
        table = table.hstack(subjects.select("label", "iri")[table["set"]])
        return table.select("label", period, *COUNTS, *FIGURES, "iri", *REPEATS)

    def changes(self, posts: pl.DataFrame, period: str) -> pl.DataFrame:
        """For each period of the posts, in order: the `change` in net sentiment from the one before, and its causes.

        `change_themes` names the themes with the largest parts in it. `mix_effect` is the part that comes from which
        entities the posts are about, and where that is more than chance, `mix_entity` is the one whose share
        changed most.
        """
        rows = posts.select("post", "side", set=pl.col(period).rank("dense").cast(pl.Int64) - 1)
        count = rows["set"].n_unique()
        sums = ThemeSums.of(rows, count, self._themed, len(self.themes))
        parts = sums.gap_parts(sums.mixed(np.eye(count, k=-1)))

        main = self.entities.head(_MIX_ENTITIES)
        chief = self._rows_of(main, "theme").group_by("post").agg(pl.min("theme"))  # each post's most frequent entity
        mix = composition_effects(*ThemeSums.of(rows, count, chief, len(main)))
        is_flagged = abs(mix.effects) >= np.maximum(_LEAST_MIX_EFFECT, _LEAST_MIX_Z * mix.errors)
        labels = [*main["label"], "posts on no main entity"]
        flags = [labels[entity] if flag else None for entity, flag in zip(mix.chief_entities, is_flagged, strict=True)]
        return pl.select(
            change=_figures(parts.sum(axis=1)),
            change_themes=pl.Series([self._largest_parts(row) for row in parts], dtype=pl.String),
            mix_effect=_figures(mix.effects),
            mix_entity=pl.Series(flags, dtype=pl.String),
        )

    @cached_property
    def _themed(self) -> pl.DataFrame:
        return self._rows_of(self.themes, "theme").select("post", "theme")

    def _rows_of(self, subjects: pl.DataFrame, number: str) -> pl.DataFrame:
        """The rows of `said` about the subjects, with each one's place among them."""
        numbered = subjects.select("iri", pl.int_range(pl.len()).alias(number))
        return self.said.join(numbered, "iri", maintain_order="left")

    def _peers(self) -> tuple[list[str], np.ndarray]:
        """For each entity, its subtype whose other members have the most posts, and a row that marks them."""
        subtypes = [set(names.split(SEPARATOR)) - {""} for names in self.entities["subtypes"]]
        posts, others = self.entities["posts"].to_numpy(), ~np.eye(len(subtypes), dtype=bool)
        names, are_peers = [], others.copy()
        for row, own in enumerate(subtypes):
            members = {name: others[row] & [name in listed for listed in subtypes] for name in own}
            size, best = max(((posts @ marks, name) for name, marks in members.items()), default=(0, ""))
            if size >= _FEWEST_PEER_POSTS:
                are_peers[row] = members[best]
            names.append(best if size >= _FEWEST_PEER_POSTS else ALL_PEERS)
        return names, are_peers

    def _largest_parts(self, parts: np.ndarray) -> str | None:
        """The themes that moved the figure in the direction that it took, such as "Delays -0.04"."""
        along = np.nan_to_num(parts[:-1] * np.sign(parts.sum())).round(2)
        largest = [theme for theme in np.argsort(-along, kind="stable")[:_CHANGE_THEMES].tolist() if along[theme] > 0]
        return SEPARATOR.join(f"{self.themes['label'][theme]} {parts[theme]:+.2f}" for theme in largest) or None


def read_theme_parts(cell: str | None) -> list[tuple[str, float]]:
    """The themes and parts in a cell of `change_themes`.

    >>> read_theme_parts("Lost bags -0.04; Gate 7; delays +0.01")
    [('Lost bags', -0.04), ('Gate 7; delays', 0.01)]
    """
    return [(theme, float(part)) for theme, part in re.findall(rf"(.+?) ([+-]\d\.\d\d)(?:{SEPARATOR}|$)", cell or "")]


def _figures(values: np.ndarray) -> pl.Expr:
    return rounded(pl.lit(pl.Series(values, nan_to_null=True)))
