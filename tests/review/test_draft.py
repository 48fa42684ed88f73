from cockpit.model import Reply
from cockpit.notes.draft import draft_note
from support.events import Script
from support.notes import FAKE_KEY

ERROR = "RuntimeError: pool exhausted"


def drafted(script, kind):
    return draft_note(script.only(kind), "claude", "s1", "/shop")


def test_a_draft_has_the_cause_in_its_title_and_only_the_step_that_mattered():
    script = Script().fail("pytest -q | tail", f"collected 3 items\n{ERROR}", times=3)
    script.add(Reply("Found it! The cursor in `orders` is never closed. Let me fix that."))
    script.edit("/shop/README.md").edit("/shop/db.py", "pass", "cursor.close()")
    draft = drafted(script.run("git add -A").run("pytest -q", "3 passed"), "failure_loop")
    assert draft.title == "pytest fails because the cursor in orders is never closed"
    assert draft.cause == "The cursor in `orders` is never closed."
    assert draft.symptom == f"```text\n{ERROR}\n```"
    assert draft.resolution == "```diff\nedited db.py\n-pass\n+cursor.close()\n```"


def test_a_change_that_nobody_confirmed_is_said_to_be_one():
    script = Script().edit("/shop/a.css").reply().say("Nice. The footer doesn't show on mobile.")
    script.edit("/shop/a.css", "top: 0", "top: 1px").reply("Fixed.").say("still nothing")
    script.add(Reply("The problem is that the sidebar covers the footer."))
    draft = drafted(
        script.edit("/shop/b.css", "z: 9", "z: 1 /* sidebar */").reply(), "still_broken"
    )
    assert draft.title == "The sidebar covers the footer"
    assert draft.symptom == "The footer doesn't show on mobile."
    assert draft.resolution.startswith("The last change, which nothing confirmed:")
    assert "+z: 1" in draft.resolution
    assert "+top: 1px" in draft.evidence
    assert draft.confidence == "tentative"


def test_a_secret_is_redacted_before_a_title_cuts_it():
    script = Script().fail("make", f"{ERROR} {'x' * 45} {FAKE_KEY}", times=3)
    script.add(Reply(f"The problem is that the key {FAKE_KEY} has expired."))
    draft = drafted(script.run(f"export KEY={FAKE_KEY}").run("make"), "failure_loop")
    assert "[redacted] has expired" in draft.title
    assert FAKE_KEY[:12] not in repr(draft)


def two_faults(second):
    script = Script().edit("/shop/a.css").reply().say("The footer doesn't show on mobile.")
    script.add(Reply("The problem is that the sidebar covers the footer."))
    script.edit("/shop/a.css", "z: 9", "z: 1 /* sidebar */").wait(200).reply("Fixed.").say(second)
    return drafted(script.edit("/shop/a.css", "red", "blue").reply(), "still_broken")


def test_symptom_cause_and_change_come_from_one_fault():
    draft = two_faults("Now the search button on the orders page does nothing.")
    assert draft.symptom == "The footer doesn't show on mobile."
    assert draft.cause == "The sidebar covers the footer."
    assert "+z: 1" in draft.resolution
    assert "blue" not in repr(draft)


def test_a_disproved_cause_is_left_out():
    draft = two_faults("Still nothing")
    assert (draft.title, draft.cause) == ("The footer doesn't show on mobile.", None)
    assert not draft.resolution


def test_a_banner_is_not_the_error():
    output = "=== Shop tests ===\nuser (role=undefined)\n=== 14 passed, 1 failed ===\nbye"
    draft = drafted(Script().fail("./e2e.sh", output, times=3), "failure_loop")
    assert draft.symptom == "```text\n=== 14 passed, 1 failed ===\n```"
