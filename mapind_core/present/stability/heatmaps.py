"""Heatmaps of sets of nodes: of the single nodes and pairs, or with a column for each of some larger sets."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, zip_longest

from markupsafe import Markup

from mapind_core.base.phrases import count, joined
from mapind_core.present import markup, sentences
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.stability import heat_tables
from mapind_core.present.stability.colourings import BySpan, ByStrength, Colouring, Measure, colouring
from mapind_core.present.stability.heat_tables import Cell, Grid, Look
from mapind_core.stability.additions import Additions, Adds, additions
from mapind_core.stability.row import Row, Subset
from mapind_core.stability.survey import Survey

FEW_NODES = 6  # So few are all drawn, whatever they add, and their cells have room for whole figures.
MOST_NODES = 10
MOST_COLUMNS = 12
MOST_FOLDED = 8  # sets of each kind, of those that do not fit


def of_survey(
    voice: AnyVoice, survey: Survey, measure: Measure = "strength", picked: Iterable[str] = (), clickable: bool = True
) -> Markup:
    """Draw `pairs` or, if none of those sets can change the answer, how far each can move its probability."""
    by = BySpan(voice, survey.spans) if survey.shows_spans else colouring(voice, measure)
    return pairs(by, survey.small, survey.candidates, picked, clickable)


def pairs(
    by: Colouring, rows: Sequence[Row], candidates: Subset, picked: Iterable[str] = (), clickable: bool = True
) -> Markup:
    """Draw the single nodes and pairs of the nodes that add most. The other nodes are folded under them."""
    if not rows:
        return Markup()
    found, chosen = additions(rows, candidates, by.effect), set(picked) if clickable else None
    nodes = found.nodes(MOST_NODES)
    if len(candidates) <= FEW_NODES or not nodes:
        nodes = list(dict.fromkeys([*nodes, *found.unsettled, *found.idle]))[:FEW_NODES]
    grid, shown = triangle(by, rows, nodes, found, chosen), set(nodes)
    beyond = {kind: [row for row in sets if not shown.issuperset(row.nodes)] for kind, sets in found.sets.items()}
    listed = [(kind, row) for kind, sets in beyond.items() for row in sets[:MOST_FOLDED]]
    cells = {(y, 0): _cell(by, row, _look(kind), False, chosen) for y, (kind, row) in enumerate(listed)}
    ramp, folds = by.ramp([*grid.cells.values(), *cells.values()]), []
    if listed:
        table = heat_tables.table(ramp, Grid([cell.about[0] for cell in cells.values()], [""], cells))
        unlisted = [row for sets in beyond.values() for row in sets[MOST_FOLDED:]]
        folds.append(markup.fold(no_room(beyond), table, _unlisted(by.voice, unlisted)))
    for line, names in adding_nothing(by, found, shown):
        folds.append(markup.fold(line, markup.tag("p", ", ".join(map(by.voice.network.title, names)))))
    return heat_tables.heatmap(ramp, grid, folds, cells.values())


def triangle(
    by: Colouring, rows: Iterable[Row], nodes: Sequence[str], found: Additions, picked: set[str] | None = None
) -> Grid:
    """Give each node a row: first the node alone, and then paired with each node above it."""
    place, titles = {name: y for y, name in enumerate(nodes)}, [by.voice.network.title(name) for name in nodes]
    kinds = {row.nodes: kind for kind, sets in found.sets.items() for row in sets}
    cells = {}
    for row in rows:
        if row.nodes[0] in place and row.nodes[-1] in place:
            above, y = sorted((place[row.nodes[0]], place[row.nodes[-1]]))
            x = 0 if row.size == 1 else above + 1
            look = Look.PLAIN if by.effect(row)[0] is None else _look(kinds.get(row.nodes))
            cells[y, x] = _cell(by, row, look, row.size == 2 and len(nodes) > FEW_NODES, picked)
    untried = {(y, x) for y in range(len(nodes)) for x in range(y + 1)} - cells.keys()
    for y, x in untried:
        cells[y, x] = Cell(Look.NOT_TRIED, [f"{titles[x - 1]} + {titles[y]}" if x else titles[y], "Not tried"])
    return Grid(titles, ["Alone", *map(str, range(1, len(nodes)))], cells, "Paired with", triangle=True)


def no_room(sets: dict[Adds, list[Row]]) -> str:
    """Count the sets that add something and are not shown."""
    alone, together, more = (len(sets[kind]) for kind in Adds)
    kinds = {
        f"{count(alone, 'node')} that {'matters' if alone == 1 else 'matter'} alone": alone,
        f"{count(together, 'pair')} that {'matters' if together == 1 else 'matter'} only together": together,
        f"{count(more, 'pair')} that {'does' if more == 1 else 'do'} more than either node": more,
    }
    return f"No room for {joined(words for words, some in kinds.items() if some)}."


def adding_nothing(by: Colouring, found: Additions, shown: set[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield what is known of the nodes that add nothing and are not shown, and those nodes."""
    if idle := [name for name in found.idle if name not in shown]:
        if len(idle) == 1:
            yield f"One other node neither {by.acts} alone nor makes a pair noticeably {by.more}.", idle
        else:
            yield f"Of {len(idle):,} other nodes, none {by.acts} alone or makes a pair noticeably {by.more}.", idle
    if unsettled := [name for name in found.unsettled if name not in shown]:
        others = count(len(unsettled), "other node")
        yield f"Nothing found yet for {others}, with some sets untried or only estimated.", unsettled


def some_of_each_size(rows: Sequence[Row]) -> list[Row]:
    """Return the first few rows of each size. The rows must be in order of size."""
    by_size = [list(same) for _, same in groupby(rows, lambda row: row.size)]
    dealt = [row for turn in zip_longest(*by_size) for row in turn if row is not None]
    return sorted(dealt[:MOST_COLUMNS], key=lambda row: row.size)


def membership(voice: AnyVoice, rows: Sequence[Row], picked: Iterable[str] = ()) -> Markup:
    """Draw nodes down and sets across. A set's members are filled in with its colour."""
    by, chosen = ByStrength(voice), set(picked)
    place = {name: y for y, name in enumerate(dict.fromkeys(chain.from_iterable(row.nodes for row in rows)))}
    each = [_cell(by, row, Look.PLAIN, len(rows) > FEW_NODES, chosen) for row in rows]
    cells = {(place[name], x): each[x] for x, row in enumerate(rows) for name in row.nodes}
    titles, sizes = [voice.network.title(name) for name in place], [str(row.size) for row in rows]
    return heat_tables.heatmap(by.ramp(each), Grid(titles, sizes, cells, "Nodes in the set"))


def _look(kind: Adds | None) -> Look:
    return Look.QUIET if kind is None else Look.TOGETHER if kind is Adds.TOGETHER else Look.PLAIN


def _cell(by: Colouring, row: Row, look: Look, narrow: bool, picked: set[str] | None) -> Cell:
    """Return a set's cell, which is a button unless `picked` is None."""
    cell = by.cell(row, sentences.plus(by.voice.network, row.nodes), look, narrow)
    if picked is None:
        return cell
    return cell._replace(action={"kind": "pick", "nodes": row.nodes}, picked=set(row.nodes) == picked)


def _unlisted(voice: AnyVoice, rows: Sequence[Row]) -> str:
    titles = map(voice.network.title, dict.fromkeys(chain.from_iterable(row.nodes for row in rows)))
    return markup.tag("p", f"And {len(rows):,} more, among: {', '.join(titles)}.") if rows else ""
