"""Changing JSON text in place, so that its comments, order and layout stay."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple, NoReturn

from cockpit.text.saved import line_end_of

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_COMMA = re.compile(r"\s*,")


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")


_DECODER = json.JSONDecoder(parse_constant=_refuse)


def parse(text: str, *, comments: bool) -> Any:
    """The text's value. Raises ValueError. With `comments`, trailing commas are allowed too."""
    return _DECODER.decode(_blank(_TRAILING_COMMA, _blank(_COMMENT, text)) if comments else text)


def is_blank(text: str) -> bool:
    return not _blank(_COMMENT, text).strip()


def rewrite(text: str, wanted: Any) -> str:
    """`text` with the fewest changes that make it mean `wanted`."""
    while (changed := _Editor(text).next_step(wanted)) is not None:
        text = changed
    return text


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Spaces in place of the pattern's group, so that offsets and line numbers still hold."""
    return pattern.sub(lambda m: re.sub(r"[^\r\n]", " ", m[1]) if m[1] else m[0], text)


def _ends_a_line(text: str) -> bool:
    return text.rstrip(" \t")[-1:] in ("", "\n")


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int
    value: Any


class _Editor:
    """Makes one change to the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.code = _blank(_COMMENT, text)
        self.plain = _blank(_TRAILING_COMMA, self.code)
        self.newline = line_end_of(text)
        indented = re.search(r'^([ \t]+)"', self.code, re.MULTILINE)
        self.indent = indented[1] if indented else "  "

    def next_step(self, wanted: Any) -> str | None:
        start = self._skip(0)
        value, end = _DECODER.raw_decode(self.plain, start)
        root = _Member("", start, start, end, value)
        return None if value == wanted else self._change(root, wanted)

    def _change(self, node: _Member, wanted: Any) -> str:
        if type(node.value) is not type(wanted) or not isinstance(wanted, dict | list):
            written = self._comments(node.value_start, node.end)
            written += json.dumps(wanted, ensure_ascii=False)
            return self.text[: node.value_start] + written + self.text[node.end :]
        members = self._members(node)
        if isinstance(wanted, list):
            differing = (at for at, m in enumerate(members) if [m.value] != wanted[at : at + 1])
            at = next(differing, len(members))
            if len(members) > len(wanted):
                return self._remove(node, members, at)
            if at < len(members):
                return self._change(members[at], wanted[at])
            return self._append(node, members, None, wanted[at])
        for at, member in enumerate(members):
            if member.key not in wanted:
                return self._remove(node, members, at)
        for member in {m.key: m for m in members}.values():  # of a repeated key, the last counts
            if member.value != wanted[member.key]:
                return self._change(member, wanted[member.key])
        key = next(key for key in wanted if key not in node.value)
        return self._append(node, members, key, wanted[key])

    def _members(self, node: _Member) -> list[_Member]:
        members: list[_Member] = []
        start = self._skip(node.value_start + 1)
        while start < node.end - 1:
            key, value_start = len(members), start
            if isinstance(node.value, dict):
                key, key_end = _DECODER.raw_decode(self.plain, start)
                value_start = self._skip(key_end)
            value, end = _DECODER.raw_decode(self.plain, value_start)
            members.append(_Member(key, start, value_start, end, value))
            start = self._skip(end)
        return members

    def _append(self, node: _Member, members: list[_Member], key: str | None, value: Any) -> str:
        text, closing = self.text, node.end - 1
        at = len(text[:closing].rstrip())  # after any comment on the last member
        is_multiline = "\n" in text[node.value_start : closing]
        margin = self._margin(node.value_start)
        written = "" if key is None else f"{json.dumps(key, ensure_ascii=False)}: "
        has_own_line = _ends_a_line(text[: node.start])
        if not is_multiline and (members or not has_own_line):
            written = (" " if members else "") + written + json.dumps(value, ensure_ascii=False)
        else:
            written = f"\n{written}{json.dumps(value, ensure_ascii=False, indent=self.indent)}"
            written = written.replace("\n", self.newline + margin + self.indent)
            if not is_multiline:
                return text[:at] + written + self.newline + margin + text[closing:]
        if not members:
            return text[:at] + written + text[at:]
        end = members[-1].end
        if _COMMA.match(self.code, end):
            return f"{text[:at]}{written},{text[at:]}"
        return f"{text[:end]},{text[end:at]}{written}{text[at:]}"

    def _remove(self, node: _Member, members: list[_Member], at: int) -> str:
        member = members[at]
        comma = _COMMA.match(self.code, member.end)
        end = comma.end() if comma else member.end
        before, after = self.text[: member.start], self.text[end:]
        if at and not comma and (earlier := _COMMA.match(self.code, members[at - 1].end)):
            before = before[: earlier.end() - 1] + before[earlier.end() :]
        before += self._comments(member.start, end)

        if re.match(r"[ \t]*[\r\n]", after):
            before = before.rstrip()
        elif at and not _ends_a_line(before):
            before = before.rstrip(" \t")
        else:
            after = after.lstrip(" \t")
        opened = node.value_start + 1
        if not before[opened:].strip() and after.lstrip().startswith(("}", "]")):
            return before[:opened] + after.lstrip()
        return before + after

    def _comments(self, start: int, end: int) -> str:
        """The comments in a stretch of the text that is about to go, each on a line."""
        comments = filter(None, _COMMENT.findall(self.text, start, end))
        return "".join(comment + self.newline + self._margin(start) for comment in comments)

    def _skip(self, at: int) -> int:
        between = _BETWEEN.match(self.plain, at)
        return between.end() if between else at

    def _margin(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]
