"""The working rules, with the configured numbers."""

from __future__ import annotations

from cockpit.settings import HygieneSettings, Settings

# Each rule is an order, then its reason. The short form leaves the reasons out.
_RULES = {
    "en": {
        "one_job": ("Do one job per session.", "Start a new session for the next job."),
        "length": ("Keep a session to {} minutes.", "Then checkpoint, and start afresh."),
        "phases": (
            "Research, compact, then implement.",
            "The findings are needed later; the search for them is not.",
        ),
        "reading": (
            "Read only the lines you need, and leave big files to a subagent.",
            "All that is read stays in the context.",
        ),
        "checkpoint": (
            "Checkpoint as you go.",
            "Record what is done, what failed and what is next; `cockpit checkpoint` writes it.",
        ),
        "compact": (
            "Compact at {}.",
            "Choose a natural break, such as passing tests or a commit.",
        ),
    },
    "ko": {
        "one_job": ("한 세션에서는 한 가지 작업만 합니다.", "다음 작업은 새 세션에서 시작합니다."),
        "length": (
            "한 세션은 {}분 안에 끝냅니다.",
            "그 뒤에는 체크포인트를 남기고 새로 시작합니다.",
        ),
        "phases": (
            "조사, 압축(/compact), 구현 순서로 진행합니다.",
            "구현에 필요한 것은 조사 과정이 아니라 결론입니다.",
        ),
        "reading": (
            "필요한 줄만 읽고, 큰 파일은 서브에이전트에 맡깁니다.",
            "읽은 내용은 모두 컨텍스트에 남습니다.",
        ),
        "checkpoint": (
            "작업하면서 체크포인트를 남깁니다.",
            "끝낸 일, 실패한 방법, 다음 할 일을 `cockpit checkpoint`로 기록합니다.",
        ),
        "compact": (
            "압축할 때: {}.",
            "테스트 통과나 커밋 직후처럼 흐름이 끊기는 때를 고릅니다.",
        ),
    },
}
_PHRASES = {
    "en": {
        "title": "Working rules",
        "calls": "{} tool calls",
        "minutes": "{:g} minutes",
        "share": "{} of the context",
        "tokens": "{} tokens of context",
        "degradation": "the first sign of degradation (a rejected idea retried, a question asked "
        "again, paths mixed up)",
        "range": " to ",
        "or": " or ",
    },
    "ko": {
        "title": "작업 규칙",
        "calls": "도구 호출 {}회",
        "minutes": "{:g}분",
        "share": "컨텍스트 {}",
        "tokens": "컨텍스트 {} 토큰",
        "degradation": "첫 성능 저하 징후(거절된 방법 재시도, 같은 질문 반복, 경로 혼동)",
        "range": "~",
        "or": " 또는 ",
    },
}


def full_rules(settings: Settings, language: str) -> str:
    """Markdown, for a workflow document."""
    rules = enumerate(_rules(settings.hygiene, language), 1)
    lines = [f"{number}. **{order}** {reason}" for number, (order, reason) in rules]
    return "\n".join([f"## {_PHRASES[language]['title']}", "", *lines])


def short_rules(settings: Settings, language: str) -> str:
    """A few lines, for the start of a session or the end of a brief."""
    lines = [f"- {order}" for order, _ in _rules(settings.hygiene, language)]
    return "\n".join([f"{_PHRASES[language]['title']}:", *lines])


def _rules(settings: HygieneSettings, language: str) -> list[tuple[str, str]]:
    """A limit that is turned off is left out, and so is a rule with no limit left."""
    phrases = _PHRASES[language]
    span = sorted({settings.compact_minutes, settings.session_minutes})
    minutes = phrases["range"].join(f"{x:g}" for x in span if 0 < x <= settings.session_minutes)
    amounts = {
        "calls": settings.compact_calls,
        "minutes": settings.compact_minutes,
        "share" if "%" in str(settings.compact_context) else "tokens": settings.compact_context,
        "degradation": settings.advise_on_degradation,
    }
    each = [phrases[name].format(amount) for name, amount in amounts.items() if amount]
    limits = phrases["or"].join(filter(None, (", ".join(each[:-1]), *each[-1:])))
    figures = {"length": minutes, "compact": limits}
    return [
        (order.format(figures.get(name)), reason)
        for name, (order, reason) in _RULES[language].items()
        if figures.get(name) != ""
    ]
