"""The live file: one HTML file that holds Python, this package and a workspace. See `assets/web/live/`.

The author's screen comes first, so that it is on show while the browser reads the rest. The page's policy lets it
run only its own scripts and fetch nothing, and its worker inherits that policy.
"""

from mapind_core.base import marks
from mapind_core.base.assets import WEB
from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import MAX_LIVE_BYTES
from mapind_core.base.work import Work, finish, inside
from mapind_core.live import packing
from mapind_core.live.reader import Reader
from mapind_core.live.runtime import Runtime
from mapind_core.present import templates, web
from mapind_core.session.workspace import Workspace


def page(runtime: Runtime, workspace: Workspace) -> str:
    """Return the live file as HTML."""
    return finish(writing(runtime, workspace), label="Writing the live file")


def writing(runtime: Runtime, workspace: Workspace) -> Work[str]:
    """Work out the author's screen and yield the live file, or refuse one that would be too large to send."""
    reader = Reader(workspace)
    screen = yield from inside(reader.finishing())
    packs = [*packing.runtime_packs(runtime), packing.own_pack(reader)]
    scripts = [web.vis_network(), f"{web.linked('live/host.js')}.run();"]
    html = (
        templates.environment(WEB / "live")
        .get_template("live.html")
        .render(
            title=marks.literal(workspace.settings.report_title.strip() or workspace.network.name or "mapind"),
            screen=screen.as_json(),
            licences=runtime.licences,
            style=web.styles("live/host.css", *web.STYLES, "live/reader.css"),
            scripts=scripts,
            allowed=web.hash_sources(scripts),
            worker=packing.worker_script(runtime),
            packs=packs,
        )
    )
    if (size := len(html.encode())) > MAX_LIVE_BYTES:
        raise TooLarge(
            f"The live file would take {size / 1e6:.1f} MB, and the limit is {MAX_LIVE_BYTES / 1e6:.0f} MB, since the "
            "network's tables are so large. Make a report instead."
        )
    yield html
