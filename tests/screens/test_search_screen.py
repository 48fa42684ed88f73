import threading

import pytest
from textual import events

from cockpit.history.background import IndexStatus
from cockpit.history.catch_up import catch_up
from cockpit.history.database import DamagedError
from cockpit.search.engine import Searcher
from cockpit.widgets.notes.screen import NotesScreen
from cockpit.widgets.search.screen import SearchScreen
from cockpit.widgets.transcript.screen import TranscriptScreen
from support.app import TINY, WIDE, hides, running, screen_text, shows, until
from support.transcripts import APRIL, Claude


def searching(workspace, **options):
    return running(workspace, SearchScreen(workspace, "/work/shop"), **options)


async def enter(pilot, text):
    pilot.app.post_message(events.Paste(text))
    await pilot.pause()


def report(app, status):
    app.indexer.status = app.index_status = status


@pytest.fixture
def note(workspace):
    path = workspace.paths.notes / "entries/db/pool-limit.md"
    path.parent.mkdir(parents=True)
    body = "## Symptom\nQueuePool overflows\n## Resolution\nClose each connection."
    path.write_text(f"---\nid: pool-limit\ntitle: Pools run dry\n---\n{body}\n")


@pytest.fixture
def held(monkeypatch):
    """A search for `proxy` does not end until this is set."""
    release, search = threading.Event(), Searcher.search

    def slow(self, text, *others):
        if text == "proxy":
            release.wait(30)
        return search(self, text, *others)

    monkeypatch.setattr(Searcher, "search", slow)
    yield release
    release.set()


async def test_it_lists_recent_sessions_and_starts_the_indexer(workspace, history, catch_ups):
    async with searching(workspace) as pilot:
        await shows(pilot, r"(?s)Recent sessions.*야간 배치.*Pushes fail.*Fix the pool leak")
        await shows(pilot, "인덱스를 추가했습니다")
        assert "agent: project:" in screen_text(pilot.app)
        assert catch_ups


async def test_a_result_has_its_facts_and_a_preview_at_the_match(workspace, history):
    async with searching(workspace) as pilot:
        await enter(pilot, "QueuePool")
        await shows(pilot, r"Fix the pool leak +shop · claude\n▌Apr 5 +TimeoutError: QueuePool")
        await shows(pilot, r"│ collected line 29.*\n.*│ TimeoutError: QueuePool")
        assert "Exact match · 1 session" in screen_text(pilot.app)
        strips = pilot.app.screen._compositor.render_strips()
        marked = [x.text for strip in strips[2:] for x in strip if x.style and x.style.reverse]
        assert marked == ["QueuePool", "QueuePool"]


@pytest.mark.parametrize(
    ("query", "verdict"),
    [
        ("uplaods", "No exact match. These are near"),
        ("why does the proxy break zebra uploads", "No exact match. These have some of the words"),
        ("zebra", "No match in 3 sessions"),
        ("x" * 20_001, "the limit is"),
    ],
    ids=["near", "related", "none", "too long"],
)
async def test_it_says_which_kind_of_match_it_was(workspace, history, query, verdict):
    async with searching(workspace) as pilot:
        await enter(pilot, query)
        await shows(pilot, verdict.replace(" ", r"\s+"))


async def test_nothing_indexed_is_not_no_match(workspace):
    async with searching(workspace) as pilot:
        await enter(pilot, "pool")
        await shows(pilot, r"(?s)Nothing is indexed\..*cockpit doctor")


async def test_tab_switches_between_this_project_and_all(workspace, history):
    async with searching(workspace) as pilot:
        await enter(pilot, "proxy")
        await shows(pilot, r"(?s)in all.*Pushes fail")
        await pilot.press("tab")
        await shows(pilot, r"(?s)in shop.*No match in this project")
        await pilot.press("tab")
        await shows(pilot, "Pushes fail")


async def test_korean_is_found_while_a_syllable_is_unfinished(workspace, history):
    async with searching(workspace) as pilot:
        await pilot.press(*"타임아ㅇ")
        await shows(pilot, r"(?s)타임아ㅇ.*Exact match · 1 session.*야간 배치")


async def test_typing_goes_on_during_a_slow_search_whose_answer_never_stays(
    workspace, history, held
):
    async with searching(workspace) as pilot:
        await shows(pilot, "Recent")
        await enter(pilot, "proxy")
        await pilot.press("ctrl+u", *"hangs")
        await shows(pilot, "/ hangs")
        held.set()
        await shows(pilot, r"1 session\n▌Fix the pool leak")
        await pilot.app.workers.wait_for_complete()
        assert "▌Fix the pool leak" in screen_text(pilot.app)


async def test_enter_waits_for_the_answer_to_what_was_typed(workspace, history, held):
    async with searching(workspace) as pilot:
        await shows(pilot, "Recent")
        await enter(pilot, "proxy")
        await pilot.press("enter")
        assert isinstance(pilot.app.screen, SearchScreen)
        held.set()
        await shows(pilot, r"(?s)infra · codex +match 1/1.*▌The proxy cuts")
        assert isinstance(pilot.app.screen, TranscriptScreen)
        await pilot.press("escape")
        await shows(pilot, "/ proxy")


async def test_a_pasted_error_keeps_all_its_lines_and_stays_in_sight(workspace, history):
    async with searching(workspace, size=TINY) as pilot:
        await enter(pilot, "\x1b[31mTimeoutError:\r\n  QueuePool limit reached\n")
        await shows(pilot, r"(?s)limit reached +in all.*Exact match")


