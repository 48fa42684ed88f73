"""Finds the value after a telling name, and judges whether it is a secret.

The less a name and its place say, the more the value itself must look like one.
"""

from __future__ import annotations

import re
from functools import cache
from string import ascii_letters, digits

Span = tuple[int, int]
compiled = cache(re.compile)  # at first use: a hook that meets no such name pays nothing

NAME = (
    r"(?i)(?P<name>(?:pass(?:word|wd|phrase|code)|secret|token|credentials?|(?:api|[ _.-])?key"
    r"|[_.-]pass|_pw\b|_?pwd|salt|비밀번호|암호)"
    r"(?:[ _-]?(?:access[ _]?)?key(?:_base)?|_?value|-data|_?\d{1,2}"
    r"|(?P<suffix>_[^\W_]\w{0,30}+))?+)"
    r"""(?P<closed>\\{0,3}["'`])?+\]?+[*_]{0,2}+(?:: &?str(?:ing)?(?= = ["']))?(?:"""
    # The name and the value are two fields, as in Kubernetes, XML and property lists.
    r"""(?P<pair>(?:,\s{0,80}"type": ?"\w+")?(?:</\w+>|\\n|[\s,]){1,80}+[<"'\\-]{0,2}+"""
    r"""(?:(?:parameter)?value|string(?=>))["'\\]{0,2}+ {0,20}[:=>]? ?(?<![a-z])"""
    r"|>(?=<!\[|[^<\n]{1,8000}+</))"
    # A sign stands between them.
    r"|(?P<sign>[ \t]{0,60}+(?::=|=>|\?=|=(?!=|~ )|：|:(?!:|//)(?:-(?=[^\s}]{1,200}\}))?))"
    r"""(?:[*_]{1,2}(?= )| !!str|\r?\n(?=[ \t]+["']\w.*["'],?\r?(?![^\n])))?[ \t]{0,60}+"""
    # Only words, a bracket, a new line or space do.
    r"""|(?P<said> (?:is|was):? |(?<=word) to )|(?:(?<=["']), ?|\()(?=b?["'])"""
    r"|(?:(?: \([^)\n]{1,30}\):| for [\w@.-]{1,30}(?::| is)| [-–—]| --body)?[ \t]{1,60}+"
    r"|:[* ]{0,3}\r?\n\s{0,60}+(?:`{3}\w*\s+)?(?=[^\s:]+\r?(?![^\n]))|%3D|[ \t]{1,60}+[|│] +)"
    r"""(?=["'`]|[^\s\d]{0,40}+\d))(?=\S)(?![|│] )"""
)
# It ends at a space, or at punctuation that a space or the next field follows.
_BARE = (
    r"""(?:[^\s"'`,;&\\<]|[,;&](?![\s"'&\\]|$|[\w.\[\]-]{1,40}[=:](?![=\s]*$))|\\(?![nrt"'\s])"""
    r"""|["'`](?=\w)|<(?!/))"""
)
_VALUE = (
    r"""(?:[bruf@]|br|rb)?(?P<quote>"{3}|'{3})(?P<long>[\s\S]{1,20000}?)(?P=quote)"""
    r"""|[bru@]?(?P<slash>\\{1,3})"(?P<escaped>(?:(?!(?P=slash)")(?:\\{1,9}"|.))*+)"""
    r"|<!\[CDATA\[(?P<data>.{1,8000}?)\]\]>"
    r"""|[bru@]?(?P<mark>["'`“])(?P<quoted>(?:\\.|''(?=\w)|(?!(?P=mark))[^\n”])*+)"""
    r"|[|>][+-]?\r?\n(?P<indent>[ \t]++)(?P<block>.+(?:\n(?P=indent).+)*+)"
    rf"|(?P<bare>{_BARE}{{1,200}}+)"
)
_TELLING = (
    r"pass(?:word|wd|phrase|code)|(?:^|[_.-])pwd|_pw$|비밀|암호"
    r"|(?:[^ ]|client |app |api )secret|secret.*key"
    r"|(?:db|sql|pg|smtp|mail|ftp|user|admin|root|redis|auth|ssh|key|store|proxy|mq)[_.-]pass"
    r"|(?:api|access|private|encryption|signing|master|licen[cs]e|auth|account|app|client|hmac"
    r"|subscription|admin|consumer|service|role|ssh|deploy|shared|jwt|aes)[ _.-]?key"
    r"|(?:api|access|auth|refresh|bearer|session|bot|private|github|gh|npm|id)[ _.-]?token"
)
# Keys that open nothing, places in a list, and what only tells of a secret.
_HARMLESS = (
    r"(?:cache|idempotency|primary|foreign|sort|partition|object|public|pub|row|s3|routing|dedupe?"
    r"|issue|ticket|project|storage|query|lock|group|host)[ _.-]?key$"
    r"|(?:page|next|continuation|cursor|sync)[ _.-]?token$|^oldpwd$"
    r"|_(?:ids?|name|arn|ref|hash|sha\d*|prefix|file|path|url|type|version|fingerprint)$"
)
_PLACEHOLDER = (
    r"\$[{(]|\{\{|<%|#\{|%\(|%\w+%$|%[-+#\d.]*[a-z](?!\w)|\{[A-Za-z_.]*\d?(?:\}|[\[(])"
    r"|<[A-Za-z_ .|/-]*\d*[a-z_ -]*>|Password$"
    r"|<[a-z-]+$|\\?\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_]+|\d)(?:$|[\s)}\]\\/.:\[-])|[\w =:-]{0,40}\$\{"
    r"|\[redacted(?!\][&+/=]?[A-Za-z\d+/]{6})|.*\[redacted\]$"
    r"|[\w-]{0,12}(?:\.\.\.|…|\*{3,}|[xX]{3,})\W*$|\W{1,4}$|[•*]+$"
    r"|(?:~|\.{1,2}|/[a-z][a-z.-]*)/|/[a-z.-]+$|[A-Za-z]:\\|\w+://|\([.\[\\]"
    r"|!(?:[01]$|[A-Z][a-zA-Z]+$|vault|[a-z]+ )|[A-Z_]+_(?:KEY|TOKEN|SECRET|PASSWORD)$"
    r"|(?i:your[ _-])"
    r"|(?i:\**(?:none|null|nil|true|false|yes|no|on|off|undefined|str|string|bytes|text|required"
    r"|optional|redacted|disabled|read|write))\W*$"
)
_EXPRESSION = (
    r"[&*!(\[{]*[A-Za-z_$][\w.:?!]*[(\[<]"
    r"|[&*!]?[A-Za-z_]\w*(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*)+\W*$"
)
_TYPE = (
    r"(?:[&*]|\[\])?(?:int|bool|boolean|number|any|unknown|object|char|varchar|[iuf]\d\d?|await"
    r"|new)\b|(?=[A-Z_])\w*(?:Str|String|Bytes|Field|Type|Input|Text|Data|Error|Exception"
    r"|Key|Token|Config|Value|Schema|Hash|Buf(?:fer)?|Array|Any|Found|Denied)s?\W*$|[(\[{]"
)
# A UUID, a version, a time, a file, a dashed name or a constant.
_KNOWN_SHAPE = (
    r"^[\da-f]{8}(?:-[\da-f]{4}){3}-|^\W?v?\d+\.\d|\.[a-z]{2,4}(?::\d+)*\W*$"
    r"|^_*[a-z]+(?:[-_][a-z\d]+)+\W*$|^[A-Z][A-Z\d]*(?:[-_][A-Z\d]+)+\W*$"
)
_COMPLAINT = (
    r"(?i)\b(?:error|fail(?:ed|s|ure)?|cannot|can't|could|unable|invalid|incorrect|wrong|missing"
    r"|denied|expired|required?|must|should|not|expected|unexpected|unknown|empty|blank|too|unset"
    r"|unauthorized|forbidden|mismatch|timeout|enter|your)\b"
)
_SENTENCE = r"[A-Z][a-z]* [^\d]*(?:\.|(?i:password|key|token|secret)\W*)"
_SMALL_WORD = r" (?:is|are|the|an?|of|for|to|or|and|if)\b"
_LINE_START = r"[\s\d→|:+>*#-]*(?:export |set |[\w./-]+[:-]\d+[:-]\s*)?[\"'`]?"
_NAME_CHARACTERS = ascii_letters + digits + "_.-"


