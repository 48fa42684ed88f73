"""What the person means by a prompt, and what the agent asks."""

import re
from collections.abc import Collection

from cockpit.analysis.struggle import phrases
from cockpit.text.markdown import without_code
from cockpit.text.words import nfc, stems

_OPENING = 400  # a correction comes first; what follows may be a pasted log
_QUOTED = r"`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”"
_ENDING = 500
_SIGNS_OF_ASKING = ("?", "？", "lease ", "I need", "me know", "주세요", "알려")
_SENTENCE_END = r"(?<=[.?!？])\s+|\n+"
_REQUEST = (
    r"(?i)[?？]|\bplease (?:tell|provide|give|specify|share|confirm)|\bi need (?:to know|the|your)"
    r"|let me know (?:wh(?:at|ich|ere|o)\b|the|how (?:many|long))|(?<!면 )(?:알려|말씀해) ?주"
)
_PRINTED_ERROR = (
    r"(?i:\b(?:error|fatal|panic|exception|failed)\b[\"']?(?: ?\[[\w-]+\]| [A-Z]*\d+)?(?::| to ))"
    r"|[a-z](?:Error|Exception)\b|\b(?:ERROR|ERR[_!]|FAIL|Uncaught|Traceback)|\.\.\. ?failed"
    r"|\b[45]\d\d \(?(?:Bad|Unauth|Forbid|Not Found|Internal)|: command not found|: No such file"
)


def opening(text: str) -> str:
    """The start of a prompt, in the form that the functions below take."""
    start = nfc(without_code(text[: 10 * _OPENING], "_")).replace("’", "'")
    start = re.sub(r"(?i)\b(does|do|did|is|are|was|has|ca|wo)nt\b", r"\1n't", start)
    return re.sub(_QUOTED, "_", start).strip()[:_OPENING].lower()


def corrects(said: str, *, answers: bool) -> bool:
    """A bare "no" puts nothing right if it answers a question, or declines politely."""
    meant = phrases.NOT_MEANT.removed_from(said)
    if phrases.CORRECTING.found_in(meant) or phrases.GOING_ON.found_in(_statements(meant)):
        return True
    if answers:
        return False
    first_sentence = re.split(r"(?<=.{6})[.!?]", meant)[0]
    if phrases.DENYING.found_in(meant) and not phrases.CONTENT.found_in(first_sentence):
        return True
    return repeats_themselves(meant)


def sentences(text: str) -> list[str]:
    return re.split(_SENTENCE_END, text)


def says_it_goes_on(text: str) -> bool:
    """Whether a fault is said to be there still, before or after a pasted log."""
    ends = [opening(text), opening(text[-200:].rpartition("\n")[2]) * (len(text) > _OPENING)]
    meant = phrases.NOT_MEANT.removed_from("\n".join(ends))
    stated = _statements(meant)
    is_still = phrases.STILL.found_in(phrases.STILL_WELL.removed_from(stated))
    return is_still or phrases.GOING_ON.found_in(stated)


def _statements(said: str) -> str:
    """Without the clauses that ask. "Why is it still red?", "Still red??" and "…데?" do not."""
    return re.sub(
        r"(?:^|(?<=[.,!?\n]))(?![^.,!?\n]*(?:why|왜)|\W*still)[^.,!?\n]*(?<!데)\?(?!\?)", "", said
    )


def tells_of_a_fault(said: str) -> bool:
    """By a word for one, or by opening with a statement that something does not happen."""
    meant = phrases.NOT_MEANT.removed_from(said)
    stated = _statements("\n".join(sentences(meant)[:2]))[: _OPENING // 2]
    is_negated = phrases.NEGATED.found_in(phrases.NO_FAULT.removed_from(stated))
    return is_negated or phrases.FAULTY.found_in(meant)


def symptom_in(text: str) -> str:
    """The first sentence that tells of a fault and is no request."""
    found = (s for s in sentences(text[: 2 * _OPENING]) if len(s.split()) > 2)
    found = (s for s in found if not re.search(r"(?i)^\W*(?:can|could|please)\b|let's", s))
    telling = (s for s in found if tells_of_a_fault(opening(s)) or says_it_goes_on(s))
    return next(telling, "")


def pasted_error(text: str) -> str:
    """The first line that a program printed about a failure. A document only quotes them."""
    start = text[:4000]
    if start.count("\n#") > 1 or not (error := re.search(_PRINTED_ERROR, start)):
        return ""
    return start[start.rfind("\n", 0, error.start()) + 1 :].partition("\n")[0].strip()[:400]


def pastes_a_log(text: str) -> bool:
    return len(re.findall(r"(?m)^.{0,20}\d\d:\d\d:\d\d", text[:4000])) > 2


def question_in(reply: str) -> str:
    """The last sentences of an agent's reply that ask something."""
    ending = reply[-_ENDING:]
    if not any(sign in ending for sign in _SIGNS_OF_ASKING):
        return ""
    return " ".join([s for s in sentences(ending) if re.search(_REQUEST, s)][-2:])


def repeats_themselves(said: str) -> bool:
    return phrases.REPEATING.found_in(said)


def is_pleased(said: str) -> bool:
    return phrases.PLEASED.found_in(said)


def forbids(said: str) -> bool:
    return phrases.FORBIDDING.found_in(said)


def forbids_outright(said: str, command: str) -> bool:
    """With no word that could point to another way of doing it."""
    if not (forbids(said) or "myself" in said):
        return False
    rest = stems(phrases.JUST_NO.removed_from(said))
    return set(rest) <= set(stems(command))


def ruled_out(said: str) -> str:
    """The tool or library in "don't use moment", unless that is for one case only."""
    return phrases.RULING_OUT.captured_in(said)


def allows(said: str) -> bool:
    """Whether what was refused may be done after all, now or later."""
    if phrases.DEFERRING.found_in(said) and not phrases.FOREVER.found_in(said):
        return True
    return phrases.ALLOWING.found_in(said) and not forbids(said)


def is_among(term: str, others: Collection[str]) -> bool:
    """A longer form counts too: postgres is among postgresql, and 포트 among 포트번호."""
    if term in others:
        return True
    shortest = 5 if term.isascii() else 2
    return term.isalpha() and any(
        min(len(term), len(other)) >= shortest
        and (term.startswith(other) or other.startswith(term))
        for other in others
    )
