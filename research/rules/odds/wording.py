"""Odds in the table's words."""

from collections.abc import Mapping, Sequence

MOST_NAMED = 4


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(chance: float) -> str:
    """Only the impossible is 0% and only the certain is 100%."""
    if 0 < chance <= 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= chance < 1 else f"{chance:.0%}"


def listed(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def setting(name: str, settings: Mapping[str, int | str | None]) -> str:
    """A proposed setting, as the start of a sentence."""
    value = int(settings[name] or 0)
    if name == "goal":
        return f"A goal of {count(value, 'success', 'successes')}"
    if name == "limit_base":
        plus = {"fixed": "", "skill": " plus skill", "all_skills": " plus skills"}[str(settings["limit"])]
        return f"A limit of {count(value, 'attempt')}{plus} each"
    return f"DC {value}" if name == "dc" else f"A {name} of {value}"
