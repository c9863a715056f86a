"""Start the dashboard. Streamlit runs as a child process, which ends when this one does."""

import os
import socket
import subprocess
import sys
import time
import tomllib
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from mapind_core.base.assets import APP_FOLDER
from mapind_core.base.errors import MapindError
from mapind_core.cli import options
from mapind_core.lessons import FOLDER_VARIABLE
from mapind_core.live import RUNTIME_VARIABLE

LOCAL = "127.0.0.1"
PRIVATE = (LOCAL, "localhost")
PORTS = range(8501, 8601)
# Each user's work has a thread already, and BLAS's own threads thrash when they compete with those for the cores.
# OpenBLAS and MKL both fall back on the first variable, so any that the user has set still wins.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}


def dashboard(
    file: Annotated[Path | None, typer.Argument(help="A network or a saved workspace to open.")] = None,
    port: Annotated[int | None, typer.Option(help="By default, the first free port from 8501.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
    host: Annotated[str, typer.Option(help="0.0.0.0 serves your whole network, with no login.")] = LOCAL,
    lessons: Annotated[
        Path | None,
        typer.Option(help="A folder of your own lessons.", envvar=FOLDER_VARIABLE, exists=True, file_okay=False),
    ] = None,
    runtime: options.RuntimeFolder = None,
) -> None:
    """Would this explanation change if we looked at something else? Opens the dashboard."""
    if file is not None:
        from mapind_core.cli.reading import opened_file  # It is slow to import, and --help does not need it.

        opened_file(file)  # a fault is better reported here than in a browser that has yet to open
    environment = ONE_THREAD | dict(os.environ)
    if lessons is not None:
        environment[FOLDER_VARIABLE] = str(lessons.resolve())  # the server runs in another folder
    if runtime is not None:
        environment[RUNTIME_VARIABLE] = str(runtime.expanduser().resolve())
    port = _free_port(host, PORTS if port is None else [port])
    if host not in PRIVATE:
        typer.echo(f"There is no login: anyone who can reach {host} can use the dashboard.", err=True)
    command = server_command(host, port, file)
    server = subprocess.Popen(command, cwd=APP_FOLDER, env=environment, stdin=subprocess.PIPE)
    with server, suppress(KeyboardInterrupt):
        reachable = {"0.0.0.0": LOCAL, "::": "::1"}.get(host, host)
        while server.poll() is None and not _listening(reachable, port):
            time.sleep(0.05)
        if server.poll() is None:
            url = f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
            typer.echo(f"mapind is at {url}. Press Ctrl+C to stop it.")
            if browser:
                webbrowser.open(url)
        if server.wait():
            raise MapindError(f"The dashboard's server ended with status {server.returncode}.")


def server_command(host: str, port: int, file: Path | None = None) -> list[str]:
    """Return the server's command line. It uses flags, since those outrank a user's own config and environment."""
    config = tomllib.loads((APP_FOLDER / ".streamlit" / "config.toml").read_text("utf-8"))
    del config["theme"]
    config["server"] |= {"address": host, "port": port, "headless": True}
    config["logger"]["hideWelcomeMessage"] = True  # the command prints the address itself
    if host not in PRIVATE:
        config["server"]["allowedHosts"] = ["*"]
    flags = [
        f"--{section}.{name}={text}"
        for section, options in config.items()
        for name, value in options.items()
        for text in _flag_values(value)
    ]
    arguments = [] if file is None else [str(file.expanduser().resolve())]
    launcher = APP_FOLDER / "pages" / "parts" / "shell" / "serve.py"
    return [sys.executable, "-P", str(launcher), "run", *flags, "app.py", "--", *arguments]


def _flag_values(value: object) -> list[str]:
    """A list is given by repeating its flag. Some options take `true` and `false` in lower case only."""
    if isinstance(value, list):
        return value
    return [str(value).lower() if isinstance(value, bool) else str(value)]


def _free_port(host: str, ports: range | list[int]) -> int:
    reason: object = ""
    for port in ports:
        if not 0 < port < 2**16:
            raise MapindError(f"--port must be from 1 to 65535, not {port}.")
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except OSError as error:
            reason = error.strerror
        else:
            return port
    raise MapindError(f"Cannot listen on {host}, port {ports[0]}: {reason}. Choose another --port or --host.")


def _listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True