async def test_results_follow_the_growing_index_and_the_cursor_stays(workspace, home, history):
    async with searching(workspace, size=WIDE) as pilot:
        await enter(pilot, "load")
        await shows(pilot, "2 sessions")
        await pilot.press("down")
        chosen = next(x for x in screen_text(pilot.app).split("\n") if x.startswith("▌"))[:15]
        report(pilot.app, IndexStatus(running=True, share=0.4))
        await shows(pilot, "indexing 40%")
        Claude(home, "new").prompt("load load load")
        catch_up(workspace)
        await shows(pilot, "3 sessions")
        assert chosen in screen_text(pilot.app)
        report(pilot.app, IndexStatus(problems=("a.jsonl: unreadable",)))
        await shows(pilot, "1 file skipped")


async def test_a_catch_up_that_ends_as_the_last_did_is_seen_to_end(workspace, history):
    async with searching(workspace) as pilot:
        pilot.app.indexer.status = IndexStatus(running=True)
        await pilot.press("tab")
        await shows(pilot, "catching up")
        pilot.app.indexer.status = IndexStatus()
        await hides(pilot, "catching up")


async def test_a_forgotten_session_leaves_the_screen(workspace, history, cockpit):
    async with searching(workspace) as pilot:
        await shows(pilot, "인덱스를")
        cockpit("forget", "--session", "korean", "--yes")
        await hides(pilot, "인덱스를|야간")


async def test_damage_starts_a_repair_after_which_it_searches_again(workspace, history, catch_ups):
    def damaged(*_):
        raise DamagedError("the index is damaged")

    async with searching(workspace) as pilot:
        await shows(pilot, "Recent")
        catch_ups.clear()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Searcher, "search", damaged)
            await enter(pilot, "proxy")
            await shows(pilot, "index is damaged")
        assert catch_ups == [1]
        report(pilot.app, IndexStatus(share=1))
        await shows(pilot, "Pushes fail")


async def test_more_results_come_as_the_list_is_scrolled(workspace, home):
    for number in range(25):
        Claude(home, f"s{number}", start=APRIL - 60 * number).prompt(f"chore number {number}.")
    catch_up(workspace)
    async with searching(workspace) as pilot:
        await shows(pilot, "chore number 0")
        await pilot.press(*["pagedown"] * 4)
        await shows(pilot, "▌chore number")
        await pilot.app.workers.wait_for_complete()
        await pilot.press("pagedown")
        await shows(pilot, "▌chore number 24")


async def test_a_note_is_among_the_results_and_opens_the_notes(workspace, history, note, pastes):
    async with searching(workspace) as pilot:
        await enter(pilot, "QueuePool")
        await shows(pilot, r"(?s)1 session, 1 note\n▌Pools run dry.*Close each connection")
        await pilot.press("ctrl+t")
        assert 'kind="note"' in pastes[0]
        await pilot.press("enter")
        await until(pilot, lambda: isinstance(pilot.app.screen, NotesScreen))
        await shows(pilot, "Pools run dry")


@pytest.mark.parametrize("query", ["QueuePool agent:claude", "QueuePool -overflows"])
async def test_filters_and_exclusions_leave_notes_out(workspace, history, note, query):
    async with searching(workspace) as pilot:
        await enter(pilot, query)
        await shows(pilot, "Exact match · 1 session\n▌Fix the pool leak")


async def test_an_excerpt_is_pasted_or_copied_from_the_list(workspace, history, pastes):
    async with searching(workspace) as pilot:
        await enter(pilot, "proxy")
        await pilot.press("ctrl+t", "ctrl+y")
        await until(pilot, lambda: pastes and pilot.app.clipboard)
        assert pastes == [pilot.app.clipboard]
        assert "2026-04-09 · infra · codex" in pastes[0]
        assert "The proxy cuts long uploads." in pastes[0]


async def test_the_mouse_chooses_and_opens_and_typing_still_works(workspace, history):
    async with searching(workspace) as pilot:
        await shows(pilot, "Recent")
        await pilot.click(offset=(5, 4))
        await shows(pilot, "▌Pushes fail")
        await pilot.press(*"pr")
        await shows(pilot, "/ pr")
        await enter(pilot, "oxy")
        await shows(pilot, "Exact match · 1 session")
        await pilot.double_click(offset=(5, 2))
        await shows(pilot, "match 1/1")


async def test_the_preview_scrolls_and_keys_can_be_remapped(history, configure):
    workspace = configure('[app.keys]\n"search.preview_down" = "ctrl+n"')
    async with searching(workspace) as pilot:
        await enter(pilot, "QueuePool")
        await shows(pilot, "collected line 27")
        await pilot.press("ctrl+n")
        await hides(pilot, "collected line 27")
        await pilot.press("shift+up")
        await shows(pilot, "collected line 27")
        await pilot.press("f1")
        await shows(pilot, r"(?s)Move down.*\^n +Scroll the preview down")


async def test_markup_and_escapes_stay_text(workspace, home):
    Claude(home, cwd="/work/[red]x").title("[/oops] \x1b]0;t\x07[b]").prompt(
        "[/b] needle \x1b[2J[$x"
    )
    catch_up(workspace)
    async with searching(workspace, size=WIDE) as pilot:
        await enter(pilot, "[/b] needle")
        await shows(pilot, r"▌\[/oops\] \[b\] +\[red\]x · claude.*\n▌Apr 14 \[/b\] needle \[\$x")
        await pilot.press("enter")
        await shows(pilot, r"▌\[/b\] needle \[\$x")


async def test_related_results_are_marked_and_counted_apart(workspace, home):
    Claude(home).prompt("zeppelin hangar door")
    Claude(home).prompt("the hangar door sticks")
    catch_up(workspace)
    async with searching(workspace) as pilot:
        await enter(pilot, "zeppelin hangar door")
        await shows(pilot, r"(?s)1 session, 1 related.*related the hangar door sticks")
