"""Counts that are made per chunk and merge with `+`."""

from dataclasses import dataclass, replace

import polars as pl

_GROWTH, _FEW_ROWS, _MOST_PARTS = 2, 2_000_000, 200


@dataclass(frozen=True)
class Counts:
    """A table whose rows add up where their `keys` agree. The `carried` columns follow from the keys.

    Parts are merged only when they outgrow the largest, so that a sum over many chunks takes linear time.
    """

    parts: tuple[pl.DataFrame, ...]
    keys: tuple[str, ...]
    carried: tuple[str, ...] = ()

    @classmethod
    def of(cls, rows: pl.DataFrame, *keys: str) -> "Counts":
        return cls((rows.group_by(keys).sum(),), keys)

    def __add__(self, other: "Counts") -> "Counts":
        both = replace(self, parts=self.parts + other.parts)
        sizes = [len(part) for part in both.parts]
        is_due = sum(sizes) > max(_GROWTH * max(sizes), _FEW_ROWS) or len(sizes) > _MOST_PARTS
        return replace(self, parts=(both.total(),)) if is_due else both

    def total(self) -> pl.DataFrame:
        """One row for each key, in no set order."""
        if len(self.parts) == 1:
            return self.parts[0]
        groups = pl.concat(self.parts).group_by(self.keys)
        merged = groups.agg(pl.exclude(*self.keys, *self.carried).sum(), *(pl.first(name) for name in self.carried))
        return merged.select(self.parts[0].columns)
