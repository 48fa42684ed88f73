"""Splits a command line into its simple commands. It runs nothing, and forgives bad syntax."""

import re

from msgspec import Struct

_LONGEST = 20_000
_HEREDOC = r"""(?s)<<-?[ \t]*(['"]?)(\w++)\1([^\n]{0,500}+)\n(.*?)(?:\n[ \t]*\2\b|\Z)"""
_TOKEN = (
    r"""(?s)(?<!\S)#[^\n]*|[\d&]?>>?(?:&[\d-])?|<+|&&|\|[|&]?|[;&\n()]"""
    r"""|(?:\$\([^()]*+\)|[^\s'"|&;<>()\\]|'[^']*+'|"(?:[^"\\]|\\.)*+"|\\.)++"""
)
_QUOTED = r"""(?s)'([^']*+)'|"((?:[^"\\]|\\.)*+)\""""
_SPECIAL = frozenset("|&;<>()'\"\n#\\")
_SEPARATORS = frozenset(("&&", "||", "|", "|&", ";", "&", "\n"))


class Part(Struct, gc=False):
    """One simple command."""

    words: list[str]
    then: str = ""  # the operator after it
    output: str = ""  # the file that its output goes to
    appends: bool = False
    script: str = ""  # its here-document


def is_simple(line: str) -> bool:
    """Whether it is one command with no quotes, and so its exit code is its own."""
    return _SPECIAL.isdisjoint(line)


def split_command(line: str) -> list[Part]:
    if is_simple(line):
        return [Part(words)] if (words := line.split()) else []
    line, scripts = _without_heredocs(line[:_LONGEST].replace("\\\n", " "))
    parts, redirect = [Part([])], ""
    for token in re.findall(_TOKEN, line):
        part = parts[-1]
        if token in _SEPARATORS:
            if part.words:
                part.then = {"\n": ";", "|&": "|"}.get(token, token)
                parts.append(Part([]))
        elif token == "<<":
            part.script = scripts.pop(0) if scripts else ""
        elif token.lstrip("0123456789&")[:1] in ("<", ">"):
            redirect = token if token[-1] in "<>" else ""
        elif redirect:
            if redirect in (">", ">>", "1>", "&>"):
                part.output, part.appends = _unquoted(token), redirect == ">>"
            redirect = ""
        elif token[0] not in "#()":
            part.words.append(_unquoted(token))
    return [part for part in parts if part.words]


def _without_heredocs(line: str) -> tuple[str, list[str]]:
    if "<<" not in line:
        return line, []
    scripts = [match[4] for match in re.finditer(_HEREDOC, line)]
    return re.sub(_HEREDOC, r"<< \3", line), scripts


def _unquoted(word: str) -> str:
    is_quoted = "'" in word or '"' in word
    return re.sub(_QUOTED, lambda text: text[1] or text[2] or "", word) if is_quoted else word
