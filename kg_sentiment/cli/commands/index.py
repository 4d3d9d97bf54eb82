import logging
from pathlib import Path

import click

from kg_sentiment.cli.file_guard import input_files

logger = logging.getLogger(__name__)


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The index folder.")
def index(files: tuple[str, ...], out: Path) -> None:
    """Turn RDF files or DBpedia dumps into an embedded graph.

    Each FILE is a path or a URL, and may be compressed (gzip, bzip2, xz). Malformed lines are skipped and counted.
    """
    from kg_sentiment.graph.index.build import build_index
    from kg_sentiment.graph.index.store import index_folder

    index_folder(out, input_files()).check()
    built = build_index(files)
    built.save(out)
    lines = built.metadata["lines"]
    logger.info(
        f"Read {lines['triples']:,} triples and skipped {lines['malformed']:,} malformed lines. "
        f"The index has {built.nodes.size:,} nodes and {built.names.size:,} names. Use it with --graph {out}"
    )
