"""Finds secrets in text and takes them out. Paths, hashes and UUIDs are left alone.

One pass looks for short trigger strings, and a rule's pattern runs only at its trigger: one big
pattern over all text costs about thirty times as much.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

# Raise it with any change to the rules: what is already archived is then redacted again.
RULES_VERSION = 1
MARK = "[redacted]"


class _Rule(NamedTuple):
    triggers: tuple[str, ...]
    pattern: str  # matched at the trigger; the group `secret`, else all of it, is taken out
    confirm: Callable[[re.Match[str]], bool] | None = None


def _cases(*names: str) -> tuple[str, ...]:
    return tuple({form for name in names for form in (name, name.upper(), name.title())})


def _key(prefixes: str, rest: str) -> _Rule:
    """A provider's key: a known prefix at the start of a word."""
    choices = "|".join(map(re.escape, prefixes.split()))
    start = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
    return _Rule(tuple(prefixes.split()), f"(?a){start}(?:{choices}){rest}", _looks_random)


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


def _is_value(match: re.Match[str]) -> bool:
    return re.match(_PLACEHOLDER, match["secret"]) is None


def _is_assigned_secret(match: re.Match[str]) -> bool:
    """Tells `DB_PASSWORD=hunter2` from `token = next_token()` and `password: str`."""
    name, value = match["name"], match["secret"]
    before = match.string[max(0, match.start() - 20) : match.start()]
    if re.search(_HARMLESS_NAME, before + name):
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
_RULES = (
    _key("sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ gsk_ xai- pplx- r8_", r"[\w-]{20,2000}"),
    _key("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt-", r"[\w-]{20,2000}"),
    _key("xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", r"[\w-]{10,2000}"),
    _key("hf_ npm_ dop_v1_ shpat_ shpss_ sbp_ lin_api_ ntn_ dapi", r"[A-Za-z0-9]{30,}"),
    _key("AIza GOCSPX- ya29. pypi-Ag dckr_pat_ hvs. AGE-SECRET-KEY-", r"[\w.-]{20,2000}"),
    _key("AKIA ASIA", r"[A-Z0-9]{16}\b"),
    _key("SG.", r"[\w-]{16,99}\.[\w-]{16,}"),
    _key("eyJ", r"[\w-]{8,8000}+\.[\w-]{8,8000}+\.[\w-]*"),
    _Rule(("hooks.slack.com/",), r"hooks\.slack\.com/\w+/(?P<secret>[\w/]{20,2000})"),
    _Rule(("/api/webhooks/",), r"/api/webhooks/\d+/(?P<secret>[\w-]{30,})"),
    _Rule(
        ("-----BEGIN ",),
        r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?P<secret>"
        r"(?:(?!-----BEGIN )[\s\S]){20,16000}?(?=-----END )"
        # Cut off before its end, perhaps with line numbers in front.
        r"|(?:(?:\\n|[\s\d→])*+[A-Za-z0-9+/=]{16,})+)",
    ),
    _Rule(("://",), r"://[^\s/:@]{0,200}:(?P<secret>[^\s/\"']{1,200})@(?=[\w\[])", _is_value),
    _Rule(("://",), r"(?a)://(?P<secret>(?=\D{0,40}\d)[\w-]{24,200})@"),
    _Rule(_cases("bearer "), r"(?i)bearer +(?P<secret>(?=[a-z._~+/-]*\d)[\w.~+/=-]{12,})"),
    _Rule(
        _cases("authorization"),
        r"""(?i)authorization["']?: *["']?(?:basic|token|bearer) (?P<secret>[\w.~+/=-]{8,})""",
    ),
    _Rule(
        (" -u ", " --user "), r""" \S+ ["']?[A-Za-z][\w.@-]*:(?P<secret>[^\s"'/]{6,})""", _is_value
    ),
    _Rule(("mysql ", "mysqldump "), r"\w+ (?:[^\n]{0,120}? )?-p(?P<secret>\S{4,})", _is_value),
    _Rule(
        ("--password ", "--token ", "--api-key ", "--secret "),
        r"""\S+ +["']?(?P<secret>(?![a-z]{1,8}\b(?![-\d]))[^\s"'-][^\s"']{5,})""",
        _is_value,
    ),
    _Rule(
        (
            *_cases(*_NAMES, "_key", "-key", "_pass", "_pwd"),
            *("apiKey", "ApiKey", "ccessKey", "ccountKey", "rivateKey", "비밀번호", "암호"),
        ),
        rf"(?P<name>(?i:{'|'.join(_NAMES)}|[_-]key|_pass|_pwd|[a-z]+key|비밀번호|암호))"
        r"(?i:[_-]?(?:access_?)?key(?:_base)?|_value|_prod\w*|_dev|_\d)?"
        r"""(?:\\?["'])?\]?(?P<sign> {0,4}(?::=|=>|=(?!=)|:(?!:))) {0,4}""" + _VALUE,
        _is_assigned_secret,
    ),
)


@cache
def _triggers() -> tuple[AhoCorasick, list[_Rule]]:
    rules = [rule for rule in _RULES for _ in rule.triggers]
    triggers = [trigger for rule in _RULES for trigger in rule.triggers]
    return AhoCorasick(triggers, implementation=Implementation.DFA), rules


_compiled = cache(re.compile)


def find_secrets(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each secret, in order and without overlap."""
    return _confirmed(text, _hits(text))


def _hits(text: str) -> list[tuple[int, int, int]]:
    return _triggers()[0].find_matches_as_indexes(text, overlapping=True)


def _confirmed(text: str, hits: list[tuple[int, int, int]]) -> Iterator[tuple[int, int]]:
    rules = _triggers()[1]
    covered = 0
    for start, trigger in sorted((start, trigger) for trigger, start, _ in hits):
        rule = rules[trigger]
        match = _compiled(rule.pattern).match(text, start) if start >= covered else None
        if match and (rule.confirm is None or rule.confirm(match)):
            span = match.span("secret" if "secret" in match.re.groupindex else 0)
            covered = span[1]
            yield span


def redact(text: str) -> str:
    """`text` must hold no lone surrogate; a parser's never does."""
    if not (hits := _hits(text)):
        return text
    pieces, kept_from = [], 0
    for start, end in _confirmed(text, hits):
        pieces += [text[kept_from:start], MARK]
        kept_from = end
    return "".join(pieces) + text[kept_from:] if pieces else text


def redact_values(value: Any) -> Any:
    """The same for every string in JSON-like data."""
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, dict):
        return {key: redact_values(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact_values(item) for item in value]
    return value
