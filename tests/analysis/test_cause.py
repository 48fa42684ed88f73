import pytest

from cockpit.analysis.cause import announced_cause, stated_cause


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("The problem is that the pool is never closed. On it.", "the pool is never closed."),
        ("**Found it!** The lock file pins an old version.", "The lock file pins an old version."),
        ("I see the issue. The problem is the port is taken.", "the port is taken."),
        ("Read it all.\n\n## Root cause\n\nEach worker caches it.", "Each worker caches it."),
        ("원인은 세션이 두 번 닫히기 때문입니다.", "세션이 두 번 닫히기 때문입니다."),
    ],
)
def test_an_announced_cause(reply, cause):
    assert announced_cause(reply) == stated_cause(reply) == cause


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("Ah, the shell is in the web folder. Let me go up.", "the shell is in the web folder."),
        ("That run is over. It broke because zsh globs it.", "It broke because zsh globs it."),
        ("Let me use absolute paths for this one.", ""),
        ("I’m formatting the file before the next run.", ""),
        ("Found it. Now let me change the two callers.", ""),
        ("```\nthe problem is only in a code block\n```", ""),
    ],
)
def test_a_cause_that_is_only_stated(reply, cause):
    assert (announced_cause(reply), stated_cause(reply)) == ("", cause)
