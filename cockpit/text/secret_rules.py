"""What a secret looks like. Paths, hashes and UUIDs are left alone.

A pattern runs at every trigger, so whatever it may read before it fails has a bounded length.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from cockpit.text.secret_values import NAME, Span, compiled, is_opaque, is_value, named_secret


def _span(match: re.Match[str]) -> Span:
    return match.span("secret" if "secret" in match.re.groupindex else 0)


class Rule(NamedTuple):
    triggers: tuple[str, ...]
    pattern: str  # matched at the trigger; the group `secret`, else all of it, is taken out
    locate: Callable[[re.Match[str]], Span | None] = _span

    def find(self, text: str, trigger: int) -> Span | None:
        """The secret that the trigger at this place leads to, if any."""
        match = compiled(self.pattern).match(text, trigger)
        return match and self.locate(match)


def _when(test: Callable[[str], object]) -> Callable[[re.Match[str]], Span | None]:
    return lambda match: _span(match) if test(match["secret"]) else None


def _cases(*names: str) -> tuple[str, ...]:
    return tuple({form for name in names for form in (name, name.upper(), name.title())})


def _key(prefixes: str, rest: str) -> Rule:
    """A provider's key: a known prefix at the start of a word."""
    choices = "|".join(map(re.escape, prefixes.split()))
    start = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
    no_name = r"(?![a-z]{1,14}(?:[-_.][a-z]{1,14}){2,12}(?![\w-]))"  # sk-learn-compatible-estimator
    return Rule(tuple(prefixes.split()), f"(?a){start}{no_name}(?:{choices}){rest}")


def _dsn_password(match: re.Match[str]) -> Span | None:
    """In `user:password@tcp(host)`, which has no scheme in front to be found by."""
    start = max(0, match.start() - 400)
    pattern = r"""(?<![^\s"'`=(])[\w.-]+:(?P<secret>[^\s"'`]+)$"""
    found = compiled(pattern).search(match.string, start, match.start())
    return _span(found) if found and is_value(found["secret"]) else None


def _is_credential(value: str) -> bool:
    """After a scheme such as Bearer, where prose has a word."""
    return is_value(value) and not compiled(r"[A-Z]?[a-z]{1,14}\W*|[A-Z_]+\W*").fullmatch(value)


