"""Taking in a table of cases, with its options, and running it. `case_results` shows what comes of that."""

from collections.abc import Hashable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mapind_core.base.errors import labelled
from mapind_core.base.phrases import count
from mapind_core.data.cases.results import accumulating
from mapind_core.data.cases.sheet import hideable
from mapind_core.data.cases.table_run import TableRun, for_every_row
from mapind_core.data.cases.validation import Validation, validating
from mapind_core.data.learning.sampling import trial_table
from mapind_core.data.tables.cells import headings
from mapind_core.data.tables.matching import matched, set_columns
from mapind_core.data.tables.table import Table
from mapind_core.network.findings import Findings
from mapind_core.network.model import Network
from mapind_core.present import markup, sentences
from mapind_core.present.cases.output import Output
from mapind_core.present.scripts import cases_script
from mapind_core.question import Question
from mapind_core.session.jobs import SLICE
from mapind_core.session.workspace import Workspace
from pages.parts.cases import case_judging, case_results
from pages.parts.shell import state
from pages.parts.widgets import as_python, bindings, column_choices, pickers, progress, table_upload, text

AS_ON_EXPLAIN = 0
SIZES = {AS_ON_EXPLAIN: "As on Explain", 2: "Only single nodes and pairs", 1: "Only single nodes"}
MANY_NODES = 100  # Past this, pairs take too long for each row to be tried unasked.


def show(workspace: Workspace) -> None:
    network, lead = workspace.network, st.container(key="cases-lead")
    with st.container(horizontal=True, vertical_alignment="center"):
        table_upload.box("cases")
        _offer_training_table(workspace)
        st.button("Sample rows from the network", on_click=_sample, args=(workspace,), icon=":material/casino:")
        with st.popover("Options", key="cases-options"):
            size, cross_validate = _options(workspace)
    if table_upload.kept("cases") is None or _outdated(workspace):
        with lead:
            _welcome(workspace)
    elif (read := table_upload.table("cases", network)) and (table := column_choices.decided("cases", read, network)):
        # An opened row leaves its own interventions in the sidebar, and those must not spread to the other rows.
        question = for_every_row(workspace.question, own=set_columns(network, table))
        run = _with_tests_hidden(TableRun.of(question, size), table)
        with st.container(horizontal=True, vertical_alignment="center"):
            new_cases = _are_new(question, table)
            if not _is_sampled():  # A script needs a file to read.
                positive = case_judging.chosen_positive(run.question)
                as_python.control("cases", partial(cases_script, run, table, cross_validate, new_cases, positive))
        if validation := _validation(run.question, table, cross_validate, new_cases):
            _run(run, table, validation, lead)


def _options(workspace: Workspace) -> tuple[int | None, bool]:
    small = len(workspace.network.nodes) <= MANY_NODES
    most = bindings.local(f"cases-size-{small}", AS_ON_EXPLAIN if small else 1)
    size = pickers.radio("What to try", SIZES, most, SIZES.__getitem__)
    cross_validate = True
    if workspace.network.origin:
        label = "Cross-validate, unless the cases are new"
        cross_validate = pickers.checkbox(label, bindings.local("cases-validate", True))
    table_upload.options("cases")
    return None if size == AS_ON_EXPLAIN else size, cross_validate


def _offer_training_table(workspace: Workspace) -> None:
    origin, upload = workspace.network.origin, table_upload.kept("learn")
    if origin and upload and upload.name == origin.table and upload != table_upload.kept("cases"):
        label, copy = "Judge it on the table it was learned from", partial(table_upload.copy, "learn", "cases")
        st.button(label, "cases-training", on_click=copy, type="primary")


def _sample(workspace: Workspace) -> None:
    table_upload.keep("cases", "sampled.csv", trial_table(for_every_row(workspace.question)))
    st.session_state.sampled = table_upload.kept("cases"), _source(workspace)


def _source(workspace: Workspace) -> tuple[str, Findings]:
    return workspace.network.checksum, for_every_row(workspace.question).interventions


def _is_sampled() -> bool:
    upload, _ = st.session_state.get("sampled", (None, None))
    return table_upload.kept("cases") is upload


