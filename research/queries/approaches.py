"""A table's approaches, and what a viewer may know of them."""

from typing import Annotated, NotRequired, TypedDict

from django.core.exceptions import ValidationError

from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import Viewer
from research.models import Approach, ApproachCheck, Project
from research.rules.approaches import named
from research.rules.terms import ApproachTerms, CheckTerms


class CheckInfo(TypedDict):
    skill: str
    dc: NotRequired[Annotated[int | None, "Null for the project's own. Left out under `hide_numbers`."]]


class ApproachInfo(TypedDict):
    id: Annotated[int, "Send it back with a new `name` to rename the approach."]
    name: str
    checks: list[CheckInfo]
    bonus: int
    fee: Annotated[str, "In place of the project's fee, unless it is empty."]
    most: NotRequired[Annotated[int | None, "The steps that it can give in all. Left out under `hide_numbers`."]]
    gained: int
    used_up: bool


def approach_terms(viewer: Viewer, project: Project, row: Approach) -> ApproachTerms:
    checks = (each for each in viewer.rows.under(project, ApproachCheck) if each.approach_id == row.pk)
    listed = tuple(CheckTerms(skill_name(viewer, each.skill_id), each.dc) for each in checks)
    return ApproachTerms(row.name, listed, row.bonus, row.fee, row.most, row.gained, row.pk)


def listed_rows(viewer: Viewer, project: Project) -> list[Approach]:
    """The approaches that have not been removed, in order."""
    rows = viewer.rows.under(project, Approach)
    return sorted((each for each in rows if each.place), key=lambda each: each.place or 0)


def approach_rows(viewer: Viewer, project: Project) -> list[Approach]:
    """The approaches that apply, in order. Under another method a project has none, though it keeps their rows."""
    return listed_rows(viewer, project) if project.rules.has_rows else []


def approaches_of(viewer: Viewer, project: Project) -> tuple[ApproachTerms, ...]:
    return listed_approaches(viewer, project) if project.rules.has_rows else ()


def listed_approaches(viewer: Viewer, project: Project) -> tuple[ApproachTerms, ...]:
    """Those that would apply if its method were a table."""
    return tuple(approach_terms(viewer, project, row) for row in listed_rows(viewer, project))


def stored_approaches(viewer: Viewer, project: Project) -> list[ApproachTerms]:
    """Every approach that it has had, whatever its method is now. Removed ones, whose names may recur, come last."""
    rows = sorted(viewer.rows.under(project, Approach), key=lambda each: not each.place)
    return [approach_terms(viewer, project, row) for row in rows]


def find_approach(viewer: Viewer, project: Project, name: str | None) -> ApproachTerms | None:
    """The approach that a request names. It must name one exactly when the project has any.

    With all used up there is none to ask for, and the rules refuse the roll.
    """
    approaches = approaches_of(viewer, project)
    if name and not approaches:
        raise ValidationError({"approach": "This project has no approaches to choose from."})
    found = named(approaches, name or "")
    if not found and not all(each.used_up for each in approaches):
        names = ", ".join(f"“{each.name}”" for each in approaches)
        raise ValidationError({"approach": f"Choose one of this project's approaches: {names}."})
    return found


def fee_by(project: Project, approach: ApproachTerms | None) -> str:
    return (approach.fee if approach else "") or project.fee


def possible_fees(viewer: Viewer, project: Project) -> list[str]:
    """Each different fee that the next attempt may have. One of them may be empty."""
    fees = [fee_by(project, each) for each in approaches_of(viewer, project) if not each.used_up]
    return list(dict.fromkeys(fees or [project.fee]))


def fee_in_words(viewer: Viewer, project: Project) -> str:
    """The fee of an attempt whose approach is not known yet, such as "5 gp or no fee". Empty if there is none."""
    fees = possible_fees(viewer, project)
    return " or ".join(fee or "no fee" for fee in sorted(fees, key=bool, reverse=True)) if any(fees) else ""


def approach_info(approach: ApproachTerms, *, numbers: bool) -> ApproachInfo:
    info: ApproachInfo = {
        "id": approach.id or 0,
        "name": approach.name,
        "checks": [{"skill": skill, "dc": dc} if numbers else {"skill": skill} for skill, dc in approach.checks],
        "bonus": approach.bonus,
        "fee": approach.fee,
        "gained": approach.gained,
        "used_up": approach.used_up,
    }
    if numbers:
        info["most"] = approach.most
    return info
