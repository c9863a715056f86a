"""The options that several commands share. Like the commands' own modules, it imports nothing that is slow."""

from typing import Annotated

import typer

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
