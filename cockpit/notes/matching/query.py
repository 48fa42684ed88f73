"""A prompt or an error, made ready to compare with notes."""

from __future__ import annotations

from itertools import dropwhile
from typing import Literal

from msgspec import Struct

from cockpit.notes.matching.output import steady, telling_lines
from cockpit.notes.matching.terms import Term, listed_weight, lookup_keys, read_terms
from cockpit.text.display import clip_middle, strip_escapes
from cockpit.text.reference import without_references
from cockpit.text.words import composed

# A task names the tools that it needs, and that is no sign of a trap: it takes more to match one.
Kind = Literal["error", "complaint", "remark", "task"]

_READ_LIMIT = 40_000  # characters
_PROMPT_LIMIT = 4000
_TERM_LIMIT = 800
_LAST_LINES, _ALARMING_LINES = 6, 12

_ALARMS = """
abort cannot denied err exception fail fatal invalid killed not panic refused unable warn
오류 실패 エラー 失敗
"""
_TROUBLE = """
although anymore broke broken bug but cannot crash debug despite die dies dying error fail failure
fix hang instead keeps never not nothing problem refuse stuck suddenly though t whenever why wrong
"""
_CJK_TROUBLE = """
않 못 왜 는데 실패 오류 에러 버그 문제 고쳐 원인 현상 막아 자꾸 깨지 깨져 깨진 멈 이상해 안돼
안되 안됨
ない ません けど のに なぜ 失敗 エラー バグ 直して 原因 调查 調べて 错误 失败 为什么 无法
"""
_COURTESIES = """
also and can could d do how i just let like me need now ok please s then to want we would you
"""
_ORDERS = """
add build bump cache change clean commit configure convert create delete deploy describe document
draft draw drop enable explain export extract format generate give implement install list make merge
migrate move open optimise optimize plot port push put refactor remove rename replace review rewrite
run set show sort split summarise summarize switch tag teach tidy track translate turn update
upgrade use wire write
"""
_QUESTIONS = "are does is should what where which"
_WISHES = ("should", "needs", "want")
_ARTICLES = "a an the this these those my our all"
_CJK_ORDERS = """
줘 줘요 주세요 줄래 싶어 싶어요 싶다 하자 들자 해봐 부탁해 뭐야
ください 下さい たい たいです て
"""
_MACHINE_STARTS = (
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
    "[Request interrupted by user",
    "Stop hook feedback:",
)


class Query(Struct):
    kind: Kind
    terms: list[Term]

    def lookups(self) -> dict[str, float]:
        """What to ask the index for, and how much each says."""
        weighty = (term for term in self.terms if term.weight)
        return {
            key: term.weight / len(keys)
            for term in weighty
            for keys in [lookup_keys(term.key)]
            for key in keys
        }


def read_query(text: str, *, error: bool) -> Query:
    """It has no terms if a machine wrote the prompt, or if the text is cockpit's own."""
    text = composed(strip_escapes(without_references(text))).replace("\r", "\n").strip()
    if error:
        return Query("error", _terms(_alarming(telling_lines(text[-_READ_LIMIT:]))))
    text = _typed(clip_middle(text, _READ_LIMIT))
    lines = telling_lines(text)
    if sum(map(len, lines)) > _PROMPT_LIMIT:  # a few words of the person's, and pasted output
        lines = lines[:_LAST_LINES] + _alarming(lines[_LAST_LINES:])
    terms = _terms(lines)
    return Query(_kind("\n".join(lines), terms), terms)


def _typed(prompt: str) -> str:
    """Agents put their notices in tags such as <task-notification> and <ide_selection>."""
    while prompt.startswith("<"):
        tag = prompt[1:60].replace(">", " ").partition(" ")[0]
        if not tag.replace("-", "_").isidentifier() or tag.isalnum():
            break
        _, closed, rest = prompt.partition(f"</{tag}>")
        if not closed:
            break
        prompt = rest.lstrip() if tag.startswith(("system", "ide_")) else ""
    return "" if prompt.startswith(_MACHINE_STARTS) else prompt


def _alarming(lines: list[str]) -> list[str]:
    """The last lines, and the last of the earlier ones that speak of a fault."""
    alarms = _ALARMS.split()
    earlier = [line for line in lines[:-_LAST_LINES] if any(map(line.lower().__contains__, alarms))]
    return list(dict.fromkeys(earlier))[-_ALARMING_LINES:] + lines[-_LAST_LINES:]


def _terms(lines: list[str]) -> list[Term]:
    terms = read_terms("\n".join(steady(clip_middle(line, _PROMPT_LIMIT)) for line in lines))
    if len(terms) > _TERM_LIMIT:
        del terms[_TERM_LIMIT // 4 : -3 * _TERM_LIMIT // 4]
    return terms


def _kind(text: str, terms: list[Term]) -> Kind:
    said = {form for term in terms for form in (term.key, term.shown.lower())}
    if not said.isdisjoint(_TROUBLE.split()) or any(word.endswith("error") for word in said):
        return "complaint"
    if not text.isascii():
        if " 안 " in text or any(sign in text for sign in _CJK_TROUBLE.split()):
            return "complaint"
        if text.rstrip(" .!?~。！？").endswith(tuple(_CJK_ORDERS.split())):
            return "task"
    opening = dropwhile(_COURTESIES.split().__contains__, (term.shown.lower() for term in terms))
    verb, after = next(opening, ""), next(opening, "")
    is_verb = listed_weight(verb) > 0 and not verb.endswith(("ed", "ing", "s", "ly"))
    is_order = verb in _ORDERS.split() or (is_verb and after in _ARTICLES.split())
    return "task" if is_order or verb in _QUESTIONS.split() or said & {*_WISHES} else "remark"
