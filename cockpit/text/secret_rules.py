"""What a secret looks like. Paths, hashes and UUIDs are left alone.

A pattern runs at every trigger, so whatever it may read before it fails has a bounded length.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

# Raise it with any change to the rules: what is already archived is then redacted again.
RULES_VERSION = 1


class Rule(NamedTuple):
    triggers: tuple[str, ...]
    pattern: str  # matched at the trigger; the group `secret`, else all of it, is taken out
    confirm: Callable[[re.Match[str]], bool] | None = None


def _cases(*names: str) -> tuple[str, ...]:
    return tuple({form for name in names for form in (name, name.upper(), name.title())})


def _key(prefixes: str, rest: str) -> Rule:
    """A provider's key: a known prefix at the start of a word."""
    choices = "|".join(map(re.escape, prefixes.split()))
    start = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
    return Rule(tuple(prefixes.split()), f"(?a){start}(?:{choices}){rest}", _looks_random)


def _looks_random(match: re.Match[str]) -> bool:
    """Rules out names such as sk-learn-compatible-estimator."""
    return re.fullmatch(r"[a-z]{1,14}(?:[-_.][a-z]{1,14}){2,}", match[0]) is None


_PLACEHOLDER = (
    r"(?i)[$%<{\[(*]|~?\.{0,2}/[\w.-]+/|\.{1,2}/|[a-z]:\\|\w+://|x{3,}$|\.\.\.|"
    r"(?:none|null|nil|true|false|undefined|str|string|bytes|required|optional|secretstr)\W*$"
)
# Keys that open nothing, and the shell's own folders.
_HARMLESS_NAME = (
    r"(?i:(?:cache|idempotency|primary|foreign|sort|partition|object|public|row)[_-]key)$"
    r"|\b(?:OLD)?PWD$"
)
_EXPRESSION = r"[A-Za-z_][\w.]*[(\[]|[A-Za-z_]+(?:\.[A-Za-z_]+)+$|[a-z]+(?:_[a-z]+)+$"
# A UUID, a file, a dashed name or a constant.
_KNOWN_SHAPE = (
    r"^[\da-f]{8}(?:-[\da-f]{4}){3}-|\.[a-z]{2,4}(?::\d+)*\W*$"
    r"|^_*[a-z]+(?:[-_][a-z\d]+)+\W*$|^[A-Z][A-Z\d]*(?:[-_][A-Z\d]+)+$"
)


def _is_value(match: re.Match[str]) -> bool:
    return re.match(_PLACEHOLDER, match["secret"]) is None


def _is_opaque(match: re.Match[str]) -> bool:
    """Where the name says little, the value must look like a secret: letters mixed with digits."""
    value = match["secret"]
    is_mixed = len(value) >= 8 and re.search(r"[A-Za-z]\d|\d[A-Za-z]", value) is not None
    is_name = re.search(_KNOWN_SHAPE, value) or re.match(_EXPRESSION, value)
    return is_mixed and not is_name and _is_value(match)


def _has_harmless_name(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - 20) : match.start()]
    return re.search(_HARMLESS_NAME, before + match["name"]) is not None


def _is_assigned_secret(match: re.Match[str]) -> bool:
    """Tells `DB_PASSWORD=hunter2` from `token = next_token()` and `password: str`."""
    name, value = match["name"], match["secret"]
    if _has_harmless_name(match):
        return False
    is_password = re.match(r"(?i)_?(?:pass|pwd)|secret|비밀|암호", name) is not None
    is_literal = bool(match["quote"]) or (name.isupper() and match["sign"] == "=")
    starts_oddly = is_password and re.match(r"[%*(][\w!@#]{6}", value)
    if not (_is_value(match) or starts_oddly) or (not is_literal and re.match(_EXPRESSION, value)):
        return False
    has_digit = any(map(str.isdigit, value))
    if not is_password:
        is_mixed = len(value) >= 8 and has_digit and not value.isdigit()
        return " " not in value and (is_mixed or (is_literal and len(value) >= 16))
    if is_literal or has_digit or not value.rstrip(")]}:.").isidentifier():
        return True
    in_code = match["sign"].startswith(" ") or re.search("(?i)pass(?:wo?r?d)?\\b|secret|pwd", value)
    in_prose = re.match(r" \w+(?![\w=])", match.string[match.end() : match.end() + 40])
    return not in_code and not in_prose


