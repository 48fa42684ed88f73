"""`cockpit completion`."""

from __future__ import annotations

import click
from click.shell_completion import get_completion_class

# A new zsh, as on macOS, has not loaded its completion system.
_ZSH_START = "(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }"


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell.

    \b
    bash 4.4+:  eval "$(cockpit completion bash)"
    zsh:        eval "$(cockpit completion zsh)"
    fish:       cockpit completion fish | source
    """
    completer = get_completion_class(shell)
    assert completer
    script = completer(ctx.find_root().command, {}, "cockpit", "_COCKPIT_COMPLETE").source()
    if shell == "zsh":  # whose first line must stay the first
        script = script.replace("\n", f"\n{_ZSH_START}\n", 1)
    click.echo(script)
