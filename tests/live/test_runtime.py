"""Downloads are made from a folder of small wheels and from a server on loopback, with the pins set to match."""

import hashlib
import io
import os
import socket
import sys
import tarfile
import tempfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

from mapind_core import MapindError
from mapind_core.base.work import Pause, finish
from mapind_core.live import runtime as module
from mapind_core.live.runtime import fetching

FILES = {"pyodide.mjs": b"export {}", "pyodide.asm.wasm": b"\0asm"}
WHEEL = "tiny-1.0-py3-none-any.whl"


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def source(tmp_path, monkeypatch):
    """The folder that is served. There is no npm, and no scratch file may outlive the test."""
    served, scratch = tmp_path / "served", tmp_path / "scratch"
    served.mkdir(), scratch.mkdir()
    for name, data in FILES.items():
        (served / name).write_bytes(data)
    monkeypatch.setattr(module, "PYODIDE", {name: sha256(data) for name, data in FILES.items()})
    monkeypatch.setattr(module, "WHEELS", {})
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    for name, value in {"PATH": served, "PIP_NO_INDEX": 1, "PIP_FIND_LINKS": served, "no_proxy": "*"}.items():
        monkeypatch.setenv(name, str(value))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(module, "CDN", f"http://127.0.0.1:{server.server_port}/")
        yield served
        server.shutdown()
    assert not list(scratch.iterdir())


def test_a_filled_folder_needs_no_network_and_a_damaged_file_is_fetched_again(source, tmp_path, monkeypatch):
    with zipfile.ZipFile(source / WHEEL, "w") as wheel:
        wheel.writestr("tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n")
        wheel.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    monkeypatch.setattr(module, "WHEELS", {WHEEL: sha256((source / WHEEL).read_bytes())})
    *pauses, runtime = fetching(tmp_path / "filled")
    assert files_in(runtime.folder) == files_in(source)
    assert sorted({pause.progress for pause in pauses}) == [0, 1 / 3, 2 / 3]
    runtime.pyodide["pyodide.mjs"].write_bytes(b"export []")
    assert files_in(finish(fetching(tmp_path / "filled")).folder) == files_in(source)
    monkeypatch.setenv("MAPIND_RUNTIME", str((tmp_path / "filled").rename(tmp_path / "copied")))
    assert [step.folder.parent for step in fetching()] == [tmp_path / "copied"]


@pytest.mark.parametrize(("data", "cause"), [(b"\0as", "pyodide.asm.wasm arrived damaged"), (None, "404")])
def test_a_bad_download_says_why_and_leaves_nothing(source, tmp_path, data, cause):
    path = source / "pyodide.asm.wasm"
    path.unlink() if data is None else path.write_bytes(data)
    with pytest.raises(MapindError, match=f"{cause}.*MAPIND_RUNTIME"):
        finish(fetching(tmp_path / "cache"))
    assert not (tmp_path / "cache").exists()


@pytest.mark.skipif(os.name == "nt", reason="The stand-in for npm is a script with a #! line.")
@pytest.mark.parametrize("cut", [None, 40])
def test_npm_is_used_where_there_is_one(source, tmp_path, cut):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name in FILES:
            archive.add(source / name, f"package/{name}")
            (source / name).unlink()
    (source / "npm").write_text(f"#!{sys.executable}\nopen('pyodide.tgz', 'wb').write({packed.getvalue()[:cut]!r})")
    (source / "npm").chmod(0o755)
    if cut is None:
        assert files_in(finish(fetching(tmp_path / "cache")).folder) == FILES
    else:
        with pytest.raises(MapindError, match="damaged"):
            finish(fetching(tmp_path / "cache"))


def test_two_at_once_both_get_it(source, tmp_path):
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: finish(fetching(tmp_path / "cache")), range(2))
    assert first == second and files_in(first.folder) == FILES


def test_a_stalled_download_keeps_yielding_and_ends_with_its_work(source, tmp_path, monkeypatch):
    before = set(psutil.Process().children())
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(module, "CDN", f"http://127.0.0.1:{silent.getsockname()[1]}/")
        work = fetching(tmp_path / "cache")
        assert [next(work) for _ in range(4)] == [Pause(0)] * 4
        [child] = set(psutil.Process().children()) - before
        del work
        assert not child.is_running() and not (tmp_path / "cache").exists()


def test_every_embedded_package_has_its_licence(runtime):
    licences = runtime.licences
    assert len(licences) == len(runtime.wheels) + 1 and all("opyright" in text for text in licences.values())
    assert all(name in "".join(licences.values()) for name in ("Mozilla", "CPython", "vis-network", "pocketfft"))
