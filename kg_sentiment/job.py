"""The main job, from files of posts to an output folder: link, adapt, score and report."""

import logging
from pathlib import Path

import numpy as np
import polars as pl

from kg_sentiment.adapt.links import link_for
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.pipeline import adapt
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.linking import Linker
from kg_sentiment.linking.entities import NAME, TOPIC
from kg_sentiment.output_folder import OutputFolder
from kg_sentiment.report import Report
from kg_sentiment.runs import layout
from kg_sentiment.runs.analysis import Analysis, Subject
from kg_sentiment.runs.run import Run
from kg_sentiment.stream import Stream
from kg_sentiment.themes import add_themes

logger = logging.getLogger(__name__)


def run_job(
    stream: Stream, prior: Lexicon, options: Options, linker: Linker | None, subject: Subject, folder: OutputFolder,
    labels: np.ndarray | None = None, earlier_themes: Path | None = None,
) -> Analysis:  # fmt: skip
    """Write all the outputs or none. The caller checks the links for completeness, once the folder is written."""
    stream = stream.in_language(prior.language).cached()
    links = link_for(stream, linker, options)
    if layout.THEMES not in folder.names:  # the folder's own file was passed back, and holds even if it is empty
        earlier_themes = folder.path / layout.THEMES
    adaptation = adapt(stream, prior, options, links, labels, add_themes(links, stream, linker, earlier_themes))
    with folder.replacing() as staged:
        analysis = Run(staged).save(stream, adaptation, subject, folder.names)
        Report(analysis).save(staged / layout.REPORT)
    if linker:
        _log_unlinked_share(analysis.mentions["iri"])
    return analysis


def _log_unlinked_share(iris: pl.Series) -> None:
    iris = iris.cast(pl.String)
    if len(names := iris.filter(~iris.str.starts_with(TOPIC))):
        share = names.str.starts_with(NAME).sum() / len(names)
        logger.info(f"{share:.0%} of the mentions of names found no link. {layout.UNLINKED} lists the commonest.")
