"""A screen as one value. `assets/web/screen.js` draws it, and sends back the actions of its controls."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markupsafe import Markup

from mapind_core.present import markup
from mapind_core.session.jobs import Job
from mapind_core.session.session import Session

Part = Mapping[str, Any]  # the data of a component, which names its `module` in `assets/web/`


class Download(NamedTuple):
    """A file for the browser to save."""

    name: str
    text: str


@dataclass(frozen=True)
class Screen:
    """All that is shown. The same session always gives the same screen."""

    markup: Markup
    parts: Mapping[str, Part] = field(default_factory=dict)  # what HTML cannot draw, by the name of its `slot`
    working: tuple[str, ...] = ()  # the jobs that it is waiting for, the most urgent first
    download: Download | None = None
    about: Mapping[str, str] | None = None  # the place that it shows, which goes back with each of its actions

    def as_json(self) -> dict[str, Any]:
        """Return what the browser is given."""
        download = self.download._asdict() if self.download else None
        drawn = {"markup": str(self.markup), "parts": dict(self.parts)}
        return drawn | {"working": self.working, "download": download, "about": self.about}


def slot(name: str) -> Markup:
    """Return the place in a screen's markup where the part of this name is drawn."""
    return markup.tag("div", cls="mi-slot", data_part=name)


def slider_part(
    label: str, value: float, extent: tuple[float, float, float], decimals: int | None = None, unit: str = ""
) -> Part:
    """Return a slider that reports while it is dragged. `extent` is the least value, the greatest and the step."""
    low, high, step = (float(f"{number:.15g}") for number in extent)  # The browser counts its steps in decimal.
    numbers = {"value": value, "min": low, "max": high, "step": step, "decimals": decimals}
    return {"module": "slider.js", "label": label, "unit": unit, **numbers}


def running(*jobs: Job[Any]) -> tuple[str, ...]:
    """Return the names of the jobs that have more to do."""
    return tuple(job.name for job in jobs if job.running)


def progress(job: Job[Any], label: str, status: str = "") -> Markup:
    """Return a bar with a Stop button, or a button that lets a stopped job go on, or why the job failed."""
    if job.error:
        return markup.notice(job.error, "warning")
    if job.finished:
        return Markup()
    line, switch = unfinished(job, label, status)
    return markup.row(line, markup.button(switch, {"kind": "stop" if job.running else "resume", "job": job.name}))


def unfinished(job: Job[Any], label: str, status: str) -> tuple[Markup, str]:
    """Return the line that tells of a job that is running or stopped, and the label of the button beside it.

    `label` says what it is doing, so that it can follow "Go on". `status` says in words how far it has come.
    """
    if job.stopped:
        return markup.caption(f"Stopped after {job.spent:.0f} s. {status}"), f"Go on {label[0].lower()}{label[1:]}"
    bar = markup.tag("progress", value="" if job.progress is None else f"{job.progress:.3f}")
    return markup.block(f"{label}… {status}", bar, cls="mi-muted mi-progress"), "Stop"


def refusal(session: Session) -> Markup:
    """Return why the last change was refused, for a host that has no place of its own to say so."""
    if session.refusal is None:
        return Markup()
    said = markup.block(markup.tag("b", "Nothing was changed. "), session.refusal)
    return markup.row(said, markup.button("Dismiss", {"kind": "dismiss"}), cls="mi-refusal mi-notice mi-error")
