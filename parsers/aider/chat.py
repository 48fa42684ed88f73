"""Turns one aider session into events. Its only calls are edits: it stores no command's output."""

from __future__ import annotations

import re

from cockpit.model import (
    Call,
    Edit,
    Interrupt,
    Outcome,
    Prompt,
    Reply,
    Result,
    Thought,
    TurnEnd,
    Usage,
)
from cockpit.parsers.shared.decoder import Decoder, NoState
from cockpit.parsers.shared.tools import replacements
from cockpit.parsers.shared.values import Json

_COUNT = r"(\d{1,9}(?:\.\d)?)([kM]?)"
_TOKENS = re.compile(rf"Tokens: {_COUNT} sent,.*? {_COUNT} received")
_MODEL = re.compile(r"(?:Main model|Model): (\S+) with ")
_WINDOW = re.compile(r"([1-9][\d,]{0,11}) tokens max context window size")
_COMMAND = re.compile(r"(?s)!.*|/(?:ask|code|architect|context)\s+(.+)|/[\w-]+(?:\s.*)?")
_THINKING = re.compile(r"(?s)\s*<(thinking-content-\w+)>(.*?)</\1>")
_REFLECTS = re.compile(r"Attempt to fix \w+ errors\?.*: y$")
_FENCE = re.compile(r"`{3,}\w*|</?(?:source|code|pre|codeblock|sourcecode)>")
_API_ERROR = re.compile(r"litellm\.\w*(?:Error|Timeout): ")
_FAILED_EDIT = "The LLM did not conform to the edit format."


class ChatDecoder(Decoder[NoState]):
    def begin(self) -> None:
        self.typed: list[tuple[float, str]] = []
        self._model = ""
        self._windows: dict[str, int] = {}
        self._open: list[Call] = []
        self._error: str | None = None  # what aider has said so far of a failed edit
        self._has_answered = False

    def feed(self, record: Json) -> None:
        if record["kind"] == "output":
            self._output(record["text"])
            return
        self._settle()
        if record["kind"] == "input":
            self._input(record["text"].strip())
        else:
            self._reply(record["text"])

    def finish(self) -> None:
        self._settle()
        self._end_turn()
        for event in self.events:
            if isinstance(event, Usage):
                event.window = self._windows.get(event.model)

    def _input(self, text: str) -> None:
        self._end_turn()
        if found := [n for n, (_, typed) in enumerate(self.typed) if typed == text]:
            self.time = self.typed[found[0]][0]
            del self.typed[: found[0] + 1]
        if text in ("/exit", "/quit"):
            self.emit(TurnEnd(exited=True))
        if command := _COMMAND.fullmatch(text):
            text = command[1] or ""
        last = self.events[-1] if self.events else None
        is_echo = isinstance(last, Prompt) and last.text == text  # of the request in /ask
        if not is_echo and text != "<blank>":
            self.prompt(text)

    def _reply(self, text: str) -> None:
        if thinking := _THINKING.match(text):
            self.say(Thought, thinking[2])
            text = text[thinking.end() :]
        prose, edits = _split_edits(text)
        self.say(Reply, prose)
        for edit in edits:
            self._call(edit)

    def _output(self, text: str) -> None:
        if text.startswith("Applied edit to "):
            self._close_file(text.removeprefix("Applied edit to "), "ok", text)
        elif text.startswith("Skipping edits to "):
            self._close_file(text.removeprefix("Skipping edits to ").split(" that ")[0], "rejected")
        elif text == _FAILED_EDIT:
            self._error, self._has_answered = "", False
        elif text.startswith("Only ") and "reflections allowed" in text:
            self._has_answered = True
        elif "KeyboardInterrupt" in text[:40]:
            self.emit(Interrupt())
        elif _API_ERROR.match(text):  # a reply that follows shows that a retry worked
            self.emit(TurnEnd(text.removeprefix("litellm.")))
        elif self._error is not None:
            self._error += "" if text.startswith("https://") else f"{text}\n"
        elif _REFLECTS.match(text):
            self._has_answered = False
        else:
            self._figures(text)

    def _figures(self, text: str) -> None:
        if counts := _TOKENS.match(text):
            self._has_answered = True
            if sent := _count(counts[1], counts[2]):
                received = _count(counts[3], counts[4])
                self.emit(Usage(sent, None, received, self._model, estimated=True))
        elif model := _MODEL.match(text):
            self._model = model[1]
        elif window := _WINDOW.match(text):
            self._windows[self._model] = int(window[1].replace(",", ""))

    def _call(self, edit: Edit) -> None:
        call = Call(f"edit-{len(self.events)}", "edit", "edit", edit.path, edits=(edit,))
        self._open.append(call)
        self.emit(call)

    def _close(self, call: Call, outcome: Outcome, text: str = "") -> None:
        self._open.remove(call)
        self.emit(Result(call.id, outcome, text))

    def _close_file(self, path: str, outcome: Outcome, text: str = "") -> None:
        if not any(_same_file(call.subject, path) for call in self._open):
            self._call(Edit(path))  # in a format without blocks, such as whole files
        for call in [call for call in self._open if _same_file(call.subject, path)]:
            self._close(call, outcome, text)

    def _settle(self) -> None:
        """End the open edits. aider's error quotes those that failed, and it applied the rest."""
        if (error := self._error) is not None:
            if not self._open:
                self._call(Edit(""))
            quoted = {(old, new) for _, old, new in replacements(error)}
            failed = [c for c in self._open if (c.edits[0].old, c.edits[0].new) in quoted]
            for call in list(self._open):
                if call in failed or not failed:
                    self._close(call, "failed", error.strip() or _FAILED_EDIT)
                else:
                    self._close(call, "ok")
        for call in list(self._open):
            self._close(call, "unknown")
        self._error = None

    def _end_turn(self) -> None:
        if self._has_answered:
            self.emit(TurnEnd())
        self._has_answered = False


