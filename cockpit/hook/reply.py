"""The hook's answer. All that it says is logged, with the reason."""

import json
import sys

from cockpit.hook.invocation import Invocation
from cockpit.hook.payload import Payload
from cockpit.state.logfile import INJECTIONS

MODEL_LIMIT = 9900  # Claude Code turns a longer text into a file and a preview
_UNKEPT = {"why": "", "text": "(not kept: the session is excluded or forgotten)"}


class Reply:
    def __init__(self) -> None:
        self.off_record = False
        self._parts: list[dict[str, str]] = []

    def tell(self, kind: str, text: str, why: str) -> None:
        """One line on the person's screen."""
        self._parts.append({"kind": kind, "to": "person", "why": why, "text": f"cockpit: {text}"})

    def give(self, kind: str, text: str, why: str, *sources: str) -> None:
        """Redacted text for the model. `sources` are the other sessions that it quotes."""
        part = {"kind": kind, "to": "model", "why": why, "text": text}
        self._parts.append(part | {"sources": " ".join(sources)})

    @property
    def room(self) -> int:
        return MODEL_LIMIT - len(self._text_for("model", "\n\n"))

    def send(self, invocation: Invocation, payload: Payload) -> None:
        answer: dict[str, object] = {}
        if shown := self._text_for("person", "\n"):
            answer["systemMessage"] = shown
        if context := self._text_for("model", "\n\n"):
            answer["hookSpecificOutput"] = {
                "hookEventName": payload.event,
                "additionalContext": context,
            }
        if answer:
            print(json.dumps(answer), flush=True)
        for part in self._parts:
            if part["kind"] == "nudge":
                sys.stderr.buffer.write(f"{part['text']}\n".encode())
                sys.stderr.flush()
            about = {"agent": payload.agent, "session": payload.session, "event": payload.event}
            invocation.log(INJECTIONS).append(
                **about, **part | (_UNKEPT if self.off_record else {})
            )

    def _text_for(self, reader: str, separator: str) -> str:
        return separator.join(part["text"] for part in self._parts if part["to"] == reader)
