"""How far the numbers are doubted, and what comes of doubting them and the findings."""

from dataclasses import dataclass

from mapind_core.base.arguments import finite
from mapind_core.base.errors import MapindError
from mapind_core.base.limits import MOST_SHARE, PERTURBATION_SHARE
from mapind_core.sensitivity_analysis.findings import FindingDoubts
from mapind_core.sensitivity_analysis.perturbation import JointPerturbation, Perturbations
from mapind_core.sensitivity_analysis.rough import Doubt, checked_cases
from mapind_core.sensitivity_analysis.tipping import TippingPoints

OneNumber = TippingPoints | Perturbations
AllNumbers = Doubt | JointPerturbation


@dataclass(frozen=True)
class Doubts:
    """How far the numbers are doubted."""

    cases: float | None = None  # that a row of a table is worth; None is its own count, or else the default
    share: float = PERTURBATION_SHARE  # by which the numbers behind a continuous answer are moved

    def __post_init__(self) -> None:
        object.__setattr__(self, "cases", None if self.cases is None else checked_cases(self.cases))
        if not 0 < (share := finite("The share", self.share)) <= MOST_SHARE:
            raise MapindError(f"The share must be above 0% and at most {MOST_SHARE:.0%}, not {100 * share:g}%.")
        object.__setattr__(self, "share", share)


@dataclass(frozen=True)
class Sensitivity:
    """A part is None if it would have passed the memory budget, or if it had no result within the time limit."""

    one_number: OneNumber | None
    all_numbers: AllNumbers | None
    findings: FindingDoubts | None
    out_of_time: tuple[str, ...] = ()  # the names of the parts that are None for lack of time

    @property
    def parts(self) -> dict[str, OneNumber | AllNumbers | FindingDoubts | None]:
        return {"one_number": self.one_number, "all_numbers": self.all_numbers, "findings": self.findings}
