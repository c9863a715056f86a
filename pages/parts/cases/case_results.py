"""The results of a table of cases: the conclusion, the plots and the tables. A click on a case opens it."""

from collections.abc import Hashable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import streamlit as st
from markupsafe import Markup

from mapind_core.base.phrases import count, joined
from mapind_core.data.cases.answers import FRAGILE, YES
from mapind_core.data.cases.results import Results
from mapind_core.data.tables.table_output import csv_bytes
from mapind_core.present import markup
from mapind_core.present.answer.voices import voice_class
from mapind_core.present.cases import case_figures as figures
from mapind_core.present.cases import case_tables, needs, tallies
from mapind_core.present.cases.output import file_rows
from mapind_core.present.pictures import source
from mapind_core.present.stability import heat_tables
from mapind_core.screens.pictures import offered
from pages.parts.cases import case_judging
from pages.parts.explain import opened_case
from pages.parts.widgets import charts, pictures, screens, table_upload, text

HIDING = "choose its column under “Not yet measured”"
MOST_ERRORS = 200  # different messages that are listed
OPEN_ERRORS = 3  # up to here, the list is open
LETTER_WIDTH = 7  # pixels, in a table's cell


def conclusion(cases: Results, sampled: bool) -> None:
    """Show the cards at the top. `sampled` rows were drawn from the network itself."""
    tally, total, cards = cases.tally, cases.sheet.table.count, []
    extent = f" (The first {len(cases):,} of {total:,} rows)" if len(cases) < total else ""
    if cases.judgement:
        cards.append(case_judging.card(cases.judgement, extent, sampled))
    if options := tallies.best_options(tally):
        cards.append(markup.card(f"What should we do?{extent}", options[0], " ".join(options[1:])))
    if tally.needs.cases:
        said = " ".join(needs.details(tally))
        tone: markup.Tone = "fragile" if tally.needs.could(YES) else "open"
        cards.append(markup.card(f"Who needed the test?{extent}", needs.headline(tally), said, tone=tone))
    else:
        cards.append(_stability(cases, extent))
    text.conclusion(*cards)


def details(cases: Results, key: Hashable, sampled: bool) -> None:
    """Show all that stands below the conclusion. `key` stands for the cases."""
    which = source(cases.sheet.table.name, len(cases), cases.sheet.table.count, sampled)
    _errors(cases)
    _needed(cases, which)
    if cases.judgement:
        case_judging.show(cases.sheet, cases.judgement, key, which)
    _plots(cases, key, which)
    _table(cases)


def _stability(cases: Results, extent: str = "") -> Markup:
    tally = cases.tally
    kicker = f"Would these {voice_class(tally.question).PLURAL} change?{extent}"
    tone: markup.Tone = "fragile" if tally.groups[FRAGILE] else "open"
    return markup.card(kicker, tallies.headline(tally), " ".join(tallies.details(tally, HIDING)), tone=tone)


def _errors(cases: Results) -> None:
    """List each message in whole, which a table's cell has no room for."""
    if not (found := case_tables.errors(cases)):
        return
    label = f"{count(cases.tally.errors, 'row')} with an error"
    with st.expander(label, expanded=len(found) <= OPEN_ERRORS, icon=":material/warning:"):
        for message, rows in islice(found.items(), MOST_ERRORS):
            which = joined(map(str, rows), 12)
            text.show(markup.tag("b", f"Row{'s' if len(rows) > 1 else ''} {which}: "), message)
        if len(found) > MOST_ERRORS:
            text.caption(f"The file of results has {count(len(found) - MOST_ERRORS, 'more message')}.")


def _needed(cases: Results, which: str) -> None:
    if not cases.tally.needs.cases:
        return
    shown = case_tables.who_needed(cases, charts.SHOWN_ROWS)
    text.heading("Who needed the test", "Tick a row to open it." if shown.cases else "")
    charts.show(figures.needed(cases.tally.needs), "case-needs", picture=pictures.buttons("case-needs", which))
    if shown.cases:
        _rows(cases, shown, "case-needed", height=min(248, 38 + 35 * len(shown.cases)))
    if len(shown.cases) == charts.SHOWN_ROWS:
        text.caption(f"Showing the first {len(shown.cases):,} such rows. The file of results has them all.")


def _plots(cases: Results, key: Hashable, which: str) -> None:
    if not (different := len(cases.groups())):
        return
    if cases.tally.needs.cases:  # The hidden tests have taken this card's place at the top.
        text.conclusion(_stability(cases))
    with st.container(key="panels"):
        left, right = st.columns(2)
    with left:
        text.heading("Sure, and stable?", "Click a case to open it.")
        alike = "A large mark stands for several rows alike."
        if different > figures.MOST_POINTS:
            alike += " Drawn are the weakest cases, and an even spread of the rest."
        picture = pictures.buttons("case-scatter", alike, which)
        charts.show(figures.scatter(cases), "case-scatter", partial(opened_case.open_row, cases), picture)
        text.caption("The lower a case's ", markup.term("strength"), f", the likelier its answer is to change. {alike}")
    with right:
        text.heading("Which node could change it alone", "Click a cell to open its case.")
        weakest = figures.weakest(cases)
        start = partial(cases.singles, weakest)
        if singles := table_upload.result("case-singles", (key, *weakest), "Trying each node", start):
            shown = f"The weakest {len(weakest)} of {count(different, 'different result')}"
            extent = f"{shown}, and up to {figures.MOST_NODES} nodes. A blank cell is already observed."
            picture = pictures.buttons("case-heatmap", extent, which)
            figure = offered(heat_tables.heatmap(*figures.heatmap(cases, singles)), picture)
            screens.show(figure, "case-heatmap", lambda action: opened_case.open_row(cases, action["case"]))
            text.caption(extent)


def _table(cases: Results) -> None:
    text.heading("Every case", "Tick a row to open it.")
    shown = case_tables.every_case(cases, charts.SHOWN_ROWS)
    _rows(cases, shown, "case-table")
    with st.container(horizontal=True, vertical_alignment="center"):
        name = f"{Path(cases.sheet.table.name).stem}-results.csv"
        charts.download("Download CSV", lambda: csv_bytes(file_rows(cases)), name, "text/csv", "cases-csv")
        if len(cases) > len(shown.cases):
            text.caption(f"Showing the first {len(shown.cases):,} rows. The file has all {len(cases):,}.")
        if len(cases) < cases.sheet.table.count:
            text.caption("The run was stopped, so the file lacks the rows that it did not reach.")


def _rows(cases: Results, shown: case_tables.Shown, key: str, **looks: Any) -> None:
    def ticked() -> None:
        for line in st.session_state[key].selection.rows[:1]:
            opened_case.open_row(cases, shown.cases[line])

    frame, config = shown.frame, dict[str, Any]()
    for name in frame.select_dtypes("number"):
        digits = min(max(4, len(f"{frame[name].abs().max():.0f}")), 15)  # A large value keeps its whole digits.
        config[name] = st.column_config.NumberColumn(format="%.1f%%" if name in shown.percents else f"%.{digits}g")
    if "Error" in frame.select_dtypes(exclude="number"):  # A continuous hypothesis node may have that title too.
        config["Error"] = st.column_config.TextColumn(width=20 + LETTER_WIDTH * int(frame["Error"].str.len().max()))
    choosing: dict[str, Any] = {"on_select": ticked, "selection_mode": "single-row"}
    st.dataframe(frame, column_config=config, placeholder="", key=key, **choosing, **looks)
