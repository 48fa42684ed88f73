"""Tells from its output how a program ended, when there is no exit code to trust.

The hook asks this at tool calls, so plain words are looked for before any pattern is compiled.
"""

import re

from cockpit.analysis.shell.outputs import window
from cockpit.text.display import strip_escapes

_SIGN_TEXT = """error err! err_ fail fatal panic exception traceback fault denied refused cannot
can't could unable invalid unbound undefined killed conflict emerg reformat halted
실패 오류 에러 없습니다"""
_SIGNS = (*_SIGN_TEXT.split(), "not found", "no such", "not ok", "no solution", "issues found")
# Healthy output is full of the further ones, so the hook does not stop for them.
_ALL_SIGNS = (*_SIGNS, ".go:", ".kt:", ".py:", "curl: (", "** (", "*** ", "e: ", "exit")

# A run's own summary.
_FAILED = (
    r"(?m)\b[1-9]\d* (?:failed|failing|failures?|errors?|fail$)\b(?! \(\d+ fixed, 0)"
    r"|^\W*(?:FAIL(?:ED|URE)?\b|BUILD FAIL)|(?:result:|\]) (?:BUILD )?FAIL"
    r"|\*\*\* .*(?:Error \d|Stop\.)"
    r"|\b(?:Failures|Errors|Failed): +[1-9]|^(?:#|ℹ) fail [1-9]|\b(?:failed|ERROR)=[1-9]|^not ok \d"
    r"|(?i:^exit(?:(?: ?code)?[:=] ?| status )[1-9])|\.{5}Failed$|^would reformat |issues found in"
)
_PASSED = (
    r"(?m)\b\d+ (?:passed|passing)\b|\b0 (?:failures|errors)\b|^(?:ok\s|OK\b|PASS\b)|BUILD SUCCE"
    r"|(?i:all (?:checks|tests) passed|compiled successfully|successfully (?:built|installed)"
    r"|built in \d)"
)
_SERVER_ERROR = r"(?m)\A5\d\d\s*\Z|^(?:< )?HTTP/[\d.]+ 5\d\d\b|Internal Server Error|Bad Gateway"
# A line that reports an error, wherever it stands.
_BROKE = (
    r"(?m)^(?:#\d+ [\d.]+ |E +|[ \t│✘]*)(?:Traceback \(most|stack traceback:"
    r"|(?:\w+\.)*\w*(?:Error|Exception)\b.{0,40}: |\[(?:ERROR|error)\] |× |ERROR (?:in |\d)"
    r"|(?:error|ERROR|fatal|FATAL|panic)(?:\[[\w-]+\])?: |npm (?:ERR!|error) |ERR_PNPM|\*\* \(|E: )"
    r"|^\S+(?:\(\d+,\d+\)|:\d+)(?::| -) (?:fatal )?error\b|^(?:vet: )?\S+\.go:\d+:\d+: "
    r"|^curl: \(\d+\)"
    r"|^\S+: .*(?:command not found|Permission denied|No such file or dir|error:|ERROR:|오류:)"
    r"|panicked at |^\S+:\d+:\d+: [A-Z]+\d{3}|^(?:[a-z_]\w*\.)+[A-Z]\w+: |^e: \S+\.kt"
    r"|^Exception in thread|^Segmentation fault|^Failed to compile|^! [A-Z]\w+ \w"
    r"|^(?:Module not found|CMake Error|error during build)\b|^(?:[A-Z]\w*::)+\w+: "
)
# A program that gives up says so last, and in a sentence: a lone "failed" may be a row of data.
_GAVE_UP = (
    r"(?i:(?:^|[:\]] )\W*(?:\w+ )?(?:cannot|can't|could(?: not|n't)|unable to|failed to) \w"
    r"|\w failed(?:[.:;!-]|$| with| \()"
    r"|\berrors?(?::| (?:at|in|near|while|during|from|occurred)\b)|\bis invalid:|format error"
    r"|: (?:[\w ]+ (?:denied|refused)|not found|no such \w|unbound \w|invalid \w))"
    r"|\bERROR \w|\(\w+(?:Error|Exception)\)$|^Killed$|^Execution halted"
    r"|(?:실패|오류|에러)(?:[:.]|$|[했하가] ?[발습였])|수 없습니다"
)
_HARMLESS = (
    r"(?i)^(?:\W*(?:hint|note|info|debug|skip|ok\b|pass)|--?\w|[{\"'|+✓✔]|\[[{\"'])"
    r"|\bwarn(?:ing)?\b|\b(?:0|no|without) (?:\w+ )?(?:error|fail)"
    r"|(?:errors?|failed|오류|실패): +(?:[\d.]+건?|none|null|없음)\W*$"
    r"|\b(?:success\w*|done|finished|completed?|created|wrote|ignor\w+|files? changed|\d rows?)\b"
)


def may_show_failure(output: str) -> bool:
    """Cheap, and true for nearly all output that `shows_failure`."""
    text = window(output).lower()
    return any(sign in text for sign in _SIGNS)


def shows_failure(output: str, *, by_last_words: bool = True) -> bool:
    """A run's own summary outweighs its log."""
    text = window(output)
    lowered = text.lower()
    if not any(sign in lowered for sign in _ALL_SIGNS):
        return False
    text = strip_escapes(text)
    if re.search(_FAILED, text):
        return True
    broke = re.search(_BROKE, text) or (by_last_words and _gave_up(text))
    return bool(broke) and not shows_success(text)


def shows_success(output: str) -> bool:
    return re.search(_PASSED, window(output)) is not None


def shows_server_error(response: str) -> bool:
    """A 4xx answer may be just what a request was sent to see."""
    return re.search(_SERVER_ERROR, response[:400]) is not None


def _gave_up(text: str) -> bool:
    line = text.rstrip()[-400:].rpartition("\n")[2].strip()
    return bool(re.search(_GAVE_UP, line) and not re.search(_HARMLESS, line))
