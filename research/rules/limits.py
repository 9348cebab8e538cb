"""Who may try, how often, and how long it takes them."""

from campaigns.rules.sheets import Sheet
from research.rules.terms import Terms

LIMITS = {
    "none": "No limit",
    "fixed": "The same number for everyone",
    "skill": "A base number plus their skill",
    "all_skills": "A base number plus all the skills that apply",
    "intelligence": "Their Intelligence modifier",
}
# The settings that each limit reads.
LIMIT_SETTINGS = {
    "fixed": ("limit_base",),
    "skill": ("limit_base", "secondary_skills"),
    "all_skills": ("limit_base",),
}


def best_score(terms: Terms, sheet: Sheet) -> int:
    return max((sheet.score(name) for name in terms.skills), default=0)


def mod(terms: Terms, sheet: Sheet) -> int:
    return best_score(terms, sheet) + terms.bonus


def below_minimum(terms: Terms, sheet: Sheet) -> bool:
    return terms.minimum_skill is not None and best_score(terms, sheet) < terms.minimum_skill


def _secondary_ranks(terms: Terms, sheet: Sheet) -> int:
    """The best ranks among the secondary skills, without the skill that served. A tie goes the better way."""
    best = best_score(terms, sheet)
    could_serve: list[str | None] = [name for name in terms.skills if sheet.score(name) == best]
    return max(
        max((sheet.ranks.get(name, 0) for name in terms.secondary_skills if name != served), default=0)
        for served in could_serve or [None]
    )


def allowance(terms: Terms, sheet: Sheet) -> int | None:
    """The attempts that today's scores give, or None where there is no limit."""
    match terms.limit:
        case "fixed":
            attempts = terms.limit_base
        case "skill":
            attempts = terms.limit_base + best_score(terms, sheet) + _secondary_ranks(terms, sheet)
        case "all_skills":
            attempts = terms.limit_base + sum(sheet.score(name) for name in terms.skills)
        case "intelligence":
            attempts = max(sheet.intelligence, 1)
        case _:
            return None
    return max(attempts, 0)


def grows_with_study(terms: Terms) -> bool:
    return terms.limit in ("skill", "all_skills") and bool(terms.skills)


def limit_in_words(terms: Terms) -> str:
    secondary = f" + their best ranks in {' or '.join(terms.secondary_skills)}" if terms.secondary_skills else ""
    return {
        "fixed": f"{terms.limit_base}",
        "skill": f"{terms.limit_base} + their skill{secondary}",
        "all_skills": f"{terms.limit_base} + all the skills that apply",
    }.get(terms.limit, LIMITS[terms.limit])


def attempts_left(terms: Terms, sheet: Sheet, *, used: int, extra: int) -> int | None:
    allowed = allowance(terms, sheet)
    return None if allowed is None else max(allowed + extra - used, 0)


def cost(terms: Terms, sheet: Sheet) -> int:
    if terms.par_skill is None:
        return terms.cost
    return -(-terms.cost * terms.par_skill // max(best_score(terms, sheet), 1))
