"""What an XDSL file asks of its network: diagnostic roles, costs and cases."""

import math
from collections import Counter
from collections.abc import Collection, Mapping

from mapind_core.base.limits import MAX_OPENING_ASSIGNMENTS
from mapind_core.formats import file_notes
from mapind_core.formats.file_notes import Notes
from mapind_core.formats.networks.contents import Contents
from mapind_core.formats.networks.details import numbers_in
from mapind_core.formats.networks.elements import Element
from mapind_core.formats.networks.unrolling import Instance
from mapind_core.network.findings import Finding, Findings
from mapind_core.network.model import Network
from mapind_core.question import Question

_CASE_REMARKS = ("comment", "target")  # the elements of a case that say nothing about what was observed


def read(root: Element, nodes: list[Instance], network: Network, notes: Notes) -> Contents:
    """Return the network with the file's question, cases and costs, and all the notes made so far."""
    roles = {
        instance.name: instance.node.attributes.get("diagtype")
        for instance in nodes
        if instance.name in network and instance.node.tag != "decision"
    }
    hypothesis = _hypothesis([name for name, role in roles.items() if role == "target"], network, notes)
    unobservable = []
    if "observation" in roles.values():
        unobservable = [name for name, role in roles.items() if role != "observation"]
        notes.add(file_notes.NOT_OBSERVATIONS, *unobservable)
    question = Question(network, hypothesis=hypothesis, unobservable=frozenset(unobservable))
    cases, costs = _cases(root, network, notes), _costs(root, nodes, network, notes)
    return Contents(question, notes.mentions(network), cases, costs)


def _hypothesis(targets: list[str], network: Network, notes: Notes) -> tuple[str, ...]:
    """Take as many of the first targets as can be explained together. They must all be of one kind."""
    hypothesis: list[str] = []
    assignments = 1
    for name in targets:
        size = network.sizes.get(name, 1)
        fits = not hypothesis or assignments * size <= MAX_OPENING_ASSIGNMENTS
        if fits and network.is_discrete(name) == network.is_discrete(targets[0]):
            hypothesis.append(name)
            assignments *= size
            notes.add(file_notes.TARGETS, name)
        else:
            notes.add(file_notes.OTHER_TARGETS, name)
    return tuple(hypothesis)


def _costs(root: Element, nodes: list[Instance], network: Network, notes: Notes) -> dict[str, float]:
    costs = {}
    for entry in (entry for section in root.all("observationcost") for entry in section.all("node")):
        numbers = numbers_in(entry.text_of("cost"))
        if entry.id in network and len(numbers) == 1 and 0 <= numbers[0] < math.inf:
            costs[entry.id] = numbers[0]
        else:
            notes.add(file_notes.UNREAD_COSTS, entry.id)
    return {instance.name: costs[instance.node.id] for instance in nodes if instance.node.id in costs}


def _cases(root: Element, network: Network, notes: Notes) -> dict[str, Findings]:
    """Read the cases. A case is read whole or not at all, since a part of it would be another patient."""
    states = {name: dict.fromkeys(network.discrete(name).states) for name in network.sizes}
    cases: dict[str, Findings] = {}
    repeats: Counter[str] = Counter()
    for case in (case for section in root.all("cases") for case in section.all("case")):
        name = given = case.attributes.get("name", "").strip()
        entries = [entry for entry in case.children if entry.tag not in _CASE_REMARKS]
        findings = {entry.attributes["node"]: finding for entry in entries if (finding := _finding(entry, states))}
        if len(findings) < len(entries):
            notes.add(file_notes.UNREAD_CASES, name)
            continue
        while not name or name in cases:
            repeats[given] += 1
            name = f"{given or 'Case'} ({repeats[given] + 1})"
        if name != given:
            notes.add(file_notes.RENAMED_CASES, name)
        if case.all(*_CASE_REMARKS):
            notes.add(file_notes.CASE_REMARKS, name)
        cases[name] = findings
    return cases


def _finding(entry: Element, states: Mapping[str, Collection[str]]) -> Finding | None:
    """Return the state or the likelihoods that an element of a case gives. Any other element gives None."""
    attributes = entry.attributes
    own = states.get(attributes.get("node", ""), ())
    if entry.tag == "evidence" and attributes.keys() == {"node", "state"} and attributes["state"] in own:
        return attributes["state"]
    if entry.tag == "softevidence" and attributes.keys() == {"node"}:
        likelihoods = numbers_in(entry.text)
        if len(likelihoods) == len(own) and any(likelihoods) and all(0 <= each < math.inf for each in likelihoods):
            return dict(zip(own, likelihoods, strict=True))
    return None
