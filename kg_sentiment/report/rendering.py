"""Templates, and the figures that they make. Every value is escaped, so a post is always text."""

import base64
import hashlib
import os
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from kg_sentiment.atomic import replacing_file


def signed(number: float, decimals: int = 2) -> str:
    """
    >>> signed(1.5), signed(-0.25), signed(-0.001)
    ('+1.50', '−0.25', '0.00')
    """
    return f"{number:+.{decimals}f}".replace("-", "−") if round(number, decimals) else f"{0:.{decimals}f}"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def clipped(text: str, most: int = 80) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _as_cell(text: str) -> str:
    """Text as a TSV file holds it."""
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


@cache
def _asset(name: str) -> Markup:
    return Markup(files(__package__).joinpath("templates", name).read_text("utf-8"))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True,
        lstrip_blocks=True, auto_reload=False, optimized=False,
    )  # fmt: skip
    environment.filters |= {
        "signed": signed,
        "counted": counted,
        "clipped": clipped,
        "cell": _as_cell,
        "number": "{:,}".format,
        "percent": "{:.0%}".format,
        "points": lambda share: signed(100 * share, 0),
        "css": "{:.2%}".format,
    }
    return environment


def macro(template: str, name: str, *arguments: Any) -> Markup:
    return getattr(_environment().get_template(f"{template}.html").module, name)(*arguments)


def document(title: str, body: Markup, scripts: tuple[str, ...] = ()) -> str:
    """A whole page, whose policy lets it run its own script and fetch nothing."""
    script = Markup("\n").join(map(_asset, scripts))
    digest = script and base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = _environment().get_template("document.html")
    return template.render(title=title, body=body, style=_asset("style.css"), script=script, digest=digest)


def write_page(page: str, path: str | os.PathLike[str]) -> None:
    with replacing_file(path) as staged:
        staged.write_bytes(page.encode(errors="replace"))


@dataclass(frozen=True, repr=False)
class Figure:
    """A chart or an explanation that shows itself in Jupyter, and needs neither scripts nor a network."""

    title: str
    body: Markup

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as an HTML page."""
        write_page(document(self.title, self._framed()), path)

    def _framed(self) -> Markup:
        return Markup('<div class="figure"><h3>{}</h3>{}</div>').format(self.title, self.body)

    def _repr_html_(self) -> str:
        # The classes keep Jupyter from reading "$5 or $10" as a formula.
        frame = Markup('<style>{}</style><div class="kgs tex2jax_ignore mathjax_ignore">{}</div>')
        return str(frame.format(_asset("style.css"), self._framed()))

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"
