from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from cockpit.model import Call, Edit, Prompt, Reply, Result, Thought, Todo
from cockpit.search.find_in_transcript import Matcher
from cockpit.widgets.common.lines import HIGHLIGHT
from cockpit.widgets.transcript.block import Block
from cockpit.widgets.transcript.layout import Layout
from cockpit.widgets.transcript.viewport import Viewport
from cockpit.widgets.transcript.wording import wording
from cockpit.widgets.transcript.wrapping import breaks

PIECES = ["a", "word ", "한글", "\n", "```", "py\n", "**", "`", "- ", "# ", "\x1b[2J", "\t", "[/b]"]
texts = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=60).map("".join)
events = st.one_of(
    *(
        st.builds(kind, text=texts, time=st.none() | st.floats(0, 4e9))
        for kind in (Prompt, Reply, Thought)
    ),
    st.builds(Result, call=texts, text=texts, outcome=st.sampled_from(["ok", "failed"])),
    st.builds(
        Call,
        id=texts,
        name=texts,
        subject=texts,
        kind=st.sampled_from(["shell", "edit"]),
        edits=st.tuples(st.builds(Edit, texts, texts, texts)),
        todos=st.tuples(st.builds(Todo, texts)),
    ),
)


def rows_of(event, width=40, find="", unfolded=False):
    block = Block(wording(event), width, Matcher.of_text(find), unfolded=unfolded)
    return [block.content(row) for row in range(len(block))]


@given(st.text("ab 한😀é", max_size=200), st.integers(2, 40), st.booleans())
def test_wrapping_fits_the_width_and_drops_only_spaces(text, width, at_words):
    rows = [text[start:end] for start, end in breaks(text, width, at_words=at_words)]
    assert all(cell_len(row) <= width for row in rows)
    assert "".join(rows).replace(" ", "") == text.replace(" ", "")


@given(events, st.integers(-3, 60), st.booleans())
def test_any_event_gives_inert_single_lines(event, width, unfolded):
    for row in rows_of(event, width, "a", unfolded):
        assert not set(row.plain) & set("\n\x1b\t\r\u2028")


def test_a_match_is_marked_in_each_row_that_it_crosses():
    rows = rows_of(Reply(text="**Note** the connection pool leaks"), 20, "connection pool")
    marked = [row.plain[x.start : x.end] for row in rows for x in row.spans if x.style == HIGHLIGHT]
    assert marked == ["connection", "pool"]


def test_a_fold_always_hides_more_than_it_takes():
    def shown(count):
        return [row.plain.strip() for row in rows_of(Result(call="c", text="x\n" * count))]

    assert shown(3) == ["│ x"] * 3
    assert shown(4) == ["│ x", "│ x", "▸ 2 more lines"]


def test_a_result_away_from_its_call_names_it():
    layout = Layout(print)
    calls = [Call(id=name, name="Bash", subject=name) for name in ("ls", "pwd")]
    layout.take([*calls, Result(call="pwd", text="/"), Result(call="ls", text="src")])
    layout.restyle(40, Matcher())
    assert [layout.block(at).content(0).plain.strip() for at in (2, 3)] == ["│ /", "of ls"]


def viewport_over(heights, height):
    viewport = Viewport(heights.__getitem__)
    viewport.length, viewport.height = len(heights), height
    viewport.scroll(0)
    return viewport, [(at, row) for at, count in enumerate(heights) for row in range(count)]


heights = st.lists(st.integers(0, 25), max_size=12)


@given(heights, st.integers(1, 15), st.lists(st.integers(-30, 30), max_size=10))
def test_scrolling_equals_a_window_on_all_the_rows(heights, height, moves):
    viewport, rows = viewport_over(heights, height)
    top = 0
    for move in moves:
        viewport.scroll(move)
        top = max(0, min(top + move, len(rows) - height))
        assert viewport.points() == rows[top : top + height]
        assert not rows or viewport.cursor in dict(viewport.points())


@given(heights, st.integers(1, 15), st.sampled_from([1, -1]))
def test_moving_shows_every_row_and_stops_at_every_block(heights, height, direction):
    viewport, rows = viewport_over(heights, height)
    if rows:
        viewport.place(rows[0 if direction > 0 else -1], 0)
    seen, stops = set(), set()
    for _ in range(len(rows) + len(heights)):
        seen.update(viewport.points())
        stops.add(viewport.cursor)
        viewport.move(direction)
    assert seen == set(rows)
    assert stops >= set(dict(rows))
