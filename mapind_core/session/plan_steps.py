"""Following a plan: which findings count against the number of tests that it may take."""

from collections.abc import Collection
from dataclasses import replace

from mapind_core.network.findings import Findings
from mapind_core.session.workspace import Workspace


def follow(workspace: Workspace, results: Findings) -> Workspace:
    """Enter the results of tests, and count each as a step."""
    return replace(workspace.observe(results), tests_done=tuple(dict.fromkeys([*workspace.tests_done, *results])))


def start_afresh(workspace: Workspace) -> Workspace:
    """Keep the results so far as ordinary findings, and allow the full number of tests again."""
    return replace(workspace, tests_done=())


def counted(before: Workspace, after: Workspace, ordered: Collection[str]) -> Workspace:
    """Count the findings that an edit added as steps, wherever on the screen they were entered.

    `ordered` are the tests of the plan that the user has seen. The result of one of them begins the plan, and from then
    on every candidate's result is a step. Until then, other findings only describe the case.
    """
    changed = {name: found for name, found in after.evidence.items() if before.evidence.get(name) != found}
    if not changed or after != replace(before, evidence={**before.evidence, **changed}):
        return after  # This edit did something else, such as opening another case.
    tests = before.candidates if before.tests_done else ordered
    results = {name: found for name, found in changed.items() if name in tests and name not in after.candidates}
    return follow(after, results)
