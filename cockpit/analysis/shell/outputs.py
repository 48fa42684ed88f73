"""Reads a tool's output: which of its lines are the error."""

import re

from cockpit.text.display import strip_escapes

_HEAD, _TAIL = 2000, 6000
_LONGEST_LINE = 400
_LINES_KEPT = 3
_LAST_LINES = 12

EXCEPTION = r"\b[A-Z]\w*(?:Error|Exception|Violation|Failure|Exists?|Found|Denied)\b"
_RAISED = (
    rf"{EXCEPTION}(?: \[\w+\])?(?:: +\S|\) \S)|^(?:E +)?[\w.]*[a-z](?:Error|Exception)$"
    r"|^(?:E +)?(?:[a-z_]\w*\.)+[A-Z]\w+: \S"
)
_REPORTED = (
    r"(?i:\b(?:error|fatal|panic)(?: ?\[[\w-]+\]| [A-Z]*\d+(?: \(\w+\))?(?: at line \d+)?)?: +\S)"
    r"|^(?:E:|e:|E {3,}|\[ERROR\]) *\S"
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
    r"|^total errors|failure - |could not resolve all |there are test failures|^execution halted"
    r"|^pre-commit .*failed|errors occurred|^error in \S+ [\d:-]+$|^error: script .* exited"
)
_MORE_THAN_TWO_WORDS = "^(?![A-Z]?[a-z]* ?[a-z.]*$)"
_NOISE = (
    r"(?i)^(?:at |file \"|raise |except |throw |traceback|hint:|note:|help:|warn|npm warn|✓|✔|ok\b"
    r"|pass|\{:|exit code -?\d+$|>? ?\d* *\|)|\bwarning:|level=(?:info|warn)|\b0 (?:errors|fail)"
)
_BLAME = ("FAIL", "rror", "ERROR", "●", "git ")


def window(output: str) -> str:
    """The start and the end of long output, where errors are. Whole lines, if there are lines."""
    if len(output) <= _HEAD + _TAIL:
        return output
    head, tail = output[:_HEAD], output[-_TAIL:]
    return f"{head[: head.rfind(chr(10)) + 1]}{tail[tail.find(chr(10), 0, _HEAD) + 1 :]}"


def telling_lines(output: str) -> list[str]:
    """The lines that name the cause, best first. Empty if there are only summaries."""
    lines = _lines(output)
    # The last exception is the one that ended a program, and a compiler's first error the cause.
    found = (
        _causes(_RAISED, lines[::-1])
        or _causes(_REPORTED, lines)
        # In the middle of a log, a line with no more than an unhappy word is likely chatter.
        or _causes(_COMPLAINT, lines[:3] + lines[3:][-_LAST_LINES:])[:1]
        or _causes(_MORE_THAN_TWO_WORDS, lines if len(lines) == 1 else [])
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
    return next(filter(re.compile(_SUMMARY).search, lines), lines[-1] if lines else "")


def _causes(pattern: str, lines: list[str]) -> list[str]:
    matching = filter(re.compile(pattern).search, lines)
    return [line for line in matching if not re.search(_SUMMARY, line)]


def _lines(output: str) -> list[str]:
    text = strip_escapes(window(output))
    if "<tool_use_error>" in text:
        text = re.sub("</?tool_use_error>", "", text)
    if "\\n\\n" in text:  # a script printed its line breaks as escapes
        text = text.replace("\\n", "\n")
    if "panicked at" in text:  # Rust gives the message on the next line
        text = re.sub(r"thread '.{0,200} panicked at \S+:\n", "panic: ", text)
    lines = (line.strip()[:_LONGEST_LINE] for line in text.splitlines())
    is_noise = re.compile(_NOISE).search
    return [line for line in lines if line and not is_noise(line)]
