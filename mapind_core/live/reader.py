"""The session of someone who has opened a live file. This runs in their browser."""

from collections.abc import Mapping
from dataclasses import replace

from mapind_core.base.work import Pause, Work
from mapind_core.live import TURN, whole_page
from mapind_core.present.markup import Action
from mapind_core.screens.actions import take
from mapind_core.screens.screen import Download, Screen
from mapind_core.session.file_names import SAVED, network_file
from mapind_core.session.history import History
from mapind_core.session.named_cases import switch_case
from mapind_core.session.session import Session
from mapind_core.session.workspace import Workspace


class Reader:
    """It takes the reader's actions, and says what to show."""

    def __init__(self, workspace: Workspace, memory: Mapping[str, object] | None = None) -> None:
        self.authors = workspace
        self.session = Session({"history": History(workspace), **(memory or {})})
        self._download: Download | None = None

    @property
    def memory(self) -> dict[str, object]:
        """What another reader needs to take the actions of this one's screen. It holds no result."""
        return {key: kept for key, kept in self.session.store.items() if key in ("graph-memory", "tests-ordered")}

    def take(self, action: Action) -> None:
        """Do what the reader asked, or go on with the long work."""
        match action:
            case {"kind": "work", "jobs": names}:
                self.session.work(names, TURN)
            case {"kind": "start-again"}:
                self.session.act(lambda _: self.authors)
            case {"kind": "case", "name": name}:
                self.session.act(lambda workspace: switch_case(self._as_written(workspace), name))
            case {"kind": "save"}:
                from mapind_core.formats import saved  # only now, since the formats are slow to import

                workspace = self.session.workspace
                self._download = Download(network_file(workspace, SAVED), saved.write(workspace))
            case _:
                take(self.session, action)

    def screen(self) -> Screen:
        """Return the whole page. A file that was asked for comes with only one screen."""
        download, self._download = self._download, None
        return replace(whole_page.screen(self.session, self.authors), download=download)

    def finishing(self) -> Work[Screen]:
        """Work until every job has ended or used up its time, and then yield the screen."""
        while (screen := self.screen()).working:
            while self.session.first_running(screen.working):
                self.take({"kind": "work", "jobs": screen.working})
                yield Pause()
        yield screen

    def _as_written(self, workspace: Workspace) -> Workspace:
        """Put the author's findings back. Words that no case holds become one on leaving, and are about those."""
        own = self.authors
        return replace(workspace, evidence=own.evidence, interventions=own.interventions, tests_done=own.tests_done)
