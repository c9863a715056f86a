"""Many cases at once: a table of them, or the named ones side by side."""

from mapind_core.base.errors import MapindError
from mapind_core.data.cases.table_run import TableRun
from pages.parts.cases import case_table, comparison
from pages.parts.explain import opened_case
from pages.parts.shell import frame
from pages.parts.widgets import bindings, pickers, table_upload

VIEWS = {"table": "A table of cases", "compare": "Compare named cases"}

workspace = frame.enter()
opened_case.leave_for_explain()
try:
    TableRun.of(workspace.question.clear_evidence())
except MapindError:
    frame.explanation(workspace)  # No case can be answered. The page ends here, and asks for what is missing.

# Until the user chooses, the page shows whichever view has something to show.
ready = "compare" if len(workspace.cases) > 1 and table_upload.kept("cases") is None else "table"
view = pickers.segments(
    "View", VIEWS, bindings.local("cases-view", ready), VIEWS.__getitem__, label_visibility="collapsed"
)
if view == "compare":
    comparison.show(workspace)
else:
    case_table.show(workspace)
