"""Tell from the first rows of a sheet or text file where its table starts, and whether that row is a header."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from kg_sentiment.tables.columns import distinct_names

_MOST_TITLE_ROWS, _MOST_DETAIL_ROWS = 200, 10
_FIGURE_SHARE = 0.8
_COMMENT = re.compile(r"#(?!\w|$)|//|;")
_NUMBER_OR_DATE = re.compile(r"[+\-−]?[.,]?\d[\d.,:/+\-eETZ ]*")

IsKnownName = Callable[[str], bool]


class Row(NamedTuple):
    """A row that is not blank, and the line on which it starts."""

    line: int
    cells: Sequence[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    @property
    def extent(self) -> int:
        """The number of cells, less any empty ones at the end."""
        return max((position for position, cell in enumerate(self.cells, 1) if cell.strip()), default=0)

    def cell(self, position: int) -> str:
        return self.cells[position].strip() if position < len(self.cells) else ""


@dataclass(frozen=True)
class Layout:
    """`body` is the sample's data rows. `is_named` says that the header holds a name that the caller looks for."""

    columns: list[str]
    first_line: int
    body: list[Row]
    header: Row | None = None
    is_named: bool = False
    notes: list[str] = field(default_factory=list)


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, a date or a time."""
    return _NUMBER_OR_DATE.fullmatch(cell.strip()) is not None


def find_layout(rows: list[Row], is_known_name: IsKnownName) -> Layout:
    """Skip the titles and comments above a table. A row that may be data is never taken for either, or for a header."""
    if not rows:
        return Layout([], 1, [])
    top, usual = range(min(len(rows), _MOST_TITLE_ROWS)), median_high(row.filled for row in rows)
    named = [i for i in top if any(map(is_known_name, rows[i].cells)) and _can_head(rows, i, is_known_name)]
    untitled = next((i for i in top if not _is_title(rows[i], usual)), 0)
    start = max(named, key=lambda i: rows[i].filled, default=untitled)
    header = rows[start] if named or _looks_like_header(rows[start], rows[start + 1 :]) else None
    if not header and not (start and _is_set_apart(rows, start)):  # with no header to confirm it, a sparse row is data
        start = next(i for i in range(start + 1) if i == start or len(rows[i].cells) > 1)
    body, width = rows[start + bool(header) :], max(row.extent for row in rows[start:])
    names = header.cells[:width] if header else [""] * width
    if body and all(row.extent == len(names) + 1 and row.cell(0) == str(n) for n, row in enumerate(body, 1)):
        names = ["", *names]  # R writes no name above its row numbers
    notes = [f"rows above the table left out: {start}"] if start else []
    return Layout(
        distinct_names(names), body[0].line if body else rows[start].line + 1, body, header, bool(named), notes
    )


def _can_head(rows: list[Row], index: int, is_known_name: IsKnownName) -> bool:
    """Whether a row that holds a known name is the header, and not a title or a post such as "Review"."""
    row, above, below = rows[index], rows[:index], rows[index + 1 :]
    known = [position for position, cell in enumerate(row.cells) if is_known_name(cell)]
    names_recur = all(any(o.cell(i) == row.cell(i) and o.cells != row.cells for o in rows) for i in known)
    is_narrow = below and row.filled == 1 and len(row.cells) < median_high(len(other.cells) for other in below)
    if is_narrow or (index and names_recur) or (heads_figures := _heads_figures(row, below)) is False:
        return False
    widest_above = max((other.filled for other in above if not _COMMENT.match(other.cells[0])), default=0)
    if widest_above > 1 and not any(len(other.cells) >= len(row.cells) for other in below):
        return False  # a post that unquoted commas have split
    if widest_above < row.filled and not (widest_above > 1 and any(map(is_figure, row.cells))):
        return True
    # A title, or details such as "Exported,Monday", can be as wide as a narrow table.
    return index <= _MOST_DETAIL_ROWS and (_is_set_apart(rows, index) or bool(heads_figures))


def _is_set_apart(rows: list[Row], index: int) -> bool:
    """Whether a blank row stands above this one, in a file that does not put one between all rows."""
    gaps = [
        row.line - above.line - "".join(above.cells).count("\n") > 1 for above, row in pairwise(rows[index - 1 :][:3])
    ]
    return gaps[:1] == [True] and gaps[1:] != [True]


def _is_title(row: Row, usual_filled: int) -> bool:
    is_odd = row.filled * 2 <= usual_filled or (bool(_COMMENT.match(row.cells[0])) and row.filled != usual_filled)
    return is_odd and usual_filled > 1 and not is_figure(row.cells[0])


def _heads_figures(row: Row, below: list[Row]) -> bool | None:
    """Whether the row has a word above a column of figures. None if it has nothing above any."""
    columns = ([cell for other in below[:50] if (cell := other.cell(i))] for i in range(len(row.cells)))
    tops = [row.cell(i) for i, cells in enumerate(columns) if sum(map(is_figure, cells)) > _FIGURE_SHARE * len(cells)]
    return not all(map(is_figure, filter(None, tops))) if any(tops) else None


def _looks_like_header(row: Row, below: list[Row]) -> bool:
    if len(row.cells) < 2 or not below or any(map(is_figure, row.cells)):
        return False
    columns = [[other.cell(position) for other in below] for position in range(len(row.cells))]
    is_new = not any(cell.strip() and cell.strip() in column for cell, column in zip(row.cells, columns, strict=True))
    is_bare_names = is_new and all(re.fullmatch(r"[\w.\-]*", cell.strip()) for cell in row.cells)
    has_prose = any(median_high(len(cell.split()) for cell in column) >= 3 for column in columns)
    return _heads_figures(row, below) or (is_bare_names and has_prose)
