"""Where compiled kernels are kept between runs.

This extends numba's own cache, which has no public way to do any of three things that are needed here: start quickly,
notice that a step in another file has changed, and work where nothing is writable.
"""

import logging
import os
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache, InTreeCacheLocator
from numba.core.runtime import rtsys

logger = logging.getLogger(__name__)

_OWNER_ONLY = 0o700


class _LastResortLocator(InTreeCacheLocator):
    """For a read-only install with no writable home: what was compiled into it, or else a temporary folder."""

    _cache_path: str

    @classmethod
    def from_function(cls, py_func: Callable, py_file: str) -> "_LastResortLocator":
        locator = cls(py_func, py_file)
        is_installed = any(Path(locator._cache_path).glob(f"{Path(py_file).stem}.{py_func.__name__}-*.nbi"))
        if not is_installed and (folder := _private_temporary_folder()):
            locator._cache_path = str(folder / cls.get_suitable_cache_subpath(py_file))
        return locator


class _Store(CompileResultCacheImpl):
    _locator_classes = [*CompileResultCacheImpl._locator_classes, _LastResortLocator]  # noqa: RUF012


class KernelCache(FunctionCache):
    _impl_class = _Store

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first import all that it can compile, and SciPy's linear algebra: a third of a short run.
        rtsys.initialize(target_context)
        with suppress(OSError):
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError:
            _warn_once()

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # numba watches only the kernel's own file, and would run stale code after an update to a step or a constant.
        names = self._py_func.__globals__
        constants = tuple(value for value in names.values() if type(value) in (int, float))
        return super()._index_key(sig, codegen), _checksum_of_steps(Path(names["__file__"]).parent), constants


@cache
def _checksum_of_steps(folder: Path) -> int:
    """Of the files with steps that a kernel in this folder can call: those beside it, and those of this package."""
    sources = map(Path.read_bytes, sorted({*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")}))
    return zlib.crc32(b"".join(source for source in sources if b"\n@step" in source or b"\n@inlined" in source))


def _private_temporary_folder() -> Path | None:
    """The cache holds code, so a folder that another user made or can write is not used."""
    with suppress(OSError, AttributeError):  # Windows has no user ids
        folder = Path(tempfile.gettempdir(), f"kg_sentiment-{os.getuid()}")
        folder.mkdir(_OWNER_ONLY, exist_ok=True)
        status = folder.lstat()
        if status.st_uid == os.getuid() and status.st_mode & 0o777 == _OWNER_ONLY:
            return folder
    return None


@cache
def _warn_once() -> None:
    logger.warning("Compiled code cannot be saved, so each run compiles it. Set NUMBA_CACHE_DIR to a writable folder.")
