import os

from support.stores import FIXTURES, read_one, write_file
from support.transcripts import APRIL


def test_the_index_dates_the_start_and_the_file_the_end(home):
    path = FIXTURES["continue"].write(home)
    os.utime(path, (APRIL + 50, APRIL + 50))
    write_file(
        path.with_name("sessions.json"), [{"sessionId": "s1", "dateCreated": f"{APRIL:.0f}000"}]
    )
    tally = read_one("continue", home).tally
    assert (tally.started, tally.updated, tally.usage.cost) == (APRIL, APRIL + 50, 0.03)


def test_a_last_call_that_was_not_let_run_waits_for_permission(home):
    call = {"id": "c1", "function": {"name": "Bash", "arguments": {"command": "rm x"}}}
    item = {
        "message": {"role": "assistant"},
        "toolCallStates": [{"toolCall": call, "status": "generated"}],
    }
    write_file(home / ".continue/sessions/s1.json", {"history": [item]})
    assert read_one("continue", home).tally.wants.first.text == "rm x"
