"""Measure cockpit, as ratios to yardsticks from the same run. Linux and macOS.

uv run python tests/benchmarks --histories ~ --only index
"""

import json
import tempfile
from functools import partial
from pathlib import Path

import click
import hook_cost
import indexing
import screens
from generate import generate
from scratch import Scratch

_EXISTING = partial(click.Path, exists=True, resolve_path=True, path_type=Path)


@click.command(help=__doc__.splitlines()[0])
@click.option("--mb", default=330, show_default=True, help="Size of the generated history.")
@click.option("--sessions", type=int, help="Split it into this many equal sessions.")
@click.option(
    "--histories",
    "--home",
    type=_EXISTING(file_okay=False),
    help="Measure a copy of the real history in this home folder, or folder of homes, instead.",
)
@click.option("--queries", type=click.File(encoding="utf-8-sig"), help="Time these, one a line.")
@click.option("--deja", type=_EXISTING(dir_okay=False), help="Measure this deja-vu program too.")
@click.option("--only", type=click.Choice(["index", "hook", "app"]), multiple=True)
@click.option("--json", "as_json", is_flag=True, help="One JSON object a figure.")
def main(mb, sessions, histories, queries, deja, only, as_json):
    asked = [line.strip() for line in queries if line.strip()] if queries else indexing.QUERIES
    with tempfile.TemporaryDirectory(prefix="cockpit-benchmark-") as folder:
        scratch = Scratch(Path(folder))
        if histories is None:
            generate(scratch.home, mb * 10**6, sessions)
        elif not scratch.copy_histories(histories):
            raise click.UsageError(f"no Claude Code or Codex history is in {histories}")
        parts = {
            "index": partial(indexing.measure, queries=asked, deja=deja),
            "hook": hook_cost.measure,
            "app": screens.measure,
        }
        for name, measure in parts.items():
            for figure in measure(scratch) if name in (only or parts) else ():
                click.echo(json.dumps(figure._asdict()) if as_json else figure)


main()
