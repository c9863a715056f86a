"""The Plan screen, with the form and the download that go with it."""

import pandas as pd

from mapind_core.data.tables.spreadsheet import as_csv
from mapind_core.screens import cards, plan, unanswered
from mapind_core.session import analyses
from pages.parts.plan import costs
from pages.parts.shell import frame, sidebar, state
from pages.parts.widgets import charts, screens

workspace = frame.enter()
with sidebar.page_form():
    costs.show(workspace)
screens.page(plan.screen, "plan")

if unanswered.is_answered(workspace) and workspace.candidates:
    voice, found = cards.voice(workspace), analyses.plan(state.session).latest
    if found and voice.PLAN.RANKS_SINGLE_TESTS and (tests := analyses.single_tests(state.session).latest):
        records = voice.plan(found).single_tests(tests, workspace.costs)
        charts.download("Download the tests as CSV", as_csv(pd.DataFrame(records)), "tests.csv", "text/csv")
