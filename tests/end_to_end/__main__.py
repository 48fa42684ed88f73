"""Checks cockpit beside the real agents: `python tests/end_to_end [AGENT...]`.

Installs each agent from its maker's npm package, unless the folder of programs has it, and runs
checks.py in a sandbox, against a scripted model.
Needs Linux, `unshare`, iproute2, tmux and npm; Qwen Code needs Node 22.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[0] = str(HERE.parent)

from end_to_end import sandbox  # noqa: E402
from end_to_end.agents import AGENTS  # noqa: E402

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("agents", nargs="*", default=["claude", "codex"], help=", ".join(AGENTS))
parser.add_argument("--programs", type=Path, default=HERE.parents[1] / "build/agents")
arguments = parser.parse_args()
if unknown := set(arguments.agents) - set(AGENTS):
    parser.error(f"no such agent: {', '.join(unknown)}")
tools = {name: shutil.which(name) for name in ("node", "npm", "unshare", "ip", "tmux")}
if missing := [name for name, path in tools.items() if not path]:
    parser.error(f"not on PATH: {', '.join(missing)}")

programs, commands = arguments.programs.resolve(), []
for name in arguments.agents:
    agent, folder = AGENTS[name], programs / name
    if not (folder / "package-lock.json").exists():
        # No script of a package runs outside the sandbox.
        install = ["npm", "install", "--ignore-scripts", "--no-audit", "--prefix", folder]
        subprocess.run([*install, f"{agent.package}@latest"], check=True)
    package = json.loads((folder / "node_modules" / agent.package / "package.json").read_bytes())
    print(agent.package, package["version"], flush=True)
    commands += (folder / "node_modules").glob(agent.commands)

node = Path(tools["node"]).resolve().parent
folders = [Path(sys.executable).parent, node, *(Path(x).parent for x in tools.values())]
path = [*commands, *folders, "/usr/bin", "/bin"]
shown = [HERE.parents[1], programs, sys.prefix, sys.base_prefix, node, node.parent / "lib"]
checks = [f"{HERE}/checks.py::test_a_session_and_the_next[{name}]" for name in arguments.agents]
pytest = [sys.executable, "-m", "pytest", "-v", "--tb=short", "-p", "no:cacheprovider", *checks]
sandbox.enter(filter(Path.exists, map(Path, shown)), pytest, ":".join(map(str, path)))
