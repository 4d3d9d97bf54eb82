import logging
from pathlib import Path

import click

from kg_sentiment.cli.file_guard import check_output_files
from kg_sentiment.cli.graph_options import GraphChoice, graph_options
from kg_sentiment.cli.link_options import LinkChoice, link_options
from kg_sentiment.cli.post_options import posts_argument, text_column_option

logger = logging.getLogger(__name__)

_SHOWN_NAMES = 10


@click.command()
@posts_argument
@click.option("--out", metavar="FILE", help="JSON Lines, which by default are printed. A .ttl or .nt file gets NIF.")
@click.option("--unlinked", metavar="FILE", help="Write the frequent names without a link here, as a targets file.")
@text_column_option
@link_options
@graph_options()
def link(
    posts: tuple[str, ...],
    out: str | None,
    unlinked: str | None,
    text_column: tuple[str, ...],
    link_choice: LinkChoice,
    graph_choice: GraphChoice,
) -> None:
    """Link the names in posts to entities."""
    from kg_sentiment.linking import Linker
    from kg_sentiment.linking.records import json_lines, write_lines
    from kg_sentiment.stream import stream_files
    from kg_sentiment.tables import TableWriter, read_table

    check_output_files(out, unlinked)
    if unlinked and Path(unlinked).is_file() and read_table(unlinked, ["name", "target"]).frame["target"].count():
        raise click.UsageError(f"{unlinked} has targets filled in, and would be overwritten. Choose another name.")
    stream = stream_files(posts, text_column)
    unlinked_writer = TableWriter(unlinked) if unlinked else None
    with graph_choice.open(posts[0]) as graph:
        linker = Linker(graph, cache=graph_choice.settings["cache"], **link_choice.settings)
        linker.require_sources()
        links = linker.link_corpus(stream, only_linked=True)
    if out and Path(out).suffix.lower() in (".ttl", ".nt"):
        from kg_sentiment.integrations.nif import write_links_as_nif

        write_links_as_nif(stream, links, Path(out))
    else:
        write_lines(stream.map(lambda chunk: json_lines(links, chunk.corpus), "Linking"), out)
    if unlinked_writer:
        with unlinked_writer as writer:
            writer.write(links.unlinked)
    elif len(links.unlinked):
        names = ", ".join(f"{name} ({uses})" for name, _, uses in links.unlinked.head(_SHOWN_NAMES).iter_rows())
        logger.info("Frequent names without a link: %s. --unlinked FILE writes them as a targets file.", names)
