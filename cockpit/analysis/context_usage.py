"""What fills the context: the largest tool results, and the files read again and again."""

from msgspec import Struct

from cockpit.analysis.actions import Action, file_name
from cockpit.analysis.activity import keep_latest
from cockpit.model import Compaction, Event
from cockpit.text.display import one_line

_LARGE_TOKENS = 500
_LARGEST_KEPT = 10
_FILES_KEPT = 500
_READS_WORTH_NAMING = 3
_VIEWERS = ("cat", "bat", "head", "tail", "nl", "sed", "get-content")


class Filler(Struct, frozen=True):
    tool: str
    subject: str  # the command or the path
    tokens: int  # a guess from the size of the text
    position: int  # of the call; of the latest, for a file read several times
    reads: int = 1


class ContextUsage(Struct):
    """Follows the main thread since its last compaction."""

    largest: list[Filler] = []  # the largest first
    files: dict[str, Filler] = {}

    @property
    def reread(self) -> list[Filler]:
        """The costliest first."""
        files = [file for file in self.files.values() if file.reads >= _READS_WORTH_NAMING]
        return sorted(files, key=lambda file: -file.tokens)

    def add(self, event: Event, action: Action | None) -> None:
        if event.subagent:
            return
        if action:
            self._add_action(action)
        elif isinstance(event, Compaction):
            self.largest, self.files = [], {}

    def _add_action(self, action: Action) -> None:
        call = action.call
        tokens = len(action.output.encode(errors="replace")) // 4
        if tokens >= _LARGE_TOKENS:
            self.largest.append(Filler(call.name, one_line(call.subject), tokens, action.position))
            self.largest.sort(key=lambda filler: -filler.tokens)
            del self.largest[_LARGEST_KEPT:]
        if action.outcome in ("ok", "unknown") and (path := _file_read(action)):
            before = self.files.get(path, Filler("", "", 0, 0, reads=0))
            total, reads = before.tokens + tokens, before.reads + 1
            read = Filler(call.name, path, total, action.position, reads)
            keep_latest(self.files, path, read, _FILES_KEPT)


def _file_read(action: Action) -> str:
    if action.call.kind == "read":
        return action.call.subject
    run = action.run
    is_viewed = action.command and run.name in _VIEWERS and run.targets and not action.edits
    return run.targets[-1] if is_viewed and "." in file_name(run.targets[-1]) else ""
