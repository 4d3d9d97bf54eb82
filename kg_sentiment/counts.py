"""Counts that are made per chunk and merge with `+`."""

from dataclasses import dataclass, replace

import polars as pl

_GROWTH, _FEW_ROWS, _MOST_PARTS = 1.5, 2_000_000, 200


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
        return cls((_merged(rows, keys, ()),), keys)

    def __add__(self, other: "Counts") -> "Counts":
        both = replace(self, parts=self.parts + other.parts)
        sizes = [len(part) for part in both.parts]
        is_due = sum(sizes) > max(_GROWTH * max(sizes), _FEW_ROWS) or len(sizes) > _MOST_PARTS
        return replace(self, parts=(both.total(),)) if is_due else both

    def rows(self) -> pl.DataFrame:
        """All rows, among which a key may repeat. Nothing is copied."""
        return pl.concat(self.parts, rechunk=False)

    def total(self) -> pl.DataFrame:
        """One row for each key, in no set order."""
        return self.parts[0] if len(self.parts) == 1 else _merged(self.rows(), self.keys, self.carried)


def _merged(rows: pl.DataFrame, keys: tuple[str, ...], carried: tuple[str, ...]) -> pl.DataFrame:
    # Grouping takes several times the table's memory, so a large one is grouped a share at a time.
    shares = 1 + len(rows) // _FEW_ROWS
    share = (rows[keys[0]].hash() % shares).cast(pl.UInt16)
    columns = [pl.first(name) if name in carried else pl.sum(name) for name in rows.columns if name not in keys]
    merged = (rows.filter(share == number).group_by(keys).agg(columns) for number in range(shares))
    return pl.concat(merged, rechunk=False).select(rows.columns)
