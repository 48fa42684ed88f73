"""Cursor's agent transcripts. Real ones have no times, no results and no usage."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from cockpit.model import Call, Interrupt, Reply, TurnEnd
from cockpit.parsers.base import Cursor, Reading, Source
from cockpit.parsers.shared.documents import read_whole
from cockpit.parsers.shared.folders import folder_above, folder_named, same_name
from cockpit.parsers.shared.lines import read_lines
from cockpit.parsers.shared.messages import MessageDecoder
from cockpit.parsers.shared.values import Json, as_object, as_text, as_time, inside_tag

TRANSCRIPTS = "agent-transcripts"
_TURN = re.compile(r"(?m)^(user|assistant): *$")
_PART = re.compile(r"(?m)^\[(Thinking|Tool call|Tool result)\] ?")
_ARGUMENT = re.compile(r"(?m)^  (\w+): ?")
_ONLY_CONTEXT = re.compile(r"(?s)\s*<([a-z]+_[a-z_]+|rules|timestamp)>.*</[a-z_]+>\s*")


def read_transcript(source: Source, cursor: Cursor | None) -> Reading:
    if source.path.suffix == ".txt":
        reading = TranscriptDecoder.fresh(source).read(_text_messages(read_whole(source.path)))
    else:
        reading = read_lines(TranscriptDecoder, source, cursor)
    reading.info.cwd = reading.info.cwd or folder_named(_project(source.path).name)
    return reading


class CursorDecoder(MessageDecoder):
    """What a transcript and the command's database have in common."""

    def typed(self, text: str) -> str:
        if (request := inside_tag(text, "user_query")) is not None:
            return request
        return "" if _ONLY_CONTEXT.fullmatch(text) else text

    def reply(self, text: str) -> None:
        self.say(Reply, text.replace("[REDACTED]", ""))


class TranscriptDecoder(CursorDecoder):
    def begin(self) -> None:
        path = self.source.path
        self.identify(path.stem, path.parent.parent.name if path.parent.name == "subagents" else "")

    def feed(self, record: Json) -> None:
        self.time = as_time(record.get("timestamp"))
        if "turn_ended" in (record.get("type"), record.get("event")):
            self.close_calls()
            end = TurnEnd(as_text(record.get("error")))
            self.emit(Interrupt() if record.get("status") == "aborted" else end)
        else:
            self.message(record.get("role"), as_object(record.get("message")))

    def call(self, call: Call) -> None:
        """A path that was worked on shows which folder the project's lossy name stands for."""
        super().call(call)
        if not self.info.cwd:
            name = _project(self.source.path).name
            self.info.cwd = folder_above(call.paths, lambda folder: same_name(folder, name))


def _project(transcript: Path) -> Path:
    return next((up.parent for up in transcript.parents if up.name == TRANSCRIPTS), transcript)


def _text_messages(text: str) -> Iterator[Json]:
    """The older plain-text layout, as the records of the newer."""
    for role, body in _pairs(_TURN, text):
        marked = _PART.split(body) if role == "assistant" else [body]
        yield _record(role, {"text": marked[0]})
        for mark, part in zip(marked[1::2], marked[2::2], strict=True):
            head, _, rest = part.partition("\n")
            # What is indented belongs to the mark, and the reply goes on after it.
            own, *speech = re.split(r"(?m)^(?=\S)", rest, maxsplit=1)
            if mark == "Thinking":
                yield _record(role, {"type": "thinking", "thinking": f"{head}\n{own}"})
            elif mark == "Tool call":
                arguments = {key: value.strip() for key, value in _pairs(_ARGUMENT, own)}
                yield _record(role, {"type": "tool_use", "name": head.strip(), "input": arguments})
            else:
                yield _record("user", {"type": "tool_result", "content": own.strip()})
            if speech:
                yield _record(role, {"text": speech[0]})


def _pairs(heading: re.Pattern[str], text: str) -> Iterator[tuple[str, str]]:
    pieces = heading.split(text)
    return zip(pieces[1::2], pieces[2::2], strict=True)


def _record(role: str, block: Json) -> Json:
    return {"role": role, "message": {"content": [block]}}