def named_secret(name: re.Match[str]) -> Span | None:
    """The place of the secret that follows a match of NAME, if one does."""
    text = name.string
    found = compiled(_VALUE).match(text, name.end())
    if not found or not (form := found.lastgroup) or not (value := found[form]):
        return None
    line = text[max(0, name.start() - 80) : name.start()].rpartition("\n")[2]
    before = line.rstrip(_NAME_CHARACTERS)
    whole = line[len(before) :] + text[name.start() : name.end("name")]
    if whole.lower() in ("token", "secret", "key") and before.endswith(" "):  # "Access token"
        whole = before[len(before[:-1].rstrip(ascii_letters)) :] + whole
    is_bare = form == "bare"
    mark = found["mark"] or "\n"
    closes_prompt = before.count(mark) % 2 and name["closed"] != mark and not value[0].isalnum()
    if closes_prompt or before.endswith('? "') or not is_value(value):
        return None
    start, end = found.span(form)
    if not _is_secret(name, whole, before, value, is_bare, text[end : end + 80].partition("\n")[0]):
        return None
    if not is_bare:
        return start, end
    if name["pair"] and name["pair"].endswith(">"):
        rest = r"[^<\n]*"
    elif (name["pair"] or name["sign"] not in (None, "=")) and _starts_line(before):
        rest = rf"{_BARE}*+(?:(?: (?![#(|-]|//|\w+[:=])[!-~]+){{1,12}}(?= #|\r?\n|$))?"
    else:
        rest = f"{_BARE}*+"
    return start, (compiled(rest).match(text, end) or found).end()


