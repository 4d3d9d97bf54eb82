import logging
from pathlib import Path

import click

from kg_sentiment.cli.file_guard import check_output_files
from kg_sentiment.cli.graph_options import cache_option

logger = logging.getLogger(__name__)


@click.group()
def cache() -> None:
    """List, export, import or clear what graphs have answered, by dataset.

    A dataset is a corpus, named after its file unless a run says --dataset.
    """


@cache.command("list")
@cache_option
def list_(cache: Path | None) -> None:
    """Show what each dataset used, as CSV."""
    import polars as pl

    from kg_sentiment.graph.cache import Cache
    from kg_sentiment.graph.cache_admin import DatasetUsage, list_usage
    from kg_sentiment.tables import write_table

    store = Cache(cache)
    usage = list_usage(store)
    logger.info("The cache %s %s", store.path, "holds:" if usage else "is empty.")
    write_table(pl.DataFrame(usage, list(DatasetUsage._fields), orient="row"))


@cache.command()
@click.argument("datasets", nargs=-1, required=True, metavar="DATASET...")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write.")
@cache_option
def export(datasets: tuple[str, ...], out: Path, cache: Path | None) -> None:
    """Write one file from which a run can be replayed with --offline."""
    from kg_sentiment.graph.cache import Cache
    from kg_sentiment.graph.cache_admin import export_datasets

    store = Cache(cache)
    check_output_files(out, also_read=store.path)
    logger.info(f"Wrote {export_datasets(store, datasets, out):,} entries to {out}")


@cache.command("import")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@cache_option
def import_(file: Path, cache: Path | None) -> None:
    """Add an exported file to the cache."""
    from kg_sentiment.graph.cache import Cache
    from kg_sentiment.graph.cache_admin import import_datasets

    datasets, entries = import_datasets(Cache(cache), file)
    logger.info(f"Imported {entries:,} entries of {', '.join(datasets)}")


@cache.command()
@click.argument("datasets", nargs=-1, metavar="[DATASET]...")
@click.option("--all", "is_all", is_flag=True, help="Clear every dataset.")
@cache_option
def clear(datasets: tuple[str, ...], is_all: bool, cache: Path | None) -> None:
    """Delete the entries that only these datasets used."""
    from kg_sentiment.graph.cache import Cache
    from kg_sentiment.graph.cache_admin import clear_datasets, dataset_names

    if bool(datasets) == is_all:
        raise click.UsageError("Name the datasets to clear, or pass --all.")
    store = Cache(cache)
    logger.info(f"Deleted {clear_datasets(store, datasets or dataset_names(store)):,} entries.")
