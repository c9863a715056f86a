"""Two marks that a sentence can carry: around a name, and around the part of a long list that is folded away.

A sentence stays an ordinary `str`, so it can be put together with f-strings. Whatever shows it must pass it through
`html` or `plain`. The marks are Unicode's own for these jobs: a bidirectional isolate, and an interlinear annotation.
"""

import re

from markupsafe import Markup, escape

_ANY = re.compile("[\u2068\u2069\ufff9\ufffa\ufffb]")
_NAME = re.compile("\u2068([^\u2068\u2069\ufff9-\ufffb]*)\u2069")
_FOLD = re.compile("\ufff9([^\ufff9-\ufffb]*)\ufffa([^\ufff9-\ufffb]*)\ufffb")
_BEFORE_UNITS = re.compile("(?<=[0-9])\u00a0")

# A checkbox opens the list without a script, and unlike <details> it may stand in the middle of a paragraph.
_FOLD_HTML = r'<label class="mi-fold"><input type="checkbox"><span>\1</span><span class="mi-rest">\2</span></label>'


def literal(text: str) -> str:
    """Return a user's own text, without any character that would be taken for a mark."""
    return text if text.isascii() else _ANY.sub("", text)


def name(text: str) -> str:
    """Return the text, set apart from the words around it."""
    return f"\u2068{literal(text)}\u2069"


def folded(brief: str, whole: str) -> str:
    """Mark words such as "3 more", so that they open to the `whole` text that they stand for."""
    return f"\ufff9{unfolded(brief)}\ufffa{unfolded(whole)}\ufffb"


def unfolded(sentence: str) -> str:
    """Return the sentence with its lists in full."""
    return _FOLD.sub(r"\2", sentence)


def capitalised(sentence: str) -> str:
    """Return the sentence with a capital letter, unless it starts with a name."""
    return re.sub("^\ufff9?[a-z]", lambda start: start[0].upper(), sentence)


def plain(sentence: str, before: str = "", after: str = "") -> str:
    """Return the sentence as plain text, with its lists in full and its names between the given quotes."""
    named = _NAME.sub(lambda found: before + found[1] + after, unfolded(sentence))
    return _BEFORE_UNITS.sub(" ", literal(named))


def quoted(sentence: str) -> str:
    """Return the sentence for a terminal, where quotes set the names apart."""
    return plain(sentence, '"', '"')


def html(sentence: str) -> Markup:
    """Escape the sentence and turn its marks into the elements that `marks.css` styles. `Markup` is left as it is."""
    if isinstance(sentence, Markup):
        return sentence
    named = _NAME.sub(r'<b class="mi-named">\1</b>', str(escape(sentence)))
    return Markup(literal(_FOLD.sub(_FOLD_HTML, named)))
