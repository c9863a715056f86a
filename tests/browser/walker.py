"""A user who acts on the dashboard, beside a model that does the same to `Workspace` values.

A step is a function of the `Walker`. It acts in the browser, and tells the model what that should do:

    def clear_evidence(walker):
        if walker.now.evidence:
            walker.button("Clear evidence").click()
            walker.did(named_cases.new_case)

Put it in `TYPING` or `OTHERS`, and every walk takes it.
"""

from dataclasses import replace
from difflib import unified_diff

from playwright.sync_api import expect

import mapind_core as mi
from mapind_core.formats import saved
from mapind_core.present.network.layout import arranged
from mapind_core.session import costs, goals, named_cases, plan_steps, results, stakes
from mapind_core.session.history import History
from mapind_core.session.workspace import Workspace
from tests.browser import drawing

PAGES = ["Explain", "Subsets", "Plan", "Network", "Cases"]
BOXES = {"Plan": ["Costs"], "Cases": ["Options"]}  # that float over a page, besides the sidebar's


def patients(example, names):
    """An example with two named cases, each with a title and notes. The second is open."""
    workspace = mi.example_workspace(example)
    workspace = replace(workspace, network=arranged(workspace.network))
    for name, findings in zip(names, ({}, workspace.evidence), strict=True):
        workspace = named_cases.save_case(named_cases.unnamed_case(workspace, findings), name)
        workspace = named_cases.with_report_text(workspace, f"Title of {name}", f"Notes on {name}")
    return workspace


def files():
    """Two share a network and the names of their cases, and the third shares nothing."""
    first = patients("asia", ["Ada", "Ben"])
    second = named_cases.with_report_text(costs.with_cost(first, first.candidates[0], 7), "Another Ben", "")
    return [first, second, patients("pump", ["Cleo", "Dev"])]


class Walker:
    """A patient one waits for the page after every step. A hurried one goes on at once from text that it has typed."""

    def __init__(self, dashboard, folder, rng, hurried):
        self.dashboard, self.folder, self.rng, self.hurried = dashboard, folder, rng, hurried
        self.page, self.title = dashboard.page, "Explain"
        self.files = files()
        self.history = History(self.files[0])
        dashboard.open().upload("start.json", saved.write(self.now))
        dashboard.sidebar.get_by_text("Named cases").click()
        dashboard.settle()

    @property
    def now(self):
        return self.history.present

    def did(self, change, *arguments):
        self.history = self.history.do(change(self.now, *arguments))

    def take(self, step):
        """Take a step. One that has typed returns the box, and a hurried walker does not wait after it."""
        print(self.title, step.__name__)  # shown on a failure
        if step(self) is None or not self.hurried:
            self.dashboard.settle()

    def check(self):
        """Save the work, and compare the file with the model's."""
        found = mi.load_workspace(drawing.save(self.dashboard, self.folder))
        difference = "\n".join(unified_diff(*(saved.write(each).splitlines() for each in (self.now, found))))
        assert not difference, difference

    def any_of(self, options):
        return list(options)[self.rng.integers(len(options))]

    def words(self):
        return f"words {self.rng.integers(1000)}"

    def button(self, name):
        return self.page.get_by_role("button", name=name).filter(visible=True).first

    def go(self, title):
        if title != self.title:
            self.dashboard.go(title)
            self.title = title

    def open(self, name):
        """Open a box that floats over the page, once the page shows all that was done before."""
        self.dashboard.settle().press(name)

    def close(self):
        """Close the floating box by the keyboard, or by a click beside it."""
        if self.rng.random() < 0.5:
            self.page.keyboard.press("Escape")
        else:
            self.dashboard.sidebar.locator(".mi-name").click()
        expect(self.page.get_by_test_id("stPopoverBody")).to_have_count(0)

    def unfold(self, name):
        box = self.dashboard.sidebar.locator("details").filter(has_text=name).first
        if box.get_attribute("open") is None:
            box.locator("summary").first.click()
            self.dashboard.settle()

    def type(self, label, text):
        """Type over a box's text, and press no Enter."""
        box = self.page.get_by_role("textbox", name=label).filter(visible=True).first
        drawing.retype(box, text)
        return box


def write_report(walker):
    walker.open("Report")
    title, notes = walker.now.settings.report_text
    expect(walker.page.get_by_label("Title", exact=True)).to_have_value(title)
    expect(walker.page.get_by_label("Notes", exact=True)).to_have_value(notes)
    box = walker.type("Title", title := walker.words())
    walker.did(named_cases.with_report_text, title, notes)
    if walker.rng.random() < 0.5:
        walker.type("Notes", notes := walker.words())
        walker.did(named_cases.with_report_text, title, notes)
    walker.close()
    return box


def type_costs(walker):
    walker.go("Plan")
    walker.open("Costs")
    expect(walker.page.get_by_label("A wrong")).to_have_value(f"{walker.now.settings.wrong:g}")
    cost, test = int(walker.rng.integers(2, 1000)), walker.any_of(walker.now.candidates)
    match walker.any_of(["wrong", "one", "all"]):
        case "wrong":
            box = walker.type("A wrong", str(cost))
            walker.did(costs.with_wrong, cost)
        case "one":
            walker.dashboard.choose("cost-node", walker.now.network.title(test))
            box = walker.type("Its cost", str(cost))
            walker.did(costs.with_cost, test, cost)
        case "all":
            box = walker.type("All the costs", f"{test};{cost}")
            walker.did(lambda now: costs.with_lines(now, f"{test};{cost}").workspace)
    walker.close()
    return box


def type_credit(walker):
    """The keyboard stays in the box, so it is the next step that leaves it."""
    walker.go("Network")
    walker.page.get_by_role("tab", name="Save and export").click()
    walker.dashboard.settle()
    box = walker.type("Credit", credit := walker.words())
    walker.did(lambda now: replace(now, network=now.network.replaced(None, credit=credit)))
    return box


