"""Pictures of the demo. After a change that is meant: pytest tests/app --snapshot-update"""

import pytest

from support.app import NARROW, TINY, WIDE, make_app, settled


@pytest.mark.parametrize(
    ("size", "theme"),
    [(NARROW, "textual-dark"), (WIDE, "textual-dark"), (TINY, "nord"), ((80, 24), "textual-light")],
    ids=["narrow", "wide", "tiny", "light"],
)
def test_main_screen(snap_compare, demo, size, theme):
    app = make_app(demo)
    app.theme = theme
    ready = settled(r"(?s)3 need you(?! · reading).*▌! [^\n]*feat/pool.*f fix")
    assert snap_compare(app, terminal_size=size, run_before=ready)


def test_without_colour(snap_compare, demo, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    ready = settled(r"(?s)5 running.*▌! shop.*f fix")
    assert snap_compare(make_app(demo), terminal_size=NARROW, run_before=ready)
