"""Drawing and editing on the Network page."""

import pytest
from playwright.sync_api import expect

import mapind_core as mi
from mapind_core import formats
from mapind_core.formats import saved
from mapind_core.network.edits import structure
from mapind_core.session import editing
from tests.browser import drawing
from tests.browser.drawing import KEY

ASIA = mi.example("asia")


def said(dashboard):
    return dashboard.page.locator(".st-key-standing")


def marked(dashboard):
    return dashboard.page.locator(".mi-sheet .mi-marked")


def test_the_burglary_network_is_drawn_typed_refreshed_saved_and_reopened(dashboard, new_dashboard, tmp_path):
    drawing.start(dashboard)
    for name, x, y in [("Earthquake", 200, 100), ("Burglary", 480, 100), ("Radio", 120, 330), ("Alarm", 380, 330)]:
        drawing.add_node(dashboard, name, x, y)
    arcs = [("Earthquake", "Radio"), ("Earthquake", "Alarm"), ("Burglary", "Alarm")]
    for arc in arcs:
        drawing.add_arc(dashboard, *arc)
    drawing.type_table(dashboard, "Earthquake", 0.02, 0.98)
    drawing.type_table(dashboard, "Burglary", "1%", "99%")
    drawing.type_table(dashboard, "Radio", "0,9", "0,1", 0, 1)
    dashboard.go("Explain")
    expect(dashboard.main.get_by_text("Not all the numbers of Alarm are entered")).to_be_visible()
    dashboard.go("Network")
    drawing.type_table(dashboard, "Alarm", 0.99, 0.01, 0.8, 0.2, 0.95, 0.05, 0.001, 0.999)
    expect(said(dashboard)).to_contain_text("4 nodes and 3 arcs, with all their numbers entered")
    dashboard.click_state("Alarm", "yes", KEY)

    drawing.refresh(dashboard)
    assert drawing.arcs(dashboard) == set(arcs)
    path = drawing.save(dashboard, tmp_path)
    expect(dashboard.sidebar).to_contain_text("Nothing unsaved")

    burgled = 0.01 * (0.02 * 0.99 + 0.98 * 0.95)
    posterior = burgled / (burgled + 0.99 * (0.02 * 0.8 + 0.98 * 0.001))
    saved = mi.load_workspace(path)
    assert mi.marginals(saved.network, saved.evidence)["Burglary"]["yes"] == pytest.approx(posterior)
    other = new_dashboard().open("network").upload(path.name, path.read_bytes())
    assert drawing.belief(other, "Burglary") == pytest.approx(posterior)
    assert other.card("Radio", KEY) == dashboard.card("Radio", KEY)
    other.click_card("Radio", key=KEY).click_state("Radio", "yes", KEY)
    assert drawing.belief(other, "Burglary") == pytest.approx(0.01 * 0.99 / (0.01 * 0.99 + 0.99 * 0.8))


def test_a_learned_table_shows_its_counts_until_it_is_edited(dashboard, tmp_path):
    fitted = mi.fit(ASIA, mi.sample(ASIA, 3000))
    mi.save_workspace(mi.Workspace(fitted), path := tmp_path / "fitted.mapind.json")
    dashboard.open("network").upload(path.name, path.read_bytes()).click_card("dysp", key=KEY)
    counts = dashboard.page.locator(".mi-sheet td.mi-row-count")
    expect(counts).to_have_text([f"{count:,.0f}" for count in fitted["dysp"].counts.flat])
    drawing.cells(dashboard).first.click()
    dashboard.page.keyboard.type("0.5\n0.5\n0.25\n0.75\n", delay=150)
    dashboard.settle()
    expect(counts).to_have_count(0)
    expect(dashboard.page.locator(".mi-sheet-note")).to_be_hidden()
    expect(drawing.cells(dashboard).nth(3)).to_have_value("0.75")


def test_a_cycle_is_refused_and_drawn(dashboard):
    dashboard.open("network").example("Chest")
    drawing.add_arc(dashboard, "either", "smoke")
    expect(dashboard.refusal).to_contain_text("cycle TB or cancer → Smoker → Lung cancer → TB or cancer")
    drawn = {(edge["source"], edge["target"]) for edge in drawing.edges(dashboard) if edge["colour"]}
    assert drawn == {("either", "smoke"), ("smoke", "lung"), ("lung", "either")}
    assert drawing.arcs(dashboard.press("Dismiss")) == set(ASIA.arcs)


