"""cockpit notes."""

import click

from cockpit.cli.notes import reading, sharing, writing


@click.group(
    commands=[
        reading.list_notes,
        reading.search,
        reading.show,
        reading.match,
        writing.add,
        writing.edit,
        writing.delete,
        sharing.sync,
        sharing.publish,
        sharing.community,
        sharing.pull,
    ]
)
def notes() -> None:
    """Write, find and share trap notes.

    A note comes back by itself when a prompt or an error is about it.
    """
