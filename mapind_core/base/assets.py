"""Where the dashboard and its assets are: inside the package when installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app" / "app.py").exists() else _PACKAGE.parent
ASSETS = APP_FOLDER / "assets"
WEB = ASSETS / "web"  # the scripts, styles and templates that a browser is given