def test_the_mouse_reverses_deletes_moves_and_undoes(dashboard):
    dashboard.open("network").example("Chest")
    before, home = drawing.belief(dashboard, "smoke"), dashboard.card("xray", KEY)["x"]
    drawing.click_arc(dashboard, "lung", "either")
    drawing.tool(dashboard, "Reverse")
    assert drawing.arcs(dashboard) - set(ASIA.arcs) == {("either", "lung"), ("tub", "lung"), ("smoke", "either")}
    expect(said(dashboard)).to_contain_text("Smoker → TB or cancer")
    assert drawing.belief(dashboard, "smoke") == pytest.approx(before)
    drawing.tool(dashboard, "Step back")
    drawing.click_arc(dashboard, "bronc", "dysp")
    drawing.tool(dashboard, "Delete")
    assert set(ASIA.arcs) - drawing.arcs(dashboard) == {("bronc", "dysp")}
    dashboard.click_card("xray", key=KEY).page.keyboard.press("Delete")
    assert "xray" not in drawing.nodes(dashboard.settle())
    dashboard.page.keyboard.press("Control+z")
    dashboard.page.keyboard.press("Control+z")
    assert drawing.arcs(dashboard.settle()) == set(ASIA.arcs)
    x, y = dashboard.card_point("xray", key=KEY)
    assert dashboard.drag((x, y), (x - 90, y)).card("xray", KEY)["x"] < home - 50
    drawing.tool(dashboard, "Auto-layout")
    assert dashboard.card("xray", KEY)["x"] == home


def test_a_half_typed_row_stays_as_typed_while_the_last_valid_network_is_used(dashboard):
    dashboard.open("network").example("Chest").press("Clear evidence")
    drawing.type_table(dashboard, "bronc", "0,70")
    for step in (lambda: None, lambda: dashboard.go("Explain").go("Network"), lambda: drawing.refresh(dashboard)):
        step()
        assert drawing.texts(dashboard) == ["0,70", "0.4", "0.3", "0.7"]
        expect(marked(dashboard)).to_have_count(1)
        expect(said(dashboard)).to_contain_text("The last valid network stays in use")
        assert drawing.belief(dashboard, "bronc") == pytest.approx(0.45)
    dashboard.press("Normalise")
    expect(marked(dashboard)).to_have_count(0)
    assert drawing.belief(dashboard, "bronc") == pytest.approx((7 / 11 + 0.3) / 2)


def test_a_cell_still_under_the_cursor_survives_a_refresh(dashboard):
    dashboard.open("network").example("Chest").click_card("tub", key=KEY)
    first = drawing.texts(dashboard)
    drawing.cells(dashboard).first.fill("0.")
    drawing.refresh(dashboard)
    assert drawing.texts(dashboard) == ["0.", *first[1:]]
    assert drawing.texts(dashboard.press("Discard marked rows")) == first


def test_forms_build_a_hybrid_network_whose_names_stay_text(dashboard, tmp_path):
    name, state = "![x](http://127.0.0.1:1/x) <b>", "<img src=x onerror=alert(1)>"
    page = drawing.start(dashboard).page
    page.get_by_role("tab", name="Nodes and arcs").click()
    for node, button in [("Pump", "Add discrete"), ("Flow", "Add continuous"), ("Gauge", "Add continuous")]:
        dashboard.settle().page.get_by_label("Name of the new node").fill(node)
        dashboard.press(button)
    for parent in ["Pump", "Flow"]:
        drawing.choose_ends(dashboard, parent, "Gauge").press("Add arc")
    page.get_by_role("tab", name="Node", exact=True).click()
    drawing.paste(dashboard.settle(), "1,5\t2\t0,5\r\n0\t0\t3\r\n")
    drawing.fill(dashboard, "Units", "l/s")
    dashboard.choose("edited", "Flow").press("Accept grey numbers")
    dashboard.choose("edited", "Pump").click_state("Pump", "yes", KEY)
    drawing.fill(dashboard, "Name", name)
    drawing.fill(dashboard, "State 1", state)
    drawing.fill(dashboard, "New state", "stuck")
    dashboard.press("Move state 3 up").press("Remove state 3")
    drawing.paste(dashboard, "0,25\t0,75")
    dashboard.choose("edited", "Gauge")
    expect(page.locator(".mi-sheet th")).to_have_text(
        [name, "intercept", "× Flow", "standard deviation", state, "stuck"]
    )

    saved = mi.load_workspace(drawing.save(dashboard, tmp_path))
    gauge = mi.marginals(saved.network, saved.evidence)["Gauge"]
    assert (saved.evidence, saved.network["Gauge"].units) == ({name: state}, "l/s")
    assert (gauge.mean, gauge.std**2) == pytest.approx((1.5, 2**2 + 0.5**2))
    assert saved.network[name].table.tolist() == [0.25, 0.75] and all(node.entered for node in saved.network)


