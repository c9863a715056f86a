"""The saved file, which holds a whole workspace. Each version has a frozen schema, and a migration to the next."""

from mapind_core.formats.saved.file import (
    VERSION,
    asked,
    is_saved,
    joined,
    network_text,
    question_fields,
    read,
    rest_text,
    validated,
    write,
)

__all__ = [
    "VERSION",
    "asked",
    "is_saved",
    "joined",
    "network_text",
    "question_fields",
    "read",
    "rest_text",
    "validated",
    "write",
]
