"""Reading and checking one lesson. It is played through once when read, so that mistakes show at once."""

import hashlib
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mapind_core import formats
from mapind_core.base.disk import decoded, read_bytes
from mapind_core.base.errors import MapindError, TooLarge, did_you_mean, labelled
from mapind_core.base.limits import MAX_LESSON_BYTES, MAX_LESSON_ENTRIES, MAX_LESSON_NODES, MAX_NESTING
from mapind_core.formats.examples import example
from mapind_core.lessons import live, schema, sliders, templates
from mapind_core.lessons.lesson import Lesson, Step, located, told
from mapind_core.lessons.scene import Scene
from mapind_core.lessons.screens import drawings
from mapind_core.network.model import Network
from mapind_core.planning.terms import Terms
from mapind_core.session.workspace import Settings, Workspace

SUFFIX = re.compile(r"\.toml\b", re.IGNORECASE)  # A browser or an editor may have added to it: `rain.toml (1).txt`.
_NUMBERED = re.compile(r"^(\d{1,8})[-_ ]+(?=.)")  # a number in front of a file's name only orders the list
_KEY = r"""(?:[\w-]++|"(?>[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"(?<![\w\\-])(?:{_KEY}[ \t]*+\.[ \t]*+){{{MAX_NESTING}}}")

Arrange = Callable[[Network], Network]


def read(path: Path, arrange: Arrange | None = None) -> Lesson:
    """Read one of the server's own lessons. An error names the file, the step and the mistake."""
    with located(f"Cannot read the lesson {path.name!r}"):
        return _lesson(link_name(path), _script(decoded(read_bytes(path))), path.parent, arrange)


def opened(data: bytes, filename: str, arrange: Arrange | None = None) -> Lesson:
    """Read a lesson that a visitor has sent. It has tighter limits, and no folder in which to name a file."""
    with located(f"Cannot read the lesson {filename!r}"), templates.rationed():
        if len(data) > MAX_LESSON_BYTES:
            raise TooLarge(f"The file holds more than {MAX_LESSON_BYTES // 1000} kB, which is the limit for a lesson.")
        return _lesson(filename, _script(decoded(data)), None, arrange)


def link_name(path: Path) -> str:
    return _NUMBERED.sub("", path.stem)


def order(path: Path) -> int:
    numbered = _NUMBERED.match(path.stem)
    return int(numbered[1]) if numbered else 10**9


def _lesson(name: str, script: schema.File, folder: Path | None, arrange: Arrange | None) -> Lesson:
    sent, notes = folder is None, list[str]()

    @cache
    def network(file: str) -> Network:
        if file in script.networks:
            inside = formats.opened(script.networks[file].encode(), file)
            notes.extend(map(labelled, inside.notes))
            found = inside.workspace.network
        else:
            found = _outside(file, folder, script)
        if sent:
            _check_size(file, found)
        found = found.replaced(credit=found.credit or script.credit)
        return arrange(found) if arrange else found

    defaults = {key: getattr(script, key) for key in schema.Setup.model_fields}
    steps: list[Step] = []
    for number, own in enumerate(script.step, 1):
        with located(f"step {number}"):
            step = own.model_copy(update={k: v for k, v in defaults.items() if k not in own.model_fields_set})
            steps.append(_step(step, script, network(step.network), sent))
            _play(steps[-1], steps[-2] if number > 1 else None)
    return Lesson(name, script, tuple(steps), _digest(script), tuple(notes))


def _digest(script: schema.File) -> str:
    steps = {at: schema.LATER_KEYS - step.model_fields_set for at, step in enumerate(script.step)}
    unused: dict[str, Any] = dict.fromkeys(schema.LATER_KEYS - script.model_fields_set, True) | {"step": steps}
    return hashlib.sha256(script.model_dump_json(exclude=unused).encode()).hexdigest()


def _document(text: str) -> dict[str, Any]:
    if not text.strip():
        raise MapindError("The file is empty.")
    with suppress(RecursionError):
        if not _DEEP_KEY.search(text):  # The parser's memory grows with the square of a key's depth.
            return _parsed(text)
    raise TooLarge(f"A key or a list is nested deeper than {MAX_NESTING} levels, which is the limit.")


