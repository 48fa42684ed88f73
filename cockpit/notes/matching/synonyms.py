"""Everyday words that tell of one kind of trouble. No product or topic is named here."""

from __future__ import annotations

from functools import cache

from cockpit.text.words import stem

# A Korean word stands for all that begin with it, and a Japanese verb is its kanji.
_GROUPS = """
hang stuck freeze frozen stall block 멈 막히 막혀 막혔 대기 먹통 止 固
crash die dying kill exit abort panic 죽 종료 꺼지 꺼져 튕 落
reject refuse deny forbid decline 거부 거절 차단 拒否 弾
twice double duplicate repeat 중복 반복 두 또 重複 二重
empty blank 비어 빈 空
vanish disappear gone lost lose missing drop 사라 없어지 없어져 날아 누락 유실 빠지 빠져 消
slow slower sluggish latency 느리 느려 느림 지연 늦 밀리 밀려 밀린 遅 重
big bigger large larger huge 큰 대용량
grow increase climb accumulate pile 늘 증가 쌓 増
garble mangle corrupt 깨지 깨져 깨짐 깨진 깨졌 깨집 化
truncate cut clip 잘리 잘려 잘림 잘린 짤 切
random sporadic intermittent occasionally flaky 무작위 랜덤 간헐
ignore miss skip 무시
disconnect drop close 끊
stale outdated old 예전 옛날 古
mismatch differ incompatible 불일치 차이 어긋
exceed overflow 초과 넘
"""


def synonyms(key: str, among: dict[str, float]) -> list[str]:
    groups = _groups_of(key)
    return [other for other in among if not groups.isdisjoint(_groups_of(other))] if groups else []


def _groups_of(key: str) -> set[int]:
    groups = _groups()
    starts = [key[:3], key[:2], key[0]] if key >= "가" else [key]
    return next((groups[start] for start in starts if start in groups), set())


@cache
def _groups() -> dict[str, set[int]]:
    groups: dict[str, set[int]] = {}
    for number, line in enumerate(_GROUPS.split("\n")):
        for word in line.split():
            groups.setdefault(stem(word) if word.isascii() else word, set()).add(number)
    return groups
