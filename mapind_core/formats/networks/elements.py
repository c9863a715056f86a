"""XML as a small tree that knows its lines. Entities are refused, and nothing outside the file is fetched."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from xml.parsers import expat

from mapind_core.base.limits import check_items, check_nesting
from mapind_core.formats.faults import fault
from mapind_core.formats.networks.tokens import Tokens

# The text is decoded already, and XMLBIF 0.2 has an ill-formed declaration.
_DECLARATION = re.compile(r"\s*+<\?xml\b[^>]*+>", re.IGNORECASE)
_MAX_DECLARED_ATTRIBUTES = 100  # the parser walks through them all at every element


@dataclass(slots=True)
class Element:
    tag: str  # in lower case and without its namespace, like the keys of `attributes`
    line: int
    attributes: dict[str, str]
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.attributes.get("id", "")

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def all(self, *tags: str) -> list["Element"]:
        """Return the children that have one of these tags."""
        return [child for child in self.children if child.tag in tags]

    def one(self, tag: str) -> "Element":
        """Return the child with this tag, and refuse none or several."""
        found = self.all(tag)
        if len(found) != 1:
            raise fault(self.line, f"Expected one <{tag}> in this <{self.tag}>, but found {len(found) or 'none'}.")
        return found[0]

    def text_of(self, tag: str) -> str:
        """Return the text of a child that may be absent."""
        return self.one(tag).text if self.all(tag) else ""

    def descendants(self) -> Iterator["Element"]:
        """Yield every element below this one, in the order of the file."""
        waiting = self.children[::-1]
        while waiting:
            element = waiting.pop()
            yield element
            waiting += element.children[::-1]

    def tokens(self) -> Tokens:
        """Return a tokenizer of the element's text."""
        return Tokens("".join(self.pieces), line=self.line)

    def numbers(self, node: str) -> Sequence[float]:
        """Read the element's text as the table of this node."""
        tokens = self.tokens()
        numbers = tokens.numbers()
        if not tokens.ended:
            raise tokens.expected(f"a number in the table of {node!r}")
        return numbers


def parse(text: str) -> Element:
    """Parse XML within the limits of a file, and return its root."""
    if declaration := _DECLARATION.match(text):
        text = "\n" * declaration[0].count("\n") + text[declaration.end() :]
    check_items(text.count("="), 1)  # the parser gathers all of an element's attributes before it reports any
    parser = expat.ParserCreate()  # it opens no file and no address, so a DOCTYPE's outside DTD stays unread
    stack = [Element("", 1, {})]
    items = declared = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal items
        items += 1 + len(attributes)
        element = Element(_local(tag), parser.CurrentLineNumber, {_local(k): v for k, v in attributes.items()})
        check_nesting(len(stack), element.line)
        check_items(items, element.line)
        stack[-1].children.append(element)
        stack.append(element)

    def declare_attribute(*_: object) -> None:
        nonlocal declared
        declared += 1
        if declared > _MAX_DECLARED_ATTRIBUTES:
            raise fault(parser.CurrentLineNumber, "The DOCTYPE declares too many attributes. Remove it.")

    def declare_entity(*_: object) -> None:
        raise fault(parser.CurrentLineNumber, "The DOCTYPE declares an entity, which is unsafe. Remove it.")

    parser.buffer_text = True
    parser.specified_attributes = True  # a DOCTYPE's defaults would be copied into every element
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda piece: stack[-1].pieces.append(piece)
    parser.AttlistDeclHandler = declare_attribute
    parser.EntityDeclHandler = declare_entity
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise fault(error.lineno, f"Expected well-formed XML: {expat.ErrorString(error.code)}.") from None
    return stack[0].children[0]


def _local(name: str) -> str:
    return name.rpartition(":")[2].lower()
