"""Bytes in and out: reading within the size limit, unpacking, decoding and atomic writing."""

import codecs
import io
import os
import re
import secrets
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import MAX_FILE_BYTES

FilePath = str | os.PathLike[str]
# The encodings that an XML declaration is believed about. Programs declare UTF-8, UTF-16 or Latin-1 out of habit,
# whatever they then write, and the bytes tell those apart by themselves.
_REGIONAL = re.compile(r"(windows|cp)-?(?!1252)\d|iso.?8859.(?!1$)|koi8|shift.jis|euc|gb|big5|mac")
# How a packed file starts, by the module that unpacks it. Some builds of Python lack the last two.
_PACKINGS = {
    "gzip": re.compile(rb"\x1f\x8b"),
    "bz2": re.compile(rb"BZh[1-9]1AY&SY"),
    "lzma": re.compile(rb"\xfd7zXZ\0"),
}


def read_bytes(path: FilePath) -> bytes:
    """Return a file's bytes as they are on disk."""
    with failing_to("open", path), Path(path).expanduser().open("rb") as file:
        return _within_limit(file.read(MAX_FILE_BYTES + 1))


def unpacked(data: bytes) -> bytes:
    """Return the data, decompressed if it is packed with gzip, bzip2 or xz. Decompression stops at the size limit."""
    _within_limit(data)
    packing = next((name for name, start in _PACKINGS.items() if start.match(data)), None)
    if packing is None:
        return data
    module = import_module(packing)
    try:
        with module.open(io.BytesIO(data)) as file:
            return _within_limit(file.read(MAX_FILE_BYTES + 1))
    except (OSError, EOFError, zlib.error, getattr(module, "LZMAError", OSError)):
        raise MapindError("The compressed file is damaged or cut short. Download or compress it again.") from None


def decoded(data: bytes) -> str:
    """Return the text of a file, with each line ended by a line feed."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""  # which UnicodeDammit would log as a failure
    encodings = ["utf-8", "cp1252", "latin-1"]
    declared = EncodingDetector.find_declared_encoding(data)
    if declared and _REGIONAL.match(declared):
        encodings.insert(0, declared)
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
    if "\0" in text:
        raise MapindError("This is a binary file, or UTF-16 without a byte-order mark. Save it as UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def writable(path: FilePath) -> Path:
    """Return the file that writing to `path` would replace, so that a symbolic link stays one."""
    with failing_to("write", path):
        target = Path(path).expanduser().resolve()
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise MapindError(f"Cannot write {str(path)!r}: it is read-only or not a file. Choose another name.")
        return target


def write_atomically(path: FilePath, chunks: Iterable[bytes]) -> None:
    """Write a file so that, whatever goes wrong, it holds either all its old content or all the new."""
    target = writable(path)
    with failing_to("write", path):
        draft = target.with_name(f".mapind-{secrets.token_hex(8)}.tmp")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def failing_to(action: str, path: FilePath) -> Iterator[None]:
    """Turn what a bad path or a full disk raises into a message."""
    try:
        yield
    except MapindError:
        raise
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        raise MapindError(f"Cannot {action} {str(path)!r}: {getattr(error, 'strerror', None) or error}.") from None


def _within_limit(data: bytes) -> bytes:
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge(f"The file holds more than {MAX_FILE_BYTES // 10**6} MB uncompressed, which is the limit.")
    return data
