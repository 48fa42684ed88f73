"""Brings what is already archived into line with today's rules and settings."""

from __future__ import annotations

import os

from msgspec.structs import replace

from cockpit.history.admission import hide_if_excluded
from cockpit.history.archive import EXCLUDED_BIT
from cockpit.history.index.writing import abandon_index, remove_abandoned
from cockpit.history.writer import HEADING_COLUMNS, RULES, Heading, Writer
from cockpit.projects import folder_key
from cockpit.text.secrets import safe_line


def apply_rules(writer: Writer) -> None:
    """Redact and derive again whatever older rules wrote."""
    outdated = writer.archive.rows(
        f"""SELECT {HEADING_COLUMNS} FROM transcripts
        WHERE number IN (SELECT number FROM transcripts WHERE rules != ?)""",
        RULES,
    )
    if not outdated:
        return
    from cockpit.history.intake import Content

    ask_for_scrub(writer)
    for held in filter(None, (writer.held(Heading.of_row(row)) for row in outdated)):
        host = held.heading.host or (writer.host_of(held.source) if held.source else "")
        heading = replace(held.heading, title=safe_line(held.heading.title), host=host)
        writer.save(heading, Content().extend(writer.archive.stream(held.number)), None)
        writer.connection.commit()


def apply_exclusions(writer: Writer) -> None:
    """Hide what the settings now exclude, and read what they no longer do."""
    written = writer.workspace.settings.history.exclude
    # A link may have been aimed elsewhere under the same rule.
    rules = "\n".join(f"{rule} {folder_key(os.path.expanduser(rule))}" for rule in written)
    if rules == writer.archive.mark("exclude"):
        return
    execute = writer.connection.execute
    execute(f"UPDATE transcripts SET hidden = hidden & ~{EXCLUDED_BIT}")
    for table in ("sources", "refusals"):
        execute(f"DELETE FROM {table} WHERE verdict = 'excluded'")
    sql = f"SELECT {HEADING_COLUMNS} FROM transcripts ORDER BY subagent != '', started"
    for row in writer.archive.rows(sql) if rules else ():
        hide_if_excluded(writer, Heading.of_row(row))
    writer.set_mark("exclude", rules)
    writer.connection.commit()


def ask_for_scrub(writer: Writer) -> None:
    """Marks the files for rewriting. Call it in the transaction that removes the text."""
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
