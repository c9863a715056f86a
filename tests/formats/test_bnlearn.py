"""bnlearn's fitted networks, in files that are written here as R lays them out."""

import bz2
import gzip
import lzma
import struct
from dataclasses import dataclass
from itertools import product

import numpy as np
import pytest
from rdata.conversion import ConverterFromPythonToR
from rdata.parser import RObjectType
from rdata.unparser import unparse_data

import mapind_core as mi
from mapind_core import formats
from mapind_core.base import limits
from mapind_core.formats.networks import r_objects
from tests.formats.sampling import noted
from tests.formats.test_limits import peak_while_refusing

LEVELS = {"wet": ["dry", "damp"], "rain": ["no", "yes"], "soil": ["sand", "loam", "Größe"]}
DRY = np.array([[0.9, 0.8, 0.7], [0.4, 0.25, 0.1]])  # (rain, soil)


@dataclass
class WithAttributes:
    value: object
    attributes: dict


class Converter(ConverterFromPythonToR):
    def convert_to_r_object(self, data):
        if not isinstance(data, WithAttributes):
            return super().convert_to_r_object(data)
        is_list = isinstance(data.value, dict)
        parsed = super().convert_to_r_object(list(data.value.values()) if is_list else data.value)
        names = {"names": texts(*data.value)} if is_list else {}
        parsed.attributes, parsed.info.attributes = self.convert_to_r_attributes(names | data.attributes), True
        return parsed


def written(content, kind="rds", style="xdr", **options):
    data = Converter(**options).convert_to_r_data(content, file_type=kind)
    return unparse_data(data, file_type=kind, file_format=style)


def opened(content, kind="rds"):
    return formats.opened(gzip.compress(written(content, kind)), f"model.{kind}")


def texts(*words):
    return np.array(words, dtype=str)


def classed(value, *classes):
    return WithAttributes(value, {"class": texts(*classes)})


def array(numbers, **levels):
    """R's first index varies fastest."""
    numbers = np.array(numbers, dtype=float)
    dimnames = {name: texts(*names) for name, names in levels.items()}
    return WithAttributes(numbers.ravel(order="F"), {"dim": np.array(numbers.shape, np.int32), "dimnames": dimnames})


def node(kind, parents=(), **fields):
    return classed({"parents": texts(*parents), **fields}, f"bn.fit.{kind}")


def wet(dry=DRY, **levels):
    return node("dnode", ["rain", "soil"], prob=array([dry, 1 - dry], **(levels or LEVELS)))


# A column for each of (no, sand), (yes, sand), (no, loam) and so on: the order of expand.grid.
COEFFICIENTS = np.array([[1, 2, 3, 4, 5, 6], [10, 20, 30, 40, 50, 60]], dtype=float)


def crop(coefficients=COEFFICIENTS, sd=COEFFICIENTS[0] / 10):
    return node(
        "cgnode",
        ["rain", "sun", "soil"],
        dlevels={name: texts(*LEVELS[name]) for name in ("rain", "soil")},
        coefficients=array(coefficients, terms=["(Intercept)", "sun"], rows="012345"),
        sd=sd,
        residuals=np.arange(50.0),
    )


def garden(**changes):
    price = WithAttributes(np.array([7.0, -1, 2]), {"names": texts("(Intercept)", "crop", "sun")})
    nodes = {
        "wet": wet(),
        "rain": node("dnode", prob=array([0.7, 0.3], rain=LEVELS["rain"])),
        "soil": node("onode", prob=array([0.2, 0.5, 0.3], soil=LEVELS["soil"])),
        "sun": node("gnode", coefficients=np.array([5.0]), sd=np.array([2.0])),
        "crop": crop(),
        "price": node("gnode", ["sun", "crop"], coefficients=price, sd=np.array([3], np.int32)),
    }
    return classed(nodes | changes, "bn.fit", "bn.fit.cgnet")


