import time

import pytest

from cockpit.hook.reminders import hush
from cockpit.hook.speech import Speech
from cockpit.parsers.hooks import Occasion
from support.hooks import Hooked
from support.notes import LOCK_ERROR
from support.transcripts import Claude
from support.waiting import eventually


def test_unheeded_advice_is_not_repeated_until_the_person_compacts(hook, session, configure):
    configure("[hygiene]\ncompact_minutes = 1\nquiet_minutes = 0")
    session.prompt("go").wait(100).reply("done", tokens=20_000)
    assert hook.stop().shown == ""
    session.reply("more", tokens=90_000)
    assert "1 min of active work" in hook.stop().shown
    session.reply("more", tokens=110_000)
    assert hook.stop().shown == ""
    session.reply("more", tokens=160_000)
    assert "80%" in hook.stop().shown
    session.compact(trigger="auto").reply("more", tokens=160_000)
    assert hook.stop().shown == ""
    session.compact().reply("more", tokens=110_000)
    assert "55%" in hook.stop().shown


def test_two_pieces_of_advice_keep_their_distance(hook, session):
    session.prompt("go").reply("done", tokens=110_000)
    assert "55%" in hook.stop().shown
    session.reply("more", tokens=160_000)
    assert hook.stop().shown == ""
    hook.set(advised=time.time() - 601)
    assert "80%" in hook.call().shown


def test_advice_is_in_korean_by_locale(session):
    session.prompt("go").reply("done", tokens=110_000)
    answer = Hooked(session, LANG="ko_KR.UTF-8").stop()
    assert "컨텍스트가 55% 찼습니다" in answer.shown
    assert not answer.given


def test_the_latest_failure_counts_before_the_transcript_has_it(hook, session):
    session.prompt("go")
    for _ in range(3):
        session.bash("make migrate", LOCK_ERROR, failed=True)
    hook.fail(LOCK_ERROR, tool_use_id="fourth")
    assert hook.status().endswith("STUCK 4x")


def test_in_a_long_turn_a_pass_clears_the_stuck_mark(hook, session):
    session.prompt("go")
    for _ in range(4):
        session.bash("make migrate", LOCK_ERROR, failed=True)
    hook.prompt()
    assert hook.state.stuck == 4
    session.bash("make migrate", "3 applied")
    hook.set(digested=time.time() - 5)
    hook.call("make migrate")
    eventually(lambda: hook.state.stuck == 0)


def test_a_compaction_is_followed_by_one_capped_checkpoint(hook, session, configure):
    configure("[hygiene]\ncheckpoint_characters = 700")
    secret = "ghp_" + "a1B2" * 9
    session.prompt(f"Move the billing module to the new queue, with {secret}")
    for number in range(60):
        session.edit(f"{session.cwd}/billing/part{number}.py", "a", "b")
    answer = hook.start("compact")
    assert answer.given.startswith('<cockpit-reference kind="checkpoint">')
    assert "Move the billing module" in answer.given
    assert "billing/part59.py" in answer.given
    assert len(answer.given) <= 700
    assert hook.prompt().given == ""
    own = [path.read_bytes() for path in hook.folder.parent.rglob("*") if path.is_file()]
    assert not any(secret.encode() in content for content in own)


def test_the_checkpoint_can_be_turned_off(hook, session, configure):
    configure("[hygiene]\ncheckpoint_after_compaction = false")
    session.prompt("Move the billing module")
    assert hook.start("compact").json == {}


def test_rules_go_to_new_sessions_and_subagents_only_if_installed_so(hook, session):
    assert hook.start().json == hook.fire("SubagentStart", agent_id="a1").json == {}
    ruled = Hooked(session, "claude", "--rules")
    assert ruled.start("resume").json == {}
    assert "50" in ruled.start().given
    assert "50" in ruled.fire("SubagentStart", agent_id="a1").given
    assert "50" in ruled.start("compact").given


def test_a_long_brief_is_warned_of_and_not_blocked(hook):
    def dispatch(brief):
        return hook.fire("PreToolUse", tool_name="Agent", tool_input={"prompt": brief})

    assert dispatch("Rename the cart module.").json == {}
    answer = dispatch("Rename the cart module.\n" * 200)
    assert list(answer.json) == ["systemMessage"]
    assert "characters" in answer.shown


def test_reminders_that_go_unheeded_in_session_after_session_come_ever_more_rarely():
    def is_said(day, heeded=False):
        speech = Speech(Occasion("claude", "s"))
        speech.tell("advice", "Compact.", "context")
        speech.tell("nudge", "50 calls.", "call 50")
        speech.was_heeded = heeded
        hush(speech, unheeded, day * 86_400)
        assert "50 calls." in speech.shown
        return "Compact." in speech.shown

    unheeded = {}
    days = [half / 2 for half in range(80)]
    assert [day for day in days if is_said(day)] == [0, 0.5, 3.5, 9.5, 21.5, 35.5]
    assert is_said(40, heeded=True)
    assert is_said(40)


@pytest.mark.parametrize("repeats", [False, True])
def test_the_record_of_unheeded_advice_spans_sessions(home, configure, repeats):
    def advised():
        hook = Hooked(Claude(home).prompt("go").reply("done", tokens=110_000))
        return hook if hook.stop().shown else None

    configure(f"[hygiene]\nrepeat_unheeded = {str(repeats).lower()}")
    first, *others = [advised() for _ in range(3)]
    assert [hook is not None for hook in others] == [True, repeats]
    first.transcript.compact()
    first.prompt()
    assert advised()


def test_the_nudge_stands_in_for_all_advice_but_that_on_a_crowded_context(hook, session, configure):
    configure("[hygiene]\ncompact_calls = 1")
    session.prompt("go").bash("ls").reply("done", tokens=110_000)
    assert hook.stop().shown == ""
    session.reply("more", tokens=160_000)
    assert "80%" in hook.stop().shown


def test_a_fix_that_session_after_session_gets_is_announced_once():
    def answer(fix):
        speech = Speech(Occasion("claude", "s"))
        speech.give("fix", "Use uv.", "the same error")
        speech.tell("fix", "Fixed before.", fix)
        hush(speech, unheeded, 0)
        return speech.given, bool(speech.shown)

    unheeded = {}
    assert [answer(fix) for fix in "aab"] == [("Use uv.", told) for told in (True, False, True)]
