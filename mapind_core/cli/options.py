"""The options that several commands share. Like the commands' own modules, it imports nothing that is slow."""

from pathlib import Path
from typing import Annotated

import typer

from mapind_core.live import RUNTIME_VARIABLE

NetworkFile = Annotated[
    str, typer.Argument(metavar="NETWORK", help="A network file, a saved workspace, or an example's name.")
]
Hypothesis = Annotated[
    list[str] | None, typer.Option("--hypothesis", "-H", metavar="NODE", help="A node to explain. Repeat for more.")
]
Candidates = Annotated[
    list[str] | None,
    typer.Option("--candidate", "-c", metavar="NODE", help="A node that can be observed. By default, all can."),
]
Distance = Annotated[
    str | None, typer.Option(help="For a continuous hypothesis: euclidean (the default), manhattan or jensen-shannon.")
]
Epsilon = Annotated[
    float | None,
    typer.Option(
        help="The largest move that counts as none, in the nodes' own units. By default, half a standard deviation."
    ),
]
Standardise = Annotated[
    bool, typer.Option("--standardise", help="Measure --epsilon in each node's posterior standard deviations.")
]
Stake = Annotated[
    list[str] | None,
    typer.Option("--stake", metavar="NODE=STATE:WEIGHT", help="How bad it is to miss that state. The default is 1."),
]
Evidence = Annotated[
    list[str] | None,
    typer.Option(
        "--evidence",
        "-e",
        metavar="NODE=STATE",
        help="A finding: node=state, node=a|b (one of these), node=a:0.8|b:0.1 (likelihoods) or node=3.5.",
    ),
]
Do = Annotated[
    list[str] | None,
    typer.Option("--do", metavar="NODE=STATE", help="Set a node by intervention. This takes the arcs as causal."),
]
Choices = Annotated[
    list[str] | None,
    typer.Option(
        "--choice", metavar="NODE", help="A node to choose a state for. By default, a diagram's next choices."
    ),
]
Goal = Annotated[
    list[str] | None,
    typer.Option(
        "--goal", metavar="NODE=STATE[:WORTH]", help="A state that is worth 1, or WORTH, in place of the utilities."
    ),
]
Costs = Annotated[
    list[str] | None, typer.Option("--cost", metavar="NODE=COST", help="What a test costs. By default, nothing.")
]
MaxTests = Annotated[int | None, typer.Option(help="The most tests on any path of the plan. By default, 3.")]
RowCases = Annotated[
    float | None,
    typer.Option(help="How many cases each row of a table is worth. By default, its own count, or else 50."),
]
Seconds = Annotated[float, typer.Option(min=0, help="Stop searching after about this long, and say how far it went.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON in place of the summary.")]
Report = Annotated[Path | None, typer.Option(metavar="OUT.html", help="Also write a report for a reader.")]
Wrong = Annotated[
    float | None,
    typer.Option(help="What a wrong answer costs, or a continuous one's uncertainty, in that unit. By default, 1."),
]
RuntimeFolder = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER",
        envvar=RUNTIME_VARIABLE,
        help="Where Python for the browser is kept, for live files. By default, in your cache.",
    ),
]
