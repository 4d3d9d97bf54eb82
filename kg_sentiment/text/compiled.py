"""How text loops are compiled, and the hash table that they share."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numba import njit, typeof

from kg_sentiment.arrays import HASH_MULTIPLIER, bounds_from
from kg_sentiment.text.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. Threads can run it side by side."""
    compiled: Any = njit(nogil=True)(function)
    compiled._cache = KernelCache(function)
    return compiled


class Monomorphic:
    """A kernel for arguments whose types never change. Finding them out anew takes as long as a tweet does."""

    def __init__(self, compiled: Any) -> None:
        self._compiled = compiled
        self.call: Callable[..., Any] = self._first_call

    def _first_call(self, *arguments: Any) -> Any:
        self.call = self._compiled.compile(tuple(map(typeof, arguments)))
        return self.call(*arguments)


# Called from kernels only. They allocate nothing, so they can skip reference counting, which costs more than they do.
_BARE: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
step: Callable[..., Any] = njit(**_BARE)
inlined: Callable[..., Any] = njit(**_BARE, forceinline=True)

ABSENT = -1
EMPTY_KEY = np.uint64(0xCBF29CE484222325)


class KeyTable(NamedTuple):
    """Finds the position of a 64-bit key in `keys`, by open addressing."""

    keys: np.ndarray
    slots: np.ndarray


@inlined
def extend_key(key: np.uint64, value: np.uint64) -> np.uint64:
    """The key of a sequence with one more item. Among a billion terms, two share a key with odds of 3%."""
    mixed = (key ^ np.uint64(value)) * HASH_MULTIPLIER
    return mixed ^ (mixed >> np.uint64(29))


@inlined
def key_of(letters: np.ndarray, start: int, end: int) -> np.uint64:
    key = EMPTY_KEY
    for position in range(start, end):
        key = extend_key(key, letters[position])
    return key


@inlined
def slot_of(keys: np.ndarray, slots: np.ndarray, key: np.uint64) -> np.int64:
    """The slot that holds `key`, or the free one where it belongs."""
    mask = len(slots) - 1
    slot = np.int64(key >> np.uint64(1)) & mask
    while slots[slot] != ABSENT and keys[slots[slot]] != key:
        slot = (slot + 1) & mask
    return slot


@inlined
def find(table: KeyTable, key: np.uint64) -> int:
    return table.slots[slot_of(table.keys, table.slots, key)]


@kernel
def slots_for(keys: np.ndarray, capacity: int) -> np.ndarray:
    """Slots for `keys`, with room for `capacity` of them. Of equal keys, the last is found."""
    size = 16
    while size < 2 * capacity:
        size *= 2
    slots = np.empty(size, np.int32)
    for slot in range(size):
        slots[slot] = ABSENT
    for position in range(len(keys)):
        slots[slot_of(keys, slots, keys[position])] = position
    return slots


@kernel
def keys_of(letters: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    keys = np.empty(len(bounds) - 1, np.uint64)
    for item in range(len(keys)):
        keys[item] = key_of(letters, bounds[item], bounds[item + 1])
    return keys


@kernel
def find_all(table: KeyTable, keys: np.ndarray) -> np.ndarray:
    """The position of each key in the table, or -1."""
    places = np.empty(len(keys), np.int32)
    for item in range(len(keys)):
        places[item] = find(table, keys[item])
    return places


@kernel
def _joined(letters: np.ndarray, starts: np.ndarray, ends: np.ndarray, size: int) -> np.ndarray:
    joined = np.empty(size + len(starts), np.uint32)
    length = 0
    for piece in range(len(starts)):
        for position in range(starts[piece], ends[piece]):
            joined[length] = ord(" ") if letters[position] == ord("\n") else letters[position]
            length += 1
        joined[length] = ord("\n")
        length += 1
    return joined


def as_lines(letters: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> str:
    """These slices of code points as one text, each on a line of its own."""
    return _joined(letters, starts, ends, int((ends - starts).sum())).tobytes().decode("utf-32-le", "replace")


def key_table(keys: np.ndarray) -> KeyTable:
    return KeyTable(keys, slots_for(keys, len(keys)))


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def bounds_of(texts: list[str]) -> np.ndarray:
    """Where each text starts in their concatenation, and where the last one ends."""
    return bounds_from(np.fromiter(map(len, texts), np.int64, len(texts)))


def text_keys(texts: list[str]) -> np.ndarray:
    """The key of each text, taken as it is spelt."""
    return keys_of(code_points("".join(texts)), bounds_of(texts))
