"""A question as a short text for an address: the saved file without its network, deflated and in base64.

In the network's place stands a checksum, with an example's name or else nothing, which means the file that the server
was started on. So a link never says where to find anything.
"""

import base64
import hashlib
import json
import re
import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import MAX_LINK, MAX_LINK_BYTES
from mapind_core.formats import json_text, saved
from mapind_core.formats.examples import catalogue, example, example_workspace
from mapind_core.network.graph import ancestral
from mapind_core.network.model import Network
from mapind_core.session.workspace import Workspace

if TYPE_CHECKING:
    from mapind_core.formats.saved.schema import Link, Place

Served = Callable[[], Workspace | None]  # reads the file that the server was started on, if there is one

_DAMAGED = "It is damaged or cut short. Copy the whole address again."
_ASK_FOR_FILE = "Ask its sender for the saved file."


def write(workspace: Workspace, place: "Place", served: Served) -> str:
    """Return the link's text. A report's title and notes stay out of it, since they may name a patient."""
    fields = saved.question_fields(workspace)
    del fields["settings"]["report_title"], fields["settings"]["report_notes"]
    fields |= {
        "version": saved.VERSION,
        "example": _example_name(workspace.network, served),
        "checksum": _checksum(workspace.network),
        "place": place.model_dump(exclude_defaults=True),
    }
    contents = json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()
    # Programs that find addresses in a message leave out a last "-" or "_", so the text ends in digits of no meaning.
    text = base64.urlsafe_b64encode(zlib.compress(contents, 9)).decode().rstrip("=") + "0000"
    if len(text) > MAX_LINK or len(contents) > MAX_LINK_BYTES:
        raise TooLarge(f"This question is too long for a link, which holds {MAX_LINK:,} characters.")
    return text


def read(text: str, served: Served) -> tuple[Workspace, "Place"]:
    """Return the link's network with its question, and its place on the page."""
    try:
        contents = _unpacked(text)
        link, version = _parsed(contents)
        start = _start(link, version, served)
        asked = saved.asked(start.network, link, contents)
        start.network.known(link.place.picked)
    except MapindError as error:
        reason = str(error).removeprefix("Line 1: ")[:400]
        raise type(error)(f"The link cannot be opened. {reason}") from None
    # The file's open case and the text of its report are about its own findings, and would mislead beside others.
    own = start if (asked.evidence, asked.interventions) == (start.evidence, start.interventions) else Workspace()
    settings = replace(asked.settings, report_title=own.settings.report_title, report_notes=own.settings.report_notes)
    kept = replace(asked, cases=start.cases, case_tests=start.case_tests, case_interventions=start.case_interventions)
    workspace = replace(kept, reports=start.reports, typed=start.typed, settings=settings, open_case=own.open_case)
    return workspace, link.place


def _checksum(network: Network) -> str:
    """It covers the rows' counts too, which decide how rough the sensitivity takes the numbers to be."""
    digest = hashlib.sha256(network.checksum.encode())
    for name in network.sizes:
        if (counts := network.discrete(name).counts) is not None:
            digest.update(name.encode() + counts.astype("<f8").tobytes())
    return digest.hexdigest()[:16]


def _example_name(network: Network, served: Served) -> str | None:
    """Return the example that has this network's numbers, or None if it is the server's file."""
    wanted, file = _checksum(network), served()
    known: dict[str | None, Network] = {None: file.network} if file else {}
    known |= {entry.name: example(entry.name) for entry in catalogue()}
    if not (same := [name for name, other in known.items() if _checksum(other) == wanted]):
        raise MapindError(
            "A link cannot carry a network, and this one is neither an example nor the server's own file, "
            "or its numbers or structure have been changed."
        )
    # The server's file may be a copy of an example under other labels.
    return max(same, key=lambda name: known[name].name == network.name)


def _unpacked(text: str) -> str:
    if len(text) > MAX_LINK:
        raise TooLarge(f"It has more than {MAX_LINK:,} characters, which is the limit.")
    inflater = zlib.decompressobj()
    try:
        # Whatever follows the deflated data is ignored, such as the full stop of the sentence that held the link.
        data = inflater.decompress(base64.urlsafe_b64decode(_whole_groups(text)), MAX_LINK_BYTES + 1)
        contents = data.decode() if inflater.eof else None
    except (ValueError, zlib.error):
        raise MapindError(_DAMAGED) from None
    if len(data) > MAX_LINK_BYTES:
        raise TooLarge(f"It unpacks to more than {MAX_LINK_BYTES // 1000} kB, which is the limit.")
    if contents is None:
        raise MapindError(_DAMAGED)
    return contents


def _whole_groups(text: str) -> str:
    """Base64 comes in groups of four characters. A message may have added others, as where it broke a line."""
    kept = re.sub(r"[^A-Za-z0-9_-]", "", text)
    return kept + "0" * (-len(kept) % 4)


def _parsed(contents: str) -> tuple["Link", int]:
    from mapind_core.formats.saved import schema, version_2  # Pydantic is slow to import.

    document = json_text.parse(contents)
    if not isinstance(document, dict) or type(version := document.get("version")) is not int:
        raise MapindError(_DAMAGED)
    if version == 2:
        document = version_2.migrated(saved.validated(version_2.Link, document, contents))
    elif version != saved.VERSION:
        raise MapindError(f"It was made by another version of mapind. {_ASK_FOR_FILE}")
    return saved.validated(schema.Link, document, contents), version


def _start(link: "Link", version: int, served: Served) -> Workspace:
    """Return the workspace that the link was made from, as it opens."""
    start = served() if link.example is None else example_workspace(link.example)
    if start is None:
        raise MapindError(f"It is for the file that its server was started on, and this one has none. {_ASK_FOR_FILE}")
    # Version 2 read a diagram's file without its utilities and without the arcs into its choices.
    linked_to = ancestral(start.network, start.network.nodes) if version == 2 else start.network
    if _checksum(linked_to) == link.checksum:
        return start
    if link.example is None:
        raise MapindError(f"It is for another server's file, or this server's file has changed since. {_ASK_FOR_FILE}")
    raise MapindError(f"The example {start.network.name!r} has changed since the link was made. {_ASK_FOR_FILE}")