def _outdated(workspace: Workspace) -> bool:
    """Whether the table was sampled from another network than this, or under other interventions."""
    return _is_sampled() and st.session_state.sampled[1] != _source(workspace)


def _welcome(workspace: Workspace) -> None:
    nodes = sentences.names(workspace.network, for_every_row(workspace.question).subject)
    if workspace.deciding:
        headline, shown = "What should we do in each case?", f"the best option for {nodes}, and how stable it is,"
        other = "A column for a choice that is still to be made, or for what follows from it, is not used."
    else:
        headline, shown = "Which explanations would change?", f"how stable the explanation of {nodes} is"
        other = (
            "A column for a hypothesis node is the known answer, and never evidence. "
            "With one, you also see how often the network is right."
        )
    advice = (
        "Open a CSV or xlsx file with a row for each case and a column for each observed node, "
        f"and see {shown} in each."
    )
    columns = f"An empty cell is not observed. {other} A column headed “do(node)” sets that node by intervention."
    text.conclusion(markup.card("Many cases at once", headline, advice, columns, tone="open"))


def _with_tests_hidden(run: TableRun, table: Table) -> TableRun:
    """Offer the columns to hide. The choice outlives a table or a hypothesis that lacks one of its columns."""
    options, label = list(hideable(run.question, table)), "Not yet measured"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(width="content"):
            text.show(markup.tag("b", label))
        looks = {"placeholder": "Choose columns, to ask who needed those tests", "label_visibility": "collapsed"}
        hidden = bindings.local("cases-hidden", ())
        chosen = pickers.several(label, options, hidden, run.question.network.title, wrap=True, **looks)
    return run.with_hidden(chosen)


def _are_new(question: Question, table: Table) -> bool:
    """Ask whether the cases are new. The answer belongs to this file and this learning, and to no later one."""
    network = question.network
    if network.origin is None or _is_sampled() or matched(network, table).keys().isdisjoint(question.hypothesis):
        return False
    answer = bindings.local(f"cases-new-{hash((table_upload.kept('cases'), table.count, network.origin))}", False)
    return pickers.checkbox("These cases are new: the network was not learned from any of them", answer)


def _validation(question: Question, table: Table, cross_validate: bool, new_cases: bool) -> Validation | None:
    """Learn the folds in a job of their own, so that hiding a test or changing the stakes does not repeat it."""
    network = question.network
    if network.origin is None or _is_sampled():
        return Validation()
    key = (
        question.key(without=("unobservable", "stakes", "criterion")),
        _looks(network),
        network.origin,
        table.checksum,
        cross_validate,
        new_cases,
    )
    label = "Learning the network again, fold by fold" if cross_validate and not new_cases else "Looking at the table"
    start = partial(validating, question, table, cross_validate, new_cases)
    return table_upload.result("case-folds", key, label, start)


def _run(run: TableRun, table: Table, validation: Validation, lead: DeltaGenerator) -> None:
    # The key leaves out the cards' positions, so that moving one does not run the table again.
    key = run.key(), _looks(run.question.network), validation.basis, table.name, table.checksum, table.notes
    job = state.session.job("cases", key, partial(accumulating, run, table, validation), wait=3 * SLICE)
    progress.show(job, "Running the cases", lambda cases: f"{len(cases):,} of {table.count:,}.")
    if not (cases := job.latest):
        return
    with lead:
        if cases.sheet.doubt:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                text.notice(cases.sheet.doubt, "warning")
                st.button(
                    "Count them as missing", on_click=table_upload.add_codes, args=("cases", cases.sheet.suspects)
                )
        case_results.conclusion(cases, _is_sampled())
    about = f"{table.name}: {count(table.count, 'row')}. The sidebar's findings are not used here."
    doubt = cases.sheet.doubt  # It is shown above, with its button.
    notes = [note for note in Output.of(cases.sheet).notes() if not (doubt and doubt in note)]
    text.caption(" ".join([about, *map(labelled, notes)]))
    if not job.running:
        case_results.details(cases, key, _is_sampled())


def _looks(network: Network) -> Hashable:
    """Return a key for the words of the network that the results show, which a question's key leaves out."""
    states = tuple(network.discrete(name).state_words() for name in network.sizes)
    return tuple(headings(network)), states, tuple(node.units for node in network)
