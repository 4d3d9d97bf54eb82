"""How the corpus writes its entities, and the lexicon entries that keep those names from scoring."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from kg_sentiment.counts import Counts
from kg_sentiment.lexicon.entries import Entry, Kind
from kg_sentiment.linking import Entity, Mentions
from kg_sentiment.linking.surface_forms import SurfaceForms
from kg_sentiment.linking.words import CONTENT, word_facts
from kg_sentiment.text import Corpus, tokenize
from kg_sentiment.text.scanner import CAPITALISED

_UNITS = 10_000  # confidences add up as whole numbers, so that the order of the chunks cannot matter
_SURE, _VERY_SURE = 0.5, 0.7
_NAME_SHARE = 0.5


def count_surfaces(corpus: Corpus, mentions: Mentions) -> Counts:
    """Count each way in which a chunk writes each entity. Counts of chunks merge with `+`."""
    rows = pl.DataFrame(
        {
            "entity": mentions.entities.astype(np.int32),
            "surface": SurfaceForms(corpus, mentions.posts, mentions.starts, mentions.ends)
            .texts()
            .str.replace_all(r"\s+", " "),
            "count": np.ones(len(mentions), np.int64),
            "confidence": np.rint(mentions.confidences * _UNITS).astype(np.int64),
        }
    )
    return Counts.of(rows, "entity", "surface")


def name_entries(surfaces: Counts, entities: Sequence[Entity]) -> list[Entry]:
    """An entry with a score of 0 for each safe way of writing a person, organisation, place, product or work.

    A false name would silence a real opinion. So everyday words need their capitals and a very sure link, and one
    alone ("Great", "Love") is a name only if the user pinned it.
    """
    is_name = pl.Series([entity.is_name for entity in entities], dtype=pl.Boolean)
    rows = surfaces.total().with_columns(pl.col("confidence") / _UNITS / pl.col("count"))
    rows = rows.filter(is_name.gather(rows["entity"]), pl.col("confidence") >= _SURE)
    rows = rows.sort("surface", "count", "entity", descending=[False, True, False])
    rows = rows.unique("surface", keep="first", maintain_order=True)

    corpus = tokenize(rows["surface"].to_list())
    facts = word_facts(corpus)
    is_word = facts.roles[corpus.ids] & CONTENT > 0

    def words_with(condition: np.ndarray) -> np.ndarray:
        return np.bincount(corpus.posts[is_word & condition], minlength=len(rows))

    words, confidence = words_with(is_word), rows["confidence"].to_numpy()
    has_capitals = words_with(corpus.marks & CAPITALISED > 0) == words
    titles = {entity.label.lower() for entity in entities if entity.label.istitle() and " " in entity.label}
    is_title = rows["surface"].str.to_lowercase().is_in(sorted(titles)).to_numpy()
    # A word that the English list lacks may be a rare opinion ("Displeased" is also a record label), or not English.
    is_proven = (confidence >= _VERY_SURE) & (has_capitals | is_title) & ((words > 1) | (rows["count"].to_numpy() > 1))
    is_name_word = (facts.shares[corpus.ids] >= _NAME_SHARE) & (facts.is_listed[corpus.ids] | is_proven[corpus.posts])
    has_name_word = words_with(is_name_word) > 0
    is_tag, is_own_word = (rows["surface"].str.contains(form).to_numpy() for form in ("^#", r"^@|^\p{Ll}\p{Lu}\p{Ll}"))
    is_phrase = (words > 1) & (has_capitals | is_tag) & (confidence >= _VERY_SURE)
    is_safe = has_name_word | is_own_word | is_phrase | (has_capitals & (confidence == 1))
    return [
        Entry(surface, 0.0, Kind.NAME, details={"iri": entities[entity].iri})
        for surface, entity in rows.filter(is_safe).select("surface", "entity").iter_rows()
    ]
