"""Turns a screen of the app into a PNG. It needs the DejaVu Sans Mono and Noto CJK fonts.

    save_png(app, Path("shot.png"))  # inside `app.run_test()`

Each glyph is pinned to its cell, and blocks and rules are drawn as shapes, as a terminal does.
"""

from __future__ import annotations

import html
from collections.abc import Iterator
from pathlib import Path

import resvg_py
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.color import Color

WIDTH, HEIGHT, BASELINE, MARGIN = 12, 25, 19, 16  # of a cell, and around the screen, in pixels
FONT = 'font-family="DejaVu Sans Mono, Noto Sans Mono CJK KR" font-size="20"'

# Left, top, width and height, as shares of a cell.
SHAPES = {
    **{block: (0, 1 - n / 8, 1, n / 8) for n, block in enumerate("▁▂▃▄▅▆▇█", 1)},
    **{block: (0, 0, n / 8, 1) for n, block in enumerate("▏▎▍▌▋▊▉", 1)},
    "▀": (0, 0, 1, 0.5),
    "▔": (0, 0, 1, 0.125),
    "▐": (0.5, 0, 0.5, 1),
    "─": (0, 0.48, 1, 0.06),
    "━": (0, 0.44, 1, 0.16),
    "│": (0.42, 0, 0.14, 1),
}


def save_png(app: App, path: Path) -> None:
    path.write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=_svg(app))))


def visible_text(app: App) -> str:
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


def _svg(app: App) -> str:
    paper = app.screen.styles.background.with_alpha(1).hex6
    with app._context():
        strips = app.screen._compositor.render_strips()
    width, height = app.size.width * WIDTH + 2 * MARGIN, app.size.height * HEIGHT + 2 * MARGIN
    backs, fronts = [], []
    for row, strip in enumerate(strips):
        x, y = MARGIN, MARGIN + row * HEIGHT
        for segment in strip:
            ink, back = _colours(segment.style or Style(), paper)
            backs.append(_box(x, y, segment.cell_length * WIDTH, HEIGHT, back))
            fronts.extend(_glyphs(segment, x, y, ink))
            x += segment.cell_length * WIDTH
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {FONT}>'
        f'<rect width="{width}" height="{height}" rx="12" fill="{paper}"/>'
        f"{''.join(backs)}{''.join(fronts)}</svg>"
    )


def _colours(style: Style, paper: str) -> tuple[str, str]:
    ink = style.color.get_truecolor().hex if style.color else "#888888"
    back = style.bgcolor.get_truecolor().hex if style.bgcolor else paper
    if style.dim:
        ink = Color.parse(ink).blend(Color.parse(back), 0.4).hex6
    return (back, ink) if style.reverse else (ink, back)


def _glyphs(segment: Segment, x: int, y: int, ink: str) -> Iterator[str]:
    style = segment.style or Style()
    face = ' font-weight="bold"' * bool(style.bold) + ' font-style="italic"' * bool(style.italic)
    if style.underline:
        yield _box(x, y + BASELINE + 3, segment.cell_length * WIDTH, 1, ink)
    for character in segment.text:
        if shape := SHAPES.get(character):
            left, top, across, down = shape
            yield _box(x + left * WIDTH, y + top * HEIGHT, across * WIDTH, down * HEIGHT, ink)
        elif character == "░":
            yield f'<g opacity="0.4">{_box(x, y, WIDTH, HEIGHT, ink)}</g>'
        elif not character.isspace():
            place = f'x="{x + WIDTH * cell_len(character) / 2}" y="{y + BASELINE}"'
            text = html.escape(character)
            yield f'<text {place} text-anchor="middle" fill="{ink}"{face}>{text}</text>'
        x += WIDTH * cell_len(character)


def _box(x: float, y: float, width: float, height: float, fill: str) -> str:
    size = f'x="{x}" y="{y}" width="{width}" height="{height}"'
    return f'<rect {size} fill="{fill}" shape-rendering="crispEdges"/>'
