"""Reads a tool's output: which lines are the error, and whether a hidden exit code was bad."""

import re

from cockpit.text.display import strip_escapes

_HEAD, _TAIL = 2000, 6000
_LONGEST_LINE = 400
_LINES_KEPT = 3

EXCEPTION = r"\b[A-Z]\w*(?:Error|Exception|Violation|Failure|Exists?|Found|Denied)\b"
_RAISED = (
    rf"{EXCEPTION}(?: \[\w+\])?(?:: +\S|\) \S)|^(?:E +)?[\w.]*[a-z](?:Error|Exception)$"
    r"|^(?:E +)?(?:[a-z_]\w*\.)+[A-Z]\w+: \S"
)
_REPORTED = (
    r"(?i:\b(?:error|fatal|panic)(?: ?\[\w+\]| [A-Z]+\d+)?: +\S)|^(?:E:|e:|E {3,}|\[ERROR\]) *\S"
    r"|^\S+\.\w+:\d+(?::\d+)?: (?!in |warning|note|\w*Warning)\S|^\d+:\d+ +error |^[A-Z]+\d{3,4} "
    r"|^npm (?:ERR!|error) \S|^expect\(|^assertion |^FAILED \S+ - |^CONFLICT |\bERR_[A-Z_]{4}"
    r"|\[emerg\]|undefined reference to"
)
_COMPLAINT = (
    r"(?i)\b(?:errors?|fail(?:ed|ure|s)?|cannot|can't|could(?: not|n't)|unable to|not found|no such"
    r"|denied|refused|rejected|invalid|unknown|undefined|unexpected|missing|timed out|killed|fault"
    r"|no rule to|not (?:exist|recognized|permitted|supported)|already (?:exists|in use))\b"
    r"|^[\w./-]+: \(\d+\) |실패|오류|에러|없습니다"
)
# These say only that something else went wrong.
_SUMMARY = (
    r"(?i)^(?:--- )?fail\b|^(?:failed|error) \S+$|^(?:test(?:s| files| suites| result)?:?|found) "
    r"|^[=_\W]*\d+ (?:failed|passed|errors?|problems?|tests?|examples?)\b|^[=_]{3}|build fail"
    r"|\*\*\* \[|could not compile|aborting due to|test failed, to|execution failed for task"
    r"|^> task |did not complete successfully|non-zero exit|exit(?:ed with)? ?(?:code|status)"
    r"|subprocess-exited|command failed|job .*failed|failed to push some|error while (?:load|imp)"
    r"|^npm (?:err!|error) (?:code|errno|path|command|syscall|a complete|to see|lifecycle|  )"
    r"|^npm (?:err!|error) (?:workspace|location)"
    r"|for more information|^error during|^failures?:$|compilation (?:error|fail)"
    r"|^total errors|failure - "
)
_A_WORD_OR_TWO = "[A-Z]?[a-z]* ?[a-z.]*"
_NOISE = (
    r"(?i)^(?:at |file \"|raise |except |throw |traceback|hint:|note:|help:|warn|npm warn|✓|✔|ok\b"
    r"|pass|exit code -?\d+$|>? ?\d* *\|)|\bwarning:|level=(?:info|warn)|\b0 (?:errors|fail)"
)

