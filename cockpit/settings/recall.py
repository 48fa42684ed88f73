"""[recall]: what the model is given from history."""

from typing import Literal

from cockpit.settings.table import Table


class RecallSettings(Table, frozen=True):
    fixes: bool = True  # give a known fix when its error comes back
    briefing: bool = False  # start a session with what the last one left unfinished
    scope: Literal["project", "all"] = "project"  # where a fix given unasked may come from
    suggest_notes: bool = True  # after a solved struggle, say how to keep it as a note
    confine_mcp: bool = False  # keep the MCP server to the current repository
