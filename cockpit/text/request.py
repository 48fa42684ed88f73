"""Finds the request in a prompt, which wrappers, attachments and plans put other text around."""

from __future__ import annotations

import re

from cockpit.text.reference import without_references

_READ = 40_000  # a wrapper's preamble can be long, but no request starts later than this
_ELEMENT = r"(?s)<([A-Za-z][\w:-]*)(?:\s[^<>]*)?>(.*?)</\1>\s*"
_TAG = r"</?[A-Za-z][\w:-]*(?:\s[^<>]*)?>\s*"
_HOLDS_THE_REQUEST = r"(?i)task|request|query|prompt|message|goal"
_ATTACHMENT = r"\[(?:Image|Pasted text|Pasted Content)\b[^\]\n]{0,300}\]:? *"
_LINK = r"\[([^][\n]+)\]\([^)\s]{1,300}\)"
_RULE = r"\A(?:[-=]{3,}[^\n]*\n\s*)+"
# One line that hands over a document, such as "Implement this plan:", and the document's start.
_HANDOVER = r"(?i)\A[^\n]{0,60}\b(?:plan|spec|계획)\w*[^\n]{0,20}:\s*\n\s*"
_HEADING = r"#{1,6} +([^\n]*)\s*"
_SECTION = (
    r"(?i)(?:implementation )?(?:plan|context|summary|overview|background|goal|task|problem"
    r"|objective|계획|배경|목표|개요)\s*(?:[:—–-]\s+|:?$)"
)


def request_in(prompt: str) -> str:
    """The prompt from where it says what is wanted. For a plan, that is the plan's title."""
    text = _unwrapped(without_references(prompt[:_READ]).strip())
    text = re.sub(_LINK, r"\1", re.sub(_ATTACHMENT, "", text)).strip()
    text, is_document = re.subn(_HANDOVER, "", re.sub(_RULE, "", text))
    while heading := re.match(_HEADING, text):
        section = re.match(_SECTION, heading[1])
        title, text = heading[1][section.end() if section else 0 :].strip(), text[heading.end() :]
        if title:
            return title if is_document else f"{title}\n{text}".strip()
    return text


def _unwrapped(text: str) -> str:
    """What follows the leading elements. If nothing does, the request is in one of them."""
    elements = []
    while element := re.match(_ELEMENT, text):
        if element[1].isalnum() and element[0].endswith("> "):
            break  # a sentence about some markup
        elements.append(element)
        text = text[element.end() :]
    if is_inside := bool(elements and not text):
        named = [element for element in elements if re.search(_HOLDS_THE_REQUEST, element[1])]
        text = (named or elements)[-1][2].strip()
    while is_inside and (tag := re.match(_TAG, text)):
        text = text[tag.end() :]
    return text
