"""What every page shares: the sidebar, the look, and the showing of refusals.

A page is a short script in `pages/`, with one line in the list in `app.py`:

    from pages.parts.shell import frame
    from pages.parts.widgets import canvas, text

    workspace = frame.enter()                   # always first
    explanation = frame.explanation(workspace)  # or a helpful screen, if there is nothing to explain yet
    text.conclusion(markup.card("The question", "The answer, in a sentence."))
    canvas.show(workspace)

A `MapindError` that a page lets out is shown as a message. The other parts: `state` changes the workspace, `screens`
shows a screen, `progress` runs long work, `text` writes names safely, `pickers` has controls, and `charts` has figures.
"""

import runpy
from functools import cache

import streamlit as st

from mapind_core.base.assets import APP_FOLDER, WEB
from mapind_core.base.errors import MapindError
from mapind_core.explanation.explain import Explanation
from mapind_core.present import markup, sentences, web
from mapind_core.screens import unanswered
from mapind_core.session import results, tables
from mapind_core.session.workspace import Workspace
from pages.parts.shell import fading, keeper, links, navigation, saving, sidebar, state, switching
from pages.parts.widgets import actions, edits, screens, text


def run(groups: navigation.Groups) -> None:
    """Draw the frame, and the chosen page inside it."""
    st.session_state.framed = True
    page = navigation.show(groups)
    st.set_page_config(f"{page.title} · mapind", str(WEB / "icon.svg"), "wide", initial_sidebar_state=280)
    st.logo(str(WEB / "logo.svg"), icon_image=str(WEB / "icon.svg"))
    st.html(_styles())
    keeper.restore()
    if st.session_state.get("page", page.title) != page.title:
        state.session.dismiss()
    st.session_state.page = page.title
    edits.hear()
    links.follow()
    workspace = state.workspace()
    # These two containers take no room, and are there on every run so that the page below keeps its identity.
    with st.container(key="unseen"):
        fading.announce()
        actions.load_library()
        keeper.keep()
        saving.deliver()
        switching.arrive()
        links.leave_address()
    with st.container(key="alerts"):
        _alerts()
        if page.url_path != "lessons":
            _notes()
        if page.url_path != "network":  # which says it in a box of its own, so that its canvas never shifts
            _unfinished(workspace)
    if page.url_path != "lessons":  # a lesson has a network of its own, and the sidebar is the user's
        with st.sidebar:
            sidebar.show(workspace)
    try:
        page.run()
    except MapindError as error:
        text.notice(error.labelled, "error")


def enter() -> Workspace:
    """Return the user's workspace. On the server's first request Streamlit skips `app.py`, so run that now."""
    if not st.session_state.get("framed"):
        runpy.run_path(str(APP_FOLDER / "app.py"))
        st.stop()
    return state.workspace()


def explanation(workspace: Workspace) -> Explanation:
    """Return the explanation, or else end the page with the reason and the graph to mend it on."""
    if instead := unanswered.screen(state.session):
        screens.show(instead, "unanswered")
        st.stop()
    return results.explanation(workspace)


@cache
def _styles() -> str:
    sheets = ((WEB / name).read_text("utf-8") for name in (*web.STYLES, "streamlit.css"))
    return f"<style>{''.join(sheets)}</style>"


def _alerts() -> None:
    if (refusal := state.session.refusal) is not None:
        with st.container(key="refusal", horizontal=True, vertical_alignment="center", wrap=False):
            text.show(markup.tag("div", markup.tag("b", "Nothing was changed. "), refusal, role="alert"))
            st.button("Dismiss", on_click=state.session.dismiss)
        st.html(WEB / "refusal.css")
    saving.alert()


def _notes() -> None:
    if notes := state.notes():
        with st.container(key="notes", horizontal=True, vertical_alignment="center", wrap=False):
            text.notice(markup.tag("span", markup.tag("b", "On opening this file. "), " ".join(notes)))
            st.button("Got it", "dismiss-notes", on_click=state.dismiss_notes)


def _unfinished(workspace: Workspace) -> None:
    half_typed = sentences.half_typed(workspace.network, tables.unmended(workspace))
    if warning := f"{half_typed} {sentences.not_entered(workspace.network)}".strip():
        text.notice(warning, "warning")
