"""Choosing the format of a file."""

import gzip
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from mapind_core.base.disk import FilePath, decoded, read_bytes, unpacked, write_atomically
from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import MAX_FILE_BYTES
from mapind_core.formats import json_text, saved
from mapind_core.formats.faults import fault
from mapind_core.formats.file_notes import Notes
from mapind_core.formats.networks import bif, dsc, elements, gaussian, hugin, netica, uai, xdsl, xdsl_writer, xmlbif
from mapind_core.formats.networks.contents import Contents
from mapind_core.formats.networks.writing import with_plain_intervals
from mapind_core.network.model import Network, checked_network
from mapind_core.network.origin import credited, recalled
from mapind_core.question import Question
from mapind_core.session.workspace import Settings, Workspace


@dataclass(frozen=True)
class Opened:
    """A file's workspace, with a sentence for each thing that opening left out or changed."""

    workspace: Workspace
    notes: tuple[str, ...] = ()
    is_saved_file: bool = False  # mapind's own file, whose drawing the user has already arranged


@dataclass(frozen=True)
class Exported:
    """A file's bytes, with a sentence for each way that it differs from its source."""

    data: bytes
    notes: tuple[str, ...] = ()


def _read_xml(text: str) -> Contents:
    root = elements.parse(text)
    if root.tag not in ("bif", "smile"):
        raise fault(root.line, f"Expected <BIF> (XMLBIF) or <smile> (GeNIe), but found <{root.tag}>.")
    return xmlbif.read(root) if root.tag == "bif" else xdsl.read(root)


def _read_json(text: str) -> Contents | Opened:
    document = json_text.parse(text)
    if saved.is_saved(document):
        return Opened(saved.read(document, text), is_saved_file=True)
    return Contents(Question(gaussian.read(document, text)))


def _read_r(data: bytes) -> Contents:
    from mapind_core.formats.networks import bnlearn  # which imports rdata, and so pandas

    return bnlearn.read(unpacked(data))  # R packs its files itself, so a gzipped one is packed twice.


_READERS: dict[str, Callable[[str], Contents | Opened]] = {
    ".bif": bif.read,
    ".net": hugin.read,
    ".oobn": hugin.read,
    ".dne": netica.read,
    ".dnet": netica.read,
    ".dsc": dsc.read,
    ".uai": uai.read,
    ".json": _read_json,
    ".mapind": _read_json,
    **dict.fromkeys([".xdsl", ".xml", ".bifxml", ".xbif", ".xmlbif"], _read_xml),
}
_R_SUFFIXES = (".rda", ".rdata", ".rds")
_UNREADABLE = {
    ".neta": "This is Netica's binary format. In Netica, choose File > Save As and the text type .dne.",
    ".dsl": "This is GeNIe's old format. Open it in GeNIe, and choose File > Save As and the type .xdsl.",
}
_WRITERS = {".bif": bif.write, ".net": hugin.write, ".xdsl": xdsl_writer.write, ".json": gaussian.write}
# The titles that programs give to a model that nobody has named, such as Network1, Untitled_2 or unnamedBN.
_DEFAULT_TITLE = re.compile(
    r"(?:unknown|unnamed|untitled|no ?name|default|new|my|internal|genie"
    r"|bayes(?:ian)?|belief|network|net|model|bn| )+\d*(?: unrolled)?",
    re.IGNORECASE,
)
READABLE = (*_READERS, *_R_SUFFIXES)
WRITABLE = tuple(_WRITERS)


def load(path: FilePath) -> Network:
    """Read the network in a file of any readable format, gzipped or not. Each note of the opening is a warning."""
    found = opened(read_bytes(path), Path(path).name)
    _warn(found.notes)
    return found.workspace.network


def load_workspace(path: FilePath) -> Workspace:
    """Read a file as `load` does, with whatever question it holds. A saved file gives all that was saved."""
    found = opened(read_bytes(path), Path(path).name)
    _warn(found.notes)
    return found.workspace


def read(data: bytes, filename: str) -> Network:
    """Read the network in a file's bytes, as `load` does."""
    found = opened(data, filename)
    _warn(found.notes)
    return found.workspace.network


def opened(data: bytes, filename: str) -> Opened:
    """Return all that a file holds, and what opening left out or changed. An untitled network takes the file's name."""
    stem, suffix = _split(filename)
    try:
        found = _read(data, suffix)
    except MapindError as error:
        kind = TooLarge if isinstance(error, TooLarge) else MapindError
        message = re.sub(r"(\S{80})\S{20,}", r"\1…", str(error)[:2000])  # a broken file can have endless names
        raise kind(f"Cannot read {filename!r}. {message}") from None
    if isinstance(found, Opened):
        return found
    asked, network = found.question, recalled(found.question.network)
    if not network.name or _DEFAULT_TITLE.fullmatch(re.sub(r"[_-]", " ", network.name[:100])):
        network = network.replaced(name=stem)
    workspace = Workspace(
        network, asked.evidence, asked.hypothesis, asked.unobservable, cases=found.cases, costs=found.costs
    )
    has_decision = bool(network.utilities) and any(name not in asked.evidence for name in network.choices)
    return Opened(workspace.with_deciding(has_decision), found.notes)


