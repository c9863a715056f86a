"""Python for the browser: Pyodide and some wheels, which are downloaded once, checked and kept.

Each download is a child process, so that the steps of the work stay short and ending the work ends the download.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from mapind_core.base.assets import ASSETS
from mapind_core.base.disk import FilePath, failing_to, write_atomically
from mapind_core.base.errors import MapindError, listed
from mapind_core.base.work import Pause
from mapind_core.live import RUNTIME_VARIABLE
from mapind_core.live.pins import PYODIDE, PYODIDE_VERSION, PYTHON_VERSION, WHEELS

CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
_RETRIEVE = (
    "import socket, sys, urllib.request; socket.setdefaulttimeout(30); urllib.request.urlretrieve(*sys.argv[1:])"
)
_LICENCE = re.compile(r"\.dist-info/(licenses/.*[^/]|(LICEN[CS]E|COPYING)[^/]*)$")
_STEP_SECONDS = 0.05


@dataclass(frozen=True)
class Runtime:
    """A folder that holds every pinned file."""

    folder: Path

    @property
    def pyodide(self) -> dict[str, Path]:
        """Return Pyodide's files by their names."""
        return {name: self.folder / name for name in PYODIDE}

    @property
    def wheels(self) -> dict[str, Path]:
        """Return the wheels by the names of their packages, such as `numpy`."""
        return {name.partition("-")[0]: self.folder / name for name in WHEELS}

    @property
    def licences(self) -> dict[str, str]:
        """Return the licences of all that a live file embeds, as plain text under a heading."""
        texts = {"Pyodide, Python and vis-network": (ASSETS / "notices.txt").read_text("utf-8")}
        for path in self.wheels.values():
            with zipfile.ZipFile(path) as wheel:
                names = filter(_LICENCE.search, wheel.namelist())
                heading = " ".join(path.name.split("-")[:2])
                texts[heading] = "\n\n".join(f"{name}\n\n{wheel.read(name).decode()}" for name in names)
        return texts


def fetching(folder: FilePath | None = None) -> Generator[Runtime | Pause, None, None]:
    """Check the runtime, and download the files that are missing or damaged. None is kept unless all are sound.

    It is kept under `folder`, or else under the one that `MAPIND_RUNTIME` names, or else in the user's cache.
    """
    home = _home(folder)
    with failing_to("keep the runtime in", home):
        lacking = [name for name in PYODIDE | WHEELS if not _is_sound(home / name)]
        if lacking:
            with TemporaryDirectory(prefix="mapind-") as scratch:
                try:
                    yield from _downloading(lacking, Path(scratch))
                except MapindError as error:
                    raise MapindError(
                        f"A live file needs Python for the browser, which could not be downloaded. {error} "
                        f"Missing or damaged in {str(home)!r}: {listed(lacking, most=2)}. Try again, or on a machine "
                        f"with no network, set {RUNTIME_VARIABLE} to a folder that was filled on another."
                    ) from None
                home.mkdir(parents=True, exist_ok=True)
                for name in lacking:
                    if not _is_sound(home / name):  # Another process may have been quicker, and be reading it.
                        write_atomically(home / name, [Path(scratch, name).read_bytes()])
    yield Runtime(home)


def _home(folder: FilePath | None) -> Path:
    """Return the runtime's own folder. Pyodide's files have the same names in every version, so it has the version."""
    from platformdirs import user_cache_path

    folder = folder or os.environ.get(RUNTIME_VARIABLE) or user_cache_path("mapind", appauthor=False)
    with failing_to("keep the runtime in", folder):
        return Path(folder).expanduser().absolute() / f"pyodide-{PYODIDE_VERSION}"


def _is_sound(path: Path) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == (PYODIDE | WHEELS)[path.name]


def _downloading(names: list[str], scratch: Path) -> Iterator[Pause]:
    npm = shutil.which("npm")
    for done, name in enumerate(names):
        pause = Pause(done / len(names))
        if name in WHEELS:
            yield from _running("pip", _pip_download(name), scratch, pause)
        elif npm:
            if not any(scratch.glob("*.tgz")):
                command = [npm, "pack", f"pyodide@{PYODIDE_VERSION}", "--loglevel=error", "--fetch-retries=0"]
                yield from _running("npm", command, scratch, pause)
            _extract(name, scratch)
        else:
            yield from _running(CDN + name, [sys.executable, "-c", _RETRIEVE, CDN + name, name], scratch, pause)
        if not _is_sound(scratch / name):
            raise MapindError(f"{name} arrived damaged: it does not have the expected hash.")
        yield pause


def _pip_download(wheel: str) -> list[str]:
    package, version, *_, platform = wheel.removesuffix(".whl").split("-")
    target = [f"--platform={platform}", f"--python-version={PYTHON_VERSION}", "--only-binary=:all:", "--no-deps"]
    manners = ["--quiet", "--no-input", "--disable-pip-version-check", "--retries=1"]
    return [sys.executable, "-m", "pip", "download", f"{package}=={version}", "--dest=.", *target, *manners]


def _extract(name: str, scratch: Path) -> None:
    """Take one file out of npm's archive. If the archive is damaged, the file then fails its check."""
    for path in scratch.glob("*.tgz"):
        with suppress(tarfile.TarError, EOFError, zlib.error), tarfile.open(path, "r|gz") as archive:
            for member in archive:
                if member.name == f"package/{name}" and (file := archive.extractfile(member)):
                    (scratch / name).write_bytes(file.read())


def _running(source: str, command: list[str], scratch: Path, pause: Pause) -> Iterator[Pause]:
    """Run a command in the scratch folder, and pause until it ends. It is killed if the work is closed first."""
    with TemporaryFile() as log:
        with subprocess.Popen(command, cwd=scratch, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as child:
            try:
                while child.poll() is None:
                    yield pause
                    with suppress(subprocess.TimeoutExpired):
                        child.wait(_STEP_SECONDS)
            finally:
                child.kill()
        if child.returncode:
            log.seek(0)
            lines = log.read().decode(errors="replace").strip().splitlines()
            # Python's tracebacks and pip end with the cause, and npm begins with it.
            cause = " ".join(lines[:3] if source == "npm" else lines[-1:])
            raise MapindError(f"{source} failed: {cause.rstrip('.')}.")
