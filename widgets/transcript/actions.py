"""What can be done with a place in a session, from the transcript or from the search results."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.guidance.resume import Way, best_way
from cockpit.history.archive import Archive, Session
from cockpit.history.database import FILE_ERRORS
from cockpit.history.markdown import export_markdown, suggested_name
from cockpit.search.excerpts import excerpt
from cockpit.search.find_in_transcript import Matcher, Spot
from cockpit.terminal.launch import Launch
from cockpit.text.reference import as_reference
from cockpit.widgets.common.dialogs import Consent, LineDialog, NotResumable

if TYPE_CHECKING:
    from cockpit.widgets.app import CockpitApp

Value = TypeVar("Value")

_CATCH_UP_SECONDS = 5


class Place(Struct, frozen=True):
    session: Session
    spot: Spot
    matcher: Matcher


class SessionActions:
    def __init__(self, app: CockpitApp, archive: Archive) -> None:
        self._app = app
        self._archive = archive

    def paste(self, place: Place) -> None:
        tell = partial(self._app.agents.tell, quotes=place.session.id)
        self._work(partial(self._excerpt, place), tell, self._says("Not sent"))

    def copy(self, place: Place) -> None:
        copy = partial(self._app.copy, what="the excerpt")
        self._work(partial(self._excerpt, place), copy, self._says("Not copied"))

    def export(self, place: Place) -> None:
        self._ask_for_file(place.session, f"~/{suggested_name(place.session)}")

    def resume(self, place: Place) -> None:
        live = self._app.snapshot.find((place.session.agent, place.session.id))
        if live and live.status.is_running and live.status.pid:
            self._app.say("This session is running already.")
            self._app.agents.jump(live)
            return

        def instead(choice: str | None) -> None:
            if choice:
                (self.paste if choice == "paste" else self.copy)(place)

        def refuse(reason: str) -> None:
            self._app.push_screen(NotResumable(reason), instead)

        def take(way: Way) -> None:
            def start(launch: Launch) -> None:
                self._app.say(way.notice)
                self._app.launch(launch.command, launch.cwd)

            self._work(way.prepare, start, refuse)

        def offer(way: Way) -> None:
            # Outside tmux the app makes way at once, and a notice would never be seen.
            if way.asks or (way.reason and not self._app.tmux):
                self._app.push_screen(Consent(way.question), lambda yes: take(way) if yes else None)
            else:
                take(way)

        self._work(partial(best_way, self._app.workspace, place.session), offer, refuse)

    def resume_listed(self, agent: str, session_id: str) -> None:
        """Continues a session of the main screen, which the archive may not have taken in yet."""

        def find() -> Place:
            if not self._archive.get(agent, session_id):
                self._app.indexer.start()
                self._app.indexer.wait(_CATCH_UP_SECONDS)
            if not (session := self._archive.get(agent, session_id)):
                raise CockpitError("the session is not in the archive yet")
            return Place(session, Spot(session.transcript, session.length - 1), Matcher())

        self._work(find, self.resume, self._says("Cannot resume"))

    def _excerpt(self, place: Place) -> str:
        spot, highlights = place.spot, place.matcher.highlights
        if not self._archive.transcript(spot.transcript):
            raise CockpitError("the session is no longer in the archive")
        text = excerpt(
            self._archive, place.session, spot.transcript, spot.position, highlights=highlights
        )
        return as_reference("history", text)

    def _ask_for_file(self, session: Session, name: str, problem: str = "") -> None:
        def save(wanted: str | None) -> None:
            if wanted:
                self._work(
                    partial(
                        export_markdown, self._archive, session, wanted, self._app.workspace.cwd
                    ),
                    lambda path: self._app.say(f"Exported to {path}"),
                    lambda reason: self._ask_for_file(session, wanted, f"Not saved: {reason}.\n"),
                )

        self._app.push_screen(LineDialog(f"{problem}Export as Markdown to", name), save)

    def _says(self, failure: str) -> Callable[[str], None]:
        return lambda reason: self._app.say(f"{failure}: {reason}.", problem=True)

    def _work(
        self,
        produce: Callable[[], Value],
        use: Callable[[Value], object],
        fail: Callable[[str], object],
    ) -> None:
        """`produce` runs in a thread, and then one of the others in the app's."""

        def attempt() -> None:
            try:
                value = produce()
            except FILE_ERRORS as error:
                self._app.call_later(_then, fail, getattr(error, "strerror", None) or str(error))
            else:
                self._app.call_later(_then, use, value)

        self._app.run_worker(attempt, thread=True, group="session")


def _then(use: Callable[[Value], object], value: Value) -> None:
    """Textual would await what `use` returns, and with it a dialog's opening."""
    use(value)
