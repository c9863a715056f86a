"""Seeded random walks: over every page, where no traceback may show, and through the editor, where nothing may be lost.

For another walk, or a longer one: `MAPIND_WALK_SEED=7 MAPIND_WALK_STEPS=6 pytest tests/browser/test_walk.py`.
"""

import os
import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import TimeoutError as OutOfReach
from playwright.sync_api import expect

import mapind_core as mi
from mapind_core.formats import saved
from mapind_core.network.edits import states, structure
from mapind_core.network.edits.numbers import Grid
from mapind_core.present.network import placing
from mapind_core.session import editing, named_cases, tables
from tests.browser import drawing

SEED = int(os.environ.get("MAPIND_WALK_SEED", "0"))
STEPS = int(os.environ.get("MAPIND_WALK_STEPS", "2"))  # on each page
PAGES = ["Explain", "Subsets", "Plan", "Sensitivity", "Posterior shift", "Taxonomy", "Network", "Cases", "Lessons"]
TYPED = ["0", "1", "-2.5", "0.3", "1e9", "", "a b", "<b>é</b>"]
PATIENCE = 1_500  # ms to wait for a control that may be covered, or gone


def with_cases(workspace):
    """With three named cases, so that there are some to compare and to choose among."""
    for name, retracted in (("None", workspace.evidence), ("Fewer", list(workspace.evidence)[:1]), ("All", ())):
        cases = {**workspace.cases, name: workspace.retract(retracted).evidence}
        workspace = replace(workspace, cases=cases)
    return workspace


LONE = mi.Network([mi.DiscreteNode("lone", ("up", "down"), (), [0.7, 0.3])])
STARTS = {
    "discrete": lambda: mi.example_workspace("asia"),
    "gaussian": lambda: mi.example_workspace("river"),
    "hybrid": lambda: with_cases(mi.example_workspace("pump")),
    "empty": mi.Workspace,
    "one node": lambda: mi.Workspace(LONE, hypothesis=("lone",)),
    "no candidates": lambda: mi.example_workspace("river").with_observable([]),
    "decision": lambda: with_cases(mi.example_workspace("bridge")),
}

_CARD_POINTS = """(root) => {
  const { network, surface } = root.canvas, frame = surface.getBoundingClientRect();
  return [...root.canvas.boxes().values()]
    .flatMap(({ x, y, w, h }) => [{ x: x + w - 15, y: y - h + 19 }, { x, y: y - h + 48 }, { x, y: y + h - 14 }])
    .map((point) => network.canvasToDOM(point))
    .filter(({ x, y }) => x > 0 && y > 0 && x < frame.width && y < frame.height);
}"""

_PLOT_POINTS = """(plot) => (plot._fullData ?? []).filter((trace) => trace.customdata).flatMap(({ x, y }) => {
  const { xaxis, yaxis } = plot._fullLayout;
  return [...x].map((_, i) => ({ x: xaxis._offset + xaxis.d2p(x[i]), y: yaxis._offset + yaxis.d2p(y[i]) }));
})"""


def any_of(rng, options):
    return options[rng.integers(len(options))]


def click(control, rng):
    control.click(timeout=PATIENCE)


def click_card(canvas, rng):
    """On the question mark, the first row or the last; a prompt that opens is answered."""
    if points := canvas.evaluate(_CARD_POINTS):
        canvas.locator(".mi-surface").click(position=any_of(rng, points), timeout=PATIENCE)
        if (prompt := canvas.locator(".mi-prompt input")).count():
            type_in(prompt.first, rng)


def click_point(plot, rng):
    if points := plot.evaluate(_PLOT_POINTS):
        point = any_of(rng, points)
        plot.hover(position=point, force=True, timeout=PATIENCE)
        plot.click(position=point, force=True, delay=100, timeout=PATIENCE)


def choose(box, rng):
    box.click(timeout=PATIENCE)
    options = box.page.get_by_role("option")
    options.first.wait_for(timeout=PATIENCE)
    any_of(rng, options.all() or [options]).click(timeout=PATIENCE)
    box.page.keyboard.press("Tab")


def type_in(field, rng):
    field.clear(timeout=PATIENCE)
    field.page.keyboard.type(f"{any_of(rng, TYPED)}\n")


def slide(slider, rng):
    slider.press(any_of(rng, ["Home", "End", "ArrowLeft", "ArrowRight"]), timeout=PATIENCE)


def download(button, rng):
    with button.page.expect_download() as started:
        button.click(timeout=PATIENCE)
    assert started.value.path().stat().st_size > 0


