"""The `kg-sentiment` command. Each subcommand is a module of `commands` that only parses and prints."""

import atexit
import gc
import io
import logging
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from kg_sentiment import __version__
from kg_sentiment.cli import commands
from kg_sentiment.errors import KgSentimentError, SettingError

_LARGEST_KEPT_BLOCK = 31 << 20


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(import_module(f"{commands.__name__}.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SettingError as error:
            raise click.UsageError(str(error)) from error
        except KgSentimentError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly when `head` closes the pipe
        except OSError as error:
            place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error


@click.group(cls=Subcommands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="kg-sentiment")
@click.option("--quiet", "-q", is_flag=True, help="Print warnings and errors only.")
def main(quiet: bool) -> None:
    """Adapt a sentiment lexicon to your posts, score them, and see why."""
    # Imports make many lasting objects. Searching them for cycles, then and at exit, is a fifth of a short run.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    # glibc keeps as much freed memory as its largest freed block. Else each chunk's arrays would be paged in anew.
    bytes(_LARGEST_KEPT_BLOCK)
    # A thread that returns from compiled code waits this long for Python; the usual 5 ms would leave cores idle.
    sys.setswitchinterval(0.0005)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows console may have no emoji
        sys.stdout.reconfigure(errors="backslashreplace")
    logger = logging.getLogger("kg_sentiment")
    logger.handlers = [logging.StreamHandler(sys.stderr)]
    logger.setLevel(logging.WARNING if quiet else logging.INFO)
