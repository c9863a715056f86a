"""The loader of the ES modules in `assets/web/`, for the dashboard and for the files that open offline.

A browser fetches each import by its address. A page that is one file has no addresses to give, and its policy admits a
script only by the hash of its text. So the modules are linked into one text, in which each keeps a scope of its own.
They may use two forms of the syntax, and may not import each other in a circle:

    import { name, other as alias } from "./relative/path.js";
    export function name ...          or `export const`, `export class`, `export async function`
"""

import base64
import hashlib
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import find_spec
from pathlib import Path

from mapind_core.base.assets import WEB

_IMPORT = re.compile(r'^import \{([^}]*)\} from "(\.\.?/[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|class|function|async function) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


# The style sheets that a screen needs, in whichever host.
STYLES = (
    *("page.css", "screen.css", "marks.css", "outcomes.css", "heatmap.css"),
    *("canvas/canvas.css", "plan/tree.css", "pictures/pictures.css"),
)


@dataclass(frozen=True)
class _Module:
    imports: frozenset[str]  # the paths of other modules
    definition: str  # a statement that runs the module and keeps its exports in `$modules`


@cache
def linked(entry: str, folder: Path = WEB) -> str:
    """Return a JavaScript expression that runs a module after its imports, and whose value is its exports."""
    modules: dict[str, _Module] = {}
    wanted = [entry]
    while wanted:
        path = wanted.pop()
        if path not in modules:
            modules[path] = _read(path, folder)
            wanted.extend(modules[path].imports)
    # Sorting gives every process the same text, and so the same hash.
    order = TopologicalSorter({path: sorted(modules[path].imports) for path in sorted(modules)}).static_order()
    definitions = "".join(modules[path].definition for path in order)
    return f'(() => {{\n"use strict";\nconst $modules = {{}};\n{definitions}return $modules["{entry}"];\n}})()'


def vis_network() -> str:
    """Return the build of vis-network that pyvis ships. It defines the global `vis`, which the canvas needs."""
    pyvis = find_spec("pyvis")  # found and not imported, since importing it starts IPython
    assert pyvis and pyvis.origin
    return (Path(pyvis.origin).parent / "lib" / "vis-9.1.2" / "vis-network.min.js").read_text("utf-8")


def styles(*names: str) -> str:
    """Return these style sheets of `assets/web/` as one."""
    return "".join((WEB / name).read_text("utf-8") for name in names)


def hash_sources(scripts: Iterable[str]) -> str:
    """Return the words by which a content security policy admits these scripts."""
    # A browser reads every line ending as \n before it checks a hash, so these survive being saved on Windows.
    digests = (hashlib.sha256(script.replace("\r\n", "\n").encode()).digest() for script in scripts)
    return " ".join(f"'sha256-{base64.b64encode(digest).decode()}'" for digest in digests)


def _read(path: str, folder: Path) -> _Module:
    source = (folder / path).read_text("utf-8")
    imports = set()

    def binding(statement: re.Match[str]) -> str:
        names, relative = statement.groups()
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
        imports.add(imported)
        return f'const {{{names.replace(" as ", ": ")}}} = $modules["{imported}"];'

    body = _EXPORT.sub("", _IMPORT.sub(binding, source))
    if other := _OTHER_FORM.search(body):
        raise ValueError(f"{path} has a form of import or export that cannot be linked: {other.group()}")
    exports = ", ".join(_EXPORT.findall(source))
    return _Module(frozenset(imports), f'$modules["{path}"] = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();\n')
