"""still_broken, and what makes an episode major."""

import pytest

from cockpit.analysis.clock import Cost
from cockpit.model import Call, Edit, Prompt, Reply, Result
from support.events import Script

ERROR = "RuntimeError: pool exhausted"
PASTE = "Uncaught TypeError: cart.total is not a function\n    at Cart.tsx:{}"


def built():
    return Script("Add a total to the cart.").edit("/cart.tsx").reply("Done.")


def rounds(*prompts, reply="Fixed. Try it now."):
    script = built()
    for prompt in prompts:
        script.add(prompt if isinstance(prompt, Prompt) else Prompt(prompt))
        script.edit("/cart.tsx").reply(reply)
    return script


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The total doesn't show.", "still nothing"),
        ("The page is blank", "Same thing."),
        ("it doesnt work on mobile", "The total still jumps around, can you look?"),
        ("The total is wrong", "Why is it still 0?"),
        ("I get an error at checkout", "That didn't help"),
        (PASTE.format(12), PASTE.format(14)),
        (f"Mira esto:\n{PASTE.format(12)}", f"Otra vez:\n{PASTE.format(12)}"),
        ("합계가 안 나와", "아직도 안 나와요"),
        ("결제하면 에러 나", "똑같은 에러야"),
        ("화면이 깨져요", "고쳤다더니 그대로인데"),
        ("버튼이 안 눌려", "여전히 반응이 없어"),
    ],
)
def test_saying_again_that_it_does_not_work(first, second):
    assert rounds(first).kinds() == set()
    (problem,) = rounds(first, second).detector().major_problems
    assert (problem.lead.kind, problem.lead.count, problem.stuck) == ("still_broken", 2, True)


@pytest.mark.parametrize(
    "second",
    [
        "Good. We still need a README.",
        "Does the old endpoint still work?",
        "Is that still a problem?",
        "If it still fails tomorrow, we can pin the version.",
        "Guests should still see the prices.",
        "Now add an error message for empty carts.",
        f"Do this plan:\n\n# Totals\n\n## Why\n\n{PASTE}\n\n## Steps\n\n## Tests",
        "좋아. 여전히 필요한 건 문서야",
        "그래도 안 되면 롤백하자",
    ],
)
def test_what_only_sounds_like_it(second):
    assert rounds("The total doesn't show.", second).kinds() == set()


def test_pictures_alone_are_complaints_when_the_same_file_is_reworked():
    picture = [Prompt("", pictures=1) for _ in range(3)]
    assert rounds(*picture).only("still_broken").weight == "major"


def test_a_bug_that_the_session_began_with_is_minor_after_one_failed_fix():
    script = Script("The total doesn't show.").edit("/cart.tsx").reply("Fixed.")
    episode = script.say("Still nothing").only("still_broken")
    assert (episode.weight, episode.subject) == ("minor", "The total doesn't show.")
    assert script.edit("/cart.tsx").reply().say("Still nothing").detector().stuck.count == 3


def test_a_retyped_prompt_counts_once():
    script = built().say("Still broken").interrupt().say("Still broken, in Safari")
    assert "still_broken" not in script.say("Still broken, in Safari 17").kinds()


def test_green_checks_do_not_settle_it_but_the_person_does():
    script = rounds(PASTE.format(1)).say(PASTE.format(2)).fail("npm test", ERROR)
    script.add(Reply("The problem is that `total` is a getter now."))
    assert script.edit("/total.ts").run("npm test").reply().detector().stuck
    episode = script.say("That works, thanks").only("still_broken")
    assert episode.subject == "TypeError: cart.total is not a function"
    assert episode.cause == "`total` is a getter now."
    assert episode.resolved
    assert [step.subject for step in episode.fix] == ["/total.ts"]


def test_another_request_ends_stuck_and_is_not_charged():
    script = rounds("The total doesn't show.", "Still nothing")
    cost = script.only("still_broken").cost
    episode = script.say("Now write the docs.").look_around(9).reply().only("still_broken")
    assert (episode.open, episode.cost, cost.calls) == (False, cost, 2)


def test_the_agent_can_say_it_too():
    script = Script()
    for cause in ("the port is in use", "the token has expired", "the queue has no worker"):
        script.add(Reply(f"The issue is that {cause}.")).look_around(2).wait(100)
        script.add(Reply("Still no answer from the worker."))
    episode = script.only("still_broken")
    assert (episode.weight, episode.count) == ("major", 3)
    assert episode.cause == ""  # each was disproved
    script.add(Reply("The issue is that the worker is not started."))
    assert script.only("still_broken").cause == "the worker is not started."


def test_quick_failures_are_stuck_only_while_nothing_moves():
    script = Script().fail("pytest", ERROR, times=3)
    assert script.detector().stuck is None
    assert script.fail("pytest", ERROR).detector().stuck.count == 4
    assert script.run("pytest").detector().major_problems == []


def test_errors_that_change_and_a_second_look_are_not_stuck():
    changing, looking = Script(), Script()
    for word in ("pool", "cart", "sku", "tax", "port"):
        changing.edit(f"/{word}.py").fail("pytest", f"RuntimeError: no {word} configured")
        looking.fail(f"pytest 2>&1 | tail -{len(looking.events)}", ERROR)
    assert changing.only("failure_loop").weight == looking.only("failure_loop").weight == "minor"


def test_a_long_loop_stays_major_after_it_passes():
    script = Script()
    for _ in range(4):
        script.fail("pytest", ERROR).wait(110)
    assert script.run("pytest").only("failure_loop").weight == "major"


def test_the_cost_leaves_out_other_work_and_the_wait_for_approval():
    script = (
        Script()
        .fail("make", ERROR, times=2)
        .add(Call("e", "Edit", "edit", "/a.c", edits=(Edit("/a.c", "a", "b"),)))
    )
    script.wait(500).add(Result("e")).fail("make", ERROR)
    script.say("Leave it, and write the docs.").look_around(30).run("make")
    assert script.only("failure_loop").cost == Cost(seconds=5, calls=5)


def test_a_commit_is_no_attempt():
    script = rounds("The total doesn't show.").run("git add -A && git commit -m total")
    attempts = script.reply().say("Still nothing").only("still_broken").attempts
    assert [step.subject for step in attempts] == ["/cart.tsx"]
