"""The sidebar: the network, the question put to it, undo and redo."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mapind_core.base import marks
from mapind_core.base.phrases import count
from mapind_core.formats.examples import catalogue
from mapind_core.present import markup
from mapind_core.present.scripts import question_script
from mapind_core.session.named_cases import new_case
from mapind_core.session.workspace import Workspace
from pages.parts.lessons import lesson_files
from pages.parts.network import learn
from pages.parts.shell import deciding, links, named_cases, report, saving, share, stakes, state
from pages.parts.widgets import as_python, bindings, evidence_picker, file_box, pickers, question_pickers, text

SHORT = 100  # characters of the network's description that show unasked
_PAGE_FORM = "page-form"


def show(workspace: Workspace) -> None:
    _network(workspace)
    with st.container(horizontal=True, gap="xxsmall", key="steps"):
        st.button("Undo", "undo", on_click=state.undo, disabled=not state.history().past, width="stretch")
        st.button("Redo", "redo", on_click=state.redo, disabled=not state.history().future, width="stretch")
        clear = partial(state.act, new_case)
        st.button("Clear evidence", "clear-evidence", on_click=clear, disabled=not workspace.given)
    deciding.question()
    text.heading(*(("Choices", "what to decide now") if workspace.deciding else ("Hypothesis", "what to explain")))
    # The stakes' lines come and go. Outside a container, they would rebuild all below them and close an open list.
    with st.container(gap="xsmall"):
        if workspace.deciding:
            deciding.show(workspace)
        else:
            question_pickers.hypothesis(workspace)
            stakes.show(workspace)
    text.heading("Evidence", "what has been seen")
    with st.container(gap="xsmall"):
        evidence_picker.show(workspace)
    st.session_state[_PAGE_FORM] = st.container(gap="xsmall")
    named_cases.show(workspace)
    with st.expander("What can be observed", key="observable-nodes", on_change="rerun") as box:
        if box.open:  # The browser works on every element at every click, even in a closed expander.
            text.caption("Every page considers only the nodes that can really be observed.")
            question_pickers.observable(workspace)
    if unobservable := workspace.unobservable.difference(workspace.network.choices):
        text.caption(f"{count(len(unobservable), 'node')} marked as not observable.")
    with st.container(horizontal=True, gap="xxsmall", wrap=False, key="takeaways"):
        report.control(workspace)
        share.control(workspace)
        links.control(workspace)
    saving.save("save")
    if workspace.subject:
        page = st.session_state.page
        as_python.control("question", partial(question_script, workspace, page == "Plan", page == "Sensitivity"))
    network = workspace.network
    if network.description:  # It comes last, so that no control moves under the pointer when it is edited.
        _description(marks.literal(network.description))
    size = f"{count(len(network.elements), 'node')}, {count(len(network.drawn_arcs), 'arc')}. "
    text.show(size, network.credit, cls="mi-muted mi-credit")


def page_form() -> DeltaGenerator:
    """Return the place, under the evidence, for a form that only the present page has."""
    place: DeltaGenerator = st.session_state[_PAGE_FORM]
    return place


def _network(workspace: Workspace) -> None:
    network = workspace.network
    text.show(markup.tag("h3", network.name or "Untitled network", title=network.name), cls="mi-heading mi-name")
    titles = {example.name: example.title for example in catalogue()}
    with st.container(horizontal=True, gap="xxsmall", wrap=False):
        pickers.select(
            "Open an example",
            titles,
            bindings.command("example", lambda name: state.act(lambda _: state.opened_example(name))),
            titles.__getitem__,
            placeholder="Open an example",
            label_visibility="collapsed",
        )
        file_box.show("File", "Open a network, a saved file, a lesson, or a table to learn from", "file", _open_file)
    lesson_files.follow()
    learn.follow()


def _description(whole: str) -> None:
    if len(whole) <= SHORT:
        text.show(whole, cls="mi-muted mi-about")
    else:
        start = markup.tag("span", " ".join(whole.split())[:SHORT].rsplit(" ", 1)[0], "… ")
        text.show(
            markup.tag("details", markup.tag("summary", start), markup.tag("div", whole)), cls="mi-muted mi-about"
        )


def _open_file(data: bytes, filename: str) -> None:
    if lesson_files.is_lesson(filename):
        lesson_files.take(data, filename)
    elif learn.is_table(filename):
        learn.take(data, filename)
    else:
        state.act(lambda _: state.opened(data, filename))
