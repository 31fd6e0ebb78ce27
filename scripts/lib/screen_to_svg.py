"""Turns `tmux capture-pane -e` on standard input into SVG. Its argument is the terminal's width.

Each character is taken to fill one cell.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape

CELL, ROW, MARGIN = 8.4, 20, 16
PAPER, INK = "#1c2128", "#d8dee6"
COLOURS = {31: "#f47067", 32: "#57ab5a", 33: "#daaa3f", 39: INK}
PIECE = re.compile(r"\x1b\[([0-9;]*)m|(█+|░+|[^\x1b█░]+)")


@dataclass(frozen=True)
class Style:
    colour: str = INK
    bold: bool = False
    faint: bool = False

    def after(self, code: int) -> "Style":
        if code == 0:
            return Style()
        if code in COLOURS:
            return replace(self, colour=COLOURS[code])
        return replace(self, bold=self.bold or code == 1, faint=self.faint or code == 2)


def draw(text: str, column: int, row: int, style: Style) -> str:
    """Bars become rectangles, since fonts leave gaps between block characters."""
    x, y, width = MARGIN + column * CELL, MARGIN + row * ROW, len(text) * CELL
    if text[0] in "█░":
        opacity = 1 if text[0] == "█" else 0.15
        return f'<rect x="{x:.1f}" y="{y + 3}" width="{width:.1f}" height="14" fill="{style.colour}" opacity="{opacity}"/>'
    looks = ' font-weight="bold"' * style.bold + ' opacity="0.6"' * style.faint
    return (
        f'<text x="{x:.1f}" y="{y + 15}" textLength="{width:.1f}" fill="{style.colour}"{looks}'
        f' xml:space="preserve">{escape(text)}</text>'
    )


def shapes(lines: list[str]) -> Iterator[str]:
    style = Style()
    for row, line in enumerate(lines):
        column = 0
        for codes, text in PIECE.findall(line):
            if text.strip():
                yield draw(text, column, row, style)
            elif not text:
                for code in codes.split(";"):
                    style = style.after(int(code or 0))
            column += len(text)


def main() -> None:
    lines = sys.stdin.read().rstrip().split("\n")
    width, height = round(int(sys.argv[1]) * CELL) + 2 * MARGIN, len(lines) * ROW + 2 * MARGIN
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"')
    print(' font-family="ui-monospace, Menlo, Consolas, monospace" font-size="14">')
    print(f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>', *shapes(lines), "</svg>", sep="\n")


if __name__ == "__main__":
    main()
