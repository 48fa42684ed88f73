"""Tells from its output how a program ended, when there is no exit code to trust.

The hook asks this at tool calls, so plain words are looked for before any pattern is compiled.
"""

import re

from cockpit.analysis.shell.outputs import NOT_TAKEN, last_line, lines_with, window
from cockpit.text.display import strip_escapes

_SIGN_TEXT = """error err! err_ fail fatal panic exception traceback fault denied refused cannot
can't could unable invalid unbound undefined killed conflict emerg reformat halted issue exit
unknown illegal unrecognized permitted zsh: (eval): (http graphql:
.go: .kt: .py: *** 실패 오류 에러 없습니다"""
_SIGNS = (
    *_SIGN_TEXT.split(),
    *("not found", "no such", "not ok", "no solution", "no matches", "curl: (", "** (", "e: "),
)
_NOT_TAKEN_SIGNS = ("sh:", "(eval):", "nknown", "nrecognized", "llegal", "nvalid", "nexpected")

# Each summary below has one of these, and the patterns are slow on other lines.
_FAILED_WORDS = ("fail", "err", "not ok", "***", "exit", "reformat", "issue", "elifecycle")
_PASSED_WORDS = ("pass", "ok", "0 fail", "fail 0", "0 errors", "issues", "succe", "built")

# A run's own summary. In "job 3 failed", the number is no count.
_COUNT = r"(?:(?<![A-Za-z] )|(?<=Tests )|(?<=Files )|(?<=ound )|(?<=with )|(?<=and ))\b[1-9]\d*"
_TESTS_FAILED = (
    rf"(?m){_COUNT} (?:tests? )?(?:failed|failing|failures?|fail$)\b"
    r"|^(?:\[[\w:-]+\])?\W*FAIL(?:ED|URE)?\b|result: FAIL|\b(?:Failures|Errors|Failed): +[1-9]"
    r"|^(?:#|ℹ) fail [1-9]|^not ok \d|^\(fail\) "
)
_FAILED = (
    r"(?m)BUILD FAIL|\] FAIL|\*\*\* .*(?:Error \d|Stop\.)|\b(?:failed|ERROR)=[1-9]|\.{5}Failed$"
    r"|(?i:^exit(?:(?: ?code)?[:=] ?| status )[1-9])|^would reformat |issues found in"
    r"|^(?:\[[\w:-]+\] )?(?:[1-9]\d* issues?:$|ERROR task failed)|^\s?(?:ELIFECYCLE|ERR_PNPM)"
    r'|^error: (?:script )?"\S+" exited with|^error: Recipe '
)
_ERROR_COUNT = rf"{_COUNT} errors?\b(?! \(\d+ fixed, 0)"
_NONE_FAILED = r"(?m)(?<![\d.])\b0 (?:fail(?:ed|ures|ing)?)\b|^(?:#|ℹ) fail 0"
_PASSED = (
    rf"{_NONE_FAILED}|\b\d+ (?:passed|passing)\b|\b0 (?:errors|issues)\b|BUILD SUCCE"
    r"|^(?:\[[\w:-]+\] )?(?:ok\s(?!✓)|OK\b|PASS\b)|\bno issues found"
    r"|(?i:all (?:checks|tests) passed|compiled successfully|successfully (?:built|installed)"
    r"|built in \d)"
)
_SERVER_ERROR = r"(?m)\A5\d\d\s*\Z|^(?:< )?HTTP/[\d.]+ 5\d\d\b|Internal Server Error|Bad Gateway"
# A line that reports an error, wherever it stands.
_BROKE = (
    r"(?m)^(?:(?:#\d+ [\d.]+ |E +|[ \t│✘]*+)(?:Traceback \(most|stack traceback:"
    r"|(?:\w+\.)*\w*(?:Error|Exception)\b.{0,40}: |\[(?:ERROR|error)\] |× |ERROR (?:in |\d)"
    r"|(?:error|ERROR|fatal|FATAL|panic)(?:\[[\w-]+\])?: |npm (?:ERR!|error) |\*\* \(|E: )"
    r"|\S+(?:\(\d+,\d+\)|:\d+)(?::| -) (?:fatal )?error\b|(?:vet: )?\S+\.go:\d+:\d+: "
    r"|curl: \(\d+\)|.*(?:xited with code:? [1-9]|panicked at |: [Oo]peration not permitted$)"
    r"|\w+: .*\(HTTP [45]\d\d\)$|GraphQL: |error connecting to |permission denied while "
    r"|\S+: .*(?:command not found|Permission denied|No such file or dir|error:|ERROR:|오류:)"
    r"|\S+:\d+:\d+: [A-Z]+\d{3}|(?:[a-z_]\w*\.)+[A-Z]\w+: |e: \S+\.kt"
    r"|Exception in thread|Segmentation fault|Failed to compile|! [A-Z]\w+ \w"
    r"|(?:Module not found|CMake Error|error during build)\b|(?:[A-Z]\w*::)+\w+: )"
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
    """Cheap, and true for all output that `shows_failure`."""
    text = window(output).lower()
    return any(sign in text for sign in _SIGNS)


def shows_failure(output: str, *, by_last_words: bool = True) -> bool:
    """A run's own summary outweighs its log."""
    if not may_show_failure(output):
        return False
    text = strip_escapes(window(output)).replace("\r\n", "\n").replace("\r", "\n")
    summaries = lines_with(text, _FAILED_WORDS)
    if re.search(_TESTS_FAILED, summaries) or re.search(_FAILED, summaries):
        return True
    if re.search(_ERROR_COUNT, summaries):
        *_, ending = re.split(_NONE_FAILED, summaries)
        return re.search(_ERROR_COUNT, ending) is not None
    if shows_success(text):
        return False
    return bool(
        re.search(_BROKE, text) or was_not_taken(text) or (by_last_words and _gave_up(text))
    )


def shows_failed_tests(output: str) -> bool:
    return re.search(_TESTS_FAILED, strip_escapes(window(output))) is not None


def shows_success(output: str) -> bool:
    return re.search(_PASSED, lines_with(strip_escapes(window(output)), _PASSED_WORDS)) is not None


def was_not_taken(output: str) -> bool:
    """Whether it opens with the complaint of a shell or an option parser."""
    opening = output[:300].removeprefix("Exit code ").lstrip("0123456789\n")
    is_likely = any(sign in opening[:60] for sign in _NOT_TAKEN_SIGNS)
    return is_likely and re.match(NOT_TAKEN, opening) is not None


def shows_server_error(response: str) -> bool:
    """A 4xx answer may be just what a request was sent to see."""
    return re.search(_SERVER_ERROR, response[:400]) is not None


def _gave_up(text: str) -> bool:
    line = last_line(text, 400).strip()
    return bool(re.search(_GAVE_UP, line) and not re.search(_HARMLESS, line))
