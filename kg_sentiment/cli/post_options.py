"""The arguments and options that commands which read posts share."""

from collections.abc import Callable

import click

posts_argument = click.argument("posts", metavar="POSTS", nargs=-1, required=True)  # files, folders of files, or -
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="A Dask scheduler, whose workers then read the posts."
)
label_map_option = click.option(
    "--label-map", metavar="MAP", help="What unusual labels mean, such as 0=negative,1=positive,9=skip."
)
text_column_option = click.option(
    "--text-column", metavar="NAME", help="The column that holds the posts: a name, or a number from 1."
)


def lexicon_option(**overrides: object) -> Callable:
    help_text = "default, vader, afinn, a lexicon file or folder, or the output folder of adapt or induce."
    settings: dict = {"default": "default", "show_default": True, "help": help_text, **overrides}
    return click.option("--lexicon", metavar="L", **settings)
