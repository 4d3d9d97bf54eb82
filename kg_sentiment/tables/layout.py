"""Tell from the first rows of a sheet or text file where its table starts, and whether that row is a header."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median_high
from typing import NamedTuple

from kg_sentiment.tables.columns import distinct_names

SAMPLE_ROWS = 400
_MOST_TITLE_ROWS = 200
_NUMBER_OR_DATE = re.compile(r"[+\-−]?[.,]?\d[\d.,:/+\-eETZ ]*")

IsKnownName = Callable[[str], bool]


class Row(NamedTuple):
    """A row that is not blank, and the line on which it starts."""

    line: int
    cells: list[str]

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


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, a date or a time."""
    return _NUMBER_OR_DATE.fullmatch(cell.strip()) is not None


def find_layout(rows: Sequence[Row], is_known_name: IsKnownName) -> Layout:
    """Skip the titles and comments above a table. A row that may be data is never taken for either, or for a header."""
    if not rows:
        return Layout([], 1, [])
    top = range(min(len(rows), _MOST_TITLE_ROWS))
    named = [i for i in top if any(map(is_known_name, rows[i].cells)) and _can_head(rows, i, is_known_name)]
    if named:
        return _with_header(rows, max(named, key=lambda i: rows[i].filled), is_named=True)
    usual = median_high(row.filled for row in rows)
    start = next((i for i in top if not _is_title(rows, i, usual)), 0)
    if _looks_like_header(rows[start], rows[start + 1 :]):
        return _with_header(rows, start, is_named=False)
    # With no header to confirm it, a sparse row may be data.
    if not (start and _is_set_apart(rows, start)):
        start = next(i for i in range(start + 1) if i == start or len(rows[i].cells) > 1)
    width = max(row.extent for row in rows[start:])
    return Layout(distinct_names([""] * width), rows[start].line, list(rows[start:]))


def _with_header(rows: Sequence[Row], index: int, is_named: bool) -> Layout:
    header, body = rows[index], list(rows[index + 1 :])
    names = header.cells[: max(row.extent for row in rows[index:])]
    if body and all(row.extent == len(names) + 1 and row.cell(0) == str(n) for n, row in enumerate(body, 1)):
        names = ["", *names]  # R writes no name above its row numbers
    return Layout(distinct_names(names), body[0].line if body else header.line + 1, body, header, is_named)


def _can_head(rows: Sequence[Row], index: int, is_known_name: IsKnownName) -> bool:
    """Whether a row that holds a known name is the header, and not a title or a post such as "Review"."""
    row, above, below = rows[index], rows[:index], rows[index + 1 :]
    if below and row.filled == 1 and len(row.cells) < median_high(len(other.cells) for other in below):
        return False
    if (index and _names_recur(row, rows, is_known_name)) or _column_types_agree(row, below):
        return False
    widest_above = max((other.filled for other in above if not _is_comment(other)), default=0)
    if widest_above > 1 and not any(len(other.cells) >= len(row.cells) for other in below):
        return False  # a post that unquoted commas have split
    if widest_above < row.filled and not (widest_above > 1 and any(map(is_figure, row.cells))):
        return True
    # A title, or details such as "Exported,Monday", can be as wide as a narrow table.
    return index <= 10 and (_is_set_apart(rows, index) or _heads_figures(row, below))


def _is_set_apart(rows: Sequence[Row], index: int) -> bool:
    """Whether a blank row stands above this one, in a file that does not put one between all rows."""

    def follows_blank(i: int) -> bool:
        above = rows[i - 1]
        return not above.filled or above.line + sum(cell.count("\n") for cell in above.cells) < rows[i].line - 1

    return follows_blank(index) and not (index + 1 < len(rows) and follows_blank(index + 1))


def _names_recur(row: Row, rows: Sequence[Row], is_known_name: IsKnownName) -> bool:
    positions = [position for position, cell in enumerate(row.cells) if is_known_name(cell)]
    return all(
        any(other.cell(position) == row.cell(position) and other.cells != row.cells for other in rows)
        for position in positions
    )


def _is_comment(row: Row) -> bool:
    return re.match(r"#(?!\w)|//|;", row.cells[0]) is not None and row.cells[0] != "#"


def _is_title(rows: Sequence[Row], index: int, usual_filled: int) -> bool:
    row = rows[index]
    if usual_filled < 2 or is_figure(row.cells[0]):
        return False
    return row.filled * 2 <= usual_filled or (_is_comment(row) and row.filled != usual_filled)


def _figure_columns(rows: Sequence[Row], width: int) -> list[int]:
    columns = ([cell for row in rows[:50] if (cell := row.cell(position))] for position in range(width))
    return [
        position for position, cells in enumerate(columns) if cells and sum(map(is_figure, cells)) > 0.8 * len(cells)
    ]


def _heads_figures(row: Row, below: Sequence[Row]) -> bool:
    return any(row.cell(i) and not is_figure(row.cell(i)) for i in _figure_columns(below, len(row.cells)))


def _column_types_agree(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row has figures where the rows below do, and so reads as one of them."""
    return any(is_figure(row.cell(i)) for i in _figure_columns(below, len(row.cells))) and not _heads_figures(
        row, below
    )


def _looks_like_header(row: Row, below: Sequence[Row]) -> bool:
    if len(row.cells) < 2 or not below or any(map(is_figure, row.cells)):
        return False
    if _heads_figures(row, below):
        return True
    columns = [[other.cell(position) for other in below] for position in range(len(row.cells))]
    if any(cell.strip() and cell.strip() in column for cell, column in zip(row.cells, columns, strict=True)):
        return False
    is_bare_names = all(re.fullmatch(r"[\w.\-]*", cell.strip()) for cell in row.cells)
    return is_bare_names and any(median_high(len(cell.split()) for cell in column) >= 3 for column in columns)
