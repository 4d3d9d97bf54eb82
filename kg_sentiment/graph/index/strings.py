"""Numbered strings in three flat arrays, so that millions can be looked up straight from a mapped file."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numba import njit

from kg_sentiment.text.compiled import kernel

# Ends each string. No stored string holds it, or any other control character.
END = "\0"


class StringTable(NamedTuple):
    """String `n` is the UTF-8 at `text[starts[n]:starts[n + 1]]`; `slots` is an open hash table of the numbers."""

    text: np.ndarray
    starts: np.ndarray
    slots: np.ndarray

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def find(self, strings: Collection[str]) -> np.ndarray:
        """Return the number of each string, or -1."""
        joined = END.join(strings) + END
        if joined.count(END) > len(strings):
            joined = "".join(string.replace(END, "\1") + END for string in strings)
        numbers = np.empty(len(strings), np.int32)
        _find(*self, np.frombuffer(joined.encode(errors="surrogatepass"), np.uint8), numbers)
        return numbers

    def is_consistent(self) -> bool:
        """Tell whether `starts` fits `text`, and `slots` holds each number once."""
        numbers, ends = self.slots[self.slots != -1], self.starts[1:] - 1
        is_cut_right = self.starts[0] == 0 and (np.diff(self.starts) > 0).all() and not self.text[ends].any()
        return bool(
            is_cut_right and len(numbers) == self.size and np.array_equal(np.sort(numbers), np.arange(self.size))
        )

    def matches(self, pattern: str) -> np.ndarray:
        """Tell for each string whether a regular expression is found in it."""
        import polars as pl

        strings = pl.Series([self.text.tobytes().decode()]).str.split(END).explode()
        return strings.head(self.size).str.contains(pattern).to_numpy()

    def take(self, numbers: np.ndarray) -> list[str]:
        """Return the strings with these numbers."""
        distinct, places = np.unique(numbers.astype(np.int64), return_inverse=True)
        joined = np.empty((self.starts[distinct + 1] - self.starts[distinct]).sum(), np.uint8)
        _copy(self.text, self.starts, distinct, joined)
        return np.array(joined.tobytes().decode().split(END), object)[places].tolist()


class StringInterner:
    """Numbers strings in the order in which they first come."""

    def __init__(self) -> None:
        self.size = 0
        self._text, self._starts, self._slots = np.empty(0, np.uint8), np.zeros(1, np.int64), np.full(1, -1, np.int32)

    def add(self, joined: str, count: int) -> np.ndarray:
        """Return the numbers of `count` strings that are joined by `END`."""
        text = np.frombuffer((joined + END).encode(), np.uint8)
        self._text = _with_room(self._text, self._starts[self.size] + len(text))
        self._starts = _with_room(self._starts, self.size + count + 1)
        if len(self._slots) < 1.5 * (self.size + count):
            self._slots = np.full(1 << (2 * (self.size + count)).bit_length(), -1, np.int32)
            _add(self._text, self._starts, self._slots, 0, self.finish().text, np.empty(self.size, np.int32))
        numbers = np.empty(count, np.int32)
        self.size = _add(self._text, self._starts, self._slots, self.size, text, numbers)
        return numbers

    def finish(self) -> StringTable:
        starts = self._starts[: self.size + 1]
        return StringTable(read_only(self._text[: starts[-1]]), read_only(starts), read_only(self._slots))


def read_only(array: np.ndarray) -> np.ndarray:
    """Return a view of the type that a mapped file has, so that numba compiles each function once."""
    view = np.asarray(array).view()
    view.flags.writeable = False
    return view


def _with_room(array: np.ndarray, size: int) -> np.ndarray:
    if size <= len(array):
        return array
    grown = np.empty(2 * size, array.dtype)
    grown[: len(array)] = array
    return grown


@njit(inline="always")
def _probe(text: np.ndarray, starts: np.ndarray, slots: np.ndarray, joined: np.ndarray, start: int) -> tuple[int, int]:
    """Return the slot that holds, or would hold, the string at `start`, and the place after its end."""
    stop, code = start, np.uint64(0xCBF29CE484222325)  # FNV-1a
    while joined[stop]:
        code = (code ^ np.uint64(joined[stop])) * np.uint64(0x100000001B3)
        stop += 1
    stop += 1
    slot = np.int64((code ^ (code >> np.uint64(29))) >> np.uint64(1)) & (len(slots) - 1)
    while slots[slot] >= 0:
        stored, at = starts[slots[slot]], 0
        if starts[slots[slot] + 1] - stored == stop - start:
            while at < stop - start and text[stored + at] == joined[start + at]:
                at += 1
            if at == stop - start:
                break
        slot = (slot + 1) & (len(slots) - 1)
    return int(slot), stop


@kernel
def _find(text: np.ndarray, starts: np.ndarray, slots: np.ndarray, joined: np.ndarray, numbers: np.ndarray) -> None:
    start = 0
    for at in range(len(numbers)):
        slot, start = _probe(text, starts, slots, joined, start)
        numbers[at] = slots[slot]


@kernel
def _add(
    text: np.ndarray, starts: np.ndarray, slots: np.ndarray, size: int, joined: np.ndarray, numbers: np.ndarray
) -> int:
    start = 0
    for at in range(len(numbers)):
        slot, stop = _probe(text, starts, slots, joined, start)
        if slots[slot] < 0:
            for offset in range(stop - start):
                text[starts[size] + offset] = joined[start + offset]
            starts[size + 1] = starts[size] + stop - start
            slots[slot] = size
            size += 1
        numbers[at] = slots[slot]
        start = stop
    return size


@kernel
def _copy(text: np.ndarray, starts: np.ndarray, numbers: np.ndarray, joined: np.ndarray) -> None:
    at = 0
    for number in numbers:
        for place in range(starts[number], starts[number + 1]):
            joined[at] = text[place]
            at += 1
