from cockpit.analysis.summary import summarise
from cockpit.model import Call, Edit, Prompt, Result, Todo, TurnEnd
from support.events import Script


def test_the_facts_of_a_session():
    todos = (Todo("add the table", True), Todo("migrate the pool"), Todo("ship"))
    script = Script().tool("todo", "", todos=todos).run("ruff check .", "All checks passed!")
    script.edit("db.py", "keep\nold", "keep\nnew\nmore").edit("/shop/db.py", "x", "")
    script.edit("app.py", "", "a\nb").edit("lost.py", outcome="invalid")
    script.fail("pytest", "1 failed")
    assert summarise(script.analysis(), "/shop").facts(script.time + 90) == [
        "Edit 4 (1 failed), Shell 2 (1 failed), Todo 1",
        "tests failed 1m ago",
        "lint passed 1m ago, 3 edits since",
        "2 files +4 -2",
        "todo 2/3: migrate the pool",
    ]


def test_a_background_task_lasts_until_its_call_has_another_result():
    script = Script().add(Call("c", "Bash", "shell", "npm run dev"), Result("c", background="b1"))
    assert [task.name for task in script.analysis().activity.tasks.values()] == ["npm run dev"]
    assert not script.add(Result("c", "failed")).analysis().activity.tasks


def test_a_command_that_is_never_polled_again_is_no_task_of_the_next_turn():
    script = Script().add(
        Call("c", "exec", "shell", "make"), Result("c", "running", background="7")
    )
    assert script.reply().analysis().activity.tasks
    assert not script.say("Something else.").analysis().activity.tasks


def test_the_latest_calls_say_how_they_ended_and_are_bounded():
    script = Script().look_around(60).fail("make", "error: no rule").refuse("rm -r /").reply("Hm.")
    latest = script.add(Call("open", "Bash", "shell", "sleep 9")).analysis().activity.latest
    assert [entry.mark for entry in latest[-5:]] == [
        "done",
        "failed",
        "refused",
        "reply",
        "running",
    ]
    assert len(latest) < 60


def test_a_subagents_edit_counts_and_outdates_a_check_but_is_not_among_the_latest():
    main, own = Script().run("pytest", "3 passed"), Script().wait(60)
    own.events.clear()
    edit = Call("e", "Edit", "edit", edits=(Edit("db.py", "a", "b"),))
    for event in (Prompt("audit the pool"), edit, Result("e"), TurnEnd()):
        event.subagent = "a1"
        own.add(event)
    facts = summarise(main.analysis(), "/shop", [own.analysis()]).facts()
    assert facts[1:] == ["1 subagent, 1 call", "tests passed, 1 edit since", "1 file +1 -1"]
    activity = own.analysis().activity
    (subagent,) = activity.subagents.values()
    assert (subagent.task, subagent.activity, activity.latest) == ("audit the pool", "idle", [])
