import json

import pytest


class SettingsFile:
    def __init__(self, path):
        self.path = path

    def write(self, content):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"
        self.path.write_bytes(text.encode())

    def read(self):
        return json.loads(self.path.read_bytes())


@pytest.fixture
def file_at(home):
    return lambda name: SettingsFile(home / name)


@pytest.fixture
def settings(file_at):
    return file_at(".claude/settings.json")
