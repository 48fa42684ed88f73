"""What the person means by a prompt."""

import re

from cockpit.analysis.struggle import phrases
from cockpit.analysis.struggle.terms import terms
from cockpit.text.reference import without_references
from cockpit.text.words import nfc

_OPENING = 400  # a correction comes first; what follows may be a pasted log
_QUOTED = r"(?s)```.*?(?:```|\Z)|`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”"


def opening(text: str) -> str:
    """The start of a prompt, in the form that the functions below take."""
    start = nfc(without_references(text[: 10 * _OPENING])).replace("’", "'")
    return re.sub(_QUOTED, "_", start).strip()[:_OPENING].lower()


def corrects(said: str, *, answers_question: bool) -> bool:
    """A bare "no" puts nothing right if it answers a question, or declines politely."""
    meant = phrases.NOT_MEANT.removed_from(said)
    if phrases.CORRECTING.found_in(meant):
        return True
    if answers_question:
        return False
    first_sentence = re.split(r"(?<=.{6})[.!?]", meant)[0]
    if phrases.DENYING.found_in(meant) and not phrases.CONTENT.found_in(first_sentence):
        return True
    return repeats_themselves(meant)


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
    rest = terms(phrases.JUST_NO.removed_from(said))
    return set(rest) <= set(terms(command))


def ruled_out(said: str) -> str:
    """The tool or library in "don't use moment", unless that is for one case only."""
    return phrases.RULING_OUT.captured_in(said)


def allows(said: str) -> bool:
    """Whether what was refused may be done after all, now or later."""
    if phrases.DEFERRING.found_in(said) and not phrases.FOREVER.found_in(said):
        return True
    return phrases.ALLOWING.found_in(said) and not forbids(said)
