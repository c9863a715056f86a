"""Many cases at once: a table of them, or the named ones side by side."""

from pages.parts.cases import case_table, comparison
from pages.parts.explain import opened_case
from pages.parts.shell import frame
from pages.parts.widgets import bindings, pickers, table_upload

VIEWS = {"table": "A table of cases", "compare": "Compare named cases"}

workspace = frame.enter()
opened_case.leave_for_explain()
if not workspace.hypothesis:
    frame.explanation(workspace)  # The page ends here, and asks for a hypothesis.

# Until the user chooses, the page shows whichever view has something to show.
ready = "compare" if len(workspace.cases) > 1 and table_upload.kept("cases") is None else "table"
view = pickers.segments(
    "View", VIEWS, bindings.local("cases-view", ready), VIEWS.__getitem__, label_visibility="collapsed"
)
if view == "compare":
    comparison.show(workspace)
else:
    case_table.show(workspace)
