#!/usr/bin/env python3
"""Draws the first table of docs/performance.md as docs/performance.svg."""
import re
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
LABEL_WIDTH, PEER_WIDTH, MARGIN, ROW_HEIGHT = 400, 260, 30, 24
WIN, LOSS = "#0072b2", "#d55e00"


def summary(page: str) -> list[tuple[str, float]]:
    """Each row's label and ratio, from the columns work, peer and time."""
    table = re.findall(r"(?:^\|.*\n)+", page, re.M)[0]
    rows = [[cell.strip() for cell in line.replace("`", "").split("|")[1:]] for line in table.splitlines()[2:]]
    return [(f"{work} / {peer}", float(ratio)) for work, peer, ratio, *_ in rows]


def bar(row: int, label: str, ratio: float) -> str:
    top = MARGIN + row * ROW_HEIGHT
    end = LABEL_WIDTH + ratio * PEER_WIDTH
    return (f'<text x="{LABEL_WIDTH - 8}" y="{top + 13}" text-anchor="end">{escape(label)}</text>\n'
            f'<rect x="{LABEL_WIDTH}" y="{top}" width="{end - LABEL_WIDTH:.0f}" height="17" '
            f'fill="{WIN if ratio <= 1 else LOSS}"/>\n'
            f'<text x="{end - 5:.0f}" y="{top + 13}" text-anchor="end" fill="white">{ratio:.2f}</text>\n')


def chart(rows: list[tuple[str, float]]) -> str:
    longest = max(1.2, *(ratio for _, ratio in rows))
    width, height = round(LABEL_WIDTH + longest * PEER_WIDTH + MARGIN), MARGIN + len(rows) * ROW_HEIGHT + 8
    peer = LABEL_WIDTH + PEER_WIDTH
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            'font-family="sans-serif" font-size="13">\n'
            '<rect width="100%" height="100%" fill="white"/>\n'
            f'<path d="M{peer} 22V{height}" stroke="black" stroke-dasharray="4 3"/>\n'
            f'<text x="{peer}" y="16" text-anchor="middle">the peer\'s time</text>\n'
            + "".join(bar(row, label, ratio) for row, (label, ratio) in enumerate(rows)) + "</svg>\n")


if __name__ == "__main__":
    (DOCS / "performance.svg").write_text(chart(summary((DOCS / "performance.md").read_text())))
