import json

from support.transcripts import Claude


def test_the_commands_mark_a_related_result_after_an_exact_one(cockpit, home):
    Claude(home).prompt("zeppelin hangar door")
    Claude(home).prompt("the hangar door sticks")
    query = "zeppelin hangar door"
    answer = json.loads(cockpit("search", "--json", query).stdout)
    assert [answer["match"], *(x["match"] for x in answer["results"])] == [
        "exact",
        "exact",
        "related",
    ]
    headings = [x for x in cockpit("search", query).stdout.splitlines() if " · " in x]
    assert [x.startswith("related · ") for x in headings] == [False, True]
    assert cockpit("context", query).stdout.count("(only some of the words)") == 1
