"""Measure cockpit, as ratios to yardsticks from the same run. Linux and macOS.

uv run python tests/benchmarks --mb 1000
"""

import json
import tempfile
from pathlib import Path

import click
import hook_cost
import indexing
import screens
from generate import generate
from scratch import Scratch


@click.command(help=__doc__.splitlines()[0])
@click.option("--mb", default=330, show_default=True, help="Size of the generated history.")
@click.option("--sessions", type=int, help="Split it into this many equal sessions.")
@click.option(
    "--home",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="Measure the history under this home folder instead. It is only read.",
)
@click.option("--only", type=click.Choice(["index", "hook", "app"]), multiple=True)
@click.option("--json", "as_json", is_flag=True, help="One JSON object a figure.")
def main(mb, sessions, home, only, as_json):
    with tempfile.TemporaryDirectory(prefix="cockpit-benchmark-") as folder:
        if home is None:
            generate(home := Path(folder, "history"), mb * 10**6, sessions)
        scratch = Scratch(Path(folder), home)
        parts = {"index": indexing, "hook": hook_cost, "app": screens}
        for name, part in parts.items():
            for figure in part.measure(scratch) if name in (only or parts) else ():
                click.echo(json.dumps(figure._asdict()) if as_json else figure)


main()
