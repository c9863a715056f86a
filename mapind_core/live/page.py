"""The live file: one HTML file that holds Python, this package, and a workspace or lessons.

The first screen leads, so that it is on show while the browser reads the rest. The page's policy lets it run only its
own scripts, from `assets/web/live/`, and fetch nothing. Its worker inherits that policy.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mapind_core.base import marks
from mapind_core.base.assets import WEB
from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import MAX_LIVE_BYTES
from mapind_core.base.work import Work, inside
from mapind_core.live import packing
from mapind_core.live.reader import Reader
from mapind_core.live.runtime import Runtime
from mapind_core.present import templates, web
from mapind_core.screens.screen import Screen
from mapind_core.session.workspace import Workspace


@dataclass(frozen=True)
class Contents:
    """All in which one live file differs from another."""

    title: str
    screen: Screen  # the first
    pack: str  # from `packing.own_pack`
    styles: tuple[str, ...] = ()
    licences: Mapping[str, str] = field(default_factory=dict)  # of any library in the pack


def writing(runtime: Runtime, workspace: Workspace) -> Work[str]:
    """Work out the author's screen and yield the live file."""
    reader = Reader(workspace)
    screen = yield from inside(reader.finishing())
    title = marks.literal(workspace.settings.report_title.strip() or workspace.network.name or "mapind")
    yield html(runtime, Contents(title, screen, packing.own_pack(packing.pickled(reader))))


def html(runtime: Runtime, own: Contents) -> str:
    """Return a live file, or refuse one that would be too large to send."""
    scripts = [web.vis_network(), f"{web.linked('live/host.js')}.run();"]
    whole = (
        templates.environment(WEB / "live")
        .get_template("live.html")
        .render(
            title=own.title,
            screen=own.screen.as_json(),
            licences={**runtime.licences, **own.licences},
            style=web.styles("live/host.css", *web.STYLES, *own.styles, "live/reader.css"),
            scripts=scripts,
            allowed=web.hash_sources(scripts),
            worker=packing.worker_script(runtime),
            packs=[*packing.runtime_packs(runtime), own.pack],
        )
    )
    if (size := len(whole.encode())) > MAX_LIVE_BYTES:
        raise TooLarge(
            f"The live file would take {size / 1e6:.1f} MB, and the limit is {MAX_LIVE_BYTES / 1e6:.0f} MB, since the "
            "network's tables are so large. Make a report instead."
        )
    return whole
