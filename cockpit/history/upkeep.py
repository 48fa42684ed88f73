"""Brings what is already archived into line with today's rules and settings."""

from __future__ import annotations

import msgspec

from cockpit.history.discovery import is_excluded
from cockpit.history.index.writing import abandon_index, remove_abandoned
from cockpit.history.intake import RULES, Content, safe_line
from cockpit.history.writer import HEADING_COLUMNS, Heading, Writer


def apply_rules(writer: Writer) -> None:
    """Redact and derive again whatever older rules wrote."""
    outdated = writer.archive.rows(
        f"SELECT number, {HEADING_COLUMNS} FROM transcripts WHERE rules != ?", RULES
    )
    if outdated:
        ask_for_scrub(writer)
    for number, *fields in outdated:
        heading = Heading.of_row(fields)
        heading = msgspec.structs.replace(heading, title=safe_line(heading.title))
        writer.save(heading, Content().extend(writer.archive.stream(number)), None)
        writer.connection.commit()


def apply_exclusions(writer: Writer) -> None:
    """Hide what the settings now exclude, and read what they no longer do."""
    rules = "\n".join(writer.workspace.settings.history.exclude)
    if rules == writer.archive.mark("exclude"):
        return
    execute = writer.connection.execute
    for cwd, project in writer.archive.rows("SELECT DISTINCT cwd, project FROM transcripts"):
        hidden = is_excluded(writer.workspace, cwd, project)
        execute(
            "UPDATE transcripts SET hidden = ? WHERE cwd = ? AND project = ?",
            (hidden, cwd, project),
        )
    execute("DELETE FROM sources WHERE verdict = 'excluded'")
    writer.set_mark("exclude", rules)
    writer.connection.commit()


def ask_for_scrub(writer: Writer) -> None:
    """Call it in the transaction that removes text, so that a kill cannot leave the text behind."""
    writer.set_mark("scrub", "due")
    abandon_index(writer)  # a deleted document's words stay in its segment


def scrub_if_due(writer: Writer) -> bool:
    """Rewrite the files so that no removed text is left. False if a reader held the log open."""
    if not writer.archive.mark("scrub"):
        return True
    remove_abandoned(writer)
    writer.connection.commit()
    writer.connection.execute("VACUUM")
    (blocked, _, _) = writer.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if not blocked:
        writer.set_mark("scrub", "")
        writer.connection.commit()
    return not blocked