def _is_secret(
    name: re.Match[str], whole: str, before: str, value: str, is_bare: bool, after: str
) -> bool:
    lower = whole.lower()
    if compiled(_HARMLESS).search(lower):
        return False
    is_telling = not name["suffix"] and compiled(_TELLING).search(lower)
    is_variable = (
        whole.isupper() and not name["suffix"] and "key" not in lower and not value.isdigit()
    )
    if not (is_telling or is_variable):
        if lower.rpartition(" ")[2] == "key":
            return False
        if name["suffix"] or not lower.endswith(("secret", "token", "credential", "credentials")):
            is_long = len(value) >= (16 if is_random(value) else 32)
            return is_opaque(value) and ":" not in value and (is_long or whole.isupper())
        if is_bare and compiled(_TYPE).match(value) and not is_random(value):
            return False
        if not (name["sign"] or name["pair"]) or is_bare or lower != "secret":
            is_long = not is_bare and len(value) >= 16 and " " not in value
            return is_opaque(value) or bool(name["sign"] and (is_long or is_random(value)))
    if not (name["sign"] or name["pair"] or (name["said"] and not is_bare)):
        return is_opaque(value)
    if not is_bare:
        is_message = compiled(_COMPLAINT).search(value) or compiled(_SENTENCE).fullmatch(value)
        return " " not in value or not is_message or is_random(value)
    return is_random(value) or _is_plain_secret(name, whole, before, value, after)


def _is_plain_secret(name: re.Match[str], whole: str, before: str, value: str, after: str) -> bool:
    """Tells `password: swordfish` from code, a type and a complaint."""
    if name["sign"] == "=" and whole.isupper():  # a variable of the environment
        return name[0].endswith("=") and not value.startswith(("process.env", "os.", "env."))
    if compiled(_EXPRESSION).match(value) or compiled(_TYPE).match(value):
        return False
    word = value.rstrip(")]}:.!")
    if not word.replace("-", "_").isidentifier() or any(map(str.isdigit, word)):
        return name["sign"] == "=" or is_opaque(word) or not compiled(r" [^#]").match(after)
    line = f"{before} {word} {after.partition('#')[0]}"
    if compiled(_COMPLAINT).search(line) or compiled(_SMALL_WORD).search(line, len(before)):
        return False
    if name[0].endswith(":") or whole.startswith(("self.", "this.")):
        return False  # a name in a namespace, or an attribute
    is_config = _starts_line(before) and word == value and not after.startswith((",", ";"))
    is_named = compiled("(?i)pass|secret|pwd|key|token|_").search(word)
    if is_config or name["pair"]:
        return not (is_named and " =" in name[0]) and not compiled(r" *[=|?({]").match(after)
    is_field = name["sign"] == "=" and not after.startswith(",")
    is_label = " =" not in name[0] and not after.strip()
    return not is_named and word == value and (is_field or is_label)


def _starts_line(before: str) -> bool:
    return compiled(_LINE_START).fullmatch(before) is not None


def is_value(value: str) -> bool:
    """Whether it is more than a variable, a path or a stand-in."""
    return compiled(_PLACEHOLDER).match(value) is None


def is_random(value: str) -> bool:
    """Whether letters and digits change places more often than in any name."""
    pattern = r"(?:\d[A-Za-z]{1,8}+){2}\d|(?:[a-z][A-Z]{1,3}+[a-z\d]?){5}"
    return compiled(pattern).search(value[:200]) is not None


def is_opaque(value: str) -> bool:
    """Whether it looks like a secret by itself: letters mixed with digits, in no known shape."""
    value = value[:200]
    is_mixed = len(value) >= 8 and compiled(r"[A-Za-z][!@#$%^&*]?\d|\d[A-Za-z]").search(value)
    if not is_mixed or " " in value or not is_value(value):
        return False
    return not (compiled(_KNOWN_SHAPE).search(value) or compiled(_EXPRESSION).match(value))