def save_picture(menu, rng):
    menu.click(timeout=PATIENCE)
    download(any_of(rng, menu.page.locator(".mi-save[open] button").all()), rng)


def copy_link(button, rng):
    button.click(timeout=PATIENCE)
    expect(button.page.get_by_test_id("stPopoverBody")).to_contain_text(re.compile("Copied|Send the saved file"))
    button.page.keyboard.press("Escape")


PICTURE, LINK = ".mi-save > summary", ".st-key-link button"
CONTROLS = {
    ".mi-canvas": click_card,
    ".js-plotly-plot": click_point,
    ".stButton button:enabled, .mi-editor button:enabled, .stFormSubmitButton button:enabled": click,
    ".mi-heatmap button, .mi-tree button, .mi-line button:enabled, [role=tab]": click,
    ".stRadio label, .stButtonGroup button, .stCheckbox label, .stPopover button, summary:not(.mi-save *)": click,
    "[role=combobox]:not(.st-key-example *)": choose,  # another example would end the walk over this kind of network
    ".stNumberInput input, .stTextInput input, .mi-editor input": type_in,
    ".stSlider [role=slider], input[type=range]": slide,
    PICTURE: save_picture,
    LINK: copy_link,
}


def maybe_present(dashboard, rng):
    """Now and then, start or stop presenting."""
    if rng.random() < 0.25:
        dashboard.page.locator(".mi-present").click()


def step(dashboard, rng):
    """Use any control, of any kind that is on show. False if it turned out to be out of reach."""
    part = dashboard.sidebar if rng.random() < 0.25 and dashboard.sidebar.is_visible() else dashboard.main
    kinds = [(found, use) for css, use in CONTROLS.items() if (found := part.locator(css).filter(visible=True).all())]
    if not kinds:
        return False
    found, use = any_of(rng, kinds)
    control = any_of(rng, found)
    try:
        print(dashboard.page.url, use.__name__, repr(control.inner_text(timeout=PATIENCE)[:40]))  # shown on a failure
        use(control, rng)
    except OutOfReach:
        dashboard.page.keyboard.press("Escape")
        return False
    finally:
        dashboard.settle()
    return True


@pytest.mark.parametrize("start", STARTS)
def test_no_walk_ends_in_a_traceback(dashboard, tmp_path, start):
    rng = np.random.default_rng([SEED, list(STARTS).index(start)])
    mi.save_workspace(STARTS[start](), tmp_path / "start.json")
    dashboard.open().upload("start.json", (tmp_path / "start.json").read_bytes())
    expect(dashboard.refusal).to_have_count(0)
    taken = 0
    for title in rng.permutation(PAGES):
        expect(dashboard.go(title).main.locator(".mi-text").first).to_be_visible()
        maybe_present(dashboard, rng)
        taken += sum(step(dashboard, rng) for _ in range(STEPS))
        assert not dashboard.faults
    assert taken >= len(PAGES) * STEPS / 2


UNDO = "Undo"
# Each of these is a way through a page, whose later controls come only after the earlier ones.
ERRANDS = [
    ("Plan", [(PICTURE, save_picture), (".mi-tree button", click), UNDO]),
    (
        "Sensitivity",
        [
            ("[role=tab]:first-child", click),
            (".mi-line > button", click),
            (".mi-trial input", lambda slider, rng: slider.press(any_of(rng, ["Home", "End"]))),
            (PICTURE, save_picture),
            (".mi-trial > button", click),
            UNDO,
            ("[role=tab][aria-selected=false]", click),
            (PICTURE, save_picture),
        ],
    ),
    (
        "Cases",
        [
            ("button:has-text('Compare named cases')", click),
            (".st-key-compared button[aria-label^=Remove]", click),
            (".stDownloadButton button", download),
            ("button:has-text('A table of cases')", click),
            ("button:has-text('Sample rows')", click),
            (".st-key-cases-hidden [role=combobox]", choose),
            (PICTURE, save_picture),
        ],
    ),
]


