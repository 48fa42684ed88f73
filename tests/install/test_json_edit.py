import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from cockpit.install.json_edit import parse, rewrite

words = st.sampled_from(["a", "b", "//", "/* x */", ",]", '"\\', "한"])
values = st.recursive(
    st.none() | st.integers(2, 5) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=8,
)
objects = st.dictionaries(words, values, max_size=4)
indents = st.sampled_from([None, 2, "\t"])


@settings(max_examples=300)
@given(objects, objects, indents, st.randoms(use_true_random=False))
def test_any_change_means_what_was_wanted_and_keeps_every_comment(old, new, indent, random):
    count = 0

    def decorate(token):
        nonlocal count
        count += 1
        return token[0] + random.choice(["", "", f" // note{count}\n", f"/* note{count} */"])

    text = re.sub(r'"(?:[^"\\]|\\.)*"|[{}\[\],:]', decorate, json.dumps(old, indent=indent))
    changed = rewrite(text, new)
    assert parse(changed, comments=True) == new
    assert re.findall(r"note\d+", changed) == re.findall(r"note\d+", text)


@given(objects, values, indents)
def test_adding_and_removing_gives_back_the_text(old, value, indent):
    text = json.dumps(old, indent=indent)
    added = rewrite(text, old | {"new": value})
    assert json.loads(added) == old | {"new": value}
    assert rewrite(added, old) == text


def test_trailing_commas_stay_the_files_style():
    text = '{\n  "a": 1,\n}'
    assert rewrite(text, {"a": 1, "b": 2}) == '{\n  "a": 1,\n  "b": 2,\n}'
    assert rewrite(rewrite(text, {"a": 1, "b": 2}), {"a": 1}) == text


def test_of_a_repeated_key_the_last_is_changed():
    assert rewrite('{"a": 1, "a": 2}', {"a": 3}) == '{"a": 1, "a": 3}'
