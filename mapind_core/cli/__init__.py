"""The `mapind` command."""

import os
import sys

import typer

from mapind_core.base.errors import MapindError, closest
from mapind_core.cli import class_file, one_case, run_cases
from mapind_core.cli.dashboard import dashboard
from mapind_core.cli.output import say

HELP = """Would this explanation, or this decision, change if we looked at something else?

Without a command, `mapind [FILE] [--port N] [--no-browser]` opens the dashboard.
`mapind dashboard --help` lists its options.
"""
EXAMPLES = """\b
Examples:
  mapind
  mapind hepar2.bif --port 8600 --no-browser
  mapind explain asia -e dysp=yes -e smoke=yes -H lung
  mapind decide frost -e sky=clear
  mapind cases asia patients.csv -H lung --output results.csv
  mapind share asia -e dysp=yes -H lung --output case.html
"""
COMMANDS = ("dashboard", "explain", "decide", "cases", "share", "share-lessons")
LISTS = (
    "-e",
    "--evidence",
    "-H",
    "--hypothesis",
    "-c",
    "--candidate",
    "--stake",
    "--cost",
    "--hidden",
    "--choice",
    "--goal",
    "--do",
    "--named-case",
    "--leave-out",
)

app = typer.Typer(
    help=HELP,
    epilog=EXAMPLES,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(short_help="Open the dashboard. This is the default.")(dashboard)
app.command(epilog=one_case.EXPLAINING, short_help="Explain one case, and what could change it.")(one_case.explain)
app.command(epilog=one_case.DECIDING, short_help="Find the best option, and what could change it.")(one_case.decide)
app.command(epilog=run_cases.EXAMPLES, short_help="Explain or decide each row of a CSV or xlsx file.")(run_cases.cases)
app.command(epilog=one_case.SHARING, short_help="Write one HTML file that answers in any browser.")(one_case.share)
app.command(epilog=class_file.EXAMPLES, short_help="Write the lessons as one HTML file.")(class_file.share_lessons)


def main(arguments: list[str] | None = None) -> None:
    """Run the command. A mistake is one line on standard error, with status 2 for its form and 1 for its content."""
    try:
        words = _with_lists(_with_command(sys.argv[1:] if arguments is None else arguments))
        status = app(words, "mapind", standalone_mode=False)
    except MapindError as error:
        say(f"mapind: {error}", err=True)
        status = 1
    except typer.TyperException as error:
        say(f"mapind: {error.format_message()} See --help.", err=True)
        status = error.exit_code
    if status:
        raise SystemExit(status)


def _with_command(arguments: list[str]) -> list[str]:
    first = arguments[0] if arguments else ""
    if first in (*COMMANDS, "-h", "--help"):
        return arguments
    if first.isalpha() and not os.path.lexists(first) and (meant := closest(first, COMMANDS)):
        raise MapindError(f"There is no command or file {first!r}. Did you mean {meant!r}?")
    return ["dashboard", *arguments]


def _with_lists(arguments: list[str]) -> list[str]:
    """Rewrite `-H a b` as `-H a -H b`, once the files are named."""
    if any(word.startswith("-") for word in arguments[: 3 if arguments[0] == "cases" else 2]):
        return arguments
    words, option = list[str](), ""
    for word in arguments:
        if word.startswith("-"):
            option = word if word in LISTS else ""
        elif option and words[-1] != option:
            words.append(option)
        words.append(word)
    return words
