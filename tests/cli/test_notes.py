from pathlib import Path

FILE = Path(__file__).parents[1] / "pages" / "orchard.xdsl"


def test_each_note_on_opening_is_one_plain_line(mapind, recwarn):
    ran = mapind("explain", FILE, "-e", "Spraying=Wait")
    assert (ran.status, "Blighted" in ran.out) == (0, True)
    note = "With no utilities to rank them, decisions are opened as choices, which you set or give a goal: 'spray'."
    assert f"mapind: {note}" in ran.err.splitlines()
    assert all(line.startswith("mapind: ") for line in ran.err.splitlines())
    assert not recwarn.list


def test_the_dashboard_says_the_notes_before_it_starts(mapind, recwarn):
    ran = mapind(FILE, "--port", 0)  # This port is refused, so no server starts.
    assert "mapind: With no utilities to rank them" in ran.err
    assert not recwarn.list
