"""Posts from several files, as `LexiconInducer.fit` takes them."""

import os
from collections.abc import Iterable, Iterator

from kg_sentiment.errors import InputError
from kg_sentiment.tables import find_column, open_posts


def read_posts(
    paths: Iterable[str | os.PathLike[str]], text_column: str | None = None, label_column: str | None = None
) -> tuple[Iterator[str | None], list[object] | None]:
    """The texts, read as they are needed, and their labels if a column is named.

    Files that lack that column add unlabelled posts, which still improve the word space.
    """
    files = [open_posts(path, text_column) for path in paths]
    texts = (text for file in files for chunk in file.chunks() for text in chunk[file.text_column].to_list())
    if label_column is None:
        return texts, None
    labels: list[object] = []
    misses = []
    for file in files:
        try:
            column = find_column(file.columns, label_column, file.name)
        except InputError as miss:
            column = None
            misses.append(miss)
        for chunk in file.chunks():
            labels += chunk[column].to_list() if column else [None] * chunk.height
    if len(misses) == len(files):
        raise misses[0]
    return texts, labels
