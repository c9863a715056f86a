"""The loader of the scripts, and the line between the components and Streamlit."""

import re
from graphlib import CycleError

import pytest

from mapind_core.base.assets import WEB
from mapind_core.present import web

SCRIPTS = sorted(path.relative_to(WEB).as_posix() for path in WEB.rglob("*.js"))
NEUTRAL = [script for script in SCRIPTS if not script.startswith("streamlit/")]
# Its name or folder, what it gives a component, the acknowledgements, and its selectors.
STREAMLIT = re.compile(r"[Ss]treamlit|setStateValue|setTriggerValue|\.done\b|data-testid|st-key-|\.st[A-Z]")


def modules(entry, folder=WEB):
    """The modules that an entry brings, in the order in which they run."""
    return re.findall(r'^\$modules\["(.+)"\] = ', web.linked(entry, folder), re.MULTILINE)


@pytest.mark.parametrize("script", NEUTRAL)
def test_only_one_folder_knows_streamlit(script):
    assert set(modules(script)) <= set(NEUTRAL)
    assert not STREAMLIT.findall((WEB / script).read_text("utf-8"))


def test_every_script_is_used_and_can_stand_inside_a_page():
    entries = "streamlit/library.js", "streamlit/stub.js", "report/report.js", "live/host.js", "live/worker.js"
    assert {module for entry in entries for module in modules(entry)} == set(SCRIPTS)
    assert not [entry for entry in entries if re.search("</?script|<!--", web.linked(entry), re.IGNORECASE)]


def test_a_module_runs_once_and_after_what_it_imports(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "a.js").write_text('import { b } from "./inner/b.js";\nimport { c } from "./c.js";\n')
    (tmp_path / "inner/b.js").write_text('import { c } from "../c.js";\nexport const b = c;\n')
    (tmp_path / "c.js").write_text("export const c = 1;\n")
    (tmp_path / "unused.js").write_text("export const d = 1;\n")
    assert modules("a.js", tmp_path) == ["c.js", "inner/b.js", "a.js"]


@pytest.mark.parametrize(
    "line",
    [
        "export default 1;",
        "export let n = 1;",
        "export { n };",
        'import * as b from "./b.js";',
        'import { b } from "b";',
    ],
)
def test_syntax_that_cannot_be_linked_is_refused(tmp_path, line):
    (tmp_path / "a.js").write_text(line)
    with pytest.raises(ValueError, match=f"a.js .* {re.escape(line)}"):
        web.linked("a.js", tmp_path)


def test_a_circle_of_imports_is_refused(tmp_path):
    (tmp_path / "a.js").write_text('import { b } from "./b.js";\nexport const a = 1;\n')
    (tmp_path / "b.js").write_text('import { a } from "./a.js";\nexport const b = 1;\n')
    with pytest.raises(CycleError):
        web.linked("a.js", tmp_path)
