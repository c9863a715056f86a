"""The dashboard. Start it with the `mapind` command, or with `streamlit run app.py`."""

import streamlit as st

from pages.parts.shell import frame

frame.run(
    {
        "Could more tests change it?": [
            st.Page("pages/explain.py", title="Explain", default=True),
            st.Page("pages/subsets.py", title="Subsets"),
            st.Page("pages/shift.py", title="Posterior shift"),
        ],
        "What next?": [st.Page("pages/plan.py", title="Plan")],
        "What if it’s wrong?": [st.Page("pages/sensitivity.py", title="Sensitivity")],
        "Model and data": [st.Page("pages/network.py", title="Network"), st.Page("pages/cases.py", title="Cases")],
        "Learn the ideas": [
            st.Page("pages/lessons.py", title="Lessons"),
            st.Page("pages/taxonomy.py", title="Taxonomy"),
        ],
    }
)
