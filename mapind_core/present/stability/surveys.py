"""How far a survey went, and which of its figures are exact."""

from mapind_core.base.phrases import count
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.sentences import names
from mapind_core.stability.scan import count_subsets
from mapind_core.stability.survey import Stage, Survey
from mapind_core.stability.verdict import STABLE

STAGES = {
    Stage.CHOSEN: "Measuring the chosen set",
    Stage.SINGLES: "Trying single nodes",
    Stage.TOGETHER: "Trying all the candidates together",
    Stage.PAIRS: "Trying pairs",
    Stage.SPANS: "Finding how far each can move the answer",
    Stage.SUBSETS: "Trying every set",
    Stage.SEARCH: "Searching larger sets",
    Stage.HEURISTIC: "Seeking the weakest set",
}


def status(survey: Survey) -> str:
    """Say what a running survey is doing."""
    return f"{STAGES[survey.stage]}, with {count(len(survey.rows), 'set')} measured." if survey.stage else ""


def refusals(survey: Survey) -> list[str]:
    """Nobody asked for all the candidates together, so that this set was too large is no cause for a warning."""
    refused = {stage: refusal for stage, refusal in survey.refusals.items() if stage is not Stage.TOGETHER}
    return [stage_refused(stage, refusal.labelled) for stage, refusal in refused.items()]


def stage_refused(stage: Stage, reason: str) -> str:
    return f"{STAGES[stage]} was cut short. {reason}"


def cut_short(survey: Survey) -> list[str]:
    """Say why a survey that is no longer running did not reach its end."""
    stopped = [f"The search reached its time limit while {STAGES[survey.stage].lower()}."] if survey.stage else []
    return refusals(survey) + stopped


def settled(survey: Survey) -> str:
    """Say up to what size every set is settled."""
    total, size = len(survey.candidates), survey.verdict.reach.settled
    if size == total or survey.verdict.tone == STABLE:
        return f"Every set of the {count(total, 'candidate')} is settled."
    if not size:
        return "Not every single node is settled."
    return "Every single node is settled." if size == 1 else f"Every set of up to {size} nodes is settled."


def reach(voice: AnyVoice, survey: Survey) -> list[str]:
    """Say how far the survey went."""
    total, verdict = len(survey.candidates), survey.verdict
    if not total:
        return ["There was no candidate to try."]
    singles, pairs = verdict.reach.singles, verdict.reach.pairs
    measured = f"Measured: {singles:,} of {count(total, 'candidate')} alone"
    measured += f", and {pairs:,} of {count(total * (total - 1) // 2, 'pair')}"
    if larger := verdict.reach.measured - singles - pairs:
        measured += f", as well as {count(larger, 'larger set')}"
    lines = [f"{measured}.", settled(survey)]
    if verdict.reach.settled < total and verdict.tone != STABLE:
        lines[-1] += f" Larger sets are not all settled, and more may change the {voice.NOUN}."
    if Stage.TOGETHER in survey.refusals:
        lines.append("All the candidates together were too many to measure.")
    if verdict.left_out:
        lines.append(f"Not considered: {names(voice.network, verdict.left_out, 20)}.")
    return [*lines, *cut_short(survey)]


def exactness(voice: AnyVoice, survey: Survey) -> list[str]:
    lines, found = [voice.exactness()], survey.verdict.reach
    if found.estimated:
        lines.append(
            f"The figures of {found.estimated:,} of the {count(found.measured, 'set')} measured are estimates from "
            "sampling, marked as such or with ≈. Their intervals have 95% confidence. Any others are exact."
        )
    elif found.measured:
        lines.append("The figures of every set measured are exact. Nothing was estimated by sampling.")
    if found.undecided:
        undecided = count(found.undecided, "set")
        lines.append(f"For {undecided}, sampling could not tell whether the {voice.NOUN} can change.")
    return lines


def heatmap_extent(voice: AnyVoice, survey: Survey) -> str:
    """Say what a heatmap shows in place of strengths, and how much of it is untried or estimated."""
    if not (rows := survey.small):
        return ""
    notes = []
    if survey.shows_spans:
        none = "None of these can" if all(row.changes is False for row in rows) else "None of these was found to"
        notes.append(f"{none} change the {voice.NOUN}, but the darker ones move its probability further.")
    if len(rows) < (planned := count_subsets(len(survey.candidates), 2)):
        notes.append(f"{len(rows):,} of {planned:,} sets were tried.")
    if estimated := sum(not row.exact for row in rows):
        notes.append(f"{count(estimated, 'set')} had to be estimated (≈).")
    return " ".join(notes)