def test_a_refused_name_is_put_back(dashboard):
    dashboard.open("network").example("Chest").click_card("tub", key=KEY)
    drawing.fill(dashboard, "Name", "lung")
    expect(dashboard.refusal).to_contain_text("already a node named 'lung'")
    expect(dashboard.page.get_by_label("Name", exact=True)).to_have_value("tub")


def test_export(dashboard, tmp_path):
    dashboard.open("network").example("Chest").page.get_by_role("tab", name="Save and export").click()
    button = dashboard.settle().page.get_by_role("button", name="Export")
    for title in ["GeNIe", "Hugin", "BIF"]:
        path = drawing.download(dashboard.choose("export-format", title), button, tmp_path)
        assert formats.opened(path.read_bytes(), path.name).workspace.network.checksum == ASIA.checksum
    expect(dashboard.choose("export-format", "Gaussian").main).to_contain_text("cannot hold discrete nodes")
    expect(button).to_be_disabled()


def test_on_a_projector_the_numbers_are_beside_the_canvas(new_dashboard):
    dashboard = new_dashboard(viewport={"width": 1024, "height": 768}).open("network")
    expect(drawing.cells(dashboard).last).to_be_in_viewport()
    expect(dashboard.canvas(KEY)).to_be_in_viewport(ratio=1)


def test_typing_ahead_of_the_server_loses_nothing(dashboard, tmp_path):
    dashboard.open("network").example("Chest").choose("hypothesis", "Lung cancer").click_card("lung", key=KEY)
    drawing.retype(drawing.box(dashboard, "Name"), "tumour\tA tumour\tcm")
    drawing.retype(drawing.box(dashboard, "State 1"), "present\n")
    drawing.retype(drawing.box(dashboard, "New state"), "small\nlarge\n")
    drawing.retype(drawing.cells(dashboard).first, "0,25\t0,75\t")
    after = drawing.stored(dashboard, tmp_path)
    node = after.network["tumour"]
    assert (node.label, node.units, node.states) == ("A tumour", "cm", ("present", "no", "small", "large"))
    assert node.table.tolist() == [[0.25, 0.75, 0, 0], [0.01, 0.99, 0, 0]] and not after.typed
    assert after.hypothesis == ("bronc", "tumour")
    expect(dashboard.page.locator(".st-key-refusal, .mi-refused > *")).to_have_count(0)

    drawing.retype(drawing.box(dashboard, "Name"), "tub\tLung\t")
    expect(dashboard.settle().page.locator(".mi-refused")).to_contain_text("already a node named 'tub'")
    expect(drawing.box(dashboard, "Name")).to_have_value("tumour")
    expect(dashboard.page.locator(".st-key-edited input")).to_have_value("Lung")
    expect(dashboard.sidebar.locator(".st-key-hypothesis")).to_contain_text("Lung")


def test_a_list_whose_text_changes_leaves_the_keyboard_where_it_is(dashboard, tmp_path):
    """The new label reaches the list of nodes in mid-word."""
    dashboard.open("network").choose("edited", "TB or cancer")
    drawing.retype(drawing.box(dashboard, "Label"), "Either")
    drawing.retype(drawing.box(dashboard, "New state"), "per")
    expect(dashboard.page.get_by_role("combobox", name="Node to edit")).to_have_value("Either")
    dashboard.settle().page.keyboard.type("haps\n")
    assert drawing.stored(dashboard, tmp_path).network["either"].states == ("yes", "no", "perhaps")
    drawing.box(dashboard, "Name").click()
    dashboard.page.locator(".st-key-edited").get_by_role("button", name="Open").click()
    expect(dashboard.page.get_by_role("combobox", name="Node to edit")).to_be_focused()


