"""What the server keeps for a tab, for how long, and what a duplicated tab gets of it."""

import gc
from itertools import count

import pytest
from streamlit.testing.v1 import AppTest

from mapind_core.lessons.library import library
from mapind_core.lessons.visit import Visit
from mapind_core.session.cache import Cache
from mapind_core.session.jobs import Job
from pages.parts.shell import server_copy
from pages.parts.widgets.table_upload import Upload


def script():
    import streamlit as st

    from pages.parts.shell import server_copy

    if "earlier" in st.session_state:
        st.session_state.found = server_copy.take_over(*st.session_state.pop("earlier"))
    st.session_state.secret = server_copy.update()


def session(**values):
    app = AppTest.from_function(script, default_timeout=30)
    for key, value in values.items():
        app.session_state[key] = value
    assert not app.run().exception
    return app.session_state


def with_table(size):
    return session(**{"cases-upload": Upload("rows.csv", bytes(size), "")})


@pytest.fixture(autouse=True)
def small_server(monkeypatch):
    monkeypatch.setattr(server_copy, "_recent", Cache(10_000_000))


def test_tabs_that_have_gone_make_way_by_bytes_and_last_use_but_an_open_one_never_does():
    idle = with_table(5_000_000)
    first, second = (with_table(5_000_000)["secret"] for _ in range(2))
    server_copy._recent.recall(first)
    with_table(5_000_000)
    gc.collect()
    assert [session(earlier=(secret, True))["found"] for secret in (first, second)] == [True, False]
    assert session(earlier=(idle["secret"], True))["cases-upload"] is idle["cases-upload"]


def test_a_duplicate_shares_nothing_that_can_change():
    visit, kinds = Visit(library().lesson("two-coins")), {"flow": "bins"}
    jobs = {"cases": Job("cases", 1, count()), "cases-reading": Job("cases-reading", 2, None, "the table")}
    first = session(jobs=jobs, visits={"two-coins": visit}, **{"learn-option-1-kinds": kinds})
    second = session(earlier=(first["secret"], False))
    assert second["jobs"] == {"cases-reading": jobs["cases-reading"]}
    second["visits"]["two-coins"].predict(0)
    second["learn-option-1-kinds"].clear()
    assert (visit.predictions, kinds) == ({}, {"flow": "bins"})


def test_work_in_progress_goes_to_one_session_alone():
    job = Job("cases", 1, count())
    first = session(jobs={"cases": job})
    assert session(earlier=(first["secret"], True))["jobs"]["cases"] is job
    assert session(earlier=(first["secret"], True))["jobs"] == {}
