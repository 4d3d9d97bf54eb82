"""The index's arrays, and the folder that holds them."""

import hashlib
import json
import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from kg_sentiment.errors import InputError
from kg_sentiment.graph.adjacency import Rows
from kg_sentiment.graph.index.strings import Strings, read_only
from kg_sentiment.output_folder import OutputFolder, all_of

FORMAT_VERSION = 1
MANIFEST = "index.json"

# An edge's tag is its predicate's number times EDGE_KINDS, plus these flags.
EDGE_KINDS = 4
INCOMING = 1
OFF_PATH = 2  # a self-loop, or an end that is a Category, Template or File page

_PARTS: dict[str, Any] = {"nodes": Strings, "names": Strings, "edges": Rows, "named": Rows, "labels": Rows}


def index_folder(path: Path, inputs: Collection[Path] = ()) -> OutputFolder:
    names = (MANIFEST, *(f"{name}-{array}.npy" for name, kind in _PARTS.items() for array in kind._fields))
    return OutputFolder(path, "index", names, all_of(*names), inputs)


@dataclass
class Index:
    """Every triple between IRIs, and every label and alias. Which of them count is decided when they are asked for.

    Attributes:
        edges: For each node, its neighbours in both directions.
        named: For each name, its nodes. The tag is twice the language's number, plus 1 for an alias.
        labels: For each node, its labels, tagged with the language's number.
        facts: The `predicates` and `languages` in the order of their numbers, each predicate's number of `triples`,
            the `lines` that were read, and the `fingerprint`.
    """

    nodes: Strings
    names: Strings
    edges: Rows
    named: Rows
    labels: Rows
    facts: dict[str, Any]
    folder: Path | None = field(default=None)

    def __post_init__(self) -> None:
        for name, kind in _PARTS.items():
            setattr(self, name, kind(*map(read_only, getattr(self, name))))
        if "fingerprint" not in self.facts:
            digest = hashlib.sha256(json.dumps([self.facts["predicates"], self.facts["languages"]]).encode())
            for array in (self.nodes.text, self.names.text, *self.edges, *self.named):
                digest.update(array.data)
            self.facts["fingerprint"] = digest.hexdigest()[:20]

    def save(self, folder: str | os.PathLike[str]) -> None:
        with index_folder(Path(folder)).replacing() as staging:
            for name, array in self._arrays().items():
                np.save(staging / f"{name}.npy", array)
            manifest = {"format": FORMAT_VERSION, "lengths": self._lengths(), **self.facts}
            (staging / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        cure = f"Build it with: kg-sentiment index FILE... --out {folder}"
        if not (folder / MANIFEST).exists():
            raise InputError(f"The folder {folder} is no index: it has no {MANIFEST}. {cure}")
        try:
            facts = json.loads((folder / MANIFEST).read_bytes())
            version, lengths = int(facts.pop("format")), facts.pop("lengths", None)
            if version == FORMAT_VERSION:
                parts = {
                    name: kind(*(np.load(folder / f"{name}-{array}.npy", mmap_mode="r") for array in kind._fields))
                    for name, kind in _PARTS.items()
                }
                index = cls(**parts, facts=facts, folder=folder.resolve())
        except (FileNotFoundError, EOFError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"The index {folder} is damaged ({error}). {cure}") from error
        if version != FORMAT_VERSION:
            raise InputError(
                f"The index {folder} has format {version}, and this kg-sentiment reads format {FORMAT_VERSION}. "
                f"Upgrade, or start anew. {cure}"
            )
        if index._lengths() != lengths:
            raise InputError(f"The index {folder} is damaged (its files do not belong together). {cure}")
        return index

    def __reduce__(self) -> tuple[Any, ...]:
        if self.folder is not None:
            return Index.load, (self.folder,)
        return Index, (*(getattr(self, name) for name in _PARTS), self.facts)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it never changes

    def _arrays(self) -> dict[str, np.ndarray]:
        return {f"{name}-{key}": array for name in _PARTS for key, array in getattr(self, name)._asdict().items()}

    def _lengths(self) -> dict[str, int]:
        return {name: len(array) for name, array in self._arrays().items()}
