"""Decides whether a transcript may go into the archive, and under which id."""

from __future__ import annotations

from msgspec.structs import replace

from cockpit.history.archive import EXCLUDED_BIT, PARTS
from cockpit.history.tombstones import has_tombstone, hashed
from cockpit.history.writer import Heading, Writer
from cockpit.parsers import parser_for
from cockpit.parsers.base import Source


def refusal(writer: Writer, heading: Heading) -> str:
    """Why the transcript must not be kept, if it must not. Its subagents share its fate."""
    if hide_if_excluded(writer, heading):
        return "excluded"
    names = {heading.session, name_everywhere(heading.agent, heading.session, heading.started)}
    is_forgotten = any(
        has_tombstone(writer.connection, name, project, heading.started, heading.updated)
        for name in names
        for project in (heading.project, *map(writer.project_of, heading.moved_to))
    )
    if is_forgotten or _parents_refusal(writer, heading) == "forgotten":
        _refuse(writer, heading, "forgotten")
        return "forgotten"
    return ""


def hide_if_excluded(writer: Writer, heading: Heading) -> bool:
    """Whether the settings exclude it. If so, hides what was archived of it before."""
    if not writer.workspace.settings.history.exclude:
        return False
    held = writer.held(heading)
    known = (heading, held.heading) if held else (heading,)
    folders = [x for one in known for x in (one.cwd, one.project, *one.moved_to)]
    is_own_fault = writer.workspace.excludes(*folders)
    if not is_own_fault and _parents_refusal(writer, heading) != "excluded":
        return False
    _refuse(writer, heading, "excluded")
    if held:  # so that it stays hidden when the rules are next applied
        moved_to = moves(held.heading.cwd, *held.heading.moved_to, heading.cwd, *heading.moved_to)
        writer.describe(held.number, replace(held.heading, moved_to=moved_to), None)
    own = [heading.subagent + suffix for suffix in PARTS]
    writer.connection.execute(
        f"""UPDATE transcripts SET hidden = hidden | {EXCLUDED_BIT}
        WHERE session = ?1 AND agent = ?2 AND (?3 = '' OR subagent IN (?3, ?4, ?5))""",
        (heading.session, heading.agent, *own),
    )
    return True


def awaits_parent(writer: Writer, parent: str) -> bool:
    """Whether a subagent's session may yet turn out to be excluded."""
    return bool(parent and writer.workspace.settings.history.exclude) and not writer.archive.rows(
        """SELECT 1 FROM transcripts WHERE session = ? AND subagent = ''
        UNION ALL SELECT 1 FROM refusals WHERE session = ?""",
        *(parent, hashed(parent)),
    )


def moves(cwd: str, *folders: str) -> tuple[str, ...]:
    """The folders other than `cwd`, each once, with the latest last."""
    return tuple(reversed(dict.fromkeys(x for x in reversed(folders) if x and x != cwd)))


def name_everywhere(agent: str, session: str, started: float) -> str:
    """What tells a session from every other, on any machine."""
    if not parser_for(agent).ids_repeat:
        return session
    return f"{session.partition('@')[0]} {started}"


def with_own_id(writer: Writer, heading: Heading, source: Source | None = None) -> Heading:
    """The heading under a free id: ID@HOST, where an agent numbers alike on each machine."""
    if heading.subagent or not parser_for(heading.agent).ids_repeat:
        return heading
    plain = heading.session.partition("@")[0]
    namesakes = writer.archive.select(
        "agent = ?1 AND subagent = '' AND (session = ?2 OR instr(session, ?2 || '@') = 1)",
        *(heading.agent, plain),
        with_hidden=True,
    )
    if same := [one.id for one in namesakes if one.started == heading.started]:
        return replace(heading, session=same[0])
    taken = {one.id: one for one in namesakes}
    is_local = heading.host == writer.workspace.host

    def free(host: str, started: float) -> str:
        name = f"{plain}@{host}"
        return name if host and name not in taken else f"{plain}@{int(started)}"

    if source and is_local and (first := taken.pop(plain, None)):  # its agent knows it by this id
        writer.connection.execute(
            "UPDATE transcripts SET session = ? WHERE session = ? AND agent = ?",
            (free(first.host, first.started), plain, heading.agent),
        )
    is_plain = plain not in taken and (is_local or not heading.host)
    return replace(heading, session=plain if is_plain else free(heading.host, heading.started))


def _parents_refusal(writer: Writer, heading: Heading) -> str:
    sql = "SELECT verdict FROM refusals WHERE session = ?"
    found = writer.archive.rows(sql, hashed(heading.session)) if heading.subagent else []
    return found[0][0] if found else ""


def _refuse(writer: Writer, heading: Heading, verdict: str) -> None:
    own = hashed(heading.subagent or heading.session)
    writer.connection.execute("INSERT OR REPLACE INTO refusals VALUES (?, ?)", (own, verdict))
