"""Finding the lessons in the server's folders."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from threading import Lock

from mapind_core.base.assets import ASSETS
from mapind_core.base.errors import MapindError, did_you_mean
from mapind_core.lessons import FOLDER_VARIABLE
from mapind_core.lessons.lesson import Lesson
from mapind_core.lessons.reading import SUFFIX, Arrange, link_name, order, read

SHIPPED = ASSETS / "lessons"

_reading = Lock()  # so that a class that arrives all at once reads each folder once


@dataclass(frozen=True)
class Library:
    lessons: dict[str, Lesson]
    faults: dict[str, str]  # why each of the other lessons cannot be read

    def lesson(self, name: str) -> Lesson:
        if name not in self.lessons and SUFFIX.search(name) and name not in self.faults:
            raise MapindError(f"The lesson {name!r} came from a file, which this tab does not hold. Open that file.")
        if name not in self.lessons:
            raise MapindError(self.faults.get(name) or f"No lesson {name!r}.{did_you_mean(name, self.lessons)}")
        return self.lessons[name]


def library(arrange: Arrange | None = None) -> Library:
    """Return the shipped lessons, then those in the teacher's folder, which replace any of the same name.

    A folder is read again once a file in it has changed. `arrange` gives each network's cards their places.
    """
    found: dict[str, Lesson | str] = {}
    for folder in filter(None, [SHIPPED, os.environ.get(FOLDER_VARIABLE)]):
        try:
            files = sorted(file for file in Path(folder).iterdir() if file.is_file() and file.name[0] != ".")
            stamp = tuple((file, file.stat().st_mtime_ns) for file in files)
        except OSError as error:
            found[str(folder)] = f"Cannot open the folder of lessons {str(folder)!r}: {error.strerror}."
            continue
        with _reading:
            found |= _folder(stamp, arrange)
    return Library(
        {name: entry for name, entry in found.items() if isinstance(entry, Lesson)},
        {name: entry for name, entry in found.items() if isinstance(entry, str)},
    )


@lru_cache(maxsize=4)
def _folder(stamp: tuple[tuple[Path, int], ...], arrange: Arrange | None) -> dict[str, Lesson | str]:
    found: dict[str, Lesson | str] = {}
    paths = [path for path, _ in stamp if path.suffix.lower() == ".toml"]
    for path in sorted(paths, key=order):
        if (name := link_name(path)) in found:
            found[path.name] = f"The lesson {path.name!r} would have the same link, {name!r}, as another. Rename it."
            continue
        try:
            found[name] = read(path, arrange)
        except MapindError as error:
            found[name] = str(error)
    return found
