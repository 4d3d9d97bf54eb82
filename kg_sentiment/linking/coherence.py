"""What the rest of a corpus says for each candidate: its other names, its type, its neighbours and its words.

Every measure leaves out the name's own spellings, so that a frequent name cannot vote for itself.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from scipy import sparse

from kg_sentiment.linking.spellings import Route, by_route
from kg_sentiment.linking.words import NAME_WORD_SHARE

COHERENCE_COLUMNS = (
    "support", "full_support", "sibling_confidence", "subtype_share", "family_share", "near_subtype", "near_family",
    "corpus_adjacency", "corpus_overlap", "near_adjacency", "near_overlap",
)  # fmt: skip
_LEAST_CONFIDENCE = 0.1  # a less likely reading says nothing of the corpus
_PRIOR_WEIGHT = 3  # of unknown entities, among which a small corpus's shares are diluted
_HUB_SHARERS = 40  # a node beside more of the candidates than this, such as a country, relates none of them


class Neighbourhoods:
    """The graph around some of the entities, by which any two of them are related."""

    def __init__(self, iris: pl.Series, neighbours: Mapping[str, Sequence[str]]) -> None:
        size = len(iris)
        edges = pl.DataFrame(
            {"iri": list(neighbours), "node": list(map(list, neighbours.values()))},
            {"iri": pl.String, "node": pl.List(pl.String)},
        )
        edges = edges.explode("node").drop_nulls()
        nodes = pl.Enum(pl.concat([iris, edges["node"]]).unique(maintain_order=True))
        cells = tuple(edges.select(pl.all().cast(nodes).to_physical().cast(pl.Int32)).to_numpy().T)
        around = sparse.csr_array((np.ones(len(edges)), cells), (size, max(len(nodes.categories), size)))
        self.adjacency = (around[:, :size] + around[:, :size].T).sign().tocsr()
        # Adamic and Adar's index: a shared neighbour counts the more, the fewer others share it.
        sharers = around.sum(axis=0)
        weighted = around.multiply((sharers <= _HUB_SHARERS) / np.log2(np.maximum(sharers, 2))).tocsr()
        weighted.eliminate_zeros()
        overlap = (weighted @ around.T).tocsr()
        overlap = overlap - sparse.diags_array(overlap.diagonal())
        norms = sparse.diags_array(1 / np.sqrt(around.sum(axis=1) + _PRIOR_WEIGHT))
        self.overlap = (norms @ overlap @ norms).tocsr()


def with_coherence(rows: pl.DataFrame, near: sparse.csr_array, related: Neighbourhoods) -> pl.DataFrame:
    """Set `COHERENCE_COLUMNS`, given each row's `confidence` so far. `near` counts the names that stand together."""
    count, confidence = pl.col("count"), pl.col("confidence") * (pl.col("confidence") >= _LEAST_CONFIDENCE)
    uses, is_full = confidence * count, by_route(Route.LABEL, Route.ALIAS, Route.RESPELLED) & (pl.col("words") > 1)
    rows = rows.with_columns(uses=uses, full_uses=uses * is_full, confidence=confidence)

    def elsewhere(column: str) -> pl.Expr:
        return (pl.col(column).sum().over("entity") - pl.col(column).sum().over("entity", "spelling_group")).clip(0)

    sibling_uses = pl.col("uses").sum().over("entity", "spelling_group") - pl.col("uses")
    rows = rows.with_columns(
        support=elsewhere("uses"),
        full_support=elsewhere("full_uses"),
        sibling_confidence=sibling_uses / (pl.col("group_count") - count + 1),
    )
    names, groups, entities = (
        rows[column].to_numpy().astype(np.int64) for column in ("name", "spelling_group", "entity")
    )
    confidences, shape = rows["confidence"].to_numpy(), (near.shape[0], related.adjacency.shape[0])
    weights = confidences * np.sqrt(rows["count"].to_numpy()) * rows["is_name"].to_numpy()
    by_group = sparse.csr_array((weights, (groups, entities)), shape)
    by_name = sparse.csr_array((confidences, (names, entities)), shape)
    by_group.eliminate_zeros()
    by_name.eliminate_zeros()
    beside = near @ by_name
    others = weights.sum() - by_group.sum(axis=1)[groups] + _PRIOR_WEIGHT
    neighbours = np.maximum(near.sum(axis=1), 1)[names]

    def sums(likeness: sparse.csr_array, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's likeness to the entities of the whole corpus, and to those beside its name."""
        own = by_group @ likeness
        return (own.sum(axis=0)[columns] - _cells(own, groups, columns)).clip(0), _cells(
            beside @ likeness, names, columns
        )

    found: dict[str, np.ndarray] = {}
    for kind in ("subtype", "family"):
        codes = rows[kind].rank("dense").fill_null(0).to_numpy().astype(np.int64)
        members = sparse.csr_array(((codes > 0) * 1.0, (entities, codes)), (shape[1], codes.max(initial=0) + 1)).sign()
        in_corpus, nearby = sums(members, codes)
        found |= {f"{kind}_share": in_corpus / others, f"near_{kind}": nearby / neighbours}
    for kind, likeness in (("adjacency", related.adjacency), ("overlap", related.overlap)):
        in_corpus, nearby = sums(likeness, entities)
        found |= {f"corpus_{kind}": in_corpus / np.sqrt(others), f"near_{kind}": nearby / np.sqrt(neighbours)}
    return rows.with_columns(**found)


def with_keyness(rows: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """Add how typical of the corpus the other words of each candidate's label are, and the word for its subtype."""
    keyness = names.filter(pl.col("words") == 1, ~pl.col("is_sign")).group_by(word="lower_text").agg(pl.max("keyness"))
    singulars = keyness.with_columns(pl.col("word").str.strip_suffix("s"))
    keyness = pl.concat([keyness, singulars]).group_by("word").max()
    words = rows.select("squashed", word=pl.col("label").str.to_lowercase().str.extract_all(r"\w{3,}")).with_row_index()
    words = words.explode("word").filter(~pl.col("squashed").str.contains(pl.col("word"), literal=True))
    found = words.join(keyness, "word", "left").fill_null(0)
    found = found.group_by("index").agg(least_keyness=pl.min("keyness"), most_keyness=pl.max("keyness"))
    rows = rows.with_row_index().join(found, "index", "left", maintain_order="left").drop("index")
    subtype_words = keyness.select(subtype_word="word", subtype_keyness="keyness")
    return rows.join(subtype_words, "subtype_word", "left", maintain_order="left")


def with_other_full_names(rows: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """Add the uses of the two-word names that end in each name, but for the candidate's own: "Jim" is not "Tom"."""
    full = names.filter(pl.col("words") == 2, ~pl.col("is_sign"), pl.col("first_share") >= NAME_WORD_SHARE)
    full = full.select(full="text", uses="alone", lower_text=pl.col("lower_text").str.extract(r"^\w+ (\w+)$"))
    others = rows.select("lower_text", "label").unique().join(full, "lower_text")
    others = others.filter(~pl.col("label").str.contains(pl.col("full"), literal=True))
    others = others.group_by("lower_text", "label").agg(other_full_uses=pl.sum("uses"))
    return rows.join(others, ["lower_text", "label"], "left", maintain_order="left")


def _cells(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.asarray(matrix[rows, columns]) if len(rows) else np.empty(0)
