"""The sections of a note's Markdown, under English or translated headings."""

from __future__ import annotations

from msgspec import Struct

from cockpit.text.markdown import marked_lines
from cockpit.text.words import nfc

_HEADINGS = {
    "Context": "context background 맥락 배경 상황 背景 状況 文脈 kontext contexte contexto",
    "Symptom": "symptom symptoms problem 증상 현상 문제 症状 現象 现象 事象 問題 问题 symptome "
    "symptôme symptômes síntoma síntomas sintoma",
    "Cause": "cause causes rootcause 원인 근본원인 原因 根本原因 ursache causa",
    "Resolution": "resolution solution fix workaround 해결 해결책 해결법 해결방법 조치 解決 解決策 "
    "解決方法 対処 対処法 対策 解决 解决方案 解决方法 lösung résolution solución solução",
    "Evidence": "evidence references 근거 증거 참고 根拠 証拠 证据 参考 belege preuves evidencia",
}
SECTIONS = tuple(_HEADINGS)  # in their order
_NAMES = {form: name for name, forms in _HEADINGS.items() for form in forms.split()}


class Section(Struct):
    name: str  # in English if the heading is a known one; empty for text before any heading
    heading: str  # the line as written
    lines: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip("\n").rstrip()


def split_sections(body: str) -> list[Section]:
    """Splits it at each `##` heading, and at each known heading of another level."""
    sections = [Section("", "", [])]
    for line, is_code in marked_lines(body.split("\n")):
        name = "" if is_code else _section_name(line)
        if name:
            sections.append(Section(name, line, []))
        else:
            sections[-1].lines.append(line)
    return sections


def section_text(body: str, name: str) -> str:
    return "\n\n".join(part.text for part in split_sections(body) if part.name == name).strip()


def with_section(body: str, name: str, text: str) -> str:
    """The body with one section's text replaced or added. All else stays as written."""
    sections = split_sections(body)
    lines = [*text.strip("\n").rstrip().split("\n"), ""] if text.strip() else [""]
    if named := [section for section in sections if section.name == name]:
        sections = [part for part in sections if part.name != name or part is named[0]]
        named[0].lines = lines
    else:
        later = SECTIONS[SECTIONS.index(name) + 1 :]
        at = next((i for i, part in enumerate(sections) if part.name in later), len(sections))
        if sections[at - 1].lines[-1:] != [""]:
            sections[at - 1].lines.append("")
        sections.insert(at, Section(name, f"## {name}", lines))
    headed = (line for part in sections[1:] for line in (part.heading, *part.lines))
    return "\n".join([*sections[0].lines, *headed])


def _section_name(line: str) -> str:
    if not line.lstrip(" ").startswith("#") or line.startswith("    "):
        return ""
    marks, title = [*line.split(maxsplit=1), ""][:2]
    if marks.strip("#"):
        return ""
    # "Symptom:", "**증상**" and "증상 (Symptom)" are all the same heading.
    first = nfc(title).casefold().replace("/", "(").partition("(")[0]
    known = _NAMES.get("".join(filter(str.isalpha, first)), "")
    return known or (title.strip() if marks == "##" else "")
