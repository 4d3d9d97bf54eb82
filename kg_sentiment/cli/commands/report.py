from typing import Any

import click

from kg_sentiment.adapt.options import Options
from kg_sentiment.cli.folder_options import folder_options, out_option, run_into_folder
from kg_sentiment.cli.post_options import posts_argument


@click.command()
@posts_argument
@click.option("--lexicon", metavar="L", required=True, help="The output folder of adapt, or any other lexicon.")
@out_option
@folder_options
def report(**arguments: Any) -> None:
    """Report on later posts with a frozen lexicon, so that the figures compare.

    It writes the same files as adapt, and says when the vocabulary has drifted enough to adapt again.
    POSTS is one or more files or folders, or - for standard input.
    """
    run_into_folder(Options("none"), {}, **arguments)
