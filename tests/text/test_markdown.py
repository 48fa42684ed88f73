import pytest

from cockpit.text.markdown import blocks, prose, without_code


@pytest.mark.parametrize(
    ("text", "outside"),
    [
        ("a\n```sh\nb\n```\nc", "a\n_\nc"),
        ("````\n```\nb\n```\n````\nc", "_\nc"),
        ("~~~\n```\n~~~ no\n~~~~ \nc", "_\nc"),
        ("```a``` is inline\nc", "```a``` is inline\nc"),
        ("1. a\n    ```\n    b\n    ```\nc", "1. a\n_\nc"),
        ("    ```\n    b\nc", "_\nc"),
        ("```\n        ```\nb", "_"),
    ],
)
def test_fences_open_and_close_as_in_commonmark(text, outside):
    assert without_code(text, "_") == outside
    lines = text.split("\n")
    assert [line for block in blocks(lines) for line in block.as_written] == lines


def test_prose_closes_a_fence_and_keeps_html_only_in_code():
    assert prose("<b>\n~~~html\n<b>") == "&lt;b>\n~~~html\n<b>\n~~~"
