"""Where the commands write: lines for a terminal, and files."""

import re
import sys
from contextlib import suppress
from pathlib import Path

import typer

from mapind_core.base import marks
from mapind_core.base.errors import MapindError


def check_not_input(output: Path, *inputs: str | Path) -> None:
    """Refuse to write over a file that the command reads."""
    for source in inputs:
        with suppress(OSError, RuntimeError):  # no such file, so nothing to lose
            if output.expanduser().samefile(Path(source).expanduser()):
                raise MapindError(f"Writing {str(output)!r} would replace an input. Choose another name.")


def say(line: str = "", err: bool = False) -> None:
    """Print one line, with its lists in full and its names in quotes.

    A name from a file can neither break it nor send the terminal a control code.
    """
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    plain = marks.quoted(re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", line))
    typer.echo(plain.encode(encoding, "backslashreplace").decode(encoding), err=err)
