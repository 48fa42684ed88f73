"""All that the hook told a model or the person, and why."""

from __future__ import annotations

import time

from textual import work
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList, Static

from cockpit.paths import Paths
from cockpit.state.log import Injection, read_injections
from cockpit.text.display import inert, minute, one_line
from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.keys import bind, page_keys
from cockpit.widgets.common.lines import MUTED, muted
from cockpit.widgets.common.parts import Choices, Page
from cockpit.widgets.common.screen import CockpitScreen

_MOST_LISTED = 500
_NOTHING = (
    "Nothing yet. Once `cockpit install` has added the hook, every note, fix, checkpoint and "
    "piece of advice that it gives is listed here."
)


class LogScreen(CockpitScreen[None]):
    DEFAULT_CSS = """
    LogScreen #heading { padding: 0 1; height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
    LogScreen Choices { max-height: 45%; }
    LogScreen Page { height: 1fr; border-top: solid $foreground 22%; }
    LogScreen Page:focus { border-top: solid $primary; }
    """
    BINDINGS = [
        bind("log.scope", "g,a,f2", "switch_scope", "All sessions, or this one", "all/this"),
        bind("log.close", "escape,q", "dismiss", "Go back", "back"),
        *page_keys("log", "the text"),
    ]
    HELP = """
to model  Added to the model's context
to you  Shown on the agent's screen only
"""

    def __init__(self, paths: Paths, session_id: str = "") -> None:
        super().__init__()
        self._paths, self._session = paths, session_id
        self._only_this_session = False
        self._everything: list[Injection] = []
        self._listed: list[Injection] = []

    def compose(self) -> ComposeResult:
        yield Static(Content.styled("Log", "bold"), id="heading")
        yield Choices()
        with Page():
            yield Static(muted("Reading…"), id="detail")
        yield KeyFooter()

    def on_mount(self) -> None:
        self._load()

    def action_switch_scope(self) -> None:
        self._only_this_session = bool(self._session) and not self._only_this_session
        self._list(self._everything)

    def action_page(self, direction: int) -> None:
        self.query_one(Page).turn(direction)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index < len(self._listed):
            self._explain(_detail(self._listed[event.option_index]))

    @work(thread=True)
    def _load(self) -> None:
        try:
            self.call_later(self._list, read_injections(self._paths)[::-1])
        except OSError as error:
            self.call_later(self._explain, Content(inert(f"Not readable: {error}")))

    def _list(self, entries: list[Injection]) -> None:
        self._everything = entries
        if self._only_this_session:
            entries = [entry for entry in entries if entry.session == self._session]
        self._listed = entries[:_MOST_LISTED]
        scope = "this session" if self._only_this_session else "all sessions"
        rest = "; `cockpit log` has the rest" if entries[_MOST_LISTED:] else ""
        heading = Content.assemble(("Log", "bold"), (f"  what the hook said, {scope}{rest}", MUTED))
        self.query_one("#heading", Static).update(heading)
        options = self.query_one(OptionList).set_options(map(_summary, self._listed))
        options.highlighted = 0 if self._listed else None
        self._explain(_detail(self._listed[0]) if self._listed else muted(_NOTHING))

    def _explain(self, text: Content) -> None:
        self.query_one("#detail", Static).update(text)
        self.query_one(Page).scroll_home(animate=False)


def _summary(entry: Injection) -> Content:
    receiver = "to model" if entry.to == "model" else "to you  "
    clock, kind = time.strftime("%H:%M", time.localtime(entry.time)), one_line(entry.kind, 10)
    return Content.assemble(f"{clock} {receiver} ", (kind, "bold"), f" {one_line(entry.why)}")


def _detail(entry: Injection) -> Content:
    facts = f"{minute(entry.time)} · {entry.agent} {entry.session[:8]} · {entry.event}"
    return Content.assemble(
        (f"{inert(facts)}\n", MUTED), ("Why: ", "bold"), inert(f"{entry.why}\n\n{entry.text}")
    )