def _split_edits(reply: str) -> tuple[str, list[Edit]]:
    """The prose of a reply, and its SEARCH/REPLACE blocks, which follow a file's name."""
    prose: list[str] = []
    edits: list[Edit] = []
    end = 0
    for block, old, new in replacements(reply):
        lines = _without_fences(reply[end : block.start()].split("\n"), after_block=end > 0)
        end = block.end()
        if lines and lines[-1].startswith("## SearchReplace"):
            continue  # aider's own error, in a file that lost its line ends
        name = lines[-1].strip("`*#: ") if lines else ""
        if name and (" " not in name or re.search(r"\.\w+$", name)):
            lines.pop()
        else:
            name = edits[-1].path if edits else ""
        prose += lines
        edits.append(Edit(name, old, new))
    rest = reply[end:].split("\n")
    if end:
        rest = _without_fences([*rest, "."], after_block=True)[:-1]
    return "\n".join(prose + rest), edits


def _without_fences(lines: list[str], *, after_block: bool) -> list[str]:
    """The lines less the fence that closes the block before, and the one that opens the next."""
    if after_block and len(lines) > 1 and _FENCE.fullmatch(lines[1].strip()):
        lines = lines[2:]
    while lines and not lines[-1].strip():
        lines.pop()
    for place in (-1, -2):  # the name can be inside the fence
        if len(lines) >= -place and _FENCE.fullmatch(lines[place].strip()):
            del lines[place]
            break
    return lines


def _same_file(named: str, path: str) -> bool:
    """Whether the model meant that path: it may name a file without its folders."""
    named, path = named.replace("\\", "/"), path.replace("\\", "/")
    return not named or f"/{path}".endswith(f"/{named}") or named.endswith(f"/{path}")


def _count(number: str, unit: str) -> int:
    return round(float(number) * {"": 1, "k": 1000, "M": 1_000_000}[unit])
