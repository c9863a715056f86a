"""What the live file's worker is given: its script, and packs of files, each as text that is safe inside HTML."""

import base64
import gzip
import json
import pickle
import re
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from mapind_core.formats import saved
from mapind_core.live.pins import ABI_VERSION
from mapind_core.live.reader import Reader
from mapind_core.live.runtime import Runtime
from mapind_core.live.worker import READER
from mapind_core.present import web

_UNUSED = re.compile(r"(^|/)(_app|tests|f2py)/|-linux-")  # the dashboard, tests, and code for other machines
_EXPORTS = re.compile(r"export ?(?:default (\w+)|\{(\w+) as loadPyodide\b[^}]*\});")


def packed(files: Mapping[str, bytes]) -> str:
    """Return a list of the files' names and sizes, a zero byte and their contents, in gzip and then in base 64.

    A browser undoes this several times as fast as Python could open a zip file there.
    """
    sizes = json.dumps([(name, len(content)) for name, content in files.items()])
    whole = b"".join([sizes.encode(), b"\0", *files.values()])
    return base64.b64encode(gzip.compress(whole, compresslevel=6, mtime=0)).decode()


def worker_script(runtime: Runtime) -> str:
    """Return the worker in base 64. Pyodide's modules are linked into it, so the policy need admit no import."""
    modules = (runtime.pyodide[name].read_text("utf-8") for name in ("pyodide.mjs", "pyodide.asm.mjs"))
    values = ["(() => {\n" + _EXPORTS.sub(r"return \1\2;", module) + "\n})()" for module in modules]
    # Without a name of its own, the script's whole address would stand in every line of a stack trace.
    script = f"{web.linked('live/worker.js')}.serve({', '.join(values)}, '{ABI_VERSION}');\n//# sourceURL=worker.js"
    return base64.b64encode(script.encode()).decode()


@cache
def runtime_packs(runtime: Runtime) -> tuple[str, str]:
    """Return the pack of Python itself, and that of the libraries."""
    own = {name: runtime.pyodide[name].read_bytes() for name in ("pyodide.asm.wasm", "python_stdlib.zip")}
    libraries: dict[str, bytes] = {}
    for path in runtime.wheels.values():
        with zipfile.ZipFile(path) as wheel:
            libraries |= {name: wheel.read(name) for name in wheel.namelist() if _is_needed(name)}
    return packed(own), packed(libraries)


def own_pack(reader: bytes, libraries: Mapping[str, bytes] | None = None) -> str:
    """Return the pack of this package's source, of other libraries, and of a pickled call that makes a reader."""
    package = Path(__file__).parents[1]
    paths = {path.relative_to(package.parent).as_posix(): path for path in sorted(package.rglob("*.py"))}
    source = {name: path.read_bytes() for name, path in paths.items() if _is_needed(name)}
    return packed({**source, **(libraries or {}), READER: reader})


def pickled(reader: Reader) -> bytes:
    """Return the call that makes this reader again, for this very code to load.

    To open a saved file there would need pydantic, which is slow to start. The workspace goes through one here, so
    that it holds nothing that a saved file would not.
    """
    text = saved.write(reader.authors)
    # As another opening, it would be drawn afresh, and lose the first action on the author's graph.
    workspace = replace(saved.read(json.loads(text), text), opening=reader.authors.opening)
    return pickle.dumps(partial(Reader, workspace, reader.memory), protocol=5)


def _is_needed(name: str) -> bool:
    return name.endswith((".py", ".so")) and not _UNUSED.search(name)
