"""The settings that every HTML template shares."""

from pathlib import Path

import jinja2

from mapind_core.base import marks


def environment(folder: Path) -> jinja2.Environment:
    """Text is escaped, and its marks become elements. Give a user's own text the filter `literal`."""
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: marks.html(value) if isinstance(value, str) else value,
    )
    made.filters.update(literal=marks.literal, plain=marks.plain)
    made.tests.update(folded=lambda sentence: marks.unfolded(sentence) != sentence)
    return made
