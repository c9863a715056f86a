"""What a live file holds is read from the file itself, with all that it embeds unpacked."""

import base64
import gzip
import json
import pickle
import re
from dataclasses import replace

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.base.errors import TooLarge
from mapind_core.cli import main
from mapind_core.live import packing, sharing
from mapind_core.live.reader import Reader
from mapind_core.live.worker import READER
from mapind_core.screens import cards
from mapind_core.session.named_cases import new_case, save_case, with_report_text
from tests.reading import texts


def unpacked(path):
    """Return the file's workspace, and all of its bytes with those of its packs."""
    html = path.read_bytes()
    packs = [gzip.decompress(base64.b64decode(text)) for text in re.findall(rb"H4sI[A-Za-z0-9+/=]{1000,}", html)]
    sizes, _, contents = packs[-1].partition(b"\0")
    return pickle.loads(contents[-dict(json.loads(sizes))[READER] :]).args[0], b"".join([html, *packs])


@pytest.fixture
def clinic():
    """Two patients, of whom the second is open. Each private word ends in "zq"."""
    first = mi.Workspace(mi.example("asia"), {"xray": "yes"}, ("lung",)).intervene({"smoke": "no"})
    first = with_report_text(save_case(replace(first, tests_done=("xray",)), "Annzq"), "Ann-titlezq", "Ann-noteszq")
    second = save_case(new_case(first).observe({"dysp": "yes"}), "Bobzq")
    return replace(with_report_text(second, "Bob-titlezq", "Bob-noteszq"), typed={"smoke": {0: ("typedzq", "")}})


@pytest.fixture
def no_download(monkeypatch):
    monkeypatch.setattr(sharing, "fetching", lambda folder: pytest.fail("It went on to the download."))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "Annzq Ann-titlezq Ann-noteszq Bobzq Bob-titlezq Bob-noteszq"),
        (["--leave-out", "cases"], ""),
        (["--leave-out", "notes"], "Annzq Bobzq"),
        (["--named-case", "Annzq", "--title", "Newzq"], "Annzq Ann-titlezq Ann-noteszq Newzq"),
    ],
)
def test_what_is_left_out_is_nowhere_in_the_file(runtime, clinic, tmp_path, capsys, options, words):
    mi.save_workspace(clinic, tmp_path / "pathzq.json")
    main(["share", str(tmp_path / "pathzq.json"), "--output", str(tmp_path / "out.html"), *options])
    held, everything = unpacked(tmp_path / "out.html")
    found = re.findall(
        rb"(?:(?:Ann|Bob)(?:-title|-notes)?|New|typed|path)zq", re.sub(rb"[\w+/]{200,}", b"", everything)
    )
    assert set(map(bytes.decode, found)) == set(words.split())
    assert held.evidence == {"dysp": "yes"}
    assert list(held.case_interventions) == list(held.case_tests) == ["Annzq"] * ("Annzq" in words)
    said = capsys.readouterr().err
    assert "whole model" in said and ("'Annzq'" in said) == ("Annzq" in words)
    assert ("also the ones of 'Bobzq'" in said) == ("Bobzq" not in words)


def test_notes_that_began_as_a_case_s_go_with_it(clinic):
    amended = with_report_text(clinic.observe({"asia": "yes"}), "Bob-titlezq", "Bob-noteszq, and has travelled")
    assert not any(sharing.shared(amended, ["cases"]).settings.report_text)
    own = with_report_text(new_case(clinic), "For the board", "Try it.")
    assert sharing.shared(own, ["cases"]).settings.report_text == ("For the board", "Try it.")


def test_a_learned_network_tells_only_what_its_author_lets_it(runtime, tmp_path, capsys):
    rows = mi.sample(mi.example("asia"), 200, ["smoke", "bronc"])
    rows.assign(columnzq=[f"p{row}" for row in range(200)]).to_csv(tmp_path / "tablezq.csv", index=False)
    with pytest.warns(UserWarning, match="left out"):
        network = mi.learn(tmp_path / "tablezq.csv", kinds={"columnzq": "left out"})
    answer = mi.explain(network, {}, ["bronc"])
    kept = sharing.shared(sharing.workspace_of(answer.question)).network
    assert "columnzq" in repr(network.origin) and "columnzq" not in repr(kept.origin)
    assert kept.counted and kept.origin.table == "tablezq.csv"
    mi.share(answer, tmp_path / "out.html", leave_out="counts")
    held, everything = unpacked(tmp_path / "out.html")
    assert b"tablezq" not in everything and b"columnzq" not in everything and not held.network.counted
    assert held.network.origin.search  # The reader is still warned that learned arcs need not be causal.
    assert "no counts" in capsys.readouterr().err


def test_an_answer_keeps_its_question(monkeypatch, tmp_path):
    monkeypatch.setattr(sharing, "sharing", lambda held, folder: iter([pickle.dumps(held)]))
    asia, path = mi.example("asia"), tmp_path / "out.html"
    answer = mi.explain(asia, {"dysp": "yes"}, ["lung"], stakes={"lung": {"yes": 9}}, do={"bronc": "no"})
    mi.share(answer, path, "Title", "Notes", ["xray"], costs={"xray": 4}, wrong=100)
    held = pickle.loads(path.read_bytes())
    assert held.key(without=["unobservable"]) == answer.question.key(without=["unobservable"])
    assert (held.candidates, held.costs, held.settings.wrong) == (("xray",), {"xray": 4}, 100)
    assert held.settings.report_text == ("Title", "Notes") and "dysp" not in held.unobservable
    assert all(node.position for node in held.network)
    decision = mi.decide(asia, {"asia": "yes"}, choices=["smoke"], goal={"dysp": {"no": 1}})
    mi.share(decision, path)
    assert pickle.loads(path.read_bytes()).key() == decision.question.key()


