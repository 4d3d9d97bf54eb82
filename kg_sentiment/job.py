"""The main job, from files of posts to an output folder: link, adapt, score and report."""

import numpy as np

from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.pipeline import adapt
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.linking import Linker
from kg_sentiment.output_folder import OutputFolder
from kg_sentiment.report import Report
from kg_sentiment.runs import layout
from kg_sentiment.runs.analysis import Analysis, Subject
from kg_sentiment.runs.run import Run
from kg_sentiment.stream import Stream


def run_job(
    stream: Stream, prior: Lexicon, options: Options, linker: Linker | None, subject: Subject, folder: OutputFolder,
    labels: np.ndarray | None = None,
) -> Analysis:  # fmt: skip
    """Write all the outputs or none. The caller checks the links for completeness, once the folder is written."""
    stream = stream.in_language(prior.language)
    links = linker.link_corpus(stream, options.max_length if options.counts_paths else None) if linker else None
    adaptation = adapt(stream, prior, options, links, labels)
    with folder.replacing() as staged:
        analysis = Run(staged).save(stream, adaptation, subject, folder.names)
        Report(analysis).save(staged / layout.REPORT)
    return analysis
