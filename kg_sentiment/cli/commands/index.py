import logging
from pathlib import Path

import click

from kg_sentiment.cli.file_guard import input_files
from kg_sentiment.cli.graph_options import schema_option

logger = logging.getLogger(__name__)

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--out", required=True, type=_FOLDER, help="The index folder.")
@schema_option
@click.option("--language", metavar="TAG", default="en", show_default=True, help="Which DBpedia to download.")
@click.option("--mirror", metavar="URL", help="Download DBpedia from here, where its files have the same paths.")
@click.option("--downloads", type=_FOLDER, help="Keep downloaded files in this folder, for another build.")
def index(
    files: tuple[str, ...],
    out: Path,
    graph_schema: Path | None,
    language: str,
    mirror: str | None,
    downloads: Path | None,
) -> None:
    """Turn RDF files or DBpedia dumps into an embedded graph.

    Each FILE is a path or a URL, and may be compressed (gzip, bzip2, xz). Malformed lines are skipped and counted.
    The word dbpedia stands for DBpedia's published dumps. A download that is stopped goes on in the next run.
    """
    from kg_sentiment.graph import GraphSchema
    from kg_sentiment.graph.index.build import build_index
    from kg_sentiment.graph.index.dbpedia import dump_urls
    from kg_sentiment.graph.index.store import index_folder

    is_optional: dict[str, bool] = {}
    for file in files:
        is_optional |= dump_urls(language, mirror) if file == "dbpedia" and not Path(file).is_file() else {file: False}
    if (mirror or language != "en") and is_optional.keys() == set(files):
        raise click.UsageError("--mirror and --language apply to DBpedia's dumps. Give the word dbpedia as a FILE.")
    index_folder(out, input_files()).check()
    schema = GraphSchema.read(graph_schema) if graph_schema else None
    built = build_index(is_optional, schema, downloads, optional=[url for url in is_optional if is_optional[url]])
    built.save(out)
    lines = built.metadata["lines"]
    logger.info(
        f"Read {lines['triples']:,} triples and skipped {lines['malformed']:,} malformed lines. "
        f"The index has {built.nodes.size:,} nodes and {built.names.size:,} names. Use it with --graph {out}"
    )
