import unicodedata

import pytest

from cockpit.text.words import (
    identifier_parts,
    is_korean_ending,
    stem,
    stems,
    whole_words,
    words,
    words_and_gaps,
)


def test_words_split_at_a_change_of_script_and_an_index_files_cjk_in_pairs():
    text = unicodedata.normalize("NFD", "asyncpg에서 연결누수 SSL_ERROR")
    assert words(text) == ["asyncpg", "에서", "연결", "결누", "누수", "ssl", "error"]
    assert whole_words(text) == ["asyncpg", "에서", "연결누수", "ssl", "error"]
    assert identifier_parts("parseHTTPFrame_v2") == ["parse", "http", "frame", "v2"]


def test_names_stay_whole_on_request_and_gaps_are_kept():
    found = whole_words("Next.js in eu-west-1, 4310으로.", names=True)
    assert found == ["next.js", "in", "eu-west-1", "4310", "으로"]
    assert words_and_gaps("Os.path: x") == [("Os", "."), ("path", ": "), ("x", "")]


@pytest.mark.parametrize(
    "forms",
    [
        "retry retries retried retrying",
        "migrate migration migrations",
        "저장 저장하고 저장된 저장할까요 저장해줘 저장을",
        "타임아웃 타임아웃으로 타임아웃들이 타임아웃인가요",
        "경로 경로가 경로에서는",
        "맥 맥에서 맥은",
    ],
)
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len({stem(form) for form in forms.split()}) == 1


@pytest.mark.parametrize("word", ["나이", "결과", "sha256s", "next.js", "größen"])
def test_what_only_looks_inflected_is_left_alone(word):
    assert stem(word) == word


def test_stems_leave_out_what_says_nothing():
    assert stems("Please fix the 2 failing tests, a test fails", {"please", "fix"}) == [
        "2",
        "fail",
        "test",
    ]
    assert [is_korean_ending(x) for x in ("에서", "했더니", "서버")] == [True, True, False]