_VALUE = (
    r"""(?P<quote>\\?["'`])?(?P<secret>(?(quote)(?:(?!(?P=quote)).){3,400}(?=(?P=quote))"""
    r"""|[^\s"'`,;&\\]{4,400}))"""
)
_NAMES = ("password", "passwd", "passphrase", "secret", "token", "credential", "apikey", "pwd")
_WORD = r"""["']?(?P<secret>[^\s"'`,;&<>\\-][^\s"'`,;&<>\\]{3,400})"""
_COOKIE = r"""[^\s;"'\\]{16,}+"""
_NO_SIGN = r"""(?:>|["'], |["']?\n[ \t]*value: |: [|>]-?\n[ \t]*| is | )"""
RULES = (
    _key("sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ gsk_ xai- pplx- r8_", r"[\w-]{20,2000}"),
    _key("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt-", r"[\w-]{20,2000}"),
    _key("xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", r"[\w-]{10,2000}"),
    _key("hf_ npm_ dop_v1_ shpat_ shpss_ sbp_ lin_api_ ntn_ dapi", r"[A-Za-z0-9]{30,}"),
    _key("AIza GOCSPX- ya29. pypi-Ag dckr_pat_ hvs. AGE-SECRET-KEY-", r"[\w.-]{20,2000}"),
    _key("AKIA ASIA", r"[A-Z0-9]{16}\b"),
    _key("SG.", r"[\w-]{16,99}\.[\w-]{16,}"),
    _key("eyJ", r"[\w-]{8,8000}+\.[\w-]{8,8000}+\.[\w-]*"),
    Rule(("hooks.slack.com/",), r"hooks\.slack\.com/\w+/(?P<secret>[\w/]{20,2000})"),
    Rule(("/api/webhooks/",), r"/api/webhooks/\d+/(?P<secret>[\w-]{30,})"),
    Rule(
        ("-----BEGIN ",),
        r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?P<secret>"
        r"(?:(?!-----BEGIN )[\s\S]){20,16000}?(?=-----END )"
        # Cut off before its end, perhaps with line numbers in front.
        r"|(?:(?:\\n|[\s\d→])*+[A-Za-z0-9+/=]{16,})+)",
    ),
    Rule(("://",), r"://[^\s/:@]{0,200}:(?P<secret>[^\s/\"']{1,200})@(?=[\w\[])", _is_value),
    Rule(("://",), r"(?a)://(?P<secret>(?=\D{0,40}\d)[\w-]{24,200})@"),
    Rule(_cases("bearer "), r"(?i)bearer +(?P<secret>(?=[a-z._~+/-]*\d)[\w.~+/=-]{12,})"),
    Rule(
        _cases("authorization"),
        r"""(?i)authorization["']?: *["']?(?:basic|token|bearer) (?P<secret>[\w.~+/=-]{8,})""",
    ),
    Rule(
        (" -u ", " --user "), r""" \S+ ["']?[A-Za-z][\w.@-]*:(?P<secret>[^\s"'/]{6,})""", _is_value
    ),
    Rule(("mysql ", "mysqldump "), r"\w+ (?:[^\n]{0,120}? )?-p(?P<secret>\S{4,})", _is_value),
    Rule(
        ("--password ", "--token ", "--api-key ", "--secret ", "sshpass -p"),
        r"""(?:sshpass -p ?|\S+ +)["']?(?P<secret>(?![a-z]{1,8}\b(?![-\d]))[^\s"'-][^\s"']{5,})""",
        _is_value,
    ),
    Rule((" login ", "redis-cli "), rf" ?\S+ (?:[^\n]{{0,120}}? )?-[pa] {_WORD}", _is_opaque),
    Rule((":AA",), r"(?a)(?<=\d{8}):(?P<secret>AA[\w-]{30,})"),  # a Telegram bot's
    Rule(
        ("?key=", "&key=", "sig=", "ignature="),
        r"(?a)[^=]{3,8}=(?P<secret>[\w%+/-]{20,})",
        _is_opaque,
    ),
    Rule(
        _cases("cookie: "),  # from its first long value to its last
        rf"""[^\n"']{{0,400}}?=(?P<secret>{_COOKIE}(?:[^\n"']{{0,4000}}={_COOKIE})?)""",
    ),
    Rule(
        ("PASSWORD '", "password '", "IDENTIFIED BY '"),
        "[^']+'(?P<secret>[^'\n]{1,400})'",
        _is_value,
    ),
    Rule(
        (
            *_cases(*_NAMES, "_key", "-key", "_pass", "_pwd"),
            *("apiKey", "ApiKey", "ccessKey", "ccountKey", "rivateKey", "비밀번호", "암호"),
        ),
        rf"(?P<name>(?i:{'|'.join(_NAMES)}|[_-]key|_pass|_pwd|[a-z]{{3,6}}key|비밀번호|암호))"
        r"(?i:[_-]?(?:access_?)?key(?:_base)?|_value|-data|_prod\w{0,20}|_dev|_\d)?"
        r"""(?:\\?["'])?\]?(?:: &?(?i:str(?:ing)?)(?= = ["']))?"""
        r"(?P<sign>[ \t]{0,30}+(?::=|=>|=(?!=)|:(?!:)))[ \t]{0,30}+" + _VALUE,
        _is_assigned_secret,
    ),
    # With no sign: in XML, a call's arguments, a YAML pair, a command or a sentence.
    Rule(
        (*_cases(*_NAMES[:5]), "_key", "_KEY"),
        f"(?P<name>_key|_KEY|[A-Za-z]{{5,10}}+){_NO_SIGN}{_WORD}",
        lambda match: _is_opaque(match) and not _has_harmless_name(match),
    ),
    Rule(
        ("비밀번호", "비번", "암호", "토큰", "API 키"),
        r"[^:=]{2,5}?(?:[는은가이] | ?[:=] ?)(?P<secret>[!-~]{8,400})",
        _is_opaque,
    ),
    Rule(
        ('"auth"', "AUTH=", "_auth=", "_PW=", "SALT=", "'pass'", '"pass"'),
        rf"[^:=]{{3,6}}[:=] ?{_WORD}",
        _is_opaque,
    ),
)
