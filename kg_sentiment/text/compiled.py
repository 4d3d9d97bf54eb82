"""How text loops are compiled, and the hash table that they share."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from kg_sentiment.arrays import bounds_from

Function = TypeVar("Function", bound=Callable)


class _KernelCache(FunctionCache):
    """numba's cache on disk, with two changes for kernels that are built from steps in other files."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first import all that it can compile, and SciPy's linear algebra: a third of a short run.
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # numba watches only the kernel's own file, and would run stale code after an update to a step.
        return super()._index_key(sig, codegen), _source_checksum(Path(self._py_func.__code__.co_filename).parent)


@cache
def _source_checksum(folder: Path) -> int:
    """Of the steps and constants that a kernel in this folder can use: those beside it, and those of this package."""
    sources = sorted({*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")})
    return zlib.crc32(b"".join(path.read_bytes() for path in sources))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. Threads can run it side by side."""
    compiled: Any = njit(nogil=True)(function)
    compiled._cache = _KernelCache(function)
    return compiled


# Called from kernels only. They allocate nothing, so they can skip reference counting, which costs more than they do.
_BARE: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
step: Callable[..., Any] = njit(**_BARE)
inlined: Callable[..., Any] = njit(**_BARE, forceinline=True)

ABSENT = -1
EMPTY_KEY = np.uint64(0xCBF29CE484222325)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class KeyTable(NamedTuple):
    """Finds the position of a 64-bit key in `keys`, by open addressing."""

    keys: np.ndarray
    slots: np.ndarray


@inlined
def extend_key(key: np.uint64, value: np.uint64) -> np.uint64:
    """The key of a sequence with one more item. Among a billion terms, two share a key with odds of 3%."""
    mixed = (key ^ np.uint64(value)) * _MULTIPLIER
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
