"""Approaches: the ways of rolling on a table, of which each attempt names one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from campaigns.rules.refusals import Refused
from campaigns.rules.sheets import Sheet, skill_key, tidy_name
from campaigns.rules.sizes import LONGEST_SKILL, LONGEST_TITLE, NOT_TEXT
from campaigns.rules.words import plural
from research.rules.method import Position
from research.rules.methods import METHODS
from research.rules.terms import MOST_SUCCESSES, RANGES, ApproachTerms, CheckTerms, Terms

MOST_APPROACHES, MOST_CHECKS, LONGEST_NAME = 8, 6, 60
MOST_RANGE = (1, MOST_SUCCESSES)
# An approach that was read back may be sent again as it is. `gained` and `used_up` are then ignored.
KEYS = frozenset(("id", "name", "checks", "bonus", "fee", "most", "gained", "used_up"))


def _approach_key(name: str) -> str:
    """Approaches' names are compared as skills' are: in any letter case, and however they are spaced."""
    return skill_key(tidy_name(name))


def _line(value: object, what: str, longest: int, *, required: bool = True) -> str:
    text = "" if value is None else value
    if not isinstance(text, str) or NOT_TEXT.search(text) or not required <= len(tidy_name(text)) <= longest:
        raise ValueError(f"{what} is text of {'1 to' if required else 'at most'} {longest} characters")
    return tidy_name(text)


def _number(value: object, what: str, bounds: tuple[int, int]) -> int | None:
    if value is None or (type(value) is int and bounds[0] <= value <= bounds[1]):
        return value
    raise ValueError(f"{what} is a whole number from {bounds[0]:,} to {bounds[1]:,}")


def _read_check(given: object) -> CheckTerms:
    if not isinstance(given, Mapping) or not given.keys() <= {"skill", "dc"}:
        raise ValueError("each of its checks has a “skill” and a “dc”, and nothing else")
    skill = _line(given.get("skill"), "the skill of each check", LONGEST_SKILL)
    return CheckTerms(skill, _number(given.get("dc"), "a DC", RANGES["dc"]))


def _read_approach(given: object) -> ApproachTerms:
    if not isinstance(given, Mapping) or not given.keys() <= KEYS:
        raise ValueError("it may have “name”, “checks”, “bonus”, “fee” and “most”, and nothing else")
    checks = [] if given.get("checks") is None else given["checks"]
    if not isinstance(checks, list) or len(checks) > MOST_CHECKS:
        raise ValueError(f"“checks” is a list of at most {MOST_CHECKS}")
    return ApproachTerms(
        name=_line(given.get("name"), "its name", LONGEST_NAME),
        checks=tuple(map(_read_check, checks)),
        bonus=_number(given.get("bonus"), "its bonus", RANGES["bonus"]) or 0,
        fee=_line(given.get("fee"), "its fee", LONGEST_TITLE, required=False),
        most=_number(given.get("most"), "the most steps that it gives", MOST_RANGE),
        id=given["id"] if type(given.get("id")) is int else None,
    )


def read_approaches(given: object) -> list[ApproachTerms]:
    """Validate a list of approaches. Raises ValueError, with a sentence that names the one at fault."""
    listed = [] if given is None else given
    if not isinstance(listed, list) or len(listed) > MOST_APPROACHES:
        raise ValueError(f"The approaches are a list of at most {MOST_APPROACHES}.")
    approaches: list[ApproachTerms] = []
    for number, each in enumerate(listed, start=1):
        try:
            approach = _read_approach(each)
            if named(approaches, approach.name):
                raise ValueError(f"another is called “{approach.name}” already")
        except ValueError as error:
            raise ValueError(f"Approach {number}: {error}.") from None
        approaches.append(approach)
    return approaches


def as_setting(approach: ApproachTerms) -> dict[str, Any]:
    """An approach as `read_approaches` takes it, without its id."""
    checks = [each._asdict() for each in approach.checks]
    return {
        "name": approach.name,
        "checks": checks,
        "bonus": approach.bonus,
        "fee": approach.fee,
        "most": approach.most,
    }


def named(approaches: Sequence[ApproachTerms], name: str) -> ApproachTerms | None:
    return next((each for each in approaches if _approach_key(each.name) == _approach_key(name)), None)


def matched(wanted: Sequence[ApproachTerms], stored: Sequence[ApproachTerms]) -> list[ApproachTerms]:
    """Give each wanted approach the id and the steps gained of the stored one that it stands for, if there is one.

    That is the one with its id, so that it can be renamed, or else the one with its name.
    """
    free = {each.id: each for each in stored}
    by_id = [free.pop(each.id, None) for each in wanted]
    found = [old or named(list(free.values()), each.name) for each, old in zip(wanted, by_id, strict=True)]
    return [
        replace(each, id=old.id if old else None, gained=old.gained if old else 0)
        for each, old in zip(wanted, found, strict=True)
    ]


def _best_check(terms: Terms, approach: ApproachTerms, sheet: Sheet) -> tuple[tuple[str, ...], int]:
    """The skills and the DC that a character uses: the check with their best score less DC, or else the project's."""
    checks = [(skill, terms.dc if dc is None else dc) for skill, dc in approach.checks]
    if not checks:
        return terms.skills, terms.dc
    skill, dc = max(checks, key=lambda check: sheet.score(check[0]) - check[1] * terms.against_dc)
    return (skill,), dc


def terms_by(terms: Terms, approach: ApproachTerms | None, sheet: Sheet) -> Terms:
    """The terms on which this character rolls by this approach: with its bonus, and their best of its checks."""
    if approach is None:
        return terms
    skills, dc = _best_check(terms, approach, sheet)
    return replace(terms, skills=skills, dc=dc, bonus=terms.bonus + approach.bonus)


class Stance(NamedTuple):
    """All that one character's chances by one approach depend on."""

    mod: int
    dc: int


def stances(terms: Terms, sheet: Sheet) -> tuple[Stance, ...]:
    """A character's stance by each approach. A large party's are wanted often, so no `Terms` is built for them."""
    checks = ((approach.bonus, *_best_check(terms, approach, sheet)) for approach in terms.approaches)
    return tuple(
        Stance(max(map(sheet.score, skills), default=0) + terms.bonus + bonus, dc) for bonus, skills, dc in checks
    )


def best_first(expected_steps: Sequence[float]) -> list[int]:
    """The places of the approaches, with the most steps to be expected first. Equals keep their order."""
    return sorted(range(len(expected_steps)), key=lambda place: -round(expected_steps[place], 10))


def best_approach(terms: Terms, sheet: Sheet) -> ApproachTerms | None:
    """Of those that are not used up, the one with the most steps to be expected, before `most` cuts them."""
    rolls = (
        METHODS[terms.method].steps(replace(terms, dc=each.dc), Position(0, each.mod)) for each in stances(terms, sheet)
    )
    ranked = best_first([sum(step.chance * step.successes for step in roll) for roll in rolls])
    return next((terms.approaches[place] for place in ranked if not terms.approaches[place].used_up), None)


def used_up(terms: Terms, approach: ApproachTerms | None) -> Refused | None:
    """The refusal of an approach that is used up or, with none named, of a table whose approaches all are."""
    if terms.approaches and all(each.used_up for each in terms.approaches):
        remedy = ("Ask the GM for another.", f"Add another, or let one give more {plural(terms.step_name)}.")
        return Refused("used_up", "Every approach has given all that it can.", remedy)
    if approach and approach.used_up:
        return Refused("used_up", f"“{approach.name}” has given all that it can. Choose another approach.")
    return None
