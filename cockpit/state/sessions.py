"""What only the hook knows about a session, in one small JSON file: `state/<file_name>.json`.

Writers take the session's lock and replace the file whole, so readers need no lock.
"""

import json
import os
import zlib
from types import GenericAlias

from cockpit.files import Location, make_private_folder, write_atomically
from cockpit.locks import FileLock

TYPE_CHECKING = False  # importing typing would cost half an interpreter start
if TYPE_CHECKING:
    from cockpit.analysis.context import Reported

VERSION = 1
SUFFIX = ".json"
_LOCK_WAIT = 5
_SIZE_LIMIT = 2**20


class State:
    """The file's fields. Times are seconds since the epoch. A new field needs a default."""

    version: int = VERSION
    id: str = ""
    agent: str = ""
    cwd: str = ""  # where it started
    transcript: str = ""
    team: str = ""  # COCKPIT_TEAM
    pane: str = ""  # a tmux pane id
    tmux_socket: str = ""
    pid: int | None = None  # of the agent

    started: float | None = None  # the latest start or resume
    updated: float | None = None  # the latest event
    ended: float | None = None
    # Since when it asks for permission. Where a refusal fires no event, a later line ends it.
    waiting: float | None = None
    waiter: str = ""  # the subagent that asks; empty for the main thread
    wants: str = ""  # what for, redacted
    idle: float | None = None  # since when it is at its prompt; None while it works
    waits: list[list[float]]  # the latest for the person: start, end, and 1 if within a turn

    calls: int = 0  # of the main thread, since the start or the last compaction
    precounted: list[str]  # ids of calls that it took from the transcript, ahead of their events
    compacted: float | None = None  # an announced compaction, until the transcript shows it
    off_record: bool = False  # excluded or forgotten, so none of its text may be kept

    window_size: int | None = None  # these three as the agent reported them
    tokens: int | None = None
    percent: float | None = None
    quotas: list[list[float]]  # each window's minutes, the percentage used, and its reset or 0

    # Copied from the settings by the rarer occasions, for those that read no TOML.
    language: str = ""  # empty until then
    compact_command: str = "/compact"
    compact_calls: int = 50
    repeat_calls: int = 25
    repeat_unheeded: bool = False
    quiet_seconds: float = 600
    zones: dict[str, str]  # where each begins: "25%", or tokens as "50000"

    # Copied from the digest of the transcript.
    digested: float | None = None
    branch: str = ""
    compactions: int | None = None
    stuck: int = 0  # how often the open failure loop has failed
    advice: dict[str, str]  # what is due, by key, the most pressing first
    owes_checkpoint: bool = False

    # What was already said.
    advised: float | None = None
    heeded: int = 0  # compactions that the person asked for
    told: list[str]  # to the person
    held: list[dict[str, str]]  # lines for the person, until the agent can show them
    given: list[str]  # to the model, since the last compaction
    messages: list[dict[str, str]]  # from the person; see queue.py

    def __init__(self, **fields: object) -> None:
        self.zones = {"declining": "25%", "collapse": "73%"}
        self.advice, self.told, self.given, self.precounted = {}, [], [], []
        self.quotas, self.messages, self.held = [], [], []
        self.waits = []
        vars(self).update(fields)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self.fields() == other.fields()

    def fields(self) -> dict[str, object]:
        """All of them by name, with those of a later release, which are kept as they are."""
        return {name: getattr(self, name) for name in State.__annotations__} | vars(self)

    @property
    def reported(self) -> "Reported":
        from cockpit.analysis.context import Reported

        return Reported(self.window_size, self.tokens, self.percent)


def file_name(session_id: str) -> str:
    """How every file of a session begins. Any id is safe, and no name begins another."""
    plain = "".join(
        c if c.isascii() and (c.isalnum() or c == "-") else "_" for c in session_id[:64]
    )
    return f"{plain}.{zlib.crc32(session_id.encode(errors='replace')):08x}"


def session_file(folder: Location, session_id: str, suffix: str = SUFFIX) -> str:
    return os.path.join(folder, file_name(session_id) + suffix)


def read_state(folder: Location, session_id: str) -> State | None:
    """A session's state, if it has one. `folder` is `Paths.state`."""
    return read_state_file(session_file(folder, session_id))


def read_states(folder: Location) -> list[State]:
    try:
        names = sorted(name for name in os.listdir(folder) if name.endswith(SUFFIX))
    except OSError:
        return []
    return [state for name in names if (state := read_state_file(os.path.join(folder, name)))]


def read_state_file(path: Location) -> State | None:
    """The state, or None if it is missing or damaged. A mistyped field gets its default."""
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            fields = json.loads(file.read(_SIZE_LIMIT))
    except (OSError, ValueError, RecursionError):
        return None
    if not isinstance(fields, dict):
        return None
    state = State()
    vars(state).update({name: value for name, value in fields.items() if _fits(name, value)})
    return state if state.id else None


def _fits(name: str, value: object) -> bool:
    wanted = State.__annotations__.get(name)
    if wanted is None:
        return not hasattr(State, name)
    return _is_of_type(value, wanted)


def _is_of_type(value: object, wanted: type) -> bool:
    if isinstance(wanted, GenericAlias):  # a list or a dict
        if not isinstance(value, list | dict) or type(value) is not wanted.__origin__:
            return False
        items = value.values() if isinstance(value, dict) else value
        return all(_is_of_type(item, wanted.__args__[-1]) for item in items)
    return isinstance(value, wanted) or (type(value) is int and isinstance(0.0, wanted))


class EditedState:
    """A session's state, locked on entering and saved on leaving. Keep it for moments only."""

    def __init__(self, folder: Location, session_id: str) -> None:
        self._folder, self._id = folder, session_id
        self._lock = FileLock(session_file(folder, session_id, ".lock"), _LOCK_WAIT)

    def __enter__(self) -> State:
        make_private_folder(self._folder)
        self._lock.__enter__()
        found = read_state(self._folder, self._id)
        self._state = found or State(id=self._id)
        self._before = found and json.dumps(found.fields())
        return self._state

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None and (text := json.dumps(self._state.fields())) != self._before:
                write_atomically(session_file(self._folder, self._id), text.encode())
        finally:
            self._lock.__exit__()