def save(network: Network | Workspace, path: FilePath) -> None:
    """Write the format that the name ends in, gzipped if `.gz` follows. Each note of the export is a warning."""
    name = Path(str(path)).name.lower()
    file = exported(network, Path(name.removesuffix(".gz")).suffix)
    _warn(file.notes)
    write_atomically(path, [gzip.compress(file.data, mtime=0) if name.endswith(".gz") else file.data])


def save_workspace(workspace: Workspace, path: FilePath) -> None:
    """Write the saved file, gzipped if the name ends in `.gz`."""
    name = Path(str(path)).name.lower()
    if not name.removesuffix(".gz").endswith((".json", ".mapind")):
        raise MapindError(f"A saved file's name must end in .json, as in 'work.mapind.json', and {name!r} does not.")
    if not isinstance(workspace, Workspace):
        raise MapindError("Only a Workspace can be saved in this way. For a network alone, pass Workspace(network).")
    data = saved.write(workspace).encode()
    try:
        _read(data, ".json")  # a workspace that was made by hand may be inconsistent, and any may be past a limit
    except MapindError as error:
        raise MapindError(f"Nothing was saved, since the file could not be opened again. {error}") from None
    write_atomically(path, [gzip.compress(data, mtime=0) if name.endswith(".gz") else data])


def exported(source: Network | Workspace, suffix: str) -> Exported:
    """Return a file of one of the `WRITABLE` types, with a workspace's question where the format has a place for it.

    A distribution that the format cannot hold is refused. Anything else that is left out or changed has a note.
    """
    workspace = source if isinstance(source, Workspace) else Workspace(source)
    if not checked_network(workspace.network).nodes:
        raise MapindError("The network is empty. Add a node before writing it.")
    suffix = "." + suffix.lower().removeprefix(".")
    if suffix not in _WRITERS:
        raise MapindError(f"Cannot write the type {suffix!r}. The name must end in one of {', '.join(WRITABLE)}.")
    notes = Notes()
    data = _WRITERS[suffix](_contents(workspace, notes), notes).encode()
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge(f"The file would pass the limit of {MAX_FILE_BYTES // 10**6} MB, and could not be opened again.")
    return Exported(data, notes.sentences())


def write(network: Network, suffix: str) -> bytes:
    """Return the bytes of `exported`."""
    return exported(network, suffix).data


def caveats(network: Network, suffix: str) -> list[str]:
    """Return the notes of `exported`. A network that the format refuses has none."""
    try:
        return list(exported(network, suffix).notes)
    except MapindError:
        return []


def _contents(workspace: Workspace, notes: Notes) -> Contents:
    """Return what a writer needs of a workspace."""
    others = {
        "the tests done in a plan": workspace.tests_done or workspace.case_tests,
        "what to measure": workspace.measured,
        "settings": replace(workspace.settings, report_title="", report_notes="") != Settings(),
        "titles and notes of reports": any(workspace.settings.report_text) or workspace.reports,
        "unfinished rows of tables": workspace.typed,
    }
    question = replace(workspace.question, network=with_plain_intervals(credited(workspace.network), notes))
    left_behind = tuple(name for name, part in others.items() if part)
    return Contents(question, (), workspace.cases, workspace.costs, workspace.case_interventions, left_behind)


def _warn(notes: tuple[str, ...]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)  # at the line of the user's program


def _read(data: bytes, suffix: str) -> Contents | Opened:
    if suffix in _UNREADABLE:
        raise MapindError(_UNREADABLE[suffix])
    if suffix in _R_SUFFIXES:
        return _read_r(unpacked(data))
    if suffix not in _READERS:
        raise MapindError(f"Its name must end in one of {', '.join(READABLE)}, with or without .gz.")
    text = decoded(unpacked(data))
    if not text or text.isspace():
        raise fault(1, "The file is empty.")
    is_xml = re.match(r"\s*+<", text)  # Weka, for one, saves XMLBIF as .bif
    return _read_xml(text) if is_xml else _READERS[suffix](text)


def _split(filename: str) -> tuple[str, str]:
    """Return the stem and the last known suffix, which a browser or an editor may have added to: `asia.bif (1).gz`."""
    name = Path(filename).name
    known = [found for found in re.finditer(r"\.[a-zA-Z]+", name) if found[0].lower() in (*READABLE, *_UNREADABLE)]
    return (name[: known[-1].start()], known[-1][0].lower()) if known else (name, "")