_IF_VALUE, _IF_OPAQUE = _when(is_value), _when(is_opaque)
_WORD = r"""["']?(?P<secret>[^\s"'`,;&<>\\-][^\s"'`,;&<>\\]{3,400})"""
_ARGUMENT = (
    r"""(?P<quote>["'])?(?P<secret>(?(quote)(?:(?!(?P=quote)).){1,8000}|[^\s"'-][^\s"']{0,8000}))"""
)
_COOKIE = r"""[^\s;"'\\]{16,}+"""
RULES = (
    _key("sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ gsk_ xai- pplx- r8_", r"[\w-]{20,}"),
    _key("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt-", r"[\w-]{20,}"),
    _key("xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", r"[\w-]{10,}"),
    _key("hf_ npm_ dop_v1_ shpat_ shpss_ sbp_ lin_api_ ntn_ dapi", r"[A-Za-z0-9]{30,}"),
    _key("AIza GOCSPX- ya29. pypi-Ag dckr_pat_ hvs. AGE-SECRET-KEY-", r"[\w.-]{20,}"),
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
    Rule(
        ("://",),  # a password, unless it is a port and a path; or a token in the user's place
        r"://(?:[^\s/:@\[\"']{0,200}+:(?!\d{1,5}[/?#,)\]])|(?=[^\W\d]{0,40}\d[\w-]*@)(?=[\w-]{20}))"
        r"(?P<secret>[^\s\"'@]{1,4000}+(?:@[^\s\"'@/?,]{0,200}+(?=@))*)@(?=[\w\[$/{(])",
        _IF_VALUE,
    ),
    Rule(("@tcp(", "@unix(", "@cloudsql(", "@/"), r"""(?<![\s"'`(])@""", _dsn_password),
    Rule(("jdbc:oracle:",), r"jdbc:oracle:\w+:\w+/(?P<secret>[^\s@]{1,400})@", _IF_VALUE),
    Rule(_cases("bearer "), r"(?i)bearer +(?P<secret>(?=[a-z._~+/-]{0,99}\d)[\w.~+/=|:-]{12,})"),
    Rule(
        _cases("authorization"),
        r"""(?i)authorization["'\\\]*]{0,3} ?[:=,][ *]*["'\\`]{0,2}"""
        r"(?:basic|token|bearer|api-?key|key|bot|negotiate|ntlm|oauth|ssws|splunk|dpop|jwt) +"
        r"(?P<secret>[\w.~+/=|:-]{4,})",
        _when(_is_credential),
    ),
    Rule(
        _cases("authorization"),
        r"""(?i)authorization["'\\\]*]{0,3} ?[:=,][ *]*["'\\`]{0,2}(?:[a-z-]{2,20} +)?"""
        r"(?=[^\s\d]{0,60}\d)(?P<secret>[\w.~+/=|:-]{8,})",
        _IF_OPAQUE,
    ),
    Rule(
        (" -u ", " --user "),  # docker's takes user:group
        r""" \S+ ["']?(?P<user>[A-Za-z][\w.@-]*):(?!(?:(?P=user)|root|users|staff|nogroup"""
        r"""|www-data|docker|wheel|\d{1,5})\s)(?P<secret>[^\s"'/][^\s"']{2,})""",
        _IF_VALUE,
    ),
    Rule(("mysql ", "mysqldump "), rf"\w+ (?:[^\n]{{0,120}}? )?-p{_ARGUMENT}", _IF_VALUE),
    Rule(
        ("--password ", "--token ", "--api-key ", "--secret ", "sshpass -p"),
        rf"(?:sshpass -p ?|\S+ +)(?![a-z]{{1,8}}\b(?![-\d!@#$%^&*])|[A-Z_]+\b|\w+=){_ARGUMENT}",
        _IF_VALUE,
    ),
    Rule((" login ", "redis-cli "), rf" ?\S+ (?:[^\n]{{0,120}}? )?-[pa] {_ARGUMENT}", _IF_OPAQUE),
    Rule((":AA",), r"(?a)(?<=\d{8}):(?P<secret>AA[\w-]{30,})"),  # a Telegram bot's
    Rule(
        ("?key=", "&key=", "sig=", "ignature="),
        r"(?a)[^=]{3,8}=(?P<secret>[\w%+/-]{20,})",
        _IF_OPAQUE,
    ),
    Rule(
        (*_cases("cookie: "), " -b ", "--cookie "),  # from its first long value to its last
        r"""(?: ?\S+ ["']?)(?:[^\n"']{0,400}?[ ;])??[\w.-]{1,80}="""
        rf"""(?P<secret>{_COOKIE}(?:[^\n"']{{0,4000}}={_COOKIE})?)""",
        _IF_VALUE,
    ),
    Rule(
        ("PASSWORD '", "password '", "IDENTIFIED BY '"),
        "[^']+'(?P<secret>(?:[^'\n]|'')+)'(?!\\w)",
        _IF_VALUE,
    ),
    Rule(
        (
            *_cases(
                "password",
                "passwd",
                "passphrase",
                "passcode",
                "secret",
                "token",
                "credential",
                "pwd",
            ),
            *_cases("apikey", "_key", "-key", "_pass", "_pw", "salt"),
            *(f" key{after}" for after in (":", "*", " is", " |", " =", "  ")),
            *("Key", " KEY", ".key=", ".key:", ".pass", "비밀번호", "암호"),
        ),
        NAME,
        named_secret,
    ),
    Rule(
        ('"value"',),  # a pair whose keys were sorted the other way
        r'"value": ?"(?P<secret>(?:[^"\\\n]|\\.)++)",\s*"(?:name|key)": ?'
        r'"[\w.-]*(?i:password|secret|token|(?:api|secret|access|private)_?key)"',
        _IF_VALUE,
    ),
    Rule(
        ("비밀번호", "비번", "암호", "토큰", "API 키"),
        r"[^:=]{2,5}?(?:[는은가이] | ?[:=] ?)(?P<secret>[!-~]{8,})",
        _IF_OPAQUE,
    ),
    Rule(
        ("pass:", "pass=", "pass = ", "requirepass ", "psk="),
        rf"(?<![\w-])[a-z]+ ?[:= ] ?{_WORD}",
        _IF_OPAQUE,
    ),
    Rule(
        ('"auth"', "AUTH=", "_auth=", "'pass'", '"pass"', "sessionid=", "SESSID="),
        rf"[^:=]{{3,9}}[:=] ?{_WORD}",
        _IF_OPAQUE,
    ),
)