def test_each_kind_of_node_has_its_numbers_under_the_right_parents():
    result = opened(garden())
    net = result.workspace.network
    assert (net.name, result.notes) == ("model", ())
    assert {name: list(net[name].states) for name in net.sizes} == LEVELS
    assert (net["wet"].parents, net["wet"].table[..., 0].tolist()) == (("rain", "soil"), DRY.tolist())
    assert (net["sun"].intercept, net["sun"].variance) == (5, 4)
    assert net["crop"].parents == ("rain", "soil", "sun")
    assert net["crop"].intercept.tolist() == [[1, 3, 5], [2, 4, 6]]
    assert net["crop"].coefficients[..., 0].tolist() == [[10, 30, 50], [20, 40, 60]]
    assert net["crop"].variance == pytest.approx(np.square([[0.1, 0.3, 0.5], [0.2, 0.4, 0.6]]))
    assert (net["price"].intercept, net["price"].coefficients.tolist(), net["price"].variance) == (7, [2, -1], 9)


def test_axes_and_levels_are_matched_by_name():
    turned = wet(DRY[:, [1, 2, 0]].T, wet=LEVELS["wet"], soil=["loam", "Größe", "sand"], rain=LEVELS["rain"])
    assert opened(garden(wet=turned)) == opened(garden())


@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, bz2.compress, lzma.compress, lambda data: gzip.compress(lzma.compress(data))]
)
def test_every_way_of_saving_gives_the_same(pack):
    for (suffix, kind), style, version in product([("RData", "rda"), ("rds", "rds")], ["xdr", "ascii"], [2, 3]):
        data = written({"model": garden()} if kind == "rda" else garden(), kind, style, format_version=version)
        assert formats.opened(pack(data), f"model.{suffix}") == opened(garden())


def test_text_from_windows_is_decoded():
    assert formats.opened(written(garden(), encoding="cp1252"), "model.rds") == opened(garden())


def test_rows_that_the_data_never_showed_are_not_entered():
    unseen = np.where(np.arange(6) == 1, np.nan, 1)
    changes = {"wet": wet(DRY * unseen.reshape(2, 3)), "crop": crop(COEFFICIENTS * unseen, 2 * unseen)}
    result = opened(garden(**changes))
    net = result.workspace.network
    assert [node.name for node in net if not node.entered] == ["wet", "crop"]
    assert net["wet"].table[0, :, 0].tolist() == [0.9, 0.5, 0.7]
    assert (net["crop"].intercept[:, 0].tolist(), net["crop"].variance[:, 0].tolist()) == ([1, 0], [4, 1])
    assert noted(result, "not entered", "'wet', 'crop'")


def test_the_first_network_opens_and_all_else_is_named():
    other = garden(wet=wet(1 - DRY))
    result = opened({"seed": np.array([1.0]), "first": garden(), "fits": [other], "last": other}, "rda")
    assert result.workspace.network == opened(garden()).workspace.network.replaced(name="first")
    assert noted(result, "first network", "saveRDS", "'fits[[1]]', 'last'") and noted(result, "objects", "'seed'")
    assert opened({"a": garden(), "b": other}).workspace.network.name == "a"


