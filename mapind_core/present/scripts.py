"""Short Python scripts that give the figures on the screen. They name only the options that differ from the defaults.

Whatever comes from a user or a file reaches a script through `_literal`, and never a comment, so it stays text.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mapind_core.base.criterion import Criterion
from mapind_core.data.cases.table_run import TableRun
from mapind_core.data.learning.reading import reading_of
from mapind_core.data.tables.table import Table
from mapind_core.formats.examples import catalogue, example
from mapind_core.network.model import Network
from mapind_core.network.origin import DEFAULT_READING, Origin, Reading, Search
from mapind_core.question import Question
from mapind_core.session.file_names import SAVED, network_file
from mapind_core.session.workspace import Workspace

Options = dict[str, Any]  # keyword arguments

_WIDTH = 88  # A longer call has a line for each argument.


def question_script(workspace: Workspace, plan: bool = False, doubt: bool = False) -> str:
    """Write the answer and its verdict, and if asked the plan and the trials with rough numbers."""
    question, terms = workspace.question, workspace.plan_terms
    if question.deciding:
        function, figures = "mi.decide", "answer.value, answer.lead"
    else:
        function, figures = "mi.explain", "answer.probability" if question.discrete else "answer.std"
    asked = _filled(evidence=question.evidence) | _asked(question)
    candidates = {"candidates": question.candidates} if question.candidates != question.unknown else {}
    criterion = _criterion(question) | _differing({"d": question.criterion.d}, {"d": Criterion.of().d})
    parts = [
        [_opening(workspace.network)],
        [_call(f"answer = {function}", "network", **asked), f"print(answer.assignment, {figures})"],
        [
            _call("survey = mi.survey", "answer", **candidates, **criterion),
            "print(survey.verdict.tone)",
            "if weakest := survey.verdict.weakest:",
            "    print(weakest.nodes, weakest.strength)",
        ],
    ]
    if plan or workspace.costs:
        options = _differing(dict(terms), dict(Workspace().plan_terms))
        shown = "plan" if question.discrete else "*plan.budgets, sep='\\n'"
        parts.append([_call("plan = answer.plan", **candidates, **options), f"print({shown})"])
    if doubt and question.discrete:
        trials = _call("doubts = mi.sensitivity", "answer", **candidates, **_filled(cases=workspace.settings.row_cases))
        parts.append([trials, "if trials := doubts.all_numbers:", "    print(trials.holds, trials.interval)"])
    return _script(*parts)


def learning_script(network: Network) -> str:
    """Write how a network was learned."""
    confidence = ["print(network.origin.confidence)"] if network.origin and network.origin.confidence else []
    return _script([*_making(network), "print(network.arcs)", *confidence])


def cases_script(
    run: TableRun,
    table: Table,
    cross_validate: bool = True,
    new_cases: bool = False,
    positive: dict[str, str] | None = None,
) -> str:
    """Write how the network was learned, if it was, and how it answers a table of cases."""
    question, network = run.question, run.question.network
    options = _asked(question) | _criterion(question) | _filled(max_size=run.max_size, hidden=run.hidden)
    options |= _filled(positive=positive)
    if question.unobservable:
        options["candidates"] = [name for name in network.nodes if name not in question.unobservable]
    if network.origin:
        options |= _filled(new_cases=new_cases) | ({} if cross_validate else {"cross_validate": False})
    return _script(
        list(_making(network)),
        [
            *_with_table("cases = mi.run_cases", table.name, reading_of(table), "network", options),
            "print(*cases.tally.lines(), sep='\\n')",
            "if cases.judgement:",
            "    print(cases.judgement.overall.value)",
        ],
    )


def _making(network: Network) -> Iterator[str]:
    """Yield the lines that learn the network again, or that open it if learning would not give the same one."""
    origin = network.origin
    if origin is None or not _is_repeatable(network, origin):
        yield _opening(network)
        return
    reading = origin.reading
    options = _filled(lenient=reading.lenient)
    if origin.from_columns:
        options |= _differing({"numeric": reading.numeric, "bins": reading.bins}, vars(DEFAULT_READING))
        options |= _filled(kinds=dict(reading.kinds), cuts=dict(reading.cuts))
    else:
        yield _opening(network)
    if origin.search:
        options |= _differing(vars(origin.search), vars(Search()))
    options |= _differing({"smoothing": origin.smoothing}, {"smoothing": Origin.smoothing})
    function = "network = mi.learn" if origin.search else "network = mi.fit"
    yield from _with_table(function, origin.table, reading, "" if origin.from_columns else "network", options)


def _is_repeatable(network: Network, origin: Origin) -> bool:
    """Tell whether the network is unedited, and all of its numbers came from a table that was a file."""
    all_fitted = {*origin.nodes, *network.choices} == set(network.nodes)
    return origin.checksum == network.checksum and all_fitted and bool(Path(origin.table).suffix)


def _opening(network: Network) -> str:
    for entry in catalogue():
        if entry.title == network.name and not network.origin and example(entry.name).checksum == network.checksum:
            return f"network = mi.example({_literal(entry.name)})"
    return f"network = mi.load({_literal(network_file(Workspace(network), SAVED))})  # from Save work"


def _with_table(function: str, name: str, reading: Reading, network: str, options: Options) -> Iterator[str]:
    """Yield a call that takes a table, with a line before it for what only `read_table` can be told."""
    table, first = _literal(name), dict[str, Any](reading.layout)
    if reading.missing and reading.missing_in:
        first["missing"] = reading.missing
    if first:
        yield _call("table = mi.read_table", table, network, **first)
        table = "table"
    missing = dict(reading.missing_in) or reading.missing
    arguments = (table, network) if function.endswith("learn") else (network, table)
    weights = _differing({"weights": reading.weights}, vars(DEFAULT_READING))
    yield _call(function, *arguments, **_filled(columns=dict(reading.columns), missing=missing), **weights, **options)


def _asked(question: Question) -> Options:
    """Return what is asked, as `explain`, `decide` and `run_cases` all name it."""
    if question.deciding:
        return _filled(choices=question.choices, goal=question.goal, do=question.interventions)
    return _filled(hypothesis=question.hypothesis, stakes=question.stakes, do=question.interventions)


def _criterion(question: Question) -> Options:
    """Return what counts as a change of a continuous answer."""
    if question.discrete:
        return {}
    own = question.criterion
    options = _differing({"distance": own.distance}, vars(Criterion.of()))
    if own != Criterion.of(own.distance, d=own.d):
        options |= _filled(epsilon=own.epsilon, standardise=own.standardised)
    return options


def _filled(**options: Any) -> Options:
    return {name: value for name, value in options.items() if value}


def _differing(options: Options, defaults: Options) -> Options:
    return {name: value for name, value in options.items() if value != defaults[name]}


def _call(start: str, /, *code: str, **options: Any) -> str:
    """Write a call. The positional arguments are code already, and an empty one is left out."""
    arguments = [*filter(None, code), *(f"{name}={_literal(value)}" for name, value in options.items())]
    line = f"{start}({', '.join(arguments)})"
    return line if len(line) <= _WIDTH else "\n".join([f"{start}(", *(f"    {each}," for each in arguments), ")"])


def _literal(value: Any) -> str:
    """Write a value with dictionaries, lists and Python's own numbers."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(_literal, value)) + "]"
    if isinstance(value, str):
        return repr(str(value))
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else repr(value)


def _script(*parts: list[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in (["import mapind_core as mi"], *parts)) + "\n"
