"""What an entry of each kind holds, and which figures it may change.

Wording and undo trust the log, so an entry from a file must be one that an action could have written.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from campaigns.actions.characters import MOST_CHARACTERS
from campaigns.actions.input import MOST_SKILLS_IN_A_CAMPAIGN
from campaigns.models.fields import LONGEST_SKILL, LONGEST_TITLE
from campaigns.queries.kinds import KINDS
from campaigns.rules.time import MOST_AT_ONCE
from research.rules.method import Sight
from research.rules.methods import METHODS
from research.rules.terms import RANGES
from yaosc_web.transfer.columns import MOST_DICE
from yaosc_web.transfer.layout import Row
from yaosc_web.transfer.shapes import (
    LARGEST,
    Misfit,
    Shape,
    chance,
    expected,
    flag,
    in_order,
    list_of,
    one_of,
    or_null,
    record,
    text,
    whole,
)

Span = tuple[int, int]

NUMBER, COUNT, WORDS, FEE = whole(), whole(0), text(100), text(LONGEST_TITLE)
NUMBERS = list_of(NUMBER, MOST_DICE)
STEP = whole(0, RANGES["goal"][1])
GAINS = whole(0, MOST_DICE)
LINKS = ("character", "skill", "text", "project", "roadblock")
SIGHTS = [Sight(*sight) for sight in product((True, False), repeat=2)]
MOST_FACTS = 30

# How far one entry may move a count. A state has no such thing, and takes FREELY.
FREELY, ONE_MORE, AT_MOST_ONE_MORE = (-LARGEST, LARGEST), (1, 1), (-LARGEST, 1)
PAYS = {"character.downtime": (-RANGES["cost"][1] * RANGES["par_skill"][1], -1)}
LEARNS = {"score.score": ONE_MORE, "score.ranks": ONE_MORE, "score.momentum": AT_MOST_ONE_MORE}
WORKS = {**PAYS, "researcher.attempts_used": ONE_MORE, "researcher.help": AT_MOST_ONE_MORE}
SHEET = {
    **dict.fromkeys(("character.intelligence", "score.score", "score.ranks", "score.listed"), FREELY),
    "score.momentum": (-LARGEST, -1),
}
INSIGHT = dict.fromkeys(("project.insight", "project.crossed"), FREELY)
PROGRESS = {**INSIGHT, "project.successes": FREELY}
SETUP = INSIGHT | {f"project.{name}": FREELY for name in ("method", "die", "head_start", "first_crossed")}


@dataclass(frozen=True)
class Form:
    data: Shape
    # Those of LINKS that it must have, and those that it may have.
    needs: tuple[str, ...] = ()
    allows: tuple[str, ...] = ()
    cast: Span = (0, 0)
    dice: Span = (0, 0)
    changes: Mapping[str, Span] = field(default_factory=dict)
    # Where in the cast its `character` stands.
    lead: int = 0


def _setting(value: Any) -> None:
    if value is not None and type(value) is not bool:
        (WORDS if type(value) is str else NUMBER)(value)


def _facts(value: Any) -> None:
    """Each method has facts of its own. They are all small, and `_check_attempt` has the method read them."""
    if type(value) is not dict or len(value) > MOST_FACTS:
        raise expected(f"an object of at most {MOST_FACTS} facts", value)
    for name, fact in value.items():
        WORDS(name)
        if fact is not None and type(fact) is not bool:
            (NUMBERS if type(fact) is list else NUMBER)(fact)


def _either(key: str, with_it: Shape, without_it: Shape) -> Shape:
    return lambda value: (with_it if type(value) is dict and key in value else without_it)(value)


MOVES = list_of(in_order(WORDS, _setting, _setting), 50)
MOVEMENT = {"progress": in_order(STEP, STEP), "goal": whole(*RANGES["goal"]), "blocked": flag, "completed": flag}
OUTCOME = {
    **MOVEMENT,
    "method": one_of(METHODS),
    "gains": in_order(GAINS, GAINS),
    "chances": in_order(chance, chance),
    "fee": FEE,
}
TEAM = {"mods": NUMBERS, "passed": list_of(flag, MOST_CHARACTERS)}
TEAM_FACTS = _either("face", record(TEAM | {"face": COUNT, "insight": COUNT, "help": COUNT, "hit": flag}), record(TEAM))
FIRST_SHEET = list_of(in_order(text(LONGEST_SKILL), NUMBER), MOST_SKILLS_IN_A_CAMPAIGN)
ONE, TWO, ANYONE = (1, 1), (2, 2), (0, MOST_CHARACTERS)

FORMS = {
    "study": Form(
        record({"score": NUMBER, "target": NUMBER, "learned": flag, "fee": FEE}),
        needs=("character", "skill", "text"),
        cast=ONE,
        dice=(0, 1),
        changes={**PAYS, **LEARNS, "reading.points": ONE_MORE},
    ),
    "lesson": Form(
        record(
            dict.fromkeys(("teacher", "score", "target", "momentum"), NUMBER)
            | {"passed": in_order(flag, flag), "fee": FEE}
        ),
        needs=("character", "skill"),
        cast=TWO,
        dice=TWO,
        changes={**PAYS, **LEARNS, "lesson.given": ONE_MORE},
        lead=1,
    ),
    "check": Form(
        record({"score": NUMBER, "modifier": NUMBER, "passed": flag}), needs=("character", "skill"), cast=ONE, dice=ONE
    ),
    "grant": Form(
        record({"amount": NUMBER}),
        cast=(1, MOST_CHARACTERS),
        changes={"character.downtime": (-MOST_AT_ONCE, MOST_AT_ONCE)},
    ),
    "advance": Form(
        record({"amount": COUNT, "cap": or_null(COUNT)}),
        cast=ANYONE,
        changes=dict.fromkeys(("campaign.today", "character.downtime"), (1, MOST_AT_ONCE)),
    ),
    "edit": Form(
        record({"moves": MOVES, "listing": WORDS}), needs=("character",), allows=("skill",), cast=ONE, changes=SHEET
    ),
    "character": Form(
        _either("sheet", record({"sheet": FIRST_SHEET, "downtime": COUNT}), record({"events": list_of(WORDS, 10)})),
        needs=("character",),
        cast=ONE,
        changes={**SHEET, "character.downtime": (1, MOST_AT_ONCE)},
    ),
    # What a void may change follows from what it voided, which the replay checks.
    "void": Form(
        record({"kind": one_of(KINDS), "later": COUNT}),
        allows=("character", "text", "project", "roadblock"),
        cast=ANYONE,
    ),
    "attempt": Form(
        record(OUTCOME | {"facts": _facts}),
        needs=("project", "character"),
        cast=ONE,
        dice=(1, MOST_DICE),
        changes=WORKS | PROGRESS,
    ),
    "help": Form(
        record({"mod": NUMBER, "passed": flag, "fee": FEE}),
        needs=("project", "character"),
        cast=TWO,
        dice=ONE,
        changes=WORKS,
    ),
    "team_roll": Form(
        record(OUTCOME | {"facts": TEAM_FACTS}),
        needs=("project",),
        cast=(2, MOST_CHARACTERS),
        dice=(2, MOST_DICE),
        changes={**WORKS, **PROGRESS, "researcher.volunteered": (-1, -1)},
    ),
    "adjust": Form(record(MOVEMENT | {"insight": NUMBER, "successes": NUMBER}), needs=("project",), changes=PROGRESS),
    "clear": Form(record(MOVEMENT), needs=("project", "roadblock"), changes={"roadblock.cleared": FREELY}),
    "setup": Form(record({"moves": MOVES}), needs=("project",), changes=SETUP),
    "extra_attempts": Form(
        record({"amount": NUMBER}),
        needs=("project", "character"),
        cast=ONE,
        changes={"researcher.extra_attempts": FREELY},
    ),
    "volunteer": Form(
        record({"rolls": COUNT}),
        needs=("project", "character"),
        cast=ONE,
        changes={"researcher.volunteered": FREELY, "researcher.place_in_line": FREELY},
    ),
    "roadblock": Form(record({}), needs=("project", "roadblock")),
    "project": Form(record({"moves": MOVES}, optional=["moves"]), needs=("project",), changes=SETUP),
}


def _check_attempt(data: Row) -> None:
    method = METHODS[data["method"]]
    try:
        for sight in SIGHTS:
            method.explain(data["facts"], sight)
    except (LookupError, TypeError, ValueError):
        raise Misfit(f"are not those of the {method.title} method", "data", "facts") from None


def check_form(entry: Row) -> None:
    """For an entry whose columns have their shapes, and whose empty ones have been filled in."""
    form, kind = FORMS[entry["kind"]], f"an entry of the kind “{entry['kind']}”"
    for name in LINKS:
        if bool(entry[name]) != (name in form.needs) and name not in form.allows:
            raise Misfit(f"does not belong in {kind}" if entry[name] else "is missing", name)
    for name, (least, most) in (("cast", form.cast), ("dice", form.dice)):
        if not least <= len(entry[name]) <= most:
            raise Misfit(f"cannot be a list of {len(entry[name])} in {kind}", name)
    if "character" in form.needs and entry["cast"][form.lead] != entry["character"]:
        raise Misfit("does not agree with “character”", "cast")
    for sides, face in entry["dice"]:
        if face > sides:
            raise Misfit(f"has a d{sides} that shows {face}", "dice")
    try:
        form.data(entry["data"])
    except Misfit as misfit:
        raise misfit.under("data") from None
    if entry["kind"] == "attempt":
        _check_attempt(entry["data"])