def _parsed(text: str) -> dict[str, Any]:
    """The parser gives only a place, so its line is quoted, with the usual cause if the text was pasted."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        if not (place := re.search(r"at line (\d+)", str(error))):
            raise
        line = text.split("\n")[int(place[1]) - 1]
        pasted = re.search("[\N{NO-BREAK SPACE}“”‘’]", line)
        advice = " Curly quotes and no-break spaces can stand only within straight quotes." if pasted else ""
        raise MapindError(f"{error}. The line reads {line[:100]!r}.{advice}") from None


def _script(text: str) -> schema.File:
    try:
        return schema.File.model_validate(_document(text))
    except ValidationError as error:
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")  # a misspelling explains more
    place, path = "", [str(part) for part in first["loc"]]
    if path[0] == "step" and path[1:]:
        place, path = f"step {int(path[1]) + 1}: ", path[2:]
    key = ".".join(path)
    keys = [*schema.File.model_fields, *schema.StepScript.model_fields, *schema.Slider.model_fields]
    if first["type"] == "missing":
        raise MapindError(f"{place}{key!r} is missing.")
    if first["type"] == "extra_forbidden":
        hint = " It belongs elsewhere in the file." if path[-1] in keys else did_you_mean(path[-1], keys)
        raise MapindError(f"{place}There is no key {key!r}.{hint}")
    if path[:1] == ["networks"] and path[1:]:
        raise MapindError(f"{key!r} is not a network's text. Put [networks] last, and each name in it in quotes.")
    advice = " Put [step.choices] last in its step, and each condition in quotes." if "choices" in path[:-1] else ""
    raise MapindError(f"{place}{key!r} is wrong. {first['msg']}.{advice}")


def _outside(name: str, folder: Path | None, script: schema.File) -> Network:
    """Return a network that is not inside the lesson: an example, or a file beside it."""
    if not name:
        raise MapindError("'network' is missing. Name one in [networks], or an example such as 'asia'.")
    if "\n" in name:
        raise MapindError("'network' takes a name, such as 'mine.net'. Put the text under that name in [networks].")
    if "." not in name and name not in (Path(file).stem for file in script.networks):
        return example(name)
    if folder is None or "." not in name:
        advice = (
            did_you_mean(name, script.networks)
            or " A lesson from the File box must have its networks inside it, under [networks]."
        )
        raise MapindError(f"The lesson holds no network {name!r}.{advice}")
    if Path(name).name != name:
        raise MapindError(f"The network {name!r} must be in the same folder as the lesson, and named without a path.")
    return formats.load(folder / name)


def _check_size(name: str, network: Network) -> None:
    entries = sum(network.discrete(node).table.size for node in network.sizes)
    entries += sum(utility.table.size for utility in network.utilities.values())
    if len(network.nodes) > MAX_LESSON_NODES or entries > MAX_LESSON_ENTRIES:
        most = f"{MAX_LESSON_NODES} nodes and {MAX_LESSON_ENTRIES:,} probabilities"
        raise TooLarge(f"The network {name!r} is past the limit of {most} for a lesson from the File box.")


def _workspace(script: schema.StepScript, network: Network) -> Workspace:
    terms = Terms.of(network, script.max_tests, script.costs, script.wrong)
    settings = Settings(script.distance, max_tests=terms.max_tests, wrong=terms.wrong)
    workspace = Workspace(network, costs=terms.costs, settings=settings)
    workspace = workspace.with_hypothesis(script.hypothesis).with_deciding(script.deciding).observe(script.evidence)
    with located("in 'stakes'"):
        return workspace.with_stakes(script.stakes)


def _step(script: schema.StepScript, lesson: schema.File, network: Network, sent: bool) -> Step:
    before = Scene(
        _workspace(script, network),
        script.watch,
        network.known(script.measure),
        (network.known(script.between[0]), network.known(script.between[1])) if script.between else None,
        tuple(map(network.known, script.tried)),
        network.known(script.tables),
        figure=script.figure,
    )
    for name in [*script.values, *script.sliders]:
        if name not in lesson.slider:
            raise MapindError(f"No [slider.{name}] is defined.{did_you_mean(name, lesson.slider)}")
    for name, value in script.values.items():
        with located(f"in slider {name!r}"):
            templates.check_time()
            before = sliders.moved(lesson.slider[name], before, value)
    offered = {name: lesson.slider[name] for name in script.sliders}
    if both := [name for name in script.intervene if name in script.observe]:
        raise MapindError(network.mention(*both), " cannot be in both 'observe' and 'intervene'.")
    return Step(script, offered, before, before.observing(script.observe).intervening(script.intervene), sent)


def _play(step: Step, previous: Step | None) -> None:
    """Compute all that the step can show."""
    script, scene = step.script, step.after
    if sum(map(bool, (script.choices, script.chance, script.number))) != 1:
        raise MapindError("A step needs exactly one of 'choices', 'chance' and 'number'.")
    if script.choices and script.within is not None:
        raise MapindError("'within' goes with 'chance' or 'number', and not with 'choices'.")
    if script.open and script.observe:
        raise MapindError("An open step cannot 'observe', since its findings are the student's. Use 'evidence'.")
    if script.open and script.intervene:
        raise MapindError("An open step cannot 'intervene', since what is set is the student's to choose.")
    if script.open and previous and previous.script.open and previous.after.key != scene.key:
        raise MapindError("Open steps in a row share one network and question, so they must be set up alike.")
    for name, slider in step.sliders.items():
        with located(f"in slider {name!r}"):
            templates.check_time()
            low, high, _ = sliders.extent(slider, scene)
            if not low <= (start := sliders.value(slider, scene)) <= high:
                raise MapindError(f"It starts at {start:g}, outside its range of {low:g} to {high:g}.")
            for end in (low, high):
                sliders.moved(slider, replace(scene, workspace=scene.workspace.clear_evidence()), end)
    if script.draw and not scene.between:
        raise MapindError("'draw' needs a d-separation query: name its two sides in 'between'.")
    with located("in 'figure'"):
        if script.figure:
            drawings.check(script.figure, scene.beforehand)
    list(live.lines_of(scene))
    told(step)
    templates.check_time()
