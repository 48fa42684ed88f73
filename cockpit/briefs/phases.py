"""Where a long brief is best cut into phases."""

from __future__ import annotations

import re

# From the best kind of place to the worst: a heading, a step, a paragraph, a line, a sentence.
_BREAKS = (
    r"(?im)^(?=#+ |[^\w\n]{0,9}(?:(?:phase|step|part|stage) ?\d|\d+ ?단계))",
    r"(?m)^(?=\d+[.)] )",
    r"\n[ \t]*\n(?=\S)",
    r"\n(?=\S)",
    r"[.!?。] +(?=\S)",
)


def phase_starts(brief: str, phases: int, most: int) -> list[int]:
    """The offsets at which the second and later phases could begin: the first `most` of them."""
    length = len(brief) // phases
    starts = []
    for phase in range(1, min(phases, most + 1)):
        even = phase * length
        for pattern in map(re.compile, _BREAKS):
            nearby = pattern.finditer(brief, even - length // 2 + 1, even + length // 2)
            if places := [match.end() for match in nearby]:
                starts.append(min(places, key=lambda place: abs(place - even)))
                break
    return starts
