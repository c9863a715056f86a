"""The figures behind a set's shift (§3.4 and §3.5): what some outcomes do to a continuous answer, and how far."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import WORKED_MIXTURE_WORK
from mapind_core.inference.continuous.gaussian import length
from mapind_core.inference.continuous.updating import Observations
from mapind_core.stability.row import Subset
from mapind_core.stability.shift.profile import Profile, Snapshot
from mapind_core.stability.shift.result import Shift
from mapind_core.stability.working import Rest, likeliest


@dataclass(frozen=True)
class ShiftWorking:
    """A discrete set is summed over its outcomes. Any other has three for example, at its mean and d to either side."""

    row: Shift
    idle: Subset  # members that are left out, since the others d-separate them from the hypothesis
    spreads: dict[str, float]  # of the continuous members, which say how many digits their values need
    outcomes: list[Snapshot]
    chances: list[float]  # of those outcomes, if they are the terms of a sum
    rest: Rest = Rest()  # noqa: RUF009 (a tuple)
    rest_distance: float = 0.0  # what the rest add to the mean distance
    # If all is Gaussian, E[H | r, e] = E[H | e] + slopes · (r − centre). The slopes are by H's node and then by R's.
    slopes: dict[str, dict[str, float]] | None = None
    centre: dict[str, float] | None = None


def shift_working(profile: Profile) -> ShiftWorking:
    """Lay out a measured set, or refuse if going through its outcomes again would be slow."""
    row, response = profile.shift, profile.response
    update = response.update
    idle = tuple(name for name in row.nodes if name not in (*update.discrete, *update.continuous))
    spreads = dict(zip(update.continuous, length(update.frame).tolist(), strict=False))
    if update.continuous or row.estimated:
        examples = profile.landmarks[:3] if profile.varying or update.discrete else [profile.at(0)]
        found = ShiftWorking(row, idle, spreads, examples, [])
        return _with_regression(found, profile) if update.log_weights.size == 1 else found
    if len(update.cases) * response.cost(row.criterion)[1] > WORKED_MIXTURE_WORK:
        raise TooLarge("This set has too many outcomes to show the working. Choose fewer nodes.")
    outcomes, chances = response.listed()
    chances, distances = np.maximum(chances, math.ulp(0)), profile.distances(outcomes)
    shown, rest = likeliest(chances, distances <= row.epsilon)
    snapshots = [replace(profile, choice=int(outcomes.states[i])).at(0) for i in shown]
    rest_distance = float(np.delete(chances * distances, shown).sum())
    return ShiftWorking(row, idle, spreads, snapshots, chances[shown].tolist(), rest, rest_distance)


def _with_regression(found: ShiftWorking, profile: Profile) -> ShiftWorking:
    """Read each slope from a step in one member. A member that the earlier ones fix has no slope of its own."""
    response, centre = profile.response, profile.line[0]
    update = response.update
    free = update.pivots[: update.known]
    steps = length(update.frame[free])
    values = np.tile(centre, (1 + len(free), 1))
    values[1 + np.arange(len(free)), free] += steps
    modes = response.modes(Observations(np.zeros(len(values), np.intp), values))
    moves = modes[1:] - modes[0]
    slopes = {
        name: {
            update.continuous[member]: float(move / step)
            for member, move, step in zip(free, moves[:, place], steps, strict=True)
            if abs(move) > 1e-9 * response.belief.std[place]  # Anything less is round-off.
        }
        for place, name in enumerate(profile.hypothesis)
    }
    return replace(found, slopes=slopes, centre=dict(zip(update.continuous, centre.tolist(), strict=True)))
