"""The index's arrays, and the folder that holds them."""

import hashlib
import json
import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any, Self

import numpy as np
import xxhash

from kg_sentiment.errors import InputError
from kg_sentiment.graph.adjacency import SparseRows
from kg_sentiment.graph.index.strings import StringTable, read_only
from kg_sentiment.output_folder import OutputFolder, all_of

FORMAT_VERSION = 2
MANIFEST = "index.json"

# An edge's tag is its predicate's number times EDGE_KINDS, plus these flags.
EDGE_KINDS = 4
INCOMING = 1
OFF_PATH = 2  # a self-loop, or an end that is a Category, Template or File page

_PARTS: dict[str, Any] = {
    "nodes": StringTable,
    "names": StringTable,
    "edges": SparseRows,
    "named": SparseRows,
    "labels": SparseRows,
}


def index_folder(path: Path, inputs: Collection[Path] = ()) -> OutputFolder:
    names = (MANIFEST, *(f"{name}-{array}.npy" for name, kind in _PARTS.items() for array in kind._fields))
    return OutputFolder(path, "index", names, all_of(*names), inputs)


def label_rows(named: SparseRows, n_nodes: int) -> SparseRows:
    """Turn each name's nodes into each node's labels."""
    names, is_label = (
        np.repeat(np.arange(len(named.starts) - 1, dtype=np.int32), np.diff(named.starts)),
        named.tags % 2 == 0,
    )
    return SparseRows.of(named.columns[is_label], names[is_label], named.tags[is_label] // 2, n_nodes)


def count_triples(edges: SparseRows, n_predicates: int) -> list[int]:
    by_tag = np.bincount(edges.tags, minlength=n_predicates * EDGE_KINDS)
    return (by_tag[::EDGE_KINDS] + by_tag[OFF_PATH::EDGE_KINDS]).tolist()


@dataclass
class Index:
    """Every triple between IRIs, and every label and alias. Which of them count is decided when they are asked for.

    Attributes:
        edges: For each node, its neighbours in both directions.
        named: For each name, its nodes. The tag is twice the language's number, plus 1 for an alias.
        labels: For each node, its labels, tagged with the language's number.
        metadata: The `predicates` and `languages` in the order of their numbers, each predicate's number of `triples`,
            the `name_predicates` that were found, the user's `schema`,
            the `lines` that were read, and the `fingerprint`.
    """

    nodes: StringTable
    names: StringTable
    edges: SparseRows
    named: SparseRows
    labels: SparseRows
    metadata: dict[str, Any]
    folder: Path | None = None

    def __post_init__(self) -> None:
        for name, kind in _PARTS.items():
            setattr(self, name, kind(*map(read_only, getattr(self, name))))
        if self.folder is None:
            self.metadata["fingerprint"] = self._fingerprint()

    def save(self, folder: str | os.PathLike[str]) -> None:
        with index_folder(Path(folder)).replacing() as staging:
            for name, array in self._arrays().items():
                np.save(staging / f"{name}.npy", array)
            manifest = {
                "format": FORMAT_VERSION,
                "lengths": self._lengths(),
                "checksum": self._checksum(),
                **self.metadata,
            }
            (staging / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Map the arrays into memory, once they are known to be whole: compiled code trusts their every value."""
        cure = f"Build it with: kg-sentiment index FILE... --out {folder}"
        if not (folder / MANIFEST).exists():
            raise InputError(f"The folder {folder} is no index: it has no {MANIFEST}. {cure}")
        try:
            metadata = json.loads((folder / MANIFEST).read_bytes())
            version, lengths, checksum = (
                metadata.pop("format"),
                metadata.pop("lengths", None),
                metadata.pop("checksum", None),
            )
            if version in (1, FORMAT_VERSION):
                parts = {
                    name: kind(*(np.load(folder / f"{name}-{array}.npy", mmap_mode="r") for array in kind._fields))
                    for name, kind in _PARTS.items()
                }
                index = cls(**parts, metadata=metadata, folder=folder.resolve())
                if index._lengths() != lengths:
                    raise ValueError("its files do not belong together")
                if not (index._is_consistent() if version == 1 else index._checksum() == checksum):
                    raise ValueError("its content has changed since it was written")
                return index
        except (
            FileNotFoundError,
            EOFError,
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            SyntaxError,
            TokenError,
        ) as error:
            raise InputError(f"The index {folder} is damaged ({error}). {cure}") from error
        raise InputError(
            f"The index {folder} has format {version}, and this kg-sentiment reads up to format {FORMAT_VERSION}. "
            f"Upgrade, or start anew. {cure}"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        if self.folder is not None:
            return Index.load, (self.folder,)
        return Index, (*(getattr(self, name) for name in _PARTS), self.metadata)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it never changes

    def _fingerprint(self) -> str:
        """Name the content in caches."""
        digest = hashlib.sha256(json.dumps([self.metadata["predicates"], self.metadata["languages"]]).encode())
        for array in (self.nodes.text, self.names.text, *self.edges, *self.named):
            digest.update(array.data)
        return digest.hexdigest()[:20]

    def _checksum(self) -> str:
        digest = xxhash.xxh3_128(json.dumps(self.metadata, sort_keys=True).encode())
        for array in self._arrays().values():
            digest.update(array.dtype.str.encode())
            digest.update(array.data)
        return digest.hexdigest()

    def _is_consistent(self) -> bool:
        """Check a format 1, which has no checksum: what its fingerprint leaves out must follow from what it covers."""
        dtypes = {"text": np.uint8, "starts": np.int64}
        if any(array.dtype != dtypes.get(name.split("-")[1], np.int32) for name, array in self._arrays().items()):
            return False
        if self._fingerprint() != self.metadata["fingerprint"] or not (
            self.nodes.is_consistent() and self.names.is_consistent()
        ):
            return False
        labels = label_rows(self.named, self.nodes.size)
        return all(map(np.array_equal, labels, self.labels)) and self.metadata["triples"] == count_triples(
            self.edges, len(self.metadata["predicates"])
        )

    def _arrays(self) -> dict[str, np.ndarray]:
        return {f"{name}-{key}": array for name in _PARTS for key, array in getattr(self, name)._asdict().items()}

    def _lengths(self) -> dict[str, int]:
        return {name: len(array) for name, array in self._arrays().items()}
