"""Write notes as a person or Caveat would."""

import json

from support.transcripts import Claude

LOCK_ERROR = "OperationalError: could not obtain advisory lease on ledger partition"
FAKE_KEY = "ghp_" + "a1B2" * 9


def note_text(
    note_id="lease",
    title="Migrations fight over a lease",
    symptom=LOCK_ERROR,
    cause="Two runners start at once.",
    resolution="Run them with --serial.",
    **fields,
):
    fields = {
        "id": note_id,
        "title": title,
        "visibility": "private",
        "confidence": "confirmed",
        "updated_at": "2026-04-01",
    } | fields
    head = "".join(f"{key}: {json.dumps(v, ensure_ascii=False)}\n" for key, v in fields.items())
    body = f"## Symptom\n{symptom}\n\n## Cause\n{cause}\n\n## Resolution\n{resolution}\n"
    return f"---\n{head}---\n\n{body}"


def write_note(folder, note_id="lease", **parts):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{note_id}.md"
    path.write_text(note_text(note_id, **parts), "utf-8")
    return path


def struggle(home, error=LOCK_ERROR, **options):
    """A session in the home folder that fails three times, slowly, and then finds the fix."""
    session = Claude(home, **{"cwd": home} | options).prompt("run the migrations")
    for attempt in range(3):
        session.bash("make migrate", error, failed=True).wait(400)
        old, new = ("serial = no", "serial = yes") if attempt == 2 else ("wait", f"wait {attempt}")
        session.edit(f"{session.cwd}/migrate.ini", old, new)
    return session.bash("make migrate", "3 applied").reply("Done.")