def test_a_double_click_acts_once_and_a_deletion_says_what_it_changed(dashboard, tmp_path):
    dashboard.open("network").example("Chest").click_card("smoke", key=KEY)
    before = drawing.stored(dashboard.click_state("smoke", "no", KEY), tmp_path)
    first, *others = before.evidence
    assert first != "smoke" and len(others) > 1
    drawing.double_click(dashboard, drawing.middle(dashboard.sidebar.get_by_role("button", name="Retract").first))
    drawing.double_click(dashboard, drawing.middle(dashboard.page.get_by_role("button", name="Delete node")))
    expect(said(dashboard)).to_contain_text(
        "Deleted Smoker. The tables of Lung cancer and Bronchitis now average over it. The finding for Smoker was"
    )
    drawing.double_click(dashboard, dashboard.card_point("either", "state", "yes", KEY))  # which only selects it
    drawing.double_click(dashboard, dashboard.card_point("either", "state", "no", KEY))
    expected = editing.apply(before.retract([first]), structure.remove_node, "smoke")
    assert drawing.stored(dashboard, tmp_path) == expected.observe({"either": "no"})
    drawing.double_click(dashboard, drawing.middle(dashboard.sidebar.get_by_role("button", name="Undo")))
    assert drawing.stored(dashboard, tmp_path) == before.retract([first])


@pytest.mark.parametrize("locale", ["en-US", "de-DE"])
def test_a_decimal_comma_is_read_in_any_locale(new_dashboard, tmp_path, locale):
    dashboard = new_dashboard(locale=locale).open("network").example("River")
    dashboard.click_card("probe", key=KEY).click_card("probe", "value", KEY).page.keyboard.type("2,5\n")
    drawing.retype(
        dashboard.settle().choose("evidence-node", "Sunshine").sidebar.get_by_role("textbox", name="Value"), "7.25\n"
    )
    evidence = drawing.stored(dashboard, tmp_path).evidence
    assert (evidence["probe"], evidence["sunshine"]) == (2.5, 7.25)


def test_a_double_click_takes_one_node_from_a_picker_and_tries_one_outcome(dashboard, tmp_path):
    dashboard.open().example("Chest").choose("hypothesis", "Lung cancer", "Tuberculosis")
    crosses = dashboard.page.locator(".st-key-hypothesis").get_by_role("button", name="Remove")
    drawing.double_click(dashboard, drawing.middle(crosses.nth(1)))
    expect(crosses).to_have_count(2)
    dashboard.page.keyboard.press("Tab")
    before = drawing.stored(dashboard.example("Chest").click_cell(["smoke", "xray"]), tmp_path)
    drawing.double_click(dashboard, drawing.middle(dashboard.page.get_by_role("button", name="Try this").first))
    assert drawing.stored(dashboard, tmp_path) == before.observe({"smoke": "no", "xray": "yes"})


def test_one_number_pasted_after_an_empty_cell_lands_in_its_own(dashboard):
    dashboard.open("network").example("Asia")
    dashboard.click_card("xray", key=KEY)
    drawing.paste(dashboard, "\r\n0.25\r\n")
    expect(drawing.cells(dashboard).nth(0)).to_have_value("")
    expect(drawing.cells(dashboard).nth(2)).to_have_value("0.25")


def test_the_zoom_stays_through_edits_and_pages_and_not_into_a_file_of_the_same_name_and_nodes(dashboard):
    def zoom():
        return dashboard.canvas().evaluate("(root) => root.canvas.network.getScale()")

    asia = mi.example_workspace("asia")
    dashboard.open().upload("one.json", saved.write(asia))
    fitted = zoom()
    dashboard.canvas().get_by_title("Zoom in").click()
    closer = zoom()
    assert closer > 1.2 * fitted
    dashboard.click_state("either", "no").go("Plan").go("Explain")
    assert zoom() == pytest.approx(closer)
    dashboard.upload("two.json", saved.write(asia))
    assert zoom() == pytest.approx(fitted, rel=0.1)
