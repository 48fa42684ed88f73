import json

import pytest

from support.hooks import Hooked
from support.notes import FAKE_KEY
from support.transcripts import Codex


def test_a_text_reaches_the_main_thread_once_and_is_logged(hook, session, cockpit):
    hook.start()
    cockpit("send", session.id[:8], "use", "the <spare> pool 2>&1")
    assert "queued" in cockpit("send", session.id).stdout
    assert hook.call(agent_id="a1").json == hook.stop().json == {}
    assert hook.call().given.endswith("\nuse the <spare> pool 2>&1")
    assert hook.call().json == {}
    assert "delivered  use the <spare>" in cockpit("send", session.id).stdout
    (entry,) = json.loads(cockpit("log", "--json").stdout)
    assert (entry["kind"], entry["to"]) == ("sent", "model")


def test_texts_come_in_order_and_one_that_does_not_fit_waits(hook, session, cockpit):
    hook.start()
    for text in ("a" * 6000, "b" * 6000, "last"):
        cockpit("send", session.id, "-", stdin=text)
    assert hook.prompt().given.endswith("a" * 6000)
    second = hook.call().given
    assert second.index("b" * 6000) < second.index("last")


def test_a_withdrawn_text_never_comes(hook, session, cockpit):
    hook.start()
    cockpit("send", session.id, "never mind")
    assert "Withdrew 1 text" in cockpit("send", session.id, "--withdraw").stdout
    assert hook.call().json == {}


def test_withdrawing_first_does_not_spoil_a_session_that_the_hook_never_saw(hook, session, cockpit):
    session.prompt("go")
    cockpit("send", session.id, "--withdraw")
    cockpit("send", session.id, "use staging")
    assert hook.prompt().given.endswith("use staging")


def test_a_secret_is_not_queued(hook, session, cockpit):
    hook.start()
    assert "redacted" in cockpit("send", session.id, f"try {FAKE_KEY}").stderr
    assert FAKE_KEY not in hook.call().given


def test_codex_counts_its_limit_in_bytes(home, cockpit):
    hook = Hooked(Codex(home), "codex")
    hook.start()
    assert "too long" in cockpit("send", hook.transcript.id, "한" * 4000, exit_code=1).stderr
    cockpit("send", hook.transcript.id, "한" * 3000)
    assert hook.call().given.endswith("한" * 3000)


@pytest.mark.parametrize(("wanted", "cause"), [("zz", "no session"), ("", "no session")])
def test_an_unknown_session_is_refused(hook, cockpit, wanted, cause):
    hook.start()
    assert cause in cockpit("send", wanted, "hello", exit_code=1).stderr
