from cockpit.model import Prompt, Reply
from support.stores import FIXTURES, read_one, run_sql


def after(home, script, *said):
    rows = (
        f"({n}, 's1', 1776157209, '{role}', '{text}', NULL, NULL, 1, 0)"
        for n, (role, text) in enumerate(said, 10)
    )
    run_sql(
        FIXTURES["hermes"].write(home), f"{script}; INSERT INTO messages VALUES {', '.join(rows)}"
    )
    return read_one("hermes", home)


def test_a_compaction_keeps_the_history_once_and_a_prompt_typed_again_counts(home):
    first, last = ("user", "Why does the 빌드 fail?"), ("assistant", "Linked libfrob.")
    summary = ("user", "[CONTEXT COMPACTION] So far")
    read = after(
        home, "UPDATE messages SET compacted = active, active = 0", first, summary, last, first
    )
    assert (read.texts(Prompt), read.texts(Reply)) == ([first[1]] * 2, [last[1]])
    assert (read.tally.compactions, len(read.subjects)) == (1, 2)


def test_its_own_nudge_is_no_prompt_and_the_session_knows_its_branch_and_its_end(home):
    read = after(
        home, "UPDATE sessions SET ended_at = 1776157230", ("user", "[System: Continue now.]")
    )
    assert (read.tally.prompts, read.info.branch, read.tally.has_exited) == (1, "fix", True)


def test_a_blocked_command_is_no_failure(home):
    blocked = '{"exit_code": -1, "error": "BLOCKED: User denied this"}'
    assert after(home, "", ("tool", blocked)).outcomes[-1] == "rejected"
