import locale
import re
from pathlib import Path

import msgspec
import pytest

from cockpit.errors import CockpitError
from cockpit.settings import Settings, load_settings
from cockpit.workspace import Workspace

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.parametrize(
    ("toml", "named"),
    [
        ("colour = 1", "unknown key colour"),
        ("[context]\ncolapse = '70%'", "unknown key context.colapse; did you mean collapse?"),
        ("[History]", "did you mean history?"),
        ("history.roots = '/mnt'", "history.roots = '/mnt': expected array"),
        ("history.roots = [1]", "history.roots = [1]: expected str"),
        ("language = 'fr'", "language = 'fr': expected one of auto, en, ko"),
        ("recall.scope = 'All'", "expected one of project, all"),
        ("context.collapse = '120%'", "'120%' is neither a share"),
        ("context.collapse = '10%'", "declining must not come after collapse"),
        ("context.windows.claude = 0", "context.windows"),
        ("[context", "line 1"),
    ],
)
def test_a_wrong_key_or_value_is_named(configure, toml, named):
    with pytest.raises(CockpitError, match=rf"config\.toml: .*{re.escape(named)}"):
        configure(toml + "\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_is_read_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "config.toml"
    path.write_bytes("\r\n[history]\r\nexclude = ['결제']\r\n".encode(encoding))
    assert load_settings(path).history.exclude == ("결제",)


def test_the_docs_name_every_setting():
    manual = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    tables = [x for x in msgspec.structs.astuple(Settings()) if isinstance(x, msgspec.Struct)]
    keys = [key for table in tables for key in table.__struct_fields__]
    assert [key for key in keys if not re.search(rf"[`.]{key}\b", manual)] == []


def test_settings_that_are_nested_too_deeply_are_refused_in_one_line(workspace, cockpit):
    workspace.paths.config.parent.mkdir(parents=True, exist_ok=True)
    workspace.paths.config.write_text("a = " + "[" * 5000 + "]" * 5000)
    assert "nested too deeply" in cockpit("sessions", exit_code=1).stderr


@pytest.mark.parametrize(
    ("variable", "system", "language"),
    [
        ("ko_KR.UTF-8", "C", "ko"),
        ("en_US.UTF-8", "Korean_Korea.949", "en"),
        ("", "Korean_Korea.949", "ko"),
        ("", "ko-KR", "ko"),
        ("", "English_United States.1252", "en"),
        ("", "Konkani_India.utf8", "en"),
        ("kok_IN", "C", "en"),
    ],
)
def test_the_language_follows_the_locale(monkeypatch, variable, system, language):
    monkeypatch.setenv("LANG", variable)
    monkeypatch.setattr(locale, "setlocale", lambda _: system)
    assert Workspace.load().language == language
