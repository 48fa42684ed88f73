import re
import sys

import pytest

from cockpit.projects import fits, folder_key, is_within, path_pattern, relative_path

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")


@pytest.mark.parametrize(
    "spellings",
    [
        ("/srv/Café", "/srv/cafe\u0301/", "/srv//x/../CAFÉ"),
        ("D:\\Jobs\\Acme", "d:/jobs/acme/", "\\\\?\\D:\\Jobs\\Acme", "/mnt/d/Jobs/Acme"),
        ("/d/jobs/acme", "/cygdrive/d/jobs/acme", "D:\\jobs\\acme\\"),
        ("\\\\nas\\Share\\acme", "//nas/share/acme"),
    ],
)
def test_spellings_of_one_folder_are_equal(spellings):
    assert len(set(map(folder_key, spellings))) == 1
    assert all(is_within(f"{one}/src", other) for one in spellings for other in spellings)
    assert not any(is_within(one.rstrip("\\/") + "2", spellings[0]) for one in spellings)


def test_a_path_is_found_in_a_text_with_either_slash():
    text = "C:/a+b/x.py, C:\\a+b\\y.py, C:/aab/z.py"
    assert re.sub(path_pattern("C:\\a+b/"), "", text) == "x.py, y.py, C:/aab/z.py"


def test_an_unknown_folder_holds_nothing():
    assert not is_within("/srv", "")
    assert not fits("/srv", "")
    assert not fits("", "*")


@pytest.mark.parametrize(
    ("rule", "inside", "outside"),
    [
        ("Acme", "/srv/acme/api", "/srv/acmes"),
        ("acme-*", "C:\\Jobs\\ACME-web\\src", "/srv/my-acme-web"),
        ("a*e", "/srv/acme", "/srv/a/e"),
        ("jobs/acme", "/srv/jobs/acme/api", "/srv/myjobs/acme"),
        ("c:/jobs/*/private", "C:\\Jobs\\one\\Private\\x", "D:\\Jobs\\one\\private"),
        ("/srv/[old]", "/srv/[old]/api", "/srv/old"),
        ("[old]", "/srv/[old]/api", "/srv/old"),
    ],
)
def test_a_rule_covers_what_it_names(rule, inside, outside):
    assert (fits(inside, rule), fits(outside, rule)) == (True, False)


@needs_links
def test_links_are_followed_on_both_sides(home):
    (real := home / "volume/acme").mkdir(parents=True)
    (home / "jobs").symlink_to(real.parent)
    (real / "shared").symlink_to(home)
    assert folder_key(str(home / "jobs/acme")) == folder_key(str(real))
    for rule in ("~/jobs/acme", "~/jobs/ac*", "~/volume/acme"):
        assert fits(str(real / "api"), rule)
        assert fits(str(home / "jobs/acme/api"), rule)
        assert not fits(str(home / "jobs/other"), rule)
    assert fits(str(real / "shared"), str(real))


def test_a_path_is_shown_from_its_folder():
    assert relative_path("c:\\Jobs\\src\\a.py", "C:\\jobs\\") == "src\\a.py"
    for path, folder in (("/srv/ab", "/srv/a"), ("/srv", "/srv"), ("/srv", "/"), ("/srv", "")):
        assert relative_path(path, folder) == path
