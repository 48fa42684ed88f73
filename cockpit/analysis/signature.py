"""Error signatures: what stays the same when one error strikes again, somewhere else.

The archive stores fixes under these, and must derive them again after any change here.
"""

import re
from functools import lru_cache

from cockpit.analysis.shell.outputs import EXCEPTION, telling_lines
from cockpit.text.words import STOP_WORDS, nfc

_PREFIX = (
    r"^(?:\S+ +\| +|#\d+ [\d.]+ |\[[^\]]*\] *|E +|[Ee]: |[>×✗●*|]+ *|FAILED \S+ - |Caused by: "
    r"|npm (?:ERR!|error) |[\d:.,/TZ+-]{5,} +|[A-Z][a-z]{2} +\d+ (?=\d\d:)"
    r"|\S+\.\w+(?::\d+(?::\d+)?|\(\d+,\d+\))(?::| -)? +"
    r"|(?:\S*/)?(?:ba|z)?sh: (?:line )?(?:\d+: )?|(?:zsh|\(eval\)):(?:\w+:)+ "
    r"|[a-z-]+: (?=Error )|UTC )+"
)
_LEVEL = r"(?i)^.*?\b(?:error|fatal|panic)\b(?:: +| +(?=[A-Z]+\d+:)|(?=\[[\w-]+\]:)|  +)"
_NAMED = rf"(?:^|[ (])(?:\w+\.)*({EXCEPTION}|(?<=[a-z]\.)[A-Z]\w+)(?: \[\w+\])?[:)] +"
_SOURCE = (
    "py|[cm]?[jt]sx?|go|rs|java|kts?|rb|php|cs|c|cc|cpp|h|exs?|swift|vue|sh|sql|json|ya?ml|toml"
)
_PATH = (
    r"(?<=['\"])(?:[A-Za-z]:|~)?[\\/][^'\"]{1,200}(?=['\"])"
    r"|(?<![\w@.:/-])(?:(?:[A-Za-z]:|~|\.{1,2}|@)?[\\/]|(?:src|lib|app|tests?|dist|build)/)[^\s'\"`]+"
    rf"|(?<![\w@./\\-])(?:[\w.@-]++[\\/])++[\w.-]*\.[a-z]{{1,5}}\b"
    rf"|(?<![\w.-])(?<!module ')(?<!package ')[\w.-]+\.(?:{_SOURCE})\b"
)
_VARYING = (
    r"\w+://\S+|\b[0-9a-fA-F]{8}-[0-9a-fA-F-]{27}|\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? [\w ]{5,6} "
    r"|\. Did you mean.*|\b(?:imported|required) from .*| at character \d+"
    r"|(?<=\d) ?(?:[kKMGT]i?B|bytes|ms|seconds?|minutes?)\b"
)
# A header is a library's name, though it is written like a path.
_HEADER = r"^'?(\S+)\.h(?:pp)?(?=: No such file|' file not found)"
# Elsewhere than in a library's name, a word with a slash is a path, a route or a branch.
_OF_A_LIBRARY = r"(?i)module|package|import|depend|resolve|image|provid"
_SLASHED = r"[^\s'\"`]*[/*?][^\s'\"`]*"
_NUMBER = r"\d.*|(?![A-Z]\d{3,4}$)[a-fA-F]+\d[\da-fA-F]*|tmp\w{6,}"
# A failed expectation says nothing of its cause, and a missing file's name is a path.
_NEVER_SPECIFIC = (
    r"(?i)^(?:AssertionError: )?(?:assert|expect)|\bwant(?:ed)?\b|\bexpected\b.*\b(?:got|but was)\b"
    r"|\bgot\b.*\bexpected\b|^AssertionError: .*(?:[!=]=| not )\W*\d|^AssertionError: .* != "
    r"|^(?:ls|cat|rm|cp|mv|sed|grep|head|tail|find): .*no such file"
)
# An error made of these words alone could have any cause.
_STOCK = """error errors err errno exception fatal panic fail failed failure failures failing exit
exited code status command process program script test tests suite build run running runtime
compile compilation job task step check validation not no non cannot can could unable found find
such file directory path module exist exists open access read reading write permission denied
operation permitted timed timeout time connection connect refused reset closed request response
server internal http network fetch host localhost tcp dial econnrefused enoent eacces unknown
unexpected expected received actual invalid bad missing wrong something went occurred syntax token
end input eof line column char indent identifier assertion assert true false none nonetype null nil
undefined nan object type types value values key index attribute property properties function
method argument arguments name defined reference pointer dereference memory address symbol list
dict tuple str string int integer float number bool boolean array range bounds length map get id
foreach data zero division divide unsupported operand subscriptable iterable callable mismatched
assignable parameter segmentation fault core dumped killed aborted abort terminated signal
interrupt keyboard traceback recent call called last unwrap option result os io illegal state lang
java expecting json decode literal base make stop err npm see above details log output please try
empty usage implemented conflict content merge indentation unindent block match outer level near
reason axios client unterminated constant concatenate positional takes given required unpack enough
many 실패 오류 에러 발생 테스트 빌드 실패했습니다 발생했습니다 오류가 에러가"""
_GENERIC = STOP_WORDS | frozenset(_STOCK.split())
_WORDS_THAT_STAND_ALONE = 4


