"""All that cockpit says in both English and Korean."""

_TEXTS = {
    # The hook and the status line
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
    "note_request": (
        "Please record the trap below, which you solved in this session, with cockpit's "
        "`record_note` tool: the exact error as the symptom, its real cause, and what resolved it. "
        "End the evidence with `{link}`. Write one short note, and then carry on as before.",
        "이 세션에서 해결한 아래 함정을 cockpit의 `record_note` 도구로 기록해 주세요. 증상에는 "
        "정확한 오류를 적고, 실제 원인과 해결 방법도 적어 주세요. 근거는 `{link}`로 끝내세요. "
        "짧은 노트 하나만 쓰고 하던 일을 계속하세요.",
    ),
    # Lessons. Each value is a code span.
    "lessons": (
        "The user keeps these lessons from earlier sessions in this project:",
        "사용자가 이 프로젝트의 이전 세션에서 남긴 교훈입니다:",
    ),
    "lesson.plain": (
        "{subject} fails here with {error}; avoid that.",
        "여기서는 {subject} 실행 시 {error} 오류가 나므로 피하세요.",
    ),
    "lesson.unwrapped": (
        "{subject} fails here; run {remedy} itself.",
        "여기서는 {subject} 명령이 실패하므로 {remedy} 명령을 직접 실행하세요.",
    ),
    "lesson.instead": (
        "{subject} fails here with {error}; use {remedy}.",
        "여기서는 {subject} 실행 시 {error} 오류가 납니다. 대신 쓸 것: {remedy}",
    ),
    "lesson.another": (
        "{subject} fails here with {error}; give another value, such as {remedy}.",
        "여기서는 {subject} 실행 시 {error} 오류가 납니다. {remedy} 같은 다른 값을 쓰세요.",
    ),
    "lesson.example": (
        "{subject} often fails here with {error}; this form worked: {remedy}.",
        "여기서는 {subject} 실행 시 {error} 오류가 자주 납니다. 성공한 형태: {remedy}",
    ),
    "lesson.without": (
        "Run {subject} without {remedy}, which fails with {error}.",
        "{subject} 명령은 {remedy} 없이 실행하세요. 붙이면 {error} 오류가 납니다.",
    ),
    "lesson.with": (
        "Run {subject} with {remedy}, or it fails with {error}.",
        "{subject} 명령에는 {remedy} 설정이 필요합니다. 없으면 {error} 오류가 납니다.",
    ),
    "lesson.first": (
        "Run {remedy} before {subject}, which otherwise often fails with {error}.",
        "{subject} 전에 {remedy} 명령을 실행하세요. 그러지 않으면 {error} 오류가 자주 납니다.",
    ),
    "lesson.root": (
        "Go back to the repository root before {subject}; in a subfolder it fails with {error}.",
        "{subject} 전에 저장소 루트로 돌아가세요. 하위 폴더에서는 {error} 오류가 납니다.",
    ),
    "lesson.folder": (
        "Run {subject} in the folder {remedy}; elsewhere it fails with {error}.",
        "{subject} 명령은 {remedy} 폴더에서 실행하세요. 다른 곳에서는 {error} 오류가 납니다.",
    ),
    "lesson.quotes": (
        "Quote an argument of {subject} that holds {remedy}, or the shell stops with {error}.",
        "{subject} 인자에 {remedy} 문자가 있으면 따옴표로 감싸세요. 아니면 {error} 오류가 납니다.",
    ),
    "lesson.sandbox": (
        "{subject} fails in the sandbox with {error}; ask for leave to run it outside.",
        "{subject} 명령은 샌드박스에서 {error} 오류가 나므로 밖에서 실행할 권한을 요청하세요.",
    ),
    "lesson.hook": (
        "Meet this rule of a hook on {subject} at the first try: {error}.",
        "{subject} 훅의 다음 규칙을 처음부터 지키세요: {error}",
    ),
    "zone.peak": ("roomy", "여유"),
    "zone.declining": ("filling", "차는 중"),
    "zone.collapse": ("crowded", "빠듯"),
    "zone.unknown": ("context unknown", "컨텍스트 알 수 없음"),
    "call": ("1 call", "호출 1회"),
    "calls": ("{calls} calls", "호출 {calls}회"),
    "stuck": ("STUCK {count}x", "STUCK {count}회"),
    # Reasons to compact
    "collapse": (
        "The context is at {percent}%, where answers get worse",
        "컨텍스트가 {percent}% 차서 답변 품질이 떨어지는 구간입니다",
    ),
    "context": ("The context is at {percent}%", "컨텍스트가 {percent}% 찼습니다"),
    "struggle": (
        "The context holds {count} failed attempts at one problem",
        "컨텍스트에 같은 문제로 실패한 시도가 {count}번 쌓였습니다",
    ),
    "session_time": (
        "This session has had {minutes} min of active work",
        "이 세션에서 {minutes}분 동안 작업했습니다",
    ),
    "work_time": (
        "{minutes} min of active work without a compaction",
        "압축 없이 {minutes}분 동안 작업했습니다",
    ),
    "research": (
        "Research ({count} calls) has turned to implementation",
        "조사(호출 {count}회)가 끝나고 구현이 시작되었습니다",
    ),
    # What to do
    "now": ("Run {compact} now.", "지금 {compact} 명령을 실행하세요."),
    "at_a_break": (
        "Run {compact} at the next natural break.",
        "작업이 일단락되면 {compact} 명령을 실행하세요.",
    ),
    "start_anew": (
        "Write a checkpoint (`cockpit checkpoint`) and start a new session (`cockpit handoff`).",
        "체크포인트를 저장하고(`cockpit checkpoint`) 새 세션을 시작하세요(`cockpit handoff`).",
    ),
    # Moments
    "tests_passed": ("tests just passed", "방금 테스트 통과"),
    "committed": ("a commit was just made", "방금 커밋 완료"),
    "idle": ("the agent is idle", "에이전트 대기 중"),
    "failing": ("in the middle of a failure", "실패 해결 중"),
    # Checkpoints
    "checkpoint": ("Checkpoint", "체크포인트"),
    "goal": ("Goal", "목표"),
    "origin": ("Earlier: {request}", "이전 목표: {request}"),
    "branch": ("Branch", "브랜치"),
    "requests": ("Latest requests", "최근 요청"),
    "todos": ("Open todos", "남은 할 일"),
    "files": ("Files changed", "변경한 파일"),
    "worked": ("Commands that worked", "성공한 명령"),
    "dead_ends": ("Failed or rejected", "실패했거나 거절된 시도"),
    "episodes": ("Open problems", "미해결 문제"),
    "last_reply": ("Where it stopped", "마지막 응답"),
    "failed": ("failed", "실패"),
    "rejected": ("rejected by the user", "사용자가 거절"),
    "denied": ("denied by a rule", "규칙이 차단"),
    "interrupted": ("interrupted", "중단됨"),
    "no_help": ("no help with: {subject}", "효과 없음: {subject}"),
    "more": ("({count} more)", "(외 {count}개)"),
    "keep": (
        "Keep the goal, open todos, changed files, and what failed or was rejected.",
        "목표, 남은 할 일, 변경한 파일, 실패했거나 거절된 시도는 남겨 주세요.",
    ),
    "focus": ("Now: {request}", "현재 작업: {request}"),
    "handoff": (
        "Pick up the work of an earlier session from its checkpoint, {path}. "
        "Say briefly where it stands, then go on.",
        "이전 세션의 체크포인트({path})를 보고 작업을 이어 가세요. "
        "어디까지 진행되었는지 먼저 짧게 알려 주세요.",
    ),
    # The working rules: each is an order and its reason
    "rule.one_job": ("Do one job per session.", "한 세션에서는 한 가지 작업만 합니다."),
    "rule.one_job.why": (
        "Start a new session for the next job.",
        "다음 작업은 새 세션에서 시작합니다.",
    ),
    "rule.length": ("Keep a session to {amount} minutes.", "한 세션은 {amount}분 안에 끝냅니다."),
    "rule.length.why": (
        "Then checkpoint, and start afresh.",
        "그 뒤에는 체크포인트를 남기고 새로 시작합니다.",
    ),
    "rule.phases": (
        "Research, compact, then implement.",
        "조사, 압축(/compact), 구현 순서로 진행합니다.",
    ),
    "rule.phases.why": (
        "The findings are needed later; the search for them is not.",
        "구현에 필요한 것은 조사 과정이 아니라 결론입니다.",
    ),
    "rule.reading": (
        "Read only the lines you need, and leave big files to a subagent.",
        "필요한 줄만 읽고, 큰 파일은 서브에이전트에 맡깁니다.",
    ),
    "rule.reading.why": (
        "All that is read stays in the context.",
        "읽은 내용은 모두 컨텍스트에 남습니다.",
    ),
    "rule.checkpoint": ("Checkpoint as you go.", "작업하면서 체크포인트를 남깁니다."),
    "rule.checkpoint.why": (
        "Record what is done, what failed and what is next; `cockpit checkpoint` writes it.",
        "끝낸 일, 실패한 방법, 다음 할 일을 `cockpit checkpoint`로 기록합니다.",
    ),
    "rule.compact": ("Compact at {amount}.", "압축할 때: {amount}."),
    "rule.compact.why": (
        "Choose a natural break, such as passing tests or a commit.",
        "테스트 통과나 커밋 직후처럼 흐름이 끊기는 때를 고릅니다.",
    ),
    "rules.title": ("Working rules", "작업 규칙"),
    "rules.calls": ("{amount} tool calls", "도구 호출 {amount}회"),
    "rules.minutes": ("{amount:g} minutes", "{amount:g}분"),
    "rules.share": ("{amount} of the context", "컨텍스트 {amount}"),
    "rules.tokens": ("{amount} tokens of context", "컨텍스트 {amount} 토큰"),
    "rules.degradation": (
        "the first sign of degradation (a rejected idea retried, a question asked again, paths "
        "mixed up)",
        "첫 성능 저하 징후(거절된 방법 재시도, 같은 질문 반복, 경로 혼동)",
    ),
    "rules.range": (" to ", "~"),
    "rules.or": (" or ", " 또는 "),
    # Briefs
    "brief.size": (
        "The brief has {characters:,} characters; keep it under {limit:,}. Split it into "
        "{phases} phases, with a session for each.",
        "지시서가 {characters:,}자입니다. {limit:,}자 미만이 좋습니다. {phases}단계로 나누어 "
        "단계마다 새 세션에 맡기세요.",
    ),
    "brief.places": (" A new phase could begin at {places}.", " 나눌 만한 곳: {places}."),
    "brief.place": ('line {line} ("{words}")', '{line}번째 줄("{words}")'),
    "brief.mixed": (
        "The brief mixes research, at {research}, with implementation, at {implementation}. "
        "Send the research first, then implement in a new session or after /compact.",
        "지시서에 조사와 구현이 섞여 있습니다. 조사: {research}, 구현: {implementation}. "
        "조사를 먼저 맡기고, 구현은 새 세션이나 /compact 뒤에 진행하세요.",
    ),
    "brief.checkpoint": (
        "Checkpoint: `{command}` writes to {path}",
        "체크포인트: `{command}` → {path}",
    ),
}


def text(name: str, language: str, **values: object) -> str:
    english, korean = _TEXTS[name]
    return (korean if language == "ko" else english).format(**values)
