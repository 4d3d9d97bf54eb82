"""Counts that are made per chunk and merge with `+`."""

from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class Counts:
    """A table whose rows add up where their `keys` agree. Its other columns are numbers.

    Parts are merged only when they outgrow the first, so that a sum over many chunks takes linear time.
    """

    keys: tuple[str, ...]
    parts: tuple[pl.DataFrame, ...]

    @classmethod
    def of(cls, rows: pl.DataFrame, *keys: str) -> "Counts":
        return cls(keys, (rows.group_by(keys).sum(),))

    def __add__(self, other: "Counts") -> "Counts":
        parts = sorted(self.parts + other.parts, key=len, reverse=True)
        if sum(map(len, parts[1:])) < 2 * len(parts[0]):
            return Counts(self.keys, tuple(parts))
        return Counts(self.keys, (_compact(pl.concat(parts).group_by(self.keys).sum()),))

    def total(self) -> pl.DataFrame:
        """One row for each key, in no set order."""
        return self.parts[0] if len(self.parts) == 1 else pl.concat(self.parts).group_by(self.keys).sum()


def _compact(frame: pl.DataFrame) -> pl.DataFrame:
    """Copy the strings, which would otherwise keep alive all the text that they were cut from."""
    return frame.with_columns(pl.col(pl.String) + "")
