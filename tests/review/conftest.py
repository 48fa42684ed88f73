import pytest

from support.transcripts import Claude

POOL = "RuntimeError: pool exhausted [/oops] \x1b]0;title\x07<b>"


@pytest.fixture
def session(home):
    """A failure loop that is fixed, a compaction, and a footer that stays wrong."""
    claude = Claude(home, "11111111-2222-4333-8444-555555555555", cwd=home)
    claude.prompt("Make the order tests pass")
    for attempt in range(3):
        claude.bash("pytest -q", POOL, failed=True, tokens=30_000 + 20_000 * attempt)
        claude.edit(f"{home}/db.py", f"size = {attempt}", f"size = {attempt + 1}").wait(110)
    claude.bash("pytest -q", POOL, failed=True, tokens=90_000)
    claude.edit(f"{home}/db.py", "return rows", "conn.release()\nreturn rows")
    claude.bash("pytest -q", "4 passed", tokens=95_000).reply("Fixed.").compact()
    claude.prompt("Now the footer").reply("Moved it.", tokens=12_000)
    claude.prompt("No, the other one").reply("Moved that.", tokens=20_000)
    claude.prompt("아직도 안 돼").reply("Fixed it.", tokens=22_000)
    return claude.prompt("아직도 안 돼").reply("Sorry.", tokens=25_000)
