"""Split delimited text with Python's `csv`, such that a quote which does not enclose a whole cell is text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from kg_sentiment.errors import InputError
from kg_sentiment.tables.layout import Row, is_figure
from kg_sentiment.tables.source import LONGEST_LINE

NO_SEPARATOR = "\ufffe"  # not a character, so that a line is one cell
Cells = list[str]
csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_LINE))


@dataclass(frozen=True)
class Dialect:
    separator: str = NO_SEPARATOR
    is_padded: bool = False  # a space follows each separator
    keeps_quotes: bool = False  # TSV from a program that does not quote: there "Great" is a quotation

    @classmethod
    def of(cls, head: str, separator: str) -> "Dialect":
        if separator == "\t":
            strays, escaped = re.findall(r'(?m)(?:^|\t)[^"\t\n]+"[^"\t\r\n]', head), head.count('""')
            return cls(separator, keeps_quotes=len(strays) > escaped)
        following = re.findall(rf'[{separator}]([^"\n{separator}])', re.sub(r'"[^"]*"', '""', head))
        return cls(separator, is_padded=set(following[:100]) == {" "})

    def rows(self, text: str) -> list[Row]:
        """The rows that are not blank, nor the line that tells Excel the separator, nor a code fence."""
        batches = self.split([re.sub(r'\A("?sep=."?|```\w*)', "", text).rstrip("\r\n").removesuffix("\n```")])
        return [row for lines, rows in batches for row in map(Row, lines, rows) if "".join(row.cells).strip()]

    def split(
        self, blocks: Iterable[str], line: int = 1, name: str = "", is_cut: bool = False
    ) -> Iterator[tuple[list[int], list[Cells]]]:
        """For each block of whole lines, the line on which each row starts, and the rows. If `is_cut`, more follow."""
        unclosed = ""
        for block in chain(blocks, [""]):
            if len(unclosed) > (0 if is_cut and not block else LONGEST_LINE):
                raise InputError(f"{name}, line {line}: a quote is still open after {len(unclosed):,} characters.")
            if unclosed and block and '"' not in block:
                unclosed += block
                continue
            lines = io.StringIO(unclosed + block, newline="\n").readlines()
            starts, rows, done = [], [], 0
            while done < len(lines):
                first, rest = done, islice(lines, done, None)
                reader = csv.reader(rest, delimiter=self.separator, skipinitialspace=self.is_padded, strict=True)
                try:
                    for cells in reader:
                        end = first + reader.line_num
                        if end > done + 1 and self._are_whole_rows(lines[done:end], len(cells)):
                            raise csv.Error
                        if self.keeps_quotes and end == done + 1 and lines[done].count("\t") < len(cells):
                            cells = lines[done].rstrip("\r\n").split("\t")
                        starts.append(line + done)
                        rows.append(cells)
                        done = end
                except csv.Error as error:
                    if block and "end of data" in str(error):
                        break  # the next block may close the quote
                    starts.append(line + done)
                    rows.append(self._cells_with_stray_quotes(lines[done]))
                    done += 1
            yield starts, rows
            line, unclosed = line + done, "".join(lines[done:])

    def _cells_with_stray_quotes(self, line: str) -> Cells:
        mark, line = re.escape(self.separator), self.separator + line.rstrip("\r\n")
        cells = re.findall(rf'{mark}(?:"((?:[^"]|"")*+)"(?={mark}|$)|([^{mark}]*))', line)
        return [quoted.replace('""', '"') or plain for quoted, plain in cells]

    def _are_whole_rows(self, lines: list[str], width: int) -> bool:
        """Whether a cell of several lines is really two stray quotes, with the ends of complete rows between them."""
        # In prose, a comma is followed by a space or sets off thousands.
        mark = r",(?! |(?<=\d,)\d{3}\b)" if self.separator == "," else re.escape(self.separator)
        rows = [re.split(mark, line) for line in lines if line.strip()]
        if width < 2 or any(len(row) != width for row in rows):
            return False
        if is_figure(rows[0][0]):  # rows open with an id, and the lines of a post do not
            return all(is_figure(row[0]) for row in rows)
        return self.separator == "\t" or len(rows) * (width - 1) > 2
