"""XMLBIF 0.2 and 0.3, as written by JavaBayes, Weka, SamIam, AIspace, pgmpy and aGrUM."""

from mapind_core.formats.faults import not_chance
from mapind_core.formats.networks.contents import Contents
from mapind_core.formats.networks.details import keyed
from mapind_core.formats.networks.drafts import Drafts
from mapind_core.formats.networks.elements import Element


def read(root: Element) -> Contents:
    """Read an XMLBIF file."""
    network, drafts = root.one("network"), Drafts(forgets=True)
    for variable in network.all("variable"):
        name = variable.one("name").text
        kind = (variable.attributes.get("type") or variable.text_of("type") or "nature").lower()
        properties = keyed(element.text for element in variable.all("property"))
        if kind == "utility":
            drafts.declare_utility(name, variable.line, properties)
            continue
        if kind not in ("nature", "chance", "discrete", "decision"):
            raise not_chance(variable.line, name, kind)
        if kind == "decision":
            properties["choice"] = "yes"
        drafts.declare(name, variable.line, [state.text for state in variable.all("outcome", "value")], properties)
    for table in network.all("definition", "probability"):
        name, parents = table.one("for").text, [parent.text for parent in table.all("given")]
        if (draft := drafts.connect(name, parents, table.line)) and table.all("table"):
            # The tag is the only sign of version 0.2, whose tables are in another order.
            draft.fill(table.one("table").numbers(draft.name), child_slowest=table.tag == "probability")
    return drafts.opened(network.text_of("name"))
