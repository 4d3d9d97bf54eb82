"""Split delimited text into rows, leniently: a quote that does not enclose a whole cell is text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from kg_sentiment.tables.layout import Row, is_figure

_QUOTED = r'"(?:[^"]++|"")*+"'
_UNCLOSED = re.compile(r'"(?:[^"]++|"")*+\Z')
# A code fence that was copied along, or the line that tells Excel the separator.
_NO_ROW = re.compile(r'```\w*|"?sep=."?')


@dataclass(frozen=True)
class Dialect:
    """How a file's cells are set apart.

    With no `separator`, a line is one cell. `is_padded` means that a space follows each separator.
    `keeps_quotes` is for TSV from a program that does not quote: there `"Great"` is a quotation.
    """

    separator: str = ""
    is_padded: bool = False
    keeps_quotes: bool = False

    @cached_property
    def _cell(self) -> re.Pattern[str]:
        separator = re.escape(self.separator)
        end = rf"\r*\n|{separator}{' ?' if self.is_padded else ''}" if separator else r"\r*\n"
        return re.compile(rf"(?:({_QUOTED})|([^{separator}\n]*+))({end})")

    def split(self, text: str, line: int, width: int = 0, is_last: bool = True) -> Iterator[tuple[Row, int]]:
        """Yield each row of `text`, which ends with a line feed, and the offset at which it ends.

        Unless `is_last`, stop before a row whose quoted cell may close in the text to come.
        """
        position = 0
        while position < len(text):
            end = text.index("\n", position) + 1
            first_line = text[position:end].rstrip("\r\n")
            if '"' in first_line or self.is_padded:
                quoted_row = self._quoted_row(text, position, is_last)
                if quoted_row is None:
                    return
                cells, row_end = quoted_row
                if row_end > end and self._swallows_rows(text[position:row_end], width):
                    cells = self._plain_cells(first_line)
                else:
                    end = row_end
            else:
                cells = self._plain_cells(first_line)
            yield Row(line, [] if self._is_blank(cells, first_line) else cells), end
            line += text.count("\n", position, end)
            position = end

    def _plain_cells(self, line: str) -> list[str]:
        return line.split(self.separator) if self.separator else [line]

    def _quoted_row(self, text: str, position: int, is_last: bool) -> tuple[list[str], int] | None:
        cells = []
        while match := self._cell.match(text, position):
            quoted, plain, end = match.groups()
            is_last_cell = end.endswith("\n")
            if quoted is None:
                if not is_last and _UNCLOSED.match(text, position):
                    return None
                cells.append(plain.rstrip("\r") if is_last_cell else plain)
            elif self.keeps_quotes and "\n" not in quoted and self.separator not in quoted:
                cells.append(quoted)
            else:
                cells.append(quoted[1:-1].replace('""', '"'))
            position = match.end()
            if is_last_cell:
                break
        return cells, position

    def _swallows_rows(self, lines: str, width: int) -> bool:
        """Whether a quoted cell is really two stray quotes, with the ends of complete TSV rows between them."""
        rows = [line.split("\t") for line in lines.split("\n") if line.strip()]
        if self.separator != "\t" or any(len(row) != width for row in rows):
            return False
        # Where rows open with an id, indented lines within a post do not.
        return not is_figure(rows[0][0]) or all(is_figure(row[0]) for row in rows)

    def _is_blank(self, cells: list[str], line: str) -> bool:
        if len(line) < 20 and _NO_ROW.fullmatch(line):
            return True
        # A lone "" is how a one-column file holds a missing value.
        return not line.strip() if len(cells) == 1 else not "".join(cells).strip()

    def regular_rows(self, width: int) -> str:
        """A Polars pattern for the leading rows that have `width` cells and that any CSV parser reads as we do."""
        separator = re.escape(self.separator)
        if not separator:
            return r'\A(?:(?:[ \t]*(?:[^\s",`]|``?[^`",\r\n])[^",\r\n]*|"(?:[^"]|"")*")\r?\n)*'
        if self.keeps_quotes:
            cell = r'(?:[^"\t\r\n][^\t\r\n]*|"(?:[^"\t\r\n]|"")*"(?:[^"\t\r\n][^\t\r\n]*)?)?'
        else:
            inside = r'[^"\t]' if self.separator == "\t" else '[^"]'
            cell = rf'(?:[^"{separator}\r\n]*|"(?:{inside}|"")*")'
        return rf"\A(?:{cell}(?:{separator}{cell}){{{width - 1}}}(?:{separator})*\r?\n)*"