def signatures(error_text: str) -> list[str]:
    """The keys to look a fix up by, best first. Empty for an error that could have any cause."""
    found = map(line_signature, telling_lines(error_text))
    return list(dict.fromkeys(filter(None, found)))


def bound_signature(name: str, line: str) -> str:
    """The key of a generic error, which tells something only of this one command."""
    return " ".join([f"{name}:", *re.findall(r"[^\W\d_]+", gist(nfc(line)).lower())])


@lru_cache(maxsize=1024)
def line_signature(line: str) -> str:
    """The words of one error line, without paths, numbers and times. Empty if it is generic."""
    text = gist(nfc(line))
    if re.search(_NEVER_SPECIFIC, text):
        return ""
    *_, message = pieces = re.split(_NAMED, text)
    name, said = pieces[-2] if len(pieces) > 1 else "", _words(message)
    if not name and re.fullmatch(r"[\w.]+", message):  # an exception with no message
        name, said = message.rpartition(".")[2], []
    if not any(map(_is_distinctive, [*said, *re.findall("[A-Z]?[a-z]+", name)])):
        return ""
    # A long message is known by itself, whichever exception carries or wraps it.
    stands_alone = len(said) >= _WORDS_THAT_STAND_ALONE and any(map(_is_distinctive, said))
    return " ".join(said if stands_alone else [*name.lower().split(), *said])


def gist(line: str) -> str:
    """An error line from where it starts to say something."""
    text = re.sub(_PREFIX, "", line)
    if named := re.search(_NAMED, text):
        return text[named.start(1) :]
    return re.sub(_LEVEL, "", text) or line


def _words(message: str) -> list[str]:
    if header := re.search(_HEADER, message):
        return [*re.findall(r"[^\W_]+", header[1].lower()), "header"]
    if message.startswith("command not found: "):  # zsh's order
        message = f"{message.partition(': ')[2]} command not found"
    if not re.search(_OF_A_LIBRARY, bare := re.sub(_SLASHED, " ", message)):
        message = bare
    message = re.sub(_PATH, " ", re.sub(_VARYING, " ", message))
    words = re.findall(r"[^\W_]+", message)
    return [word.lower() for word in words if not re.fullmatch(_NUMBER, word)]


def _is_distinctive(word: str) -> bool:
    is_code = re.fullmatch(r"(?:ts|e|cs)\d+", word)  # a compiler's number for a class of errors
    return len(word) > 1 and word.lower() not in _GENERIC and not is_code
