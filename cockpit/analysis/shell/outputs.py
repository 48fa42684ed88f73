"""Reads a tool's output: which of its lines are the error."""

import re
from functools import lru_cache

from cockpit.text.display import strip_escapes

_HEAD, _TAIL = 2000, 6000
_LONGEST_LINE = 400
_LINES_KEPT = 3
_LAST_LINES = 12
_SHORT_MESSAGE = 3  # lines

EXCEPTION = r"\b[A-Z]\w*(?:Error|Exception|Violation|Failure|Exists?|Found|Denied)\b"
_RAISED = (
    rf"{EXCEPTION}(?: \[\w+\])?(?:: +\S|\) \S)|^(?:E +)?[\w.]*[a-z](?:Error|Exception)$"
    r"|^(?:E +)?(?:[a-z_]\w*\.)+[A-Z]\w+: \S"
)
_REPORTED = (
    r"^(?:(?:E:|e:|E {3,}|\[ERROR\]) *\S|\d+:\d+ +error |[A-Z]+\d{3,4} |npm (?:ERR!|error) \S"
    r"|\S+\.\w+:\d+(?::\d+)?: (?!in |warning|note|\w*Warning)\S"
    r"|expect\(|assertion |FAILED \S+ - |CONFLICT |[×✘] \S)"
    r"|\b(?i:error|fatal|panic)(?i: ?\[[\w-]+\]| [A-Z]*\d+(?: \(\w+\))?(?: at line \d+)?)?: +\S"
    r"|\bERR_[A-Z_]{4}|\[emerg\]|undefined reference to|오류: \S"
)
_COMPLAINT = (
    r"(?i)(?<!=)\b(?:errors?|fail(?:ed|ure|s)?|cannot|can't|could(?: not|n't)|unable to"
    r"|not found|no such|denied|refused|rejected|invalid|unknown|undefined|unexpected|missing"
    r"|timed out|killed|fault|no rule to|not (?:exist|recognized|permitted|supported)"
    r"|already (?:exists|in use))\b"
    r"|^[\w./-]+: \(\d+\) |실패|오류|에러|없습니다"
)
# These say only that something else went wrong. They are for lower-case text.
_SUMMARY_START = (
    r"(?:--- )?fail\b|(?:failed|error) \S+$|(?:test(?:s| files| suites| result)?:?|found) "
    r"|[=_\W]*\d+ (?:failed|passed|errors?|problems?|tests?|examples?)\b|[=_]{3}|> task "
    r"|npm (?:err!|error) (?:code|errno|path|command|syscall|a complete|to see|lifecycle|  )"
    r"|npm (?:err!|error) (?:workspace|location)|error during|failures?:$|total errors"
    r"|execution halted|pre-commit .*failed|error in \S+ [\d:-]+$|error: (?:script )?\S+ exited"
    r"|. some (?:errors|warnings) were|error task failed|elifecycle|err_pnpm_recursive|husky - "
    r"|failed: \w+ \w+$|\d+ (?:fail|issues?:)$|error: (?:found \d|recipe )"
)
_SUMMARY_WORDS = (
    r"build fail|\*\*\* \[|could not compile|aborting due to|test failed, to|non-zero exit"
    r"|execution failed for task|did not complete successfully|exit(?:ed with)? ?(?:code|status)"
    r"|subprocess-exited|command failed|job .*failed|failed to push some|error while (?:load|imp)"
    r"|for more information|compilation (?:error|fail)|failure - |could not resolve all "
    r"|there are test failures|errors occurred| (?<=\d )errors?, \d+ warn"
)
# The shell or the program would not take the command, so the work never began.
NOT_TAKEN = (
    r"^(?:zsh|\(eval\)):\d+: |^(?:\S*/)?(?:(?:ba|z)?sh|\(eval\)):.{0,200}"
    r"(?:not found|no matches found|[Nn]o such file|parse error|syntax error|bad substitution)"
    r"|^(?:\S+: ){0,2}(?i:unknown|unrecognized|illegal|invalid|unexpected) "
    r"(?:shorthand )?(?:flag|option|argument|(?:sub)?command)"
)
_TASK_PREFIX = r"(?m)^(?:\[[a-z][\w-]*(?::[\w-]+)*\](?<!\[error\])(?<!\[emerg\])(?<!\[warn\]) )"
_MORE_THAN_TWO_WORDS = "^(?![A-Z]?[a-z]* ?[a-z.]*$)"
_NOISE = (
    r"(?i)at |raise |except |throw |hint:|note:|help:|warn|npm warn|✓|✔|ok\b|pass|\{:|>? ?\d* *\|"
    r"|exit code -?\d+$|\$ |usage:|error trace:|\(pass\)|--?\w\S*(?:,|  )|[\d ]+│|> \S+@\d"
)
_MILD = r"(?i)\bwarning:|level=(?:info|warn)|\b0 (?:errors|fail)"
_ERROR_WORDS = ("error", "err_", "exception", "fatal", "panic")
_BLAME = ("FAIL", "rror", "ERROR", "●", "git ")


