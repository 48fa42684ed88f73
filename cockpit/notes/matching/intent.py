"""Whether a prompt reports trouble or hands out work, by its grammar alone."""

from __future__ import annotations

from itertools import dropwhile
from typing import Literal

from cockpit.notes.matching.terms import Term, listed_weight
from cockpit.text.words import stem

# A task names the tools that it needs, and that is no sign of a trap: it takes more to match one.
# A guarded task also has a word such as "error" or "not". Any other prompt is a report.
Intent = Literal["report", "guarded task", "task"]

_TROUBLE = """
although anymore broke broken cannot complains complaining crashed crashes crashing debug despite
diagnose died dies dying fails fix freezes hanging hangs happens investigate keeps
refused refuses rejects says stopped stuck suddenly throws troubleshoot whenever why working
wrong
"""
# These are as much at home in an order: "add an error page, but don't style it".
_DOUBT = "bug but crash error fail failure hang instead never not nothing problem t though"
_CJK_TROUBLE = """
않 못 왜 는데 원인 현상 고쳐 막아 자꾸 깨지 깨져 깨진 멈 이상해 안돼 안되 안됨
ない ません けど のに なぜ 直し 原因 调查 調べて 为什么 无法
"""
_CJK_DOUBT = "실패 오류 에러 버그 문제 失敗 エラー バグ 错误 失败"
_COURTESIES = """
also and can could d do first go ahead i just let lets like me need next now ok okay please s then
to want we would you
"""
_ORDERS = """
add adjust allow apply benchmark build bump cache calculate change check clean clone combine commit
compare compress compute configure convert copy count create define delete deploy describe disable
document download draft draw drop dump enable ensure explain export expose extend extract filter
format generate give group hide implement improve include increase inline install integrate
introduce limit list log lower make measure merge migrate mock move open optimise optimize parse pin
plot port prepare print publish push put raise reduce refactor remove rename reorder replace require
restart restore revert review rewrite run scaffold schedule send serve set setup show simplify skip
sort speed split store strip suggest summarise summarize support swap switch tag teach tell tidy
track transfer translate turn update upgrade use validate verify wire wrap write
"""
_QUESTIONS = "are does how is should what where which"
_WISHES = ("should", "needs", "want")
_OBJECT_STARTS = "a an the this these those my our all every each some"
_CJK_ORDERS = """
줘 줘요 주세요 주십시오 줄래 싶어 싶어요 싶다 하자 들자 해봐 해라 부탁해 부탁드립니다 뭐야 뜻이야
ください 下さい たい たいです ほしい お願いします て
"""


def intent_of(text: str, terms: list[Term]) -> Intent:
    words = [term.shown.lower() for term in terms]
    opening = text.replace("。", ". ").partition(". ")[0]
    is_order = _opens_with_order(words) or _ends_in_order(opening) or _ends_in_order(text)
    is_wish = not set(words).isdisjoint(_WISHES)
    if not (is_order or is_wish) or _tells_of_trouble(text, words):
        return "report"
    has_doubt = not {term.key for term in terms}.isdisjoint(map(stem, _DOUBT.split()))
    return "guarded task" if has_doubt or _has_any(text, _CJK_DOUBT) else "task"


def _tells_of_trouble(text: str, words: list[str]) -> bool:
    names_error = any(word.endswith("error") and word != "error" for word in words)
    is_said = not set(words).isdisjoint(_TROUBLE.split()) or _has_any(text, _CJK_TROUBLE)
    return names_error or is_said or " 안 " in text


def _has_any(text: str, signs: str) -> bool:
    return not text.isascii() and any(sign in text for sign in signs.split())


def _opens_with_order(words: list[str]) -> bool:
    """Whether a listed verb, a question word, or any plain word before an object comes first."""
    opening = dropwhile(_COURTESIES.split().__contains__, words)
    verb, after = next(opening, ""), next(opening, "")
    if after in ("failed", "failing", "is", "was", "has") and verb not in _QUESTIONS.split():
        return False  # a noun: "build failed"
    if verb in _ORDERS.split() or verb in _QUESTIONS.split():
        return True
    is_verb = listed_weight(verb) > 0 and not verb.endswith(("ed", "ing", "s", "ly"))
    return is_verb and after in _OBJECT_STARTS.split()


def _ends_in_order(sentence: str) -> bool:
    return sentence.rstrip(" .!?~。！？").endswith(tuple(_CJK_ORDERS.split()))
