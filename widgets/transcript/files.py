"""The files that a session changed, each leading to its latest edit."""

from __future__ import annotations

from textual import work
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList

from cockpit.analysis.session import analyse
from cockpit.analysis.summary import Summary, lines_text, summarise
from cockpit.history.archive import Archive
from cockpit.history.reader import Family
from cockpit.projects import relative_path
from cockpit.search.find_in_transcript import Spot
from cockpit.text.display import one_line
from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.keys import bind
from cockpit.widgets.common.lines import muted, signed, spread, without_start
from cockpit.widgets.common.parts import Caption, Choices
from cockpit.widgets.common.screen import CockpitScreen


class FilesScreen(CockpitScreen[Spot | None]):
    DEFAULT_CSS = """
    FilesScreen Caption { padding: 0 1; background: $surface; }
    FilesScreen Choices, FilesScreen Choices:focus { height: 1fr; }
    """
    BINDINGS = [
        bind("files.open", "enter", "accept", "Go to its latest edit", "open", priority=True),
        bind("files.close", "escape,q,d", "dismiss", "Go back", "back"),
    ]

    def __init__(self, family: Family) -> None:
        super().__init__()
        self._family = family
        self._summary: Summary | None = None

    def compose(self) -> ComposeResult:
        yield Caption(muted("Reading…"))
        yield Choices()
        yield KeyFooter()

    def on_mount(self) -> None:
        self._load()

    @work(thread=True)
    def _load(self) -> None:
        workspace = self.cockpit.workspace
        archive, settings = Archive(workspace.paths), workspace.settings.struggle
        with self.cockpit.reporting("Cannot read"):
            own, *others = (
                analyse(archive.stream(one.transcript), settings) for one in self._family.members
            )
            self._summary = summarise(own, self._family.session.cwd, others)
            self.call_later(self.on_resize)

    def on_resize(self) -> None:
        if not (summary := self._summary):
            return
        heading = Content.styled("Changed ", "bold") + signed(summary.changes or "no file")
        self.query_one(Caption).show(heading)
        width, rows = self.size.width - 3, []
        for path, change in summary.files.items():
            lines = signed(lines_text(change))
            name = one_line(relative_path(path, self._family.session.cwd), 500)
            room = width - lines.cell_length - 1
            rows.append(spread(Content(without_start(name, room)), lines, width))
        choices = self.query_one(Choices)
        cursor = choices.highlighted or 0
        choices.set_options(rows).highlighted = cursor if rows else None

    def action_accept(self) -> None:
        self.query_one(Choices).action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        assert self._summary
        change = list(self._summary.files.values())[event.option_index]
        self.dismiss(Spot(self._family.members[change.thread].transcript, change.position))
