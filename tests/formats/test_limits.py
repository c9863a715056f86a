"""Files past a limit are refused before they take much memory."""

import gzip
import tracemalloc

import pytest

from mapind_core import formats
from mapind_core.base import limits
from mapind_core.base.errors import TooLarge
from mapind_core.formats.networks import drafts


def bif(parents, children=1):
    """A tiny file whose `default` rows stand for tables of 2 ** (parents + 1) entries."""
    roots, leaves = [f"p{i}" for i in range(parents)], [f"c{i}" for i in range(children)]
    text = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}\n" for name in roots + leaves)
    headers = roots + [f"{leaf} | {', '.join(roots)}" for leaf in leaves]
    return (text + "".join(f"probability ({header}) {{ default 0.5 0.5; }}\n" for header in headers)).encode()


DEEP = 100_000
TOO_LARGE = {
    "table.bif": (lambda: bif(23), "10,000,000"),
    "parents.bif": (lambda: bif(200), "limit is 30"),
    "nodes.bif": (lambda: bif(0, 5001), "5,000 nodes"),
    "nodes.uai": (lambda: b"BAYES 999999999999", "5,000 nodes"),
    "states.uai": (lambda: b"BAYES 1 999999999999", "10,000,000"),
    "states.dne": (lambda: b"bnet a { node b { numstates = 999999999999; }; };", "1,000,000"),
    "nodes.json": (lambda: ('{"cpds": {' + ",".join(f'"{i}": 0' for i in range(5001)) + "}}").encode(), "5,000 nodes"),
    "deep.bif": (lambda: b"probability (a) " + b"{" * DEEP, "64 levels"),
    "deep.net": (lambda: b"potential (a) { data = " + b"(" * DEEP, "64 levels"),
    "deep.dne": (lambda: b"bnet a { " + b"visual b { " * DEEP, "64 levels"),
    "deep.json": (lambda: b"[" * DEEP, "64 levels"),
    "deep.xml": (lambda: b"<a>" * DEEP, "64 levels"),
    "deep.xdsl": (
        lambda: (
            b'<smile><nodes><equation id="a"><definition>a=%b</definition></equation></nodes></smile>' % (b"(" * DEEP)
        ),
        "64 levels",
    ),
}


def peak_while_refusing(data, filename, words):
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge, match=words):
            formats.read(data, filename)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("filename", TOO_LARGE)
def test_refused_in_little_memory(filename):
    make, words = TOO_LARGE[filename]
    assert peak_while_refusing(make(), filename, words) < 30e6


def test_gzip_bomb_is_not_unpacked():
    assert peak_while_refusing(gzip.compress(b" " * 10**7) * 1000, "bomb.bif.gz", "100 MB") < 250e6


def test_tables_are_limited_in_all(monkeypatch):
    monkeypatch.setattr(drafts, "MAX_NETWORK_ENTRIES", 100_000)
    assert peak_while_refusing(bif(14, children=1000), "many.bif", "in all") < 30e6


@pytest.mark.parametrize(
    ("filename", "data"),
    [
        ("a.xml", b"<BIF>" + b"<a/>" * 5000),
        ("a.xml", b"<BIF " + b"".join(b'a%d="" ' % i for i in range(5000))),
        ("a.bif", b"probability (a) {" + b"{}" * 5000),
        ("a.json", b"[" + b"[]," * 5000),
        ("a.bif", b"variable a { type discrete [2] { " + b"s " * 5000),
        ("a.net", b"node a { states = (" + b"s " * 5000 + b"); }"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_names_and_elements_are_limited(monkeypatch, filename, data):
    monkeypatch.setattr(limits, "MAX_ITEMS", 1000)
    with pytest.raises(TooLarge, match="1,000 names and elements"):
        formats.read(data, filename)


def test_what_is_at_a_limit_is_read():
    assert len(formats.read(bif(0, 5000), "nodes.bif").nodes) == 5000
    assert formats.read(bif(20), "table.bif")["c0"].table.size == 2**21