def window(output: str) -> str:
    """The start and the end of long output, where errors are. Whole lines, if there are lines."""
    if len(output) <= _HEAD + _TAIL:
        return output
    head, tail = output[:_HEAD], output[-_TAIL:]
    return f"{head[: head.rfind(chr(10)) + 1]}{tail[tail.find(chr(10), 0, _HEAD) + 1 :]}"


def untagged(output: str) -> str:
    """Without the tag around a refusal of a call's arguments, which archived output keeps."""
    return re.sub("</?tool_use_error>", "", output) if "<tool_use_error>" in output else output


def last_line(output: str, limit: int = 300) -> str:
    return output.rstrip()[-limit:].rpartition("\n")[2]


def telling_lines(output: str, limit: int = _LINES_KEPT) -> list[str]:
    """The lines that name the cause, best first. Empty if there are only summaries."""
    return list(_telling_lines(window(output))[:limit])


@lru_cache(maxsize=8)  # several parts of the analysis ask about one failure
def _telling_lines(output: str) -> tuple[str, ...]:
    lines = _lines(output)
    found = (
        _causes(NOT_TAKEN, lines[:1])
        # The last exception is what ended a program, and a compiler's first error the cause.
        or [*_causes(_RAISED, lines[::-1]), *_causes(_REPORTED, lines)]
        # In the middle of a log, a line with no more than an unhappy word is likely chatter.
        or _causes(_COMPLAINT, lines[:3] + lines[3:][-_LAST_LINES:])[:1]
        or _causes(_MORE_THAN_TWO_WORDS, lines[:1] if _is_one_message(lines) else [])
    )
    found.sort(key=lambda line: line.endswith("..."))  # pytest cuts its summary lines short
    return tuple(dict.fromkeys(found))


def error_lines(output: str) -> list[str]:
    """The lines that have the form of an error, in output that may be healthy."""
    marked = lines_with(window(output), _ERROR_WORDS)
    return _causes(f"{_RAISED}|{_REPORTED}", _lines(marked)) if marked else []


def lines_with(text: str, words: tuple[str, ...]) -> str:
    """The lines that hold one of these lower-case words, in any case."""
    lines, lowered = text.split("\n"), text.lower()
    lows = lowered.split("\n")
    found = {at for word in words if word in lowered for at, low in enumerate(lows) if word in low}
    return "\n".join([lines[at] for at in sorted(found)])


def reads_as_error(line: str) -> bool:
    """Whether a line is an error by its form, and not only by an unhappy word."""
    return re.search(rf"{_RAISED}|{_REPORTED}|^[\w.-]+: \S", line) is not None


def message_lines(text: str) -> list[str]:
    """The lines that are neither blank nor part of a stack trace."""
    lines = []
    frame_indent = None
    for line in text.splitlines():
        bare = line.strip()
        indent = len(line) - len(line.lstrip())
        if not bare or (frame_indent is not None and indent > frame_indent):
            continue  # the source line that Python prints under a frame
        frame_indent = indent if bare.startswith('File "') else None
        is_frame = indent and bare.startswith(("at ", "from /"))
        if frame_indent is None and not is_frame and not bare.startswith(("Traceback", "```")):
            lines.append(bare)
    return lines


def blaming_lines(output: str) -> list[str]:
    """Those that may name what failed, or the command to run in its place."""
    lines = (line.strip()[:160] for line in window(output).splitlines())
    return [line for line in lines if any(mark in line for mark in _BLAME)][-8:]


def error_of(output: str) -> str:
    """A few lines to show for a failure."""
    if telling := telling_lines(output):
        return "\n".join(telling)
    lines = [line for line in _lines(output) if not re.search(_MILD, line)]
    # A banner has the form of a summary, and speaks of no failure.
    summaries = [line for line in lines if _is_summary(line)]
    return next(filter(re.compile(_COMPLAINT).search, summaries), (summaries or lines or [""])[-1])


def _is_one_message(lines: list[str]) -> bool:
    return len(lines) == 1 or (0 < len(lines) <= _SHORT_MESSAGE and lines[0].endswith((":", ".")))


def _is_summary(line: str) -> bool:
    return bool(re.match(_SUMMARY_START, low := line.lower()) or re.search(_SUMMARY_WORDS, low))


def _causes(pattern: str, lines: list[str]) -> list[str]:
    matching = filter(re.compile(pattern).search, lines)
    return [line for line in matching if not (_is_summary(line) or re.search(_MILD, line))]


def _lines(output: str) -> list[str]:
    text = untagged(strip_escapes(window(output)))
    if "\\n\\n" in text:  # a script printed its line breaks as escapes
        text = text.replace("\\n", "\n")
    if "panicked at" in text:  # Rust gives the message on the next line
        text = re.sub(r"thread '.{0,200} panicked at \S+:\n", "panic: ", text)
    lines = (line[:_LONGEST_LINE] for line in message_lines(re.sub(_TASK_PREFIX, "", text)))
    is_noise = re.compile(_NOISE).match
    return [line for line in lines if not is_noise(line)]