def test_the_reader_goes_on_from_the_graph_that_the_author_s_screen_shows():
    author = Reader(mi.example_workspace("child"))
    shown, pickled = author.screen().parts["graph"], packing.pickled(author)
    assert pickle.loads(pickled)().screen().parts["graph"]["view"] == shown["view"]  # which keeps the zoom
    reader = pickle.loads(pickled)()
    reader.take({"kind": "scope", "part": "graph", "scope": "all"})
    assert (shown["scope"], reader.screen().parts["graph"]["scope"]) == ("near", "all")


def test_a_choice_may_be_left_to_the_reader(runtime, tmp_path):
    mi.share(mi.Workspace(mi.example("frost"), {}, ("buds",)), tmp_path / "out.html")
    reader = Reader(unpacked(tmp_path / "out.html")[0])
    glance, _, rest = reader.screen().markup.partition("<aside")
    assert "Make one choice first" in glance and 'aria-live="polite"' in rest
    reader.take({"kind": "observe", "node": "protect", "state": reader.authors.network["protect"].states[0]})
    assert "Make one choice first" not in reader.screen().markup


def test_a_case_s_findings_lead_the_form_and_its_words_outlast_them(clinic):
    reader = Reader(clinic)

    def lists():
        return re.findall(r'<select aria-label="(.*?)"', reader.screen().markup)[1:]

    assert (before := lists())[0] == "Short of breath"
    reader.take({"kind": "clear"})
    reader.take({"kind": "observe", "node": "tub", "state": "yes"})
    assert lists() == before
    assert "Bob-noteszq" in reader.screen().markup and "have been changed" in reader.screen().markup
    reader.take({"kind": "case", "name": "Annzq"})
    assert lists()[:2] == ["Abnormal X-ray", "Smoker"]


def test_the_author_s_words_never_become_a_case_with_the_reader_s_findings(clinic):
    reader = Reader(with_report_text(new_case(clinic).observe({"asia": "yes"}), "A traveller", "Is low risk."))
    reader.take({"kind": "observe", "node": "xray", "state": "yes"})
    for name in "Annzq", "A traveller":
        reader.take({"kind": "case", "name": name})
    assert reader.session.workspace.given == {"asia": "yes"} and "Is low risk." in reader.screen().markup


def wide(parents):
    roots = [mi.DiscreteNode(f"r{i}", ("a", "b"), (), [0.5, 0.5]) for i in range(parents)]
    table = np.random.default_rng(0).dirichlet([1, 1, 1], size=[2] * parents)
    child = mi.DiscreteNode("child", ("a", "b", "c"), tuple(root.name for root in roots), table)
    return mi.Workspace(mi.Network([*roots, child]), {}, ("child",))


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (lambda: mi.example_workspace("river"), {}, "continuous.*SciPy.*report"),
        (lambda: wide(19), {}, "past its 20 MB"),
        (lambda: wide(20), {}, "at most 2,000,000"),
        (lambda: mi.Workspace(mi.example("asia")), {}, "hypothesis"),
        (lambda: mi.example("asia"), {}, "an answer or a Workspace"),
        (lambda: mi.example_workspace("asia"), {"leave_out": "case"}, "not 'case'"),
        (lambda: mi.example_workspace("asia"), {"named_cases": "Ann"}, "No case 'Ann'"),
    ],
)
def test_a_refusal_comes_before_the_download_and_keeps_the_old_file(no_download, tmp_path, source, options, cause):
    (path := tmp_path / "out.html").write_text("old")
    with pytest.raises(mi.MapindError, match=cause):
        mi.share(source(), path, **options)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("output", "cause"), [("asia.bif", "replace an input"), ("other.bif", "end in .html"), ("no/a.html", "no such")]
)
def test_a_bad_output_is_refused(no_download, tmp_path, capsys, output, cause):
    mi.save(mi.example("asia"), tmp_path / "asia.bif")
    with pytest.raises(SystemExit):
        main(["share", str(tmp_path / "asia.bif"), "-H", "lung", "--output", str(tmp_path / output)])
    assert cause in capsys.readouterr().err


def test_the_file_s_own_title_stays_in_sight_when_a_case_is_opened():
    asia = mi.example_workspace("asia")
    reader = Reader(with_report_text(replace(asia, cases={"Smoker": {"smoke": "yes"}}), "Chest clinic rounds", ""))
    reader.take({"kind": "case", "name": "Smoker"})
    assert texts(reader.screen().markup, "header > .mi-kicker, h1") == ["Chest clinic rounds", "Smoker"]


def test_a_refusal_that_comes_while_drawing_is_said_and_can_be_undone(monkeypatch):
    def refuse(*_):
        raise TooLarge("That needs too large a table.")

    reader = Reader(mi.example_workspace("car"))
    before = texts(reader.screen().markup, ".mi-glance")
    reader.take({"kind": "observe", "node": "radio", "state": "silent"})
    with monkeypatch.context() as patch:
        patch.setattr(cards, "verdict", refuse)
        refused = reader.screen()
    assert texts(refused.markup, "main") == ["That needs too large a table."] and not refused.working
    assert "Undo" in texts(refused.markup, "nav button:not([disabled])")
    reader.take({"kind": "undo"})
    assert texts(reader.screen().markup, ".mi-glance") == before
