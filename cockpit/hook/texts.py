"""What the hook and the status line say, in English and Korean."""

_TEXTS = {
    "nudge": (
        "{calls} tool calls since the start or the last compaction. "
        "Run {compact} at the next natural break.",
        "시작 또는 마지막 압축 이후 도구를 {calls}번 호출했습니다. "
        "작업이 일단락되면 {compact} 명령을 실행하세요.",
    ),
    "note": ("gave the model a note: {titles}", "모델에 노트를 전달했습니다: {titles}"),
    "fix": (
        "this error was fixed on {day} in {agent}; the model was told how.",
        "{day}에 {agent}에서 해결한 오류입니다. 해결 방법을 모델에 전달했습니다.",
    ),
    "review": (
        "solved after a struggle: {subject}. To keep it as a note, press {review} and then "
        "{draft} in cockpit, or run `cockpit notes add --from-review`.",
        "고생 끝에 해결했습니다: {subject}. 노트로 남기려면 cockpit에서 {review}, {draft} 키를 "
        "차례로 누르거나 `cockpit notes add --from-review`를 실행하세요.",
    ),
    "peak": ("peak", "최상"),
    "declining": ("declining", "저하"),
    "collapse": ("collapse", "붕괴"),
    "unknown": ("context unknown", "컨텍스트 알 수 없음"),
    "call": ("1 call", "호출 1회"),
    "calls": ("{calls} calls", "호출 {calls}회"),
    "stuck": ("STUCK {count}x", "STUCK {count}회"),
}


def text(name: str, language: str, **values: object) -> str:
    english, korean = _TEXTS[name]
    return (korean if language == "ko" else english).format(**values)
