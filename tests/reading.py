"""Text as a reader sees it."""

import re

from bs4 import BeautifulSoup

from mapind_core.base import marks

# The marks of a sentence: as they are, as JSON escapes them, and as a protocol buffer prints them.
MARKS = re.compile(r"[\u2068\u2069\ufff9-\ufffb]|\\u(206[89]|fff[9ab])|\\342\\201\\25[01]")
_BLOCKS = "div, section, p, li, h1, h2, h3, h4, tr, td, th, br, figcaption"


def texts(html, selector):
    """The text of each element that a CSS selector finds, on one line, with its long lists still folded."""
    soup = BeautifulSoup(html, "html.parser")
    for folded_away in soup.select(".mi-rest"):
        folded_away.decompose()
    for element in soup.select(_BLOCKS):
        element.insert_before(" ")
        element.insert_after(" ")
    return [" ".join(element.get_text().split()) for element in soup.select(selector)]


def seen(*sentences):
    """Sentences as a page first shows them."""
    return texts(f"<p>{marks.html(' '.join(sentences))}</p>", "p")[0]


def starred(sentence):
    """A sentence with its names between stars, and its lists in full."""
    return marks.plain(sentence, "*", "*")


def sheets(report):
    """The words of a report's first sheet, and of the rest."""
    return texts(report[: report.index("<script")], "article")