def type_stake(walker):
    """The keyboard stays in the box, so it is the next step that leaves it."""
    walker.unfold("Stakes")
    name, weight = walker.now.hypothesis[0], int(walker.rng.integers(2, 1000))
    walker.dashboard.sidebar.locator(".mi-name").click()  # This ends any typing, which may change what the box shows.
    if len(walker.now.hypothesis) > 1:
        walker.dashboard.settle().choose("stakes-node", walker.now.network.title(name))
    walker.dashboard.settle()
    box = walker.type("Stake 1", str(weight))
    walker.did(stakes.with_weight, name, walker.now.network.discrete(name).states[0], weight)
    return box


def look_into_a_box(walker):
    name = walker.any_of(["Report", "Copy link", "File", *BOXES.get(walker.title, [])])
    if name == "Options":
        walker.page.get_by_role("radio", name="A table of cases").click()
    walker.open(name)
    walker.close()


def fold_or_unfold(walker):
    expanders = walker.page.locator(".stExpander summary").filter(visible=True)
    walker.any_of(expanders.all()).click()


def switch_case(walker):
    name = walker.any_of([name for name in walker.now.cases if name != walker.now.open_case])
    walker.unfold("Named cases")
    cases = walker.page.locator(".st-key-named-case input")
    cases.click()
    walker.dashboard.settle()
    cases.scroll_into_view_if_needed()  # New stakes may have pushed it down, and scrolling later would close it.
    walker.dashboard.settle().choose("named-case", name)
    walker.did(named_cases.switch_case, name)


def clear_evidence(walker):
    if walker.now.given:
        walker.button("Clear evidence").click()
        walker.did(named_cases.new_case)


def add_to_hypothesis(walker):
    now, is_discrete = walker.now, walker.now.network.is_discrete
    alike = [name for name in now.network.nodes if is_discrete(name) == is_discrete(now.hypothesis[0])]
    seen = {name for findings in (now.given, *now.cases.values()) for name in findings}
    if free := [name for name in alike if name not in {*seen, *now.hypothesis, *now.candidates}]:
        walker.dashboard.choose("hypothesis", now.network.title(name := walker.any_of(free)))
        walker.did(Workspace.with_hypothesis, [*now.hypothesis, name])


def set_most_tests(walker):
    walker.go("Plan")
    count = walker.any_of([count for count in (1, 2, 3) if count != walker.now.settings.max_tests])
    walker.page.get_by_role("group", name="Most tests").get_by_text(str(count)).click()
    walker.did(costs.with_max_tests, count)


def enter_in_sidebar(dashboard, network, name, state):
    dashboard.choose("evidence-node", network.title(name))
    dashboard.settle().choose(f"evidence-of-{name}", network.state_title(name, state))


def do_the_first_test(walker):
    walker.go("Plan")
    walker.dashboard.settle()
    now = walker.now
    first = results.explanation(now).plan(**now.plan_terms).first
    if first.test in now.network.sizes:
        enter_in_sidebar(walker.dashboard, now.network, first.test, state := walker.any_of(first.branches))
        walker.did(plan_steps.follow, {first.test: state})


def set_a_node(walker):
    now = walker.now
    if free := [name for name in now.candidates if name in now.network.sizes][1:]:
        name = walker.any_of(free)
        walker.dashboard.choose("evidence-node", now.network.title(name))
        walker.dashboard.sidebar.get_by_text("Set it by intervention").click()
        state = now.network.discrete(name).states[0]
        walker.dashboard.settle().choose(f"evidence-of-{name}", now.network.state_title(name, state))
        walker.did(Workspace.intervene, {name: state})


def type_a_worth_and_go_back(walker):
    """The box is left by the click that takes it off the page."""
    network, sidebar = walker.now.network, walker.dashboard.sidebar
    name, worth = walker.now.hypothesis[0], int(walker.rng.integers(2, 1000))
    sidebar.get_by_text("What should we do?").click()
    walker.did(Workspace.with_deciding, True)
    walker.dashboard.settle().choose("goal-node", network.title(name))
    sidebar.get_by_text("Give each state a worth").click()
    walker.dashboard.settle()
    walker.type("Worth 1", str(worth))
    walker.did(goals.with_worth, name, network.discrete(name).states[0], worth)
    walker.button("Done").click()
    sidebar.get_by_text("What explains this?").click()
    walker.did(Workspace.with_deciding, False)


def change_page(walker):
    walker.go(walker.any_of([title for title in PAGES if title != walker.title]))


def undo(walker):
    if walker.history.past and not walker.history.undo().present.deciding:  # The other steps need a hypothesis.
        walker.button("Undo").click()
        walker.history = walker.history.undo()


def undo_and_redo(walker):
    if walker.history.past:
        walker.button("Undo").click()
        walker.history = walker.history.undo()
        walker.button("Redo").click()  # which waits until the button can be pressed
        walker.history = walker.history.redo()


def open_file(walker):
    workspace = walker.any_of(walker.files)
    walker.dashboard.upload("other.json", saved.write(workspace))
    walker.did(lambda _: workspace)


def refresh(walker):
    walker.dashboard.sidebar.locator(".mi-name").click()
    drawing.refresh(walker.dashboard.settle())


def save(walker):
    walker.check()


TYPING = [write_report, type_costs, type_credit, type_stake]
OTHERS = [look_into_a_box, fold_or_unfold, switch_case, clear_evidence, add_to_hypothesis, set_most_tests]
OTHERS += [do_the_first_test, set_a_node, type_a_worth_and_go_back]
OTHERS += [change_page, undo, undo_and_redo, open_file, refresh, save]
