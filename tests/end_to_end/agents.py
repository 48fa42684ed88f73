"""Each real agent: its maker's package, how it is pointed at the model, and its terminal."""

import json
import re
import shlex
import subprocess
import time
from pathlib import Path

from end_to_end.sandbox import breaches

WINDOW = 200_000
_KEY = "not-a-real-key-for-the-scripted-model"
_PATIENCE = 300  # seconds


class Agent:
    name = ""
    package = ""
    commands = ".bin"  # the folder of its program, as it is when no install script has run
    meter = ""  # how its screen shows the share of the context that is used
    dialogs = ()  # what it may ask first, each with the keys that answer it

    def __init__(self, home, model, path):
        if found := breaches():
            raise RuntimeError(f"No agent is started here: {'; '.join(found)}.")
        self.home, self.model, self.url, self.project = home, model, model.url, home / "shop"
        self.project.mkdir()
        self.environ = {"HOME": str(home), "PATH": path, "SHELL": "/bin/bash", "LANG": "C.UTF-8"}
        self.environ |= {"TERM": "xterm-256color", "COCKPIT_HOME": str(home / "cockpit")}
        self.command = self.prepare()

    def prepare(self):
        """Writes its settings, and returns the command that takes a first prompt."""
        raise NotImplementedError

    def write(self, name, content):
        path = Path(self.home, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def run(self, *command):
        how = {"cwd": self.project, "env": self.environ, "stdin": subprocess.DEVNULL}
        done = subprocess.run(command, capture_output=True, text=True, timeout=_PATIENCE, **how)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def tmux(self, *arguments):
        return self.run("tmux", "-u", "-S", str(self.home / "tmux"), *arguments)

    def start(self, prompt):
        command = f"{shlex.join([*self.command, prompt])}; sleep {_PATIENCE}"
        self.tmux("new-session", "-d", "-x", "160", "-y", "200", command)

    def wait_for(self, pattern):
        """Returns the screen, once it shows the pattern."""
        deadline = time.monotonic() + _PATIENCE
        while not re.search(pattern, screen := self.tmux("capture-pane", "-p", "-J")):
            assert time.monotonic() < deadline, f"never saw {pattern!r} on:\n{screen.strip()}"
            for key in next((keys for text, *keys in self.dialogs if text in screen), ()):
                time.sleep(1)
                self.tmux("send-keys", key)
            time.sleep(0.3)
        return screen

    def stop(self):
        if (socket := self.home / "tmux").exists():
            self.tmux("kill-server")
            socket.unlink(missing_ok=True)


class Claude(Agent):
    name, package = "claude", "@anthropic-ai/claude-code"
    meter = r"\b{}% .* 4 calls"  # our status line, which is given the agent's own figure
    commands = "@anthropic-ai/claude-code-linux-*[0-9]"

    def prepare(self):
        self.environ |= {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": _KEY}
        self.environ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [_KEY[-20:]]},
        }
        state["projects"] = {str(self.project): {"hasTrustDialogAccepted": True}}
        self.write(".claude.json", state)
        return ["claude", "--allowedTools=Bash", "--permission-mode=manual"]


class Codex(Agent):
    name, package = "codex", "@openai/codex"
    meter = "Context {}% used"
    dialogs = (("Trust all and continue", "Down", "Enter"),)

    def prepare(self):
        self.write(
            ".codex/config.toml",
            f'model = "scripted"\nmodel_provider = "scripted"\nmodel_context_window = {WINDOW}\n'
            f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{self.url}/v1"\n'
            '[tui]\nstatus_line = ["context-used"]\n'
            f'[projects."{self.project}"]\ntrust_level = "trusted"\n',
        )
        return ["codex", "--sandbox=danger-full-access", "--ask-for-approval=never"]


class Qwen(Agent):
    name, package = "qwen", "@qwen-code/qwen-code"
    meter = "Context {}% used"

    def prepare(self):
        self.environ |= {"OPENAI_BASE_URL": f"{self.url}/v1", "OPENAI_API_KEY": _KEY}
        model = {"name": "scripted", "generationConfig": {"contextWindowSize": WINDOW}}
        settings = {"model": model, "security": {"auth": {"selectedType": "openai"}}}
        settings["memory"] = {"enableManagedAutoMemory": False}
        settings["ui"] = {"enableFollowupSuggestions": False}
        self.write(".qwen/settings.json", settings)
        return ["qwen", "--yolo", "-i"]


class Copilot(Agent):
    name, package = "copilot", "@github/copilot"
    dialogs = (("Do you trust", "Enter"),)

    def prepare(self):
        self.environ |= {"COPILOT_PROVIDER_BASE_URL": f"{self.url}/v1", "COPILOT_OFFLINE": "true"}
        self.environ["COPILOT_PROVIDER_MAX_PROMPT_TOKENS"] = str(WINDOW)
        return ["copilot", "--model=scripted", "--allow-all", "-i"]


class Opencode(Agent):
    name, package = "opencode", "opencode-ai"
    meter = r"\b{}% used"
    commands = "opencode-linux-*[0-9]/bin"

    def prepare(self):
        self.environ["OPENCODE_DISABLE_MODELS_FETCH"] = "1"
        self.environ["npm_config_offline"] = "true"  # a plugin makes it try to install its own SDK
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{self.url}/v1"}}
        provider["models"] = {"scripted": {"limit": {"context": WINDOW, "output": 8000}}}
        settings = {"model": "local/scripted", "provider": {"local": provider}}
        self.write(".config/opencode/opencode.json", settings)
        return ["opencode", "--prompt"]


AGENTS = {agent.name: agent for agent in (Claude, Codex, Qwen, Copilot, Opencode)}
