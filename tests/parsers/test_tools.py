import pytest

from cockpit.model import Edit, Todo
from cockpit.parsers.shared.tools import make_call, make_result


@pytest.mark.parametrize(
    ("name", "arguments", "kind", "subject"),
    [
        ("shell", {"command": ["bash", "-lc", "make all"]}, "shell", "make all"),
        ("shell", {"command": ["grep", "a b"]}, "shell", "grep 'a b'"),
        ("run_commands", {"commands": ["make", "ls"]}, "shell", "make\nls"),
        ("read_files", {"files": [{"path": "a.py"}, {"path": "b.py"}]}, "read", "a.py"),
        ("read_file_v2", {"targetFile": "a.py"}, "read", "a.py"),
        ("str_replace_editor", {"command": "view", "path": "a.py"}, "read", "a.py"),
        ("grep_search", {"Query": "frob", "SearchPath": "src"}, "search", "frob"),
        ("google_web_search", {"query": "frob"}, "web_search", "frob"),
        ("ask_followup_question", {"question": "Which?"}, "ask", "Which?"),
        ("mcp__brave-search__brave_web_search", {"query": "frob"}, "web_search", "frob"),
        ("mcp__db__query", {"query": "SELECT 1"}, "other", ""),
    ],
)
def test_a_tool_has_one_kind_and_subject_whatever_its_agent_calls_them(
    name, arguments, kind, subject
):
    call = make_call("c1", name, arguments)
    assert (call.name, call.kind, call.subject) == (name, kind, subject)


def test_the_other_arguments_stay_beside_their_names():
    call = make_call("c1", "read_files", {"files": ["a.py", "b.py"], "auth": {"token": "x"}})
    assert call.detail == "files: a.py\nfiles: b.py\ntoken: x"


def test_a_patch_gives_an_edit_per_hunk_and_file():
    patch = "*** Update File: a\n@@\n-1\n+2\n@@\n-3\n*** Add File: b\n+4\n*** Delete File: c"
    edits = make_call("c1", "apply_patch", patch).edits
    assert edits == (Edit("a", "1", "2"), Edit("a", "3"), Edit("b", "", "4"), Edit("c"))


def test_a_list_of_todos():
    todos = [{"title": "Build", "status": "done"}, {"description": "Test", "status": "pending"}]
    call = make_call("c1", "write_todos", {"todos": todos})
    assert call.todos == (Todo("Build", True), Todo("Test"))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"answers": {"Which one?": "The red"}}', "The red"),
        ('{"answers": {"a": {"answers": ["Red", "Blue"]}}}', "Red\nBlue"),
        ("User selected: Red", "Red"),
        ("User has provided the following answers:\n\n**Colour**: Red", "Red"),
        ("3 answers: none", ""),
    ],
)
def test_a_result_holds_the_persons_answer_apart_from_the_agents_wording(text, said):
    assert make_result("c1", "ok", text).said == said


def test_a_todo_list_may_be_lines_of_text():
    call = make_call("c1", "TodoWrite", {"todos": "1. [completed] Read\n2. [in_progress] Fix"})
    assert call.todos == (Todo("Read", done=True), Todo("Fix"))
