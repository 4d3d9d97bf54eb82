import logging
from pathlib import Path

import click

from kg_sentiment.cli.file_guard import check_output_files
from kg_sentiment.cli.graph_options import GraphChoice, graph_options

logger = logging.getLogger(__name__)

FORMATS = ("vader", "afinn", "sentistrength", "rdf", "graphml", "nif")
_BY_EXTENSION = {".ttl": "rdf", ".nt": "rdf", ".graphml": "graphml"}


@click.command()
@click.argument("source", metavar="L")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="Not needed for a .ttl, .nt or .graphml file.",
)
@click.option("--out", required=True, type=click.Path(path_type=Path), help="A file; for sentistrength, a folder.")
@graph_options()
def export(source: str, format_name: str | None, out: Path, graph_choice: GraphChoice) -> None:
    """Write a lexicon for another tool, a run's entities as a network, or its posts and mentions as RDF.

    L is a built-in name, a lexicon's file, or an output folder. GraphML and NIF need an output folder. With --graph,
    GraphML also holds the relations between the entities.
    """
    format_name = format_name or _BY_EXTENSION.get(out.suffix.lower())
    if format_name is None:
        raise click.UsageError(f"The name {out} does not tell the format. Give --format: {', '.join(FORMATS)}.")
    if out.is_dir() and Path(source).exists() and out.samefile(source):
        raise click.UsageError(f"The export would overwrite {out}, which is its source. Choose another --out.")
    check_output_files(out)
    if format_name == "graphml":
        _export_network(source, out, graph_choice)
    elif graph_choice.source is not None:
        raise click.UsageError("--graph serves GraphML only: the other formats hold the entities' IRIs. Leave it out.")
    elif format_name == "nif":
        from kg_sentiment.integrations.nif import write_run_as_nif

        logger.info(f"Wrote the posts and their {write_run_as_nif(source, out):,} mentions to {out}.")
    else:
        _export_lexicon(source, format_name, out)


def _export_network(folder: str, out: Path, graph_choice: GraphChoice) -> None:
    from kg_sentiment.integrations.folders import folder_network
    from kg_sentiment.integrations.network import write_graphml

    with graph_choice.open(folder) as graph:
        network = folder_network(folder, graph)
    write_graphml(network, out)
    logger.info(f"Wrote {len(network):,} entities and {network.number_of_edges():,} edges to {out}.")


def _export_lexicon(source: str, format_name: str, out: Path) -> None:
    from kg_sentiment.lexicon import Lexicon
    from kg_sentiment.lexicon.formats.export import export_lexicon

    done = export_lexicon(Lexicon.load(source), format_name, out)
    logger.info(f"Wrote {done.written:,} terms to {out}.")
    if done.left_out.total():
        reasons = ", ".join(f"{reason} {count:,}" for reason, count in done.left_out.most_common() if count)
        logger.info(f"Left out {done.left_out.total():,} that the format cannot hold: {reasons}.")
    if done.lost_settings:
        logger.warning(
            f"The format has no {' or '.join(done.lost_settings)}, so its tool will decide some posts differently."
        )
