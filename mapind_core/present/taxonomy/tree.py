"""The taxonomy as a still figure, for a lesson."""

from markupsafe import Markup

from mapind_core.present import markup
from mapind_core.present.taxonomy.kinds import EXPLAINING, ROOT, SUPPORT, Kind


def taxonomy_tree() -> Markup:
    """Return the four kinds under their root, with the support methods beneath them."""
    return markup.tag("div", markup.tag("b", ROOT), *map(_branch, (*EXPLAINING, SUPPORT)), cls="mi-taxonomy")


def _branch(kind: Kind) -> Markup:
    methods = markup.tag("small", " · ".join(method.title for method in kind.methods))
    return markup.tag("section", markup.tag("b", kind.title), markup.tag("div", kind.question), methods)
