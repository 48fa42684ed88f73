import json

import pytest

from cockpit.model import Usage
from cockpit.parsers.claude.window import PERCENT_VARIABLE, WINDOW_VARIABLE, scale_of
from support.transcripts import Claude

LARGE, SMALL = "claude-opus-5-6", "claude-opus-4-6"


def scale(workspace, model):
    return scale_of(Usage(tokens=0, model=model), workspace.places, "")


@pytest.mark.parametrize(
    ("before", "level", "model", "point"),
    [
        ({}, "50%", LARGE, 200_000),
        ({"model": "opus"}, "50%", LARGE, 200_000),
        ({"model": SMALL}, "50%", SMALL, 100_000),
        ({"model": "claude-opus-4-8"}, "50%", "claude-opus-4-8", 200_000),
        ({"model": "glm-5.2"}, "50%", "glm-5.2", 500_000),
        ({"autoCompactWindow": 300_000}, "50%", LARGE, 150_000),
        ({"autoCompactEnabled": False}, "50%", LARGE, 200_000),
        ({}, "100k", LARGE, 100_000),
        ({}, "100k", SMALL, 100_000),
        ({}, "600k", LARGE, 600_000),
    ],
)
def test_it_compacts_near_the_point(cockpit, settings, workspace, before, level, model, point):
    settings.write(before)
    cockpit("install", "--compact-at", level)
    assert scale(workspace, model).compacts_at == pytest.approx(point, rel=0.02)
    cockpit("uninstall")
    assert settings.read() == before


def test_a_share_keeps_the_window_and_suits_another_model_too(cockpit, workspace):
    assert "near 201k tokens of a 400k window" in cockpit("install", "--compact-at", "50%").stdout
    assert (scale(workspace, LARGE).window, scale(workspace, SMALL).window) == (400_000, 200_000)
    assert scale(workspace, SMALL).compacts_at == pytest.approx(100_000, rel=0.05)


def test_the_model_is_that_of_the_latest_session(cockpit, home):
    Claude(home).prompt("hello").reply("hi")
    assert "near 101k tokens of a 200k window" in cockpit("install", "--compact-at", "50%").stdout


def test_a_second_point_is_measured_against_the_first_window(cockpit, settings, workspace):
    before = {"env": {WINDOW_VARIABLE: "500000", PERCENT_VARIABLE: "90"}}
    settings.write(before)
    cockpit("install", "--compact-at", "100k")
    cockpit("install", "--compact-at", "50%")
    assert scale(workspace, LARGE).compacts_at == pytest.approx(250_000, rel=0.02)
    cockpit("uninstall")
    assert settings.read() == before


def test_a_value_changed_since_is_the_persons(cockpit, settings):
    cockpit("install", "--compact-at", "50%")
    changed = settings.read()
    changed["env"][WINDOW_VARIABLE] = "250000"
    settings.write(changed)
    cockpit("uninstall")
    assert settings.read() == {"env": {WINDOW_VARIABLE: "250000"}}


@pytest.mark.parametrize(("level", "code"), [("50", 2), ("half", 2), ("5k", 1), ("99%", 1)])
def test_a_point_that_cannot_work_is_refused(cockpit, settings, level, code):
    assert level in cockpit("install", "--compact-at", level, exit_code=code).stderr
    assert not settings.path.exists()


def test_a_receipt_of_the_first_format_still_restores(cockpit, settings, workspace):
    settings.write({"env": {PERCENT_VARIABLE: "53"}})
    replaced = {f"env.{PERCENT_VARIABLE}": {"before": "90", "ours": "53"}}
    files = {str(settings.path): {"replaced": replaced, "windows": [400_000, 400_000]}}
    receipt = workspace.paths.data / "install.json"
    receipt.parent.mkdir()
    receipt.write_text(json.dumps({"version": 2, "files": files}))
    assert "newer cockpit" in cockpit("uninstall", exit_code=1).stderr
    receipt.write_text(json.dumps({"version": 1, "files": files}))
    cockpit("uninstall")
    assert settings.read() == {"env": {PERCENT_VARIABLE: "90"}}
