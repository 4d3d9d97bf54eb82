"""The arguments and options that commands which read posts share."""

from collections.abc import Callable

import click

posts_argument = click.argument("posts", metavar="POSTS", nargs=-1, required=True)  # files, folders of files, or -
towards_column_option = click.option(
    "--towards-column", metavar="NAME", help="Score each post towards the text in this column, such as a brand."
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="A Dask scheduler, whose workers then read the posts."
)
teacher_option = click.option(
    "--teacher",
    metavar="T",
    default="auto",
    show_default=True,
    help="The model that reads a sample of the posts: auto, none, or a Hugging Face classifier's name or folder.",
)
language_option = click.option(
    "--language", metavar="TAG", help="The posts' language, such as es.  [default: the lexicon's]"
)
label_map_option = click.option(
    "--label-map", metavar="MAP", help="What unusual labels mean, such as 0=negative,1=positive,9=skip."
)
text_column_option = click.option(
    "--text-column",
    metavar="NAME",
    multiple=True,
    help="The posts' column: a name, a number from 1, or a path such as post.body. Repeat it to join several.",
)


def group_column_option(purpose: str) -> Callable:
    def only_one(context: click.Context, option: click.Parameter, names: tuple[str, ...]) -> str | None:
        if len(set(names)) > 1:
            raise click.BadParameter(f"it takes one column, and was given {', '.join(names)}. Run once for each.")
        return names[0] if names else None

    return click.option("--group-column", metavar="NAME", multiple=True, callback=only_one, help=purpose)


def lexicon_option(**overrides: object) -> Callable:
    help_text = "default, vader, afinn, a lexicon file or folder, or the output folder of adapt or induce."
    settings: dict = {"default": "default", "show_default": True, "help": help_text, **overrides}
    return click.option("--lexicon", metavar="L", **settings)