def test_a_network_without_its_class_is_known_by_its_nodes():
    assert opened(garden().value) == opened(garden())


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ({"data": np.arange(3.0)}, "no fitted network.*'data'"),
        (classed({"arcs": texts("a", "b")}, "bn"), "arcs, but no numbers.*bn.fit"),
        (garden(sun=node("zinbnode", coefficients=np.ones(1))), "'sun' is a 'bn.fit.zinbnode'"),
        (garden(sun=node("gnode", ["moon"], coefficients=np.ones(2))), r"rds'\. Node 'sun' has the parent 'moon'"),
        (garden(wet=wet(wet=LEVELS["wet"], rain="ab", soil=LEVELS["soil"])), "other levels for 'rain'"),
        (garden(wet=node("dnode", ["rain"], prob=array([1, 0], wet="ab"))), "0 discrete parents, but it has 1"),
        (garden(wet=wet(DRY + 0.2)), "'wet'.*negative"),
        (garden(crop=crop(sd=np.ones(5))), "deviations of 'crop' has 5 numbers, but needs 6"),
        (garden(crop=crop(sd=-np.ones(6))), "deviation of 'crop' is negative"),
    ],
)
def test_what_is_no_usable_network_is_refused(content, words):
    with pytest.raises(mi.MapindError, match=words):
        opened(content)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (b"network a {}", "not a file that R saves"),
        (written(garden())[:-20], "damaged"),
        (bz2.compress(written(garden()))[:-20], "cut short"),
        (lzma.compress(written(garden()))[:40] + bytes(99), "damaged"),
    ],
)
def test_a_broken_file_is_refused(data, words):
    with pytest.raises(mi.MapindError, match=words):
        formats.opened(data, "model.rds")


def integers(*numbers):
    return struct.pack(f">{len(numbers)}i", *numbers)


def symbol(name):
    return integers(RObjectType.SYM.value, RObjectType.CHAR.value, len(name)) + name


START = b"X\n" + integers(2, 0, 0)
PAIR, NULL = integers(RObjectType.LIST.value), integers(RObjectType.NILVALUE.value)


def compact(kind, state):
    return integers(RObjectType.ALTREP.value) + PAIR + symbol(kind) + NULL + state + NULL


def sequence(length):
    """1:length, as R saves it."""
    return compact(b"compact_intseq", integers(RObjectType.REAL.value, 3) + struct.pack(">3d", length, 1, 1))


def as_text(numbers):
    return compact(b"deferred_string", PAIR + numbers + integers(RObjectType.INT.value, 1, 0))


def test_levels_that_r_keeps_as_a_range_are_spelt_out():
    assert r_objects.parse(START + as_text(sequence(3))).texts() == ["1", "2", "3"]


HUGE = {
    "numbers": (START + integers(RObjectType.REAL.value, 2**31 - 1), "10,000,000 numbers"),
    "long vector": (START + integers(RObjectType.REAL.value, -1, 1, 0), "10,000,000 numbers"),
    "numbers as text": (b"A\n2\n0\n0\n14\n2000000000\n", "10,000,000 numbers"),
    "list": (START + integers(RObjectType.VEC.value, 2**31 - 1), "500,000 texts"),
    "range": (START + sequence(2e9), "500,000 texts"),
    "range as text": (START + as_text(sequence(6e5)), "500,000 texts"),
    "bytecode": (START + integers(RObjectType.BCODE.value, 2**31 - 1), "500,000 texts"),
    "nesting": (START + integers(RObjectType.VEC.value, 1) * 10**5, "nested too deeply"),
}


@pytest.mark.parametrize("name", HUGE)
def test_a_declared_size_is_refused_before_it_is_made(name):
    data, words = HUGE[name]
    assert peak_while_refusing(data, "huge.rds", words) < 40e6


def test_objects_are_limited_in_all(monkeypatch):
    monkeypatch.setattr(r_objects, "MAX_R_OBJECTS", 1000)
    peak_while_refusing(written([[None] * 50] * 50), "many.rds", "1,000 texts and objects")


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_a_bomb_is_not_unpacked(pack):
    bomb = pack(bytes(limits.MAX_FILE_BYTES // 100)) * 10_000
    assert peak_while_refusing(bomb, "bomb.rda", "100 MB") < 250e6


@pytest.mark.filterwarnings("ignore:Tag not implemented")
def test_any_bytes_give_a_network_or_a_refusal():
    rng, original, refused = np.random.default_rng(5), written(garden()), 0
    for _ in range(200):
        data = bytearray(original)
        data[rng.integers(len(data))] = rng.choice([0, 1, 2, 9, 13, 14, 16, 19, 254, 255])
        try:
            formats.opened(bytes(data), "model.rds")
        except mi.MapindError:
            refused += 1
    assert 0 < refused < 200
