"""The Explain screen, with the forms and the table that go with it."""

from mapind_core.screens import cards, explain, unanswered
from mapind_core.session import surveys
from pages.parts.explain import opened_case
from pages.parts.shell import frame, sidebar, state
from pages.parts.widgets import charts, screens, surveying

workspace = frame.enter()
opened_case.show(workspace)
screens.page(explain.screen, "explain")

if unanswered.is_answered(workspace):
    voice = cards.voice(workspace)
    if voice.criterion:
        with sidebar.page_form():
            surveying.tolerance_box(workspace, voice)
    charts.scan_table(voice, surveys.so_far(state.session), "scan")
