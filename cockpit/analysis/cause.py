"""Finds the sentence in which an agent says why something failed."""

import re
from functools import lru_cache

from cockpit.text.display import one_line
from cockpit.text.markdown import without_code

_READ = 1500
_FEWEST_WORDS = 4
_FAULT = r"(?:issue|problem|bug|culprit|cause)"
# The cause follows these words, in the same sentence or the next.
_ANNOUNCEMENT = (
    r"(?:\broot cause(?: found| identified| is clear| is\b| was\b|(?= ?[:\n—–]))"
    rf"|\b(?:see|found|that's|here's|there's|this is) the (?:\w+ )?{_FAULT}s?(?: now| clearly)*"
    rf"(?= ?[.!:—–-])|\bthe (?:\w+ )?{_FAULT} (?:here )?(?:is|was)\b(?: clear\b[^.:\n]*)?"
    r"|\bfound it(?= ?[.!:—–-])|\bthere it is|\bi see what's (?:happening|wrong|going on)"
    r"|원인[은:]|문제는|원인을 찾았습니다)(?: that\b)?[\s.!:—–-]*"
)
_HINTS = ("cause", "issue", "problem", "bug", "culprit", " it", "i see", "원인", "문제")
_EXPLAINS = r"(?i)\b(?:because|caused by|due to|that's why|which is why)\b|때문|탓에"
# A second sentence that begins so has the fault, and the first only set the scene.
_GOES_ON = r"(?:But|However|So|This (?:means|causes)|하지만|그래서)\b"
_LOOKS_AHEAD = (
    r"(?i)\W*(?:now,? |so,? |first,? )?(?:let me|let's|i'll|i will|i need|i'm \w+ing\b|i should"
    r"|we need|to |now\b|next\b|want me|shall|should i|try)|.*(?:[?？]|겠습니다\W*)$"
)
# A guess, good news, a place to look, and the rest of "The bug is in the parser".
_NO_CAUSE = (
    r"(?i)^(?:look|see|in|at|on|of|elsewhere|somewhere|specifically|not|clear|\w+ should)\b"
    r"|\b(?:might|maybe)\b"
    r"|\b(?:works|passe[sd]|perfect\w*|progress|simpler|as expected)\b(?!.*\b(?:but|only|not)\b)"
)
_AFTERTHOUGHT = r"(?i)\s*[—–;,-]\s*(?:so )?(?:let me|let's|i'll)\b.*"
_FILLER = (
    r"(?i)^(?:(?:ah|oh|hmm|ok(?:ay)?|right|good|great|perfect|interesting|i see|got it|done|fixed"
    r"|you're (?:\w+ )?right|good (?:catch|point)|problem(?=:)|likely that)\b"
    r"[\s,.!:—–-]+)+"
)


def stated_cause(reply: str) -> str:
    """The cause in a reply that follows a failure: the one it announces, or else its first fact."""
    if announced := announced_cause(reply):
        return announced
    sentences = list(filter(_may_be_a_cause, _sentences(_prose(reply))[:4]))
    explaining = [sentence for sentence in sentences if re.search(_EXPLAINS, sentence)]
    return next(iter(explaining + sentences[:1]), "")


@lru_cache(maxsize=1)  # several parts of the analysis ask about each reply
def announced_cause(reply: str) -> str:
    """What follows words such as "The problem is" or "Found it". Empty without them."""
    start = reply[:_READ].lower()
    prose = _prose(reply) if any(hint in start for hint in _HINTS) else ""
    for announcement in re.finditer(f"(?i)(?:{_ANNOUNCEMENT})+", prose):
        first, second, *_ = *_sentences(prose[announcement.end() :]), "", ""
        if first and _may_be_a_cause(first):
            return f"{first} {second}" if re.match(_GOES_ON, second) else first
    return ""


def _may_be_a_cause(sentence: str) -> bool:
    return not re.match(_LOOKS_AHEAD, sentence) and not re.search(_NO_CAUSE, sentence)


def _prose(reply: str) -> str:
    """Without code blocks, tables, rules and marks of emphasis."""
    marks = r"(?m)^\|[^\n]*|^[^\n─]{0,20}───[^\n]*|\*\*|^#+ "
    return re.sub(marks, "", without_code(reply[:_READ]).replace("’", "'"))


def _sentences(prose: str) -> list[str]:
    prose = re.sub(_AFTERTHOUGHT, ".", prose)
    pieces = re.split(r"(?<=[^\d\s][.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|\n+", prose)
    bare = (re.sub(_FILLER, "", re.sub(r"^\s*(?:[-*]|\d+\.) ", "", x)).strip(" :") for x in pieces)
    return [one_line(x, 300) for x in bare if len(x.split()) >= _FEWEST_WORDS]
