"""The format of the UAI inference competitions. It has no names, so nodes and states are numbered from 0."""

import re

from mapind_core.base.limits import MAX_PARENTS, check_node_count, check_table_size
from mapind_core.formats import file_notes
from mapind_core.formats.faults import fault, located
from mapind_core.formats.networks.contents import Contents
from mapind_core.formats.networks.drafts import Drafts
from mapind_core.formats.networks.tokens import Tokens

_COMMENT = r"#[^\n]*+"
# pyAgrum ends the line of each scope with the child's name. Nothing else tells its files from correct ones.
_PYAGRUM_SCOPE = re.compile(r"[0-9 \t]*?[0-9](?:   # [^\n]++|[ \t]*+#[ \t]*+\w++[ \t]*+)\n")


def read(text: str) -> Contents:
    """Read a UAI file."""
    tokens, drafts = Tokens(text, comment=_COMMENT), Drafts()
    line = tokens.line
    if tokens.keyword("markov"):
        raise fault(
            line, "This is a Markov network, which is undirected. Export a Bayesian network, of the type BAYES."
        )
    if not tokens.keyword("bayes"):
        raise tokens.expected("'BAYES'")
    count = tokens.whole_number("the number of variables")
    with located(tokens.line):
        check_node_count(count)
    for node in range(count):
        line, size = tokens.line, tokens.whole_number(f"the number of states of variable {node}")
        with located(line):
            check_table_size(str(node), [size])
        tokens.count(size)
        drafts.declare(str(node), line, [str(state) for state in range(size)], {})
    if (tables := tokens.whole_number("the number of tables")) != count:
        raise fault(tokens.line, f"There are {tables:,} tables for {count:,} variables, and each needs exactly one.")
    scopes, by_pyagrum = [], True
    for _ in range(count):
        by_pyagrum = by_pyagrum and _PYAGRUM_SCOPE.match(text, tokens.position) is not None
        scopes.append(_scope(tokens))
    for *parents, child in scopes:
        if by_pyagrum and len(parents) > 1:
            drafts.notes.add(file_notes.PYAGRUM_ORDER, child)
            parents.reverse()  # its tables have the first parent changing fastest
        draft = drafts.link(child, parents, tokens.line)
        size = tokens.whole_number(f"the size of the table of variable {child} (decimals take a point)")
        numbers = tokens.numbers(separators="", most=size)
        if len(numbers) < size:
            raise tokens.expected(f"a number in the table of variable {child} (decimals take a point)")
        draft.fill(numbers)
    if not tokens.ended:
        raise tokens.expected("the end of the file after the last table (decimals take a point)")
    return drafts.opened()


def _scope(tokens: Tokens) -> list[str]:
    """Read a scope: the parents, and then the child."""
    line, size = tokens.line, tokens.whole_number("the size of a table's scope")
    if not 1 <= size <= MAX_PARENTS + 1:
        raise fault(
            line, f"A table's scope has {size:,} variables. It needs a child, and the limit is {MAX_PARENTS} parents."
        )
    return [str(tokens.whole_number("a variable's number")) for _ in range(size)]
