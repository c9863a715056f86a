"""`mapind share-lessons`: the lessons as one live file."""

from pathlib import Path
from typing import Annotated

import typer

from mapind_core.cli import options
from mapind_core.cli.output import say

EXAMPLES = """\b
Examples:
  mapind share-lessons --output class.html
  mapind share-lessons two-coins strength --title "Week 3" --output week-3.html
"""


def share_lessons(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT.html", help="The file to write.")],
    lessons: Annotated[
        list[str] | None, typer.Argument(help="Link names, or your own .toml files. By default, all the lessons.")
    ] = None,
    title: Annotated[str, typer.Option(help="The page's title.")] = "",
    runtime: options.RuntimeFolder = None,
) -> None:
    """One HTML file in which a class takes the lessons, offline and with nothing to install.

    Lessons with continuous nodes are left out. The first time, it downloads Python for the browser.
    """
    from mapind_core.api import share  # only now, so that --help answers at once

    share.share_lessons(output, lessons or None, title, runtime=runtime)
    say(f"Wrote the class file to {output}.")
