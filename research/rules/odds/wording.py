"""Odds in the table's words."""

from collections.abc import Mapping

from campaigns.rules.words import count


def successes(number: int) -> str:
    return "1 success" if number == 1 else f"{number:,} successes"


def percent_in_words(chance: float) -> str:
    """A chance as a percentage, for a sentence. Only the impossible is 0%, and only the certain is 100%."""
    if 0 < chance <= 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= chance < 1 else f"{chance:.0%}"


def setting(name: str, settings: Mapping[str, int | str | None]) -> str:
    """A proposed setting, as the start of a sentence."""
    value = int(settings[name] or 0)
    if name == "goal":
        return f"A goal of {successes(value)}"
    if name == "limit_base":
        plus = {"fixed": "", "skill": " plus skill", "all_skills": " plus skills"}[str(settings["limit"])]
        return f"A limit of {count(value, 'attempt')}{plus} each"
    return f"DC {value}" if name == "dc" else f"A {name} of {value}"


def stand_in(number: int, score: int) -> str:
    """What to call a researcher of whom only the skill is known."""
    return f"Researcher {number} (skill {score})"
