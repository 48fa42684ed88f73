"""What the tools share: fresh history, the caller, and how far the caller may see."""

from __future__ import annotations

from typing import Any

from mcp.server.mcpserver import Context
from msgspec.structs import replace

from cockpit.history.archive import Archive, Session
from cockpit.history.background import BackgroundIndexer
from cockpit.mcp.caller import Caller, find_caller
from cockpit.notes.library import Library
from cockpit.notes.match import is_open_to
from cockpit.notes.note import Note
from cockpit.projects import is_same_folder, project_of
from cockpit.search.engine import Searcher
from cockpit.settings import load_settings
from cockpit.workspace import Workspace

_PATIENCE = 2  # seconds that an answer waits for indexing


class ToolContext:
    def __init__(self, workspace: Workspace, indexer: BackgroundIndexer) -> None:
        self.workspace = workspace
        self.project = project_of(workspace.cwd)
        self.archive = Archive(workspace.paths)
        self.searcher = Searcher(workspace, self.archive)
        self._indexer = indexer

    def reload_settings(self) -> None:
        """Reads them again: a server lives for days, and must not need a restart to be confined."""
        settings = load_settings(self.workspace.paths.config)
        self.workspace = self.searcher.workspace = replace(self.workspace, settings=settings)

    def catch_up(self) -> str:
        """Takes in what changed. Returns a line of warning if the answer will be partial."""
        if self._indexer.wait(0):
            self._indexer.start()
        if not self._indexer.wait(_PATIENCE):
            return "Partial: history is still being indexed. Ask again shortly for more."
        if self._indexer.status.error:
            return "Partial: the latest history could not be indexed; `cockpit doctor` says why."
        return ""

    def caller(self, context: Context[Any, Any]) -> Caller | None:
        hello = context.session.client_params
        client = hello.client_info.name if hello else ""
        return find_caller(self.workspace, self.archive, client, context.request_context.meta or {})

    @property
    def confined_to(self) -> str | None:
        return self.project if self.workspace.settings.recall.confine_mcp else None

    def may_see(self, session: Session) -> bool:
        return self.confined_to is None or is_same_folder(self.project, session.project)

    @property
    def library(self) -> Library:
        return Library(self.workspace, for_model=True)

    def notes(self) -> list[Note]:
        return list(filter(self.may_see_note, self.library.notes()))

    def may_see_note(self, note: Note) -> bool:
        return self.confined_to is None or is_open_to(self.project, note.confined_to)

    def session(self, id_or_prefix: str) -> Session:
        """The session whose id starts so. Confined, not even an error tells of other projects."""
        return self.archive.find(id_or_prefix, self.confined_to)
