"""Which kinds of work a brief asks for.

Only a request counts. Work that the brief forbids, puts off, quotes or speaks of as done does not.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal

from cockpit.briefs import english, korean
from cockpit.text.markdown import blocks

Work = Literal["research", "implementation"]  # one session should not mix them

_READ_CHARACTERS = 50_000  # so that the hook is quick on any input
_QUOTED = r"`[^`\n]{1,300}`|[\"“][^\"”\n]{1,200}[\"”](?!\s*\Z)|https?://\S+"
# A line that goes on in lower case was wrapped, and is not a new sentence.
_SENTENCE = r"(?:[^.!?;。\n]|[.!?](?![\s*_)]|\Z)|(?<=[a-z,])\n(?= *[a-z])){1,600}"
_HEADING = r"^(?:\s*#+ .*|.*:[\s*_]*|\s*\*\*.*\*\*\s*)$"
_NOT_NOW = (
    r"(?i)out of scope|not in scope|non-?goals?|\b(?:do not|don[’']t|never|avoid)(?:\W*$| do\b)"
    r"|future work|^\W*(?:later|follow-?ups?|done|completed|background|history)\W*$|already done"
    r"|범위 ?(?:밖|외)|제외|하지 말|금지|향후|추후|완료된|배경"
)


def first_asks(brief: str) -> dict[Work, int]:
    """The offset of the first request for each kind of work that is asked for."""
    asks: dict[Work, int] = {}
    for at, sentence in _sentences(brief[:_READ_CHARACTERS]):
        sentence = re.sub(r"\s", " ", sentence)
        found = list(english.asks(sentence))
        if not sentence.isascii():
            found += korean.asks(sentence)
        for work, offset in found:
            asks.setdefault(work, at + offset)
        if len(asks) == 2:
            break
    return asks


def _sentences(brief: str) -> Iterator[tuple[int, str]]:
    """The sentences, less quotations and what stands under a heading such as "Out of scope"."""
    text = "\n".join(
        "x" * len(line) if block.opening else line
        for block in blocks(brief.split("\n"))
        for line in block.as_written
    )
    text = re.sub(_QUOTED, lambda quoted: "x" * len(quoted[0]), text)
    is_skipped = is_under_title = False
    end = 0
    for sentence in re.finditer(_SENTENCE, text):
        gap, end = text[end : sentence.start()], sentence.end()
        if re.match(_HEADING, sentence[0]):
            is_skipped = re.search(_NOT_NOW, sentence[0]) is not None
            is_under_title = sentence[0].lstrip().startswith("#")
        elif "\n\n" in gap and not is_under_title and not re.match(r"\s*[-*+\d]", sentence[0]):
            is_skipped = False
        label, colon, _ = sentence[0].partition(":")
        if not is_skipped and not (colon and len(label) < 25 and re.search(_NOT_NOW, label)):
            yield sentence.start(), sentence[0]
