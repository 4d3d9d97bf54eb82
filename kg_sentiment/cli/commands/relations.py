import logging
from pathlib import Path

import click

from kg_sentiment.cli.file_guard import check_output_files
from kg_sentiment.cli.graph_options import GraphChoice, graph_options
from kg_sentiment.graph.settings import MAX_LENGTH

logger = logging.getLogger(__name__)

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("pairs")
@click.option("--out", type=_FILE, help="The table of counts, such as counts.tsv. By default, TSV on standard output.")
@click.option(
    "--max-length", type=click.IntRange(1, MAX_LENGTH), default=3, show_default=True, help="K, the longest path."
)
@click.option("--paths-out", type=_FILE, help="Also write each pair's most informative paths to this table.")
@click.option("--top", type=click.IntRange(min=1), default=10, show_default=True, help="Paths a pair in --paths-out.")
@click.option("--print-queries", is_flag=True, help="Print the SPARQL of each pair's 2^k patterns, and send none.")
@graph_options(required=True)
def relations(
    pairs: str,
    out: Path | None,
    max_length: int,
    paths_out: Path | None,
    top: int,
    print_queries: bool,
    graph_choice: GraphChoice,
) -> None:
    """Count the paths between pairs of entities.

    PAIRS is a table with the columns source and target, which hold IRIs, or DBpedia titles such as Barack Obama.
    """
    from kg_sentiment.graph.relations import counts_table, paths_table, read_pairs
    from kg_sentiment.tables import TableWriter, write_table

    check_output_files(out, paths_out)
    listed = read_pairs(pairs)
    with graph_choice.open(pairs) as graph:
        assert graph is not None
        if print_queries:
            for pair in dict.fromkeys(listed):
                click.echo("\n\n".join(graph.pattern_queries(*pair, max_length)) + "\n")
            return
        with TableWriter(out, ".tsv") as writer:  # refuses a bad name before the long work
            counts = graph.count_paths(listed, max_length)
            writer.write(counts_table(listed, counts))
        if paths_out:
            write_table(paths_table(graph, counts, top), paths_out)
        spent = graph.summary()
    logger.info(
        f"Counted {len(counts.exact):,} pairs, with {sum(map(sum, counts.exact.values())):,} paths, "
        f"in {spent['requests']:,} requests ({spent['bytes'] / 1e6:,.1f} MB)."
    )
    if counts.absent:
        shown = ", ".join(counts.absent[:10]) + (", …" if len(counts.absent) > 10 else "")
        logger.warning(f"Not in the graph, so without paths ({len(counts.absent):,}): {shown}{graph.cache_note()}")
    if not graph.allow_partial:
        counts.require_complete()
    elif counts.unknown:
        logger.warning(counts.describe_unknown())
