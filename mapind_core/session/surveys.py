"""The user's one survey, which every page shows. It lasts as long as the question, and only ever gets deeper."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from mapind_core.base.limits import PAGE_SECONDS
from mapind_core.session import results
from mapind_core.session.jobs import SLICE, Job
from mapind_core.session.session import Session
from mapind_core.stability.survey import Depth, Survey, surveying

LARGE = 150  # Past this many nodes, the explanation is drawn before the survey starts.


@dataclass
class _Asked:
    key: Hashable
    survey: Survey  # the fullest that has been shown
    depth: Depth


def depth(session: Session) -> Depth:
    """Return how far the user has asked the survey to go. This starts no survey, so it needs no answer."""
    asked: _Asked | None = session.store.get("surveyed")
    return asked.depth if asked and asked.key == session.workspace.key() else Depth()


def deepen(session: Session, **changes: Any) -> None:
    """Ask for more, by the fields of `Depth`."""
    asked = _asked(session)
    asked.depth = replace(asked.depth, **changes)


def current(session: Session, chosen: tuple[str, ...] = ()) -> Survey:
    """Return all that is known so far. The `chosen` set is measured too."""
    asked = _asked(session)
    if (nodes := asked.survey.ordered(chosen)) and nodes not in asked.survey.rows:
        deepen(session, chosen=nodes)
    asked.survey = job(session).latest or asked.survey
    return asked.survey


def so_far(session: Session) -> Survey:
    """Return the survey as far as it has come, without taking it further."""
    asked, running = _asked(session), session.jobs.get("survey")
    if running is not None and running.key == (asked.key, asked.depth):
        asked.survey = running.latest or asked.survey
    return asked.survey


def job(session: Session) -> Job[Survey]:
    """Return the job that takes the survey to the depth that was asked for."""
    asked, network = _asked(session), session.workspace.network
    return session.job(
        "survey",
        (asked.key, asked.depth),
        partial(surveying, asked.survey, asked.depth),
        wait=0 if len(network.nodes) > LARGE and not asked.survey.rows else SLICE,
        budget=PAGE_SECONDS,
        # A survey that goes on from this user's earlier one is not what another user would get.
        shared=None if asked.survey.rows else network,
    )


def _asked(session: Session) -> _Asked:
    workspace = session.workspace
    asked: _Asked | None = session.store.get("surveyed")
    if asked is None or asked.key != workspace.key():
        asked = _Asked(workspace.key(), results.explanation(workspace).empty_survey(), Depth())
        session.store["surveyed"] = asked
    return asked
