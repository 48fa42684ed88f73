import sys

import pytest

from support.transcripts import Claude

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")


@pytest.fixture
def project(home, configure):
    (home / "app/.git").mkdir(parents=True)
    (home / "app/docs").mkdir()
    (home / "private").mkdir()
    configure('hygiene.checkpoint_path = "memory/{task_id}.md"')
    return home / "app"


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("memory", "../private"),
        ("memory", ".git"),
        ("memory/T2.md", "../../private/not-yet-there"),
        ("memory/T2.md", "../.git/config"),
    ],
)
def test_a_link_out_of_the_project_is_refused(home, project, cockpit, link, target):
    (project / link).parent.mkdir(exist_ok=True)
    (project / link).symlink_to(target)
    talk = Claude(home, cwd=project).prompt("tidy the walrus").bash("ls")
    assert "by a link" in cockpit("checkpoint", talk.id, "--task", "T2", exit_code=1).stderr
    assert [*(home / "private").iterdir(), *(project / ".git").iterdir()] == []


def test_links_to_the_project_and_inside_it_are_followed(home, project, cockpit):
    (project / "memory").symlink_to("docs")
    (home / "shortcut").symlink_to(project)
    talk = Claude(home, cwd=home / "shortcut").prompt("tidy the walrus").bash("ls")
    cockpit("checkpoint", talk.id, "--task", "T2")
    assert "tidy the walrus" in (project / "docs/T2.md").read_text("utf-8")
