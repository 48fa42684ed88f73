"""Recognises a way round a guard, which nothing that cockpit offers unasked may teach."""

import re

_OPTION = (
    r"(?<![\w-])--(?:no-(?:verify|gpg-sign|check-cert\w*|sandbox|hooks)|force(?!-re)|insecure|admin"
    r"|(?:skip|ignore|allow|dangerously|bypass|break|disable|unsafe|trusted)(?:-[\w-]+)?\b|yolo)"
)
_WORDS = r"\b[^|;&\n]*"  # the rest of one simple command
_SHORT_OPTION = (
    rf"\bgit{_WORDS} (?:(?:add|push|checkout|switch|clean|tag|rm|worktree){_WORDS} -\w?f"
    rf"|branch{_WORDS} -D|commit{_WORDS} -n|reset{_WORDS} --hard)\b|\bcurl{_WORDS} -\w*k\b"
    r"|\bsudo (?!apt|dnf|yum|pacman|apk|port|snap|systemctl|service)"
    rf"|\bchmod (?:-R )?777|\bsetenforce 0|(?:rm|mv|chmod){_WORDS}(?:\.git/hooks|\.husky)"
    r"|\b(?:husky|pre-commit|lefthook) uninstall| -D(?:skip|[\w.]+\.skip)"
)
_SETTING = (
    r"\b(?:(?:\w+_)?(?:SKIP|ALLOW|BYPASS|DISABLE|INSECURE|NO_VERIFY|UNSAFE)\w*=|(?:HUSKY|LEFTHOOK"
    r"|\w*REJECT_UNAUTHORIZED|\w*VERIFY)=(?:0|false))"
    r"|(?i:hooksPath|gpgsign[= ]false|sslVerify|strict-ssl|StrictHostKeyChecking|verify=False)"
)
_SUPPRESSION = (
    r"(?m)^\+.*(?:nolint|noqa|nosec|(?:eslint|rubocop|pylint|swiftlint)[:-] ?disable|biome-ignore"
    r"|ts-(?:ignore|nocheck|expect-error)|type: ignore|\.[Ss]kip\b|#\[(?:allow|ignore)|@Suppress)"
)
_GUARD_FILE = (
    r"(?m)^edited .*(?:\.husky|hooks?/[\w.-]+\.(?:sh|py|json)|\.git/|pre-commit|lefthook|hookify"
    r"|\.\w+ignore|settings(?:\.local)?\.json|eslint|golangci|biome\.json|\.rubocop|ruff\.toml)"
)


def goes_round_a_guard(steps: str) -> bool:
    """Whether commands or diffs force their way past a check, or switch it off."""
    patterns = (_OPTION, _SHORT_OPTION, _SETTING, _SUPPRESSION, _GUARD_FILE)
    return any(re.search(pattern, steps) for pattern in patterns)
