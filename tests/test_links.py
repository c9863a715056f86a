import base64
import json
import zlib
from dataclasses import replace

import numpy as np
import pytest

from mapind_core import MapindError, example_workspace
from mapind_core.base.limits import MAX_LINK, MAX_LINK_BYTES
from mapind_core.formats import links
from mapind_core.formats.examples import catalogue
from mapind_core.formats.saved.schema import Place
from mapind_core.network.edits.numbers import with_entry
from mapind_core.network.model import Network
from mapind_core.network.nodes import DiscreteNode
from mapind_core.present.network.layout import arranged
from mapind_core.session import named_cases
from mapind_core.session.workspace import Settings, Workspace

ASIA = example_workspace("asia")
EDITED = replace(ASIA, network=with_entry(ASIA.network, "smoke", {}, "yes", 0.3))


def no_file():
    return None


def link(workspace, served=no_file, **place):
    return links.write(workspace, Place(**place), served)


def packed(contents):
    return base64.urlsafe_b64encode(zlib.compress(contents)).decode()


def forged(**fields):
    document = json.loads(zlib.decompressobj().decompress(base64.urlsafe_b64decode(link(ASIA) + "===")))
    return packed(json.dumps(document | fields).encode())


@pytest.mark.parametrize("name", [entry.name for entry in catalogue()])
def test_an_example_comes_back_wherever_its_cards_were_moved(name):
    workspace = example_workspace(name)
    assert links.read(link(replace(workspace, network=arranged(workspace.network))), no_file) == (workspace, Place())


def test_every_part_of_a_question_comes_back():
    settings = Settings("manhattan", 0.3, 3.0, 0.6, "", "", True, 0.02, 2, 500.0, 20.0, 0.25)
    asked = Workspace(ASIA.network, unobservable=frozenset({"either"}), costs={"xray": 40.0}, settings=settings)
    asked = replace(asked, hypothesis=("lung", "tub")).with_stakes({"lung": {"yes": 9}})
    asked = asked.observe({"dysp": "yes", "smoke": {"yes": 0.8, "no": 0.1}})
    asked = replace(asked, tests_done=("dysp",), measured=("xray",))
    place = {"method": "blanket", "boxes": {"blanket": "tub"}, "picked": ["xray"], "search": 4}
    assert links.read(link(asked, **place), no_file) == (asked, Place(**place))
    child = example_workspace("child")
    several = child.observe({"Age": list(child.network["Age"].states[:2])})
    assert links.read(link(several), no_file)[0] == several


def test_notes_and_cases_stay_out():
    private = named_cases.with_report_text(named_cases.save_case(ASIA, "Bed 4"), "A name", "A history")
    assert link(private) == link(ASIA)


def test_the_servers_file_keeps_its_cases_and_lends_its_notes_to_no_other_findings():
    file = named_cases.with_report_text(named_cases.save_case(EDITED, "Bed 4"), "A name", "A history")
    assert links.read(link(file, lambda: file), lambda: file)[0] == file
    other, _ = links.read(link(file.observe({"xray": "yes"}), lambda: file), lambda: file)
    assert (other.cases, other.reports) == (file.cases, file.reports)
    assert (other.open_case, other.settings, other.evidence["xray"]) == (None, Settings(), "yes")


def test_a_file_that_copies_an_example_is_told_from_it_by_name():
    file = replace(ASIA, network=ASIA.network.replaced(name="Our clinic"))
    for workspace in (file, ASIA):
        assert links.read(link(workspace, lambda: file), lambda: file)[0] == workspace


def test_a_changed_network_gets_no_link():
    counted = [replace(node, counts=np.array(7.0)) if node.name == "smoke" else node for node in ASIA.network]
    for workspace in (EDITED, replace(ASIA, network=ASIA.network.replaced(counted)), Workspace()):
        with pytest.raises(MapindError, match="cannot carry a network"):
            link(workspace)


def test_a_question_too_long_gets_no_link():
    names = [f"n{number:x}" for number in np.random.default_rng(0).integers(2**62, size=900)]
    file = Workspace(Network(DiscreteNode(name, ("a", "b"), (), np.full(2, 0.5)) for name in names))
    with pytest.raises(MapindError, match="too long for a link"):
        link(file.with_observable([]), lambda: file)


def test_a_link_for_another_file_is_refused():
    made = link(EDITED, lambda: EDITED)
    with pytest.raises(MapindError, match="this one has none"):
        links.read(made, no_file)
    with pytest.raises(MapindError, match="another server's file"):
        links.read(made, lambda: ASIA)


def test_a_link_survives_a_message_and_no_shortened_one_opens_another_question():
    made = link(ASIA)
    for received in (f"{made}.", f"{made}),", f"{made[:70]}\n {made[70:]}", f"{made}”"):
        assert links.read(received, no_file)[0] == ASIA
    for end in range(len(made) - 6):
        with pytest.raises(MapindError, match="damaged or cut short"):
            links.read(made[:end], no_file)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (forged(checksum="0" * 16), "has changed since"),
        (forged(example="examples/asia.bif"), "No example"),
        (forged(network={"nodes": []}), "In network: There is no such field"),
        (forged(evidence={"smok": "yes"}), "No node 'smok'"),
        (forged(evidence={"smoke": "often"}), "often"),
        (forged(hypothesis="lung"), "In hypothesis"),
        (forged(costs={"xray": -1}), "In costs.xray"),
        (forged(settings={"threshold": 2}), "threshold must be from 0 to 1"),
        (forged(settings={"max_tests": 99}), "In 'settings'"),
        (forged(place={"picked": ["nowhere"]}), "No node 'nowhere'"),
        (forged(place={"doubt": 3}), "In place.doubt"),
        (forged(version=4), "another version"),
        (packed(b"[]"), "damaged"),
        (packed(b"\xff"), "damaged"),
        (packed(b"[" * 100), "nesting"),
        (packed(b" " * (MAX_LINK_BYTES + 1)), "unpacks to more than 200 kB"),
        ("a" * (MAX_LINK + 1), "more than 7,500 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_contents_are_checked_as_a_files_are(text, reason):
    with pytest.raises(MapindError, match=f"^The link cannot be opened. (?!Line).*{reason}"):
        links.read(text, no_file)
