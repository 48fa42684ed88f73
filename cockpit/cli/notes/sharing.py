"""cockpit notes sync, publish, community and pull."""

from __future__ import annotations

import sys
from collections import Counter

import click

from cockpit.cli.output import confirm, json_option, print_json, say, warn, yes_option
from cockpit.errors import CockpitError
from cockpit.notes.library import Library
from cockpit.notes.sharing import community as subscribing
from cockpit.notes.sharing.git import Repository
from cockpit.notes.sharing.publish import prepared, private_links
from cockpit.notes.sharing.sync import is_first_sync, set_up_sync, sync_remote
from cockpit.notes.sharing.sync import sync as sync_vault
from cockpit.notes.sources import Source, is_allowed
from cockpit.text.display import plural
from cockpit.text.secrets import redact
from cockpit.workspace import Workspace

_NO_SUBSCRIPTIONS = "No subscriptions. `cockpit notes community add URL` adds one."


@click.command()
@click.argument("url", required=False)
@click.option("--allow-public", is_flag=True, help="Sync though anyone can read the remote.")
@yes_option
def sync(url: str | None, allow_public: bool, yes: bool) -> None:
    """Commit, pull and push your whole vault.

    URL sets the remote up, once. Private notes go there too, so use a private repository.
    If a note was changed on both sides, both versions are kept.
    """
    workspace = Workspace.load()
    if url or is_first_sync(workspace):
        place = redact(url or sync_remote(workspace))
        warn(f"Your private notes go to {place} too. Make sure that only you can read it.")
        confirm("Go on?", yes=yes or not sys.stdin.isatty(), undone="nothing was sent")
    if url:
        set_up_sync(workspace, url, allow_public=allow_public)
    synced = sync_vault(workspace, allow_public=allow_public)
    for conflict in synced.conflicts:
        say(f"{conflict}.")
    moved = f"Sent {plural(synced.sent, 'file')}, received {synced.received}."
    say(moved if synced.sent or synced.received else "Up to date.")


@click.command()
@click.argument("url", required=False)
@yes_option
def publish(url: str | None, yes: bool) -> None:
    """Put your public notes in a separate repository.

    URL is needed the first time. It shows the change first, and refuses if a note has a secret.
    """
    workspace = Workspace.load()
    with prepared(workspace, url or "") as publication:
        if not publication.diff:
            publication.remember()
            none = "No note is public. `cockpit notes edit ID --visibility public` marks one."
            say("Up to date." if publication.notes else none)
            return
        say(publication.diff)
        for note, target in private_links(workspace):
            warn(f"{note.id} links to the private note {target.id}, whose name will be public.")
        if publication.withdrawn:
            count = plural(len(publication.withdrawn), "note")
            warn(f"This withdraws {count}, so the repository's history is replaced too.")
        place = redact(publication.stage.remote)
        confirm(f"Publish this to {place}?", yes=yes, undone="nothing was published")
        publication.push()
        say(f"{place} now has {plural(publication.notes, 'public note')}.")


@click.group()
def community() -> None:
    """Subscribe to other people's notes."""


@community.command()
@click.argument("url")
@click.option("--name", default="", help="What to call it [default: the repository's name].")
@click.option("--allow", is_flag=True, help="Let the model be given its notes.")
def add(url: str, name: str, allow: bool) -> None:
    """Subscribe to a vault in a git repository."""
    workspace = Workspace.load()
    source = subscribing.subscribe(workspace, url, name)
    subscribing.set_allowed(workspace, source.name, allow)
    say(f"Subscribed to {source.name}: {_contents(source, _counts(workspace))}.")
    if not allow:
        say(f"The model gets none of them until `cockpit notes community allow {source.name}`.")


@community.command("list")
@json_option
def list_subscriptions(as_json: bool) -> None:
    """List the subscriptions, Caveat's too."""
    workspace = Workspace.load()
    sources, counts = subscribing.subscriptions(workspace), _counts(workspace)
    rows = [
        {
            "name": source.name,
            "url": redact(Repository(source.folder).remote),
            "notes": counts[source.name],
            "allowed": is_allowed(workspace, source),
            "sealed": source.is_sealed,
        }
        for source in sources
    ]
    if as_json:
        print_json(rows)
        return
    for source, row in zip(sources, rows, strict=True):
        reach = "given to the model" if row["allowed"] else "not given to the model"
        say(f"{source.name}: {_contents(source, counts)}, {reach}\n  {row['url'] or source.folder}")
    if not sources:
        warn(_NO_SUBSCRIPTIONS)


@community.command()
@click.argument("name")
def remove(name: str) -> None:
    """End a subscription, and delete its copy."""
    workspace = Workspace.load()
    source = subscribing.find_subscription(workspace, name)
    subscribing.unsubscribe(workspace, source)
    say(f"Removed {source.name}.")


@community.command()
@click.argument("name")
def allow(name: str) -> None:
    """Let the model be given a subscription's notes."""
    say(f"The model may be given the notes of {_set_allowed(name, True)}.")


@community.command()
@click.argument("name")
def deny(name: str) -> None:
    """Keep a subscription's notes from the model again."""
    say(f"The model is not given the notes of {_set_allowed(name, False)}.")


@click.command()
def pull() -> None:
    """Update the subscriptions."""
    sources = [s for s in subscribing.subscriptions(Workspace.load()) if not s.is_caveats]
    failed = []
    for source in sources:
        try:
            say(f"{source.name}: {'updated' if subscribing.pull(source) else 'up to date'}")
        except CockpitError as error:
            warn(f"{source.name}: {error}")
            failed.append(source.name)
    if failed:
        raise CockpitError(f"could not update {', '.join(failed)}; the notes there are unchanged")
    if not sources:
        warn(_NO_SUBSCRIPTIONS)


def _set_allowed(name: str, allowed: bool) -> str:
    workspace = Workspace.load()
    source = subscribing.find_subscription(workspace, name)
    subscribing.set_allowed(workspace, source.name, allowed)
    return source.name


def _counts(workspace: Workspace) -> Counter[str]:
    return Counter(note.source for note in Library(workspace).notes())


def _contents(source: Source, counts: Counter[str]) -> str:
    return (
        "sealed by Caveat, so skipped" if source.is_sealed else plural(counts[source.name], "note")
    )
