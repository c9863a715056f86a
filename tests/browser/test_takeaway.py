"""Links and pictures, which leave the dashboard."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from mapind_core import example_workspace, save_workspace
from mapind_core.formats import saved
from mapind_core.network.edits.numbers import with_entry
from mapind_core.present import theme
from tests.browser.driver import serving

ODD = "<b>X</b> & <img src=x>"
DRAWING = {
    "svg",
    "title",
    "g",
    "defs",
    "clipPath",
    "linearGradient",
    "stop",
    "path",
    "rect",
    "polyline",
    "text",
    "tspan",
}
_IS_CLEAR = """(button) => {
  const figure = button.closest(".mi-saves"), beside = figure.querySelector(".mi-zoom") ?? figure.firstElementChild;
  return beside.getBoundingClientRect().right <= button.getBoundingClientRect().left;
}"""


def downloaded(page, title, kind):
    """By the keyboard alone."""
    page.get_by_label(f"Download as a picture: {title}").press("Enter")
    page.get_by_role("button", name=f"Download as {kind}: {title}").focus()
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename.endswith(f".{kind[-3:].lower()}")
    return download.value.path()


def picture(page, title):
    """The words and the shapes of a figure's SVG, which must be a plain drawing with its title and its network."""
    root = ElementTree.parse(downloaded(page, title, "SVG")).getroot()
    assert {shape.tag.rpartition("}")[2] for shape in root.iter()} <= DRAWING
    texts = root.findall(".//{*}text")
    words = " ".join("".join(text.itertext()) for text in texts)
    assert words.startswith(title) and "Network: Chest clinic." in words
    assert "#d5dce5" not in {text.get("fill") for text in texts}  # the dark theme's letters
    return words, root


def test_each_kind_of_figure_downloads_as_a_drawing_on_white(new_dashboard):
    asia = example_workspace("asia")
    nodes = [replace(node, label=ODD) if node.name == "smoke" else node for node in asia.network]
    odd = replace(asia, network=asia.network.replaced(nodes, name="Chest clinic\x01"))
    dashboard = new_dashboard(color_scheme="dark").open().upload("odd.json", saved.write(odd))
    page = dashboard.page

    for menu in page.locator(".mi-save > summary").all():  # Its button stands clear of its figure.
        assert menu.evaluate(_IS_CLEAR)

    plain = ElementTree.parse(downloaded(page, "The network", "Plain SVG")).getroot()
    words = " ".join(plain.itertext())
    assert "to be explained" in words and "Bronchitis" in words
    assert not any(said in words for said in ("The network", "Network:", "Each bar"))

    words, heatmap = picture(page, "What further observations could do to the answer")
    assert ODD in words and "93.5%" in words and "Cannot change it" in words
    cells = [box.get("fill") for box in heatmap.findall(".//{*}g/{*}rect") if 40 < float(box.get("height", 0)) < 100]
    cells = [fill for fill in cells if fill != "none"]  # The pair also has a rim.
    assert sorted(map(cells.count, set(cells))) == [1, 2]  # the pair, and each node alone
    assert "18.9%" in picture(page, "The answer and its runners-up")[0]
    words, graph = picture(page, "The network")
    assert "<b>X</b>" in words and "62.6%" in words

    image = Image.open(downloaded(page, "The network", "PNG"))
    assert image.size == (3 * int(graph.get("width")), 3 * int(graph.get("height")))
    assert image.getpixel((0, 0)) == (255, 255, 255, 255)
    header = (np.asarray(image)[..., :3] == list(bytes.fromhex(theme.BLUE[1:]))).all(axis=2)
    assert header.sum() > 9 * 164 * 38 / 2  # at least half of the hypothesis card's

    dashboard.open("taxonomy?method=arcs")
    assert "70%" in picture(page, "Which influences are strong?")[0].split()

    assert "right in" in picture(dashboard.go("Plan").page, "What to observe, and when to stop")[0]
    dashboard.go("Sensitivity").page.locator("button.mi-number").first.click()
    words, lines = picture(dashboard.settle().page, "The numbers that tip the answer soonest")
    assert "tips above 66%" in words and "Keep" not in words
    assert sum(len(line.get("points").split()) > 2 for line in lines.findall(".//{*}polyline")) == 2


def test_a_link_to_the_servers_file_is_copied_without_the_clipboard_api_and_opens_once(new_dashboard, tmp_path):
    asia = example_workspace("asia")
    save_workspace(replace(asia, network=with_entry(asia.network, "smoke", {}, "yes", 0.3)), tmp_path / "own.json")
    with serving(tmp_path, "own.json") as url:
        dashboard = new_dashboard(url)
        page, findings = dashboard.page, dashboard.sidebar.locator(".mi-finding .mi-text")
        page.add_init_script("delete Navigator.prototype.clipboard")  # as on plain http
        dashboard.open().click_state("xray", "yes").go("Plan")
        asked = findings.all_inner_texts()
        dashboard.press("Copy link")
        expect(page.locator(".mi-link")).to_contain_text("Copied.")
        page.keyboard.press("Escape")
        page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
        page.keyboard.press("ControlOrMeta+V")
        address = page.evaluate("document.activeElement.value")
        assert address.startswith(f"{url}/plan?link=")

        dashboard.settle().example("ALARM").open(address.removeprefix(f"{url}/"))
        expect(findings).to_have_text(asked)
        assert page.url == f"{url}/plan"
        dashboard.press("Undo")
        page.reload()
        expect(dashboard.sidebar).to_contain_text("ALARM")
        page.go_back()  # to the page from before the link, and not to the link
        expect(dashboard.sidebar).to_contain_text("ALARM")
        assert "link" not in page.url