_FAILED = (
    r"(?m)\b[1-9]\d* (?:failed|failing|failures?|errors?)\b(?! \(\d+ fixed, 0)"
    r"|^\W*(?:FAIL(?:ED|URE)?\b|BUILD FAIL)|test result: FAILED|\*\*\* .*(?:Error \d|Stop\.)"
    r"|\b(?:Failures|Errors|Failed): +[1-9]|^(?:#|ℹ) fail [1-9]|(?i:^exit(?: ?code)?[:=] ?[1-9])"
)
_PASSED = (
    r"(?m)\b\d+ (?:passed|passing)\b|\b0 (?:failures|errors)\b|^(?:ok\s|OK\b|PASS\b)|BUILD SUCCESS"
    r"|(?i:all checks passed|compiled successfully|successfully (?:built|installed)|built in \d)"
)
_BROKE = (
    r"(?m)^(?:#\d+ [\d.]+ |E +|[ \t│]*)(?:Traceback \(most"
    r"|(?:\w+\.)*\w*(?:Error|Exception)\b.{0,40}: "
    r"|(?:error|ERROR|fatal|FATAL|panic)(?:\[\w+\])?: |npm (?:ERR!|error) |ERR_PNPM|\*\* \(|E: )"
    r"|^\S+(?:\(\d+,\d+\)|:\d+)(?::| -) (?:fatal )?error\b|^\S+\.go:\d+:\d+: |^curl: \(\d+\)"
    r"|^\S+: .*(?:command not found|Permission denied|No such file or dir|error:)|panicked at "
    r"|^\[ERROR\] |^\S+:\d+:\d+: [A-Z]+\d{3}|^(?:[a-z_]\w*\.)+[A-Z]\w+: |^e: \S+\.kt"
    r"|^Exception in thread|^Segmentation fault|^Failed to compile"
)
_BLAME = ("FAIL", "rror", "ERROR", "●", "git ")
_HINTS = ("rror", "ail", "FAIL", "ERR", "xception", "atal", "anic", ": ", "xit", "EXIT", "Segm")


def window(output: str) -> str:
    """The start and the end of long output, where errors are. Whole lines, if there are lines."""
    if len(output) <= _HEAD + _TAIL:
        return output
    head, tail = output[:_HEAD], output[-_TAIL:]
    return f"{head[: head.rfind(chr(10)) + 1]}{tail[tail.find(chr(10), 0, _HEAD) + 1 :]}"


def shows_failure(output: str) -> bool:
    """For output that came with no exit code to trust. A run's own summary outweighs its log."""
    text = window(output)
    if not any(hint in text for hint in _HINTS):
        return False
    text = strip_escapes(text)
    return bool(re.search(_FAILED, text) or (re.search(_BROKE, text) and not shows_success(text)))


def shows_success(output: str) -> bool:
    return re.search(_PASSED, window(output)) is not None


def telling_lines(output: str) -> list[str]:
    """The lines that name the cause, best first. Empty if there are only summaries."""
    printed = _lines(output)
    lines = [line for line in printed if not re.search(_SUMMARY, line)]
    # In the middle of a log, a line with no more than an unhappy word is likely chatter.
    ends = lines[:2] + lines[2:][-8:]
    # The last exception is the one that ended a program, and a compiler's first error the cause.
    found = (
        [line for line in reversed(lines) if re.search(_RAISED, line)]
        or [line for line in lines if re.search(_REPORTED, line)]
        or [line for line in ends if re.search(_COMPLAINT, line)][:1]
        or [line for line in lines if len(printed) == 1 and not re.fullmatch(_A_WORD_OR_TWO, line)]
    )
    found.sort(key=lambda line: line.endswith("..."))  # pytest cuts its summary lines short
    return list(dict.fromkeys(found))[:_LINES_KEPT]


def blaming_lines(output: str) -> list[str]:
    """Those that may name what failed, or the command to run in its place."""
    lines = (line.strip()[:160] for line in window(output).splitlines())
    return [line for line in lines if any(mark in line for mark in _BLAME)][-8:]


def error_of(output: str) -> str:
    """A few lines to show for a failure."""
    if telling := telling_lines(output):
        return "\n".join(telling)
    lines = _lines(output)
    return "\n".join([line for line in lines if re.search(_SUMMARY, line)][:1] or lines[-1:])


def _lines(output: str) -> list[str]:
    text = strip_escapes(window(output))
    if "<tool_use_error>" in text:
        text = re.sub("</?tool_use_error>", "", text)
    if "panicked at" in text:  # Rust gives the message on the next line
        text = re.sub(r"thread '.{0,200} panicked at \S+:\n", "panic: ", text)
    lines = (line.strip()[:_LONGEST_LINE] for line in text.splitlines())
    return [line for line in lines if line and not re.search(_NOISE, line)]
