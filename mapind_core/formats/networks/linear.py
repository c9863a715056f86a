"""Linear expressions with normal noise, as Hugin and GeNIe write them.

An expression is parsed once, and then worked out for each row of discrete parents, since `Choose` depends on the row.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from mapind_core.base.errors import MapindError
from mapind_core.base.limits import check_nesting
from mapind_core.formats.faults import fault
from mapind_core.formats.networks.tokens import IDENTIFIER, UNSIGNED, Tokens
from mapind_core.network.nodes import ContinuousNode

_UNSIGNED = re.compile(UNSIGNED)
_SIGNS = re.compile(r"[-+\s]++")
_PRODUCT = re.compile("[*/]")

Row = Mapping[str, tuple[int, int]]  # for each discrete parent: the index of its state, and how many states it has


@dataclass
class Linear:
    """constant + Σ slope · node + noise."""

    constant: float = 0.0
    slopes: dict[str, float] = field(default_factory=dict)
    variance: float = 0.0
    normals: int = 0  # how many normal distributions went into it

    @property
    def is_number(self) -> bool:
        return not self.slopes and not self.normals


@dataclass(frozen=True)
class Sum:
    products: list[list[tuple[str, "Expression"]]]  # each factor comes after its operator, '*' or '/'


@dataclass(frozen=True)
class Normal:
    mean: Sum
    spread: Sum  # Hugin's variance, or GeNIe's standard deviation


@dataclass(frozen=True)
class Choose:
    parent: str
    branches: list[Sum]


Expression = float | str | Sum | Normal | Choose  # text is a continuous parent's name


def read_sum(tokens: Tokens, depth: int = 0) -> Sum:
    """Read a sum of products, by recursive descent."""
    check_nesting(depth, tokens.line)
    products = [_read_product(tokens, depth)]
    while tokens.at(("+", "-")):
        products.append(_read_product(tokens, depth))
    return Sum(products)


def read_normal(tokens: Tokens, depth: int = 1) -> Normal:
    """Read the two arguments of a normal distribution, with their brackets."""
    tokens.expect("(")
    mean = read_sum(tokens, depth)
    tokens.expect(",", "',' after the mean")
    spread = read_sum(tokens, depth)
    tokens.expect(")", "')' after two arguments (decimals take a point, not a comma)")
    return Normal(mean, spread)


def _read_product(tokens: Tokens, depth: int) -> list[tuple[str, Expression]]:
    factors: list[tuple[str, Expression]] = []
    operator: str | None = "*"
    while operator:
        tokens.count(1)
        if (tokens.match(_SIGNS) or "").count("-") % 2:
            factors.append(("*", -1.0))
        factors.append((operator, _read_factor(tokens, depth)))
        operator = tokens.match(_PRODUCT)
    return factors


def _read_factor(tokens: Tokens, depth: int) -> Expression:
    if number := tokens.match(_UNSIGNED):
        return float(number)
    if tokens.take("("):
        inner = read_sum(tokens, depth + 1)
        tokens.expect(")")
        return inner
    if (name := tokens.match(IDENTIFIER)) is None:
        raise tokens.expected("a number or a parent's name")
    if not tokens.at("("):
        return name
    if name.lower() == "normal":
        return read_normal(tokens, depth + 1)
    if name.lower() == "choose":
        return _read_choose(tokens, depth + 1)
    raise fault(tokens.line, f"The equation is not linear and normal: it uses the function {name!r}.")


def _read_choose(tokens: Tokens, depth: int) -> Choose:
    tokens.expect("(")
    if (parent := tokens.match(IDENTIFIER)) is None:
        raise tokens.expected("a discrete parent's name after 'Choose('")
    branches = []
    while tokens.take(","):
        branches.append(read_sum(tokens, depth))
    tokens.expect(")", "',' or ')'")
    return Choose(parent, branches)


def steps(expression: Expression) -> int:
    """Return the most factors that working the expression out for one row can meet."""
    match expression:
        case Sum(products):
            return sum(steps(factor) for factors in products for _, factor in factors)
        case Normal(mean, spread):
            return 1 + steps(mean) + steps(spread)
        case Choose(_, branches):
            return 1 + max(map(steps, branches), default=0)
    return 1


def worked_out(expression: Expression, row: Row) -> Linear:
    """Reduce an expression to a linear form, for one assignment of the discrete parents."""
    match expression:
        case Sum(products):
            return _sum(products, row)
        case Normal():
            mean, deviation = mean_and_spread(expression, row)
            return Linear(mean.constant, mean.slopes, deviation * deviation, normals=1)
        case Choose(parent, branches):
            if parent not in row:
                raise MapindError(f"Choose depends on {parent!r}, which is not a discrete parent.")
            state, states = row[parent]
            if len(branches) != states:
                count = f"{len(branches):,} branches for the {states:,} states of {parent!r}"
                raise MapindError(f"Choose has {count} (decimals take a point, not a comma).")
            return worked_out(branches[state], row)
        case str():
            return Linear(slopes={expression: 1.0})
    return Linear(expression)


def mean_and_spread(normal: Normal, row: Row) -> tuple[Linear, float]:
    """Work out a normal distribution's linear mean and its spread, for one row."""
    mean, spread = worked_out(normal.mean, row), worked_out(normal.spread, row)
    if mean.normals or not spread.is_number or spread.constant < 0:
        raise MapindError("A normal distribution needs a linear mean, and a number from 0 up as its spread.")
    return mean, spread.constant


def _sum(products: list[list[tuple[str, Expression]]], row: Row) -> Linear:
    total = Linear()
    for factors in products:
        scale, term = _product(factors, row)
        total.constant += scale * term.constant
        total.variance += scale * scale * term.variance
        total.normals += term.normals
        for name, slope in term.slopes.items():
            total.slopes[name] = total.slopes.get(name, 0.0) + scale * slope
    return total


def _product(factors: list[tuple[str, Expression]], row: Row) -> tuple[float, Linear]:
    """Return a product as its numbers multiplied out, and its one other factor."""
    scale, term = 1.0, Linear(1.0)
    for operator, expression in factors:
        factor = worked_out(expression, row)
        if operator == "*" and factor.is_number:
            scale *= factor.constant
        elif operator == "*" and term.is_number:
            term = factor
        elif operator == "/" and factor.is_number and factor.constant != 0:
            scale /= factor.constant
        else:
            raise MapindError("The equation is not linear: a node may only be multiplied or divided by a number.")
    return scale, term


def written_mean(node: ContinuousNode, row: tuple[int, ...]) -> str:
    """Return the node's mean for one assignment of its discrete parents."""
    slopes = zip(node.continuous_parents, node.coefficients[row].tolist(), strict=True)
    terms = (f" {'-' if math.copysign(1, slope) < 0 else '+'} {abs(slope)!r} * {name}" for name, slope in slopes)
    return repr(float(node.intercept[row])) + "".join(terms)
