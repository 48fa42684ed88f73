"""The Markdown that agents write, as lines: headings, emphasis, lists and coloured code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from textual.content import Span

from cockpit.text.markdown import blocks
from cockpit.widgets.transcript.wrapping import Line, Mark, split_lines

_HEADING = re.compile(r"#{1,6} +")
_BULLET = re.compile(r" {0,8}(?:[-*+]|\d{1,3}[.)]) ")
_INLINE = re.compile(r"`[^`]{1,300}`|\*\*(?P<bold>[^\s*][^*]{0,300})\*\*")
_CODE = Mark("│ ", "│ ")
_INLINE_CODE = "$text-accent"
_MOST_COLOURED = 6000  # characters of a block; colouring is slow


def prose_lines(text: str, style: str = "") -> Iterator[Line]:
    for block in blocks(split_lines(text)):
        if block.opening:
            yield from _code_lines(block.lines, block.language)
        else:
            yield from (_prose_line(line, style) for line in block.lines)


def _prose_line(text: str, style: str) -> Line:
    mark = Mark()
    if heading := _HEADING.match(text):
        text, style = text[heading.end() :], f"bold {style}"
    elif bullet := _BULLET.match(text):
        text, mark = text[bullet.end() :], Mark(bullet[0], " " * bullet.end())
    spans: list[Span] = []
    removed = 0

    def restyle(found: re.Match[str]) -> str:
        nonlocal removed
        shown, start = found["bold"] or found[0], found.start() - removed
        spans.append(Span(start, start + len(shown), "bold" if found["bold"] else _INLINE_CODE))
        removed += len(found[0]) - len(shown)
        return shown

    return Line(_INLINE.sub(restyle, text), style, mark, spans)


def _code_lines(code: list[str], language: str) -> list[Line]:
    text = "\n".join(code)
    if language and len(text) <= _MOST_COLOURED:
        return _coloured(text, language)
    return [Line(line, mark=_CODE, is_code=True) for line in code]


@lru_cache(maxsize=32)
def _coloured(code: str, language: str) -> list[Line]:
    from textual.highlight import highlight

    lines = highlight(code, language=language).split("\n", allow_blank=True)
    return [Line(line.plain, "", _CODE, line.spans, is_code=True) for line in lines]
