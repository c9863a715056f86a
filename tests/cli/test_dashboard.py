import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch
from urllib.request import ProxyHandler, build_opener

import pytest
from streamlit import config

from mapind_core.base.assets import APP_FOLDER
from mapind_core.base.errors import MapindError
from mapind_core.cli.dashboard import dashboard, server_command
from tests.browser.driver import free_port, launch

# Settings that someone may keep for other Streamlit apps, each beside the value that the dashboard needs.
OWN_SETTINGS = {
    "global.developmentMode": (True, False),
    "server.address": ("0.0.0.0", "127.0.0.1"),
    "server.allowedHosts": (["*"], ["127.0.0.1", "localhost"]),
    "server.enableCORS": (False, True),
    "server.corsAllowedOrigins": (["http://elsewhere.invalid"], ["http://localhost"]),
    "server.enableXsrfProtection": (False, True),
    "server.xsrfCookieSameSite": ("none", "lax"),
    "server.enableAgentApi": (True, False),
    "server.enableStaticServing": (True, False),
    "server.baseUrlPath": ("moved", ""),
    "server.sslCertFile": ("own.pem", ""),
    "server.sslKeyFile": ("own.key", ""),
    "server.maxUploadSize": (1, 100),
    "browser.serverAddress": ("elsewhere.invalid", "localhost"),
    "browser.gatherUsageStats": (True, False),
    "runner.enforceSerializableSessionState": (True, False),
    "client.showSidebarNavigation": (False, True),
}


def keep_own_settings(monkeypatch, home):
    """Put them both in the user's config file and in the environment."""
    (home / ".streamlit").mkdir()
    lines = [f"{name} = {json.dumps(value)}" for name, (value, _) in OWN_SETTINGS.items()]
    (home / ".streamlit" / "config.toml").write_text("\n".join(lines), "utf-8")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    options = config.get_config_options()
    for name, (value, _) in OWN_SETTINGS.items():
        monkeypatch.setenv(options[name].env_var, value[0] if isinstance(value, list) else str(value))


def dry_run(*command):
    """What `dry_run.py` finds when it runs this command line of Python's."""
    dry = [sys.executable, Path(__file__).with_name("dry_run.py"), *command]
    with subprocess.Popen(dry, cwd=APP_FOLDER, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        return json.loads(process.stdout.readline())


def test_the_server_runs_from_any_folder_whatever_the_users_settings_and_ends_with_the_command(tmp_path, monkeypatch):
    keep_own_settings(monkeypatch, tmp_path)
    port = free_port()
    with launch(tmp_path, "--port", port, "--no-browser") as command:
        try:
            assert f"http://127.0.0.1:{port}" in command.stdout.readline()
            health = build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/_stcore/health")
            assert health.read() == b"ok"
            assert health.headers["Access-Control-Allow-Origin"] is None
            assert "_streamlit_xsrf" in health.headers["Set-Cookie"]
        finally:
            command.kill()
        command.communicate(timeout=60)  # returns once the server, which shares the pipe, has gone too
    with pytest.raises(ConnectionError):
        socket.create_connection(("127.0.0.1", port))


def test_a_users_own_settings_change_nothing_that_the_dashboard_relies_on(tmp_path, monkeypatch):
    keep_own_settings(monkeypatch, tmp_path)
    found = dry_run(*server_command("127.0.0.1", 8501)[2:])
    assert {name: found["options"][name] for name in OWN_SETTINGS} == {
        name: needed for name, (_, needed) in OWN_SETTINGS.items()
    }


def test_a_foreign_origin_is_refused_without_looking_up_the_machines_address(tmp_path):
    found = dry_run(*server_command("0.0.0.0", 8501)[2:])
    assert (found["options"]["server.allowedHosts"], found["allowed"], found["look-ups"]) == (["*"], False, [])

    # Streamlit's own command does look it up, which shows that the mocks would notice.
    (tmp_path / "plain.py").write_text("from streamlit.web.cli import main; main()", "utf-8")
    assert dry_run(tmp_path / "plain.py", "run", "app.py")["look-ups"] == ["internal", "external"]


@pytest.mark.parametrize(("own", "threads"), [({}, "1"), ({"OMP_NUM_THREADS": "3"}, "3")])
def test_the_server_has_one_blas_thread_unless_told_otherwise(own, threads):
    with patch.dict(os.environ, own, clear=True), patch("subprocess.Popen") as start:
        start.return_value.wait.return_value = 0
        dashboard(port=free_port(), browser=False)
    assert start.call_args.kwargs["env"]["OMP_NUM_THREADS"] == threads


def test_a_taken_port_and_a_missing_file_are_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(MapindError, match="another --port"):
        dashboard(port=taken.getsockname()[1], browser=False)
    with pytest.raises(MapindError, match=r"absent\.bif"):
        dashboard(tmp_path / "absent.bif", browser=False)