def test_a_walk_to_the_deeper_controls_reaches_each_and_changes_only_what_undo_takes_back(dashboard, tmp_path):
    """Chance alone would seldom come this far. It still picks the order, and the branch, number, tab and column."""
    rng = np.random.default_rng(SEED)
    mi.save_workspace(with_cases(mi.example_workspace("asia")), tmp_path / "start.json")
    dashboard.open().upload("start.json", (tmp_path / "start.json").read_bytes())
    start = drawing.stored(dashboard, tmp_path)
    for errand in rng.permutation(len(ERRANDS)):
        title, moves = ERRANDS[errand]
        dashboard.go(title).press("Present")
        for move in moves:
            print(title, move)  # shown on a failure
            if move is UNDO:
                dashboard.press("Stop presenting").press(UNDO).press("Present")
                continue
            css, use = move
            found = dashboard.main.locator(css).filter(visible=True)
            expect(found.first).to_be_visible()
            use(any_of(rng, found.all()), rng)
            dashboard.settle()
        copy_link(dashboard.press("Stop presenting").sidebar.locator(LINK).filter(visible=True), rng)
    assert saved.write(drawing.stored(dashboard, tmp_path)) == saved.write(start)


def rename_and_label(dashboard, rng, now, name):
    new, label = (f"{stem}{rng.integers(1000)}" for stem in ("node", "Label "))
    drawing.retype(drawing.box(dashboard, "Name"), f"{new}\t{label}\n")
    now = editing.rename_node(now, name, new)
    return editing.apply(now, structure.with_nodes, [replace(now.network[new], label=label)])


def rename_state(dashboard, rng, now, name):
    i, new = int(rng.integers(2)), f"state{rng.integers(1000)}"
    drawing.retype(drawing.box(dashboard, f"State {i + 1}"), f"{new}\n")
    return editing.rename_state(now, name, now.network[name].states[i], new)


def add_states(dashboard, rng, now, name):
    added = [f"new{rng.integers(1000)}" for _ in range(2)]
    drawing.retype(drawing.box(dashboard, "New state"), "\n".join([*added, ""]))
    for new in added:
        now = editing.apply(now, states.add_state, name, new)
        now = editing.apply(now, placing.cleared, name)  # A card that grows moves off its neighbours.
    return now


def type_row(dashboard, rng, now, name):
    row, percent = int(rng.integers(Grid.of(now.network, name).height)), int(rng.integers(10, 90))
    typed = f"0,{percent}", f"{100 - percent}%"
    first = dashboard.page.locator(".mi-sheet tbody tr").nth(row).locator("input").first
    drawing.retype(first, f"{typed[0]}\t{typed[1]}\t")
    for column, text in enumerate(typed):
        now = tables.type_cells(now, name, {(row, column): text})
    return now


def double_click(dashboard, rng, button):
    dashboard.settle()  # A person aims at a button only once it has stopped moving.
    point = drawing.middle(dashboard.page.get_by_role("button", name=button).first)
    drawing.double_click(dashboard, point, slowly=rng.random() < 0.5)


def refresh(dashboard, rng, now, name):
    drawing.refresh(dashboard)
    return now


def delete_node(dashboard, rng, now, name):
    double_click(dashboard, rng, "Delete node")
    return editing.apply(now, structure.remove_node, name)


def remove_state(dashboard, rng, now, name):
    double_click(dashboard, rng, "Remove state 1")
    return editing.apply(now, states.remove_state, name, now.network[name].states[0])


def move_state(dashboard, rng, now, name):
    double_click(dashboard, rng, "Move state 2 up")
    return editing.apply(now, states.move_state, name, now.network[name].states[1], 0)


def retract(dashboard, rng, now, name):
    double_click(dashboard, rng, "Retract")
    return now.retract(list(now.evidence)[:1])


def test_a_hurried_walk_ends_with_the_workspace_that_its_actions_should_give(dashboard, tmp_path):
    """Each node gets every kind of typing, in any order and with no wait. Then comes a double click or a refresh."""
    rng = np.random.default_rng(SEED)
    start = mi.example_workspace("asia").observe({"asia": ["yes", "no"], "xray": {"yes": 3, "no": 1}, "dysp": "no"})
    mi.save_workspace(named_cases.save_case(start, "First"), tmp_path / "start.json")
    dashboard.open("network").upload("start.json", (tmp_path / "start.json").read_bytes())
    now = drawing.stored(dashboard, tmp_path)
    endings = rng.permutation([refresh, refresh, delete_node, remove_state, move_state, retract])
    for name, ending in zip(rng.permutation(now.network.nodes).tolist(), endings, strict=False):
        dashboard.choose("edited", now.network.title(name))
        place = now.network.nodes.index(name)
        for move in [*rng.permutation([rename_and_label, rename_state, add_states, type_row]), ending]:
            print(name, move.__name__)  # shown on a failure
            now = move(dashboard, rng, now, now.network.nodes[place])
    assert saved.write(drawing.stored(dashboard, tmp_path)) == saved.write(now)
