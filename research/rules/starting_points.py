"""Ready-made designs for the downtime of other games. Each asks at most three things, and fills its {blanks} in."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from campaigns.rules.words import and_list, cut_short
from research.rules.sizing import typed_sizing
from research.rules.typed_sections import EXAMPLE

# By the campaign's unit of time. In any other, a stretch of work takes 1.
WEEK = {"hours": 40, "days": 7}


class Ask(NamedTuple):
    """What differs here about one of the project form's fields. `complaints` are the other settings that it fills."""

    label: str = ""
    help: str = ""
    usual: str | int = ""
    complaints: tuple[str, ...] = ()
    required: bool = False


class Ending(NamedTuple):
    """The last discovery. It gives an `amount` in each skill that was named, and perhaps something on the tab."""

    title: str
    body: str
    amount: str
    tab: str = ""


class StartingPoint(NamedTuple):
    title: str
    # One of `MARKS`, which brings its verb.
    mark: str
    blurb: str
    asks: Mapping[str, Ask]
    settings: Mapping[str, Any]
    ending: Ending | None = None
    # What the GM is told once it is made.
    done: str = ""


def _row(start: int | None, steps: int, text: str, tab: str = "", *, tell_gm: bool = False) -> dict[str, Any]:
    return {"from": start, "steps": steps, "text": text, "tell_gm": tell_gm, "gives": [{"tab": tab}] if tab else []}


TITLE = Ask(complaints=("title",))
SKILLS = Ask(required=True)
FEE = Ask("Fee for each week", usual="25 gp")
WEEKLY = {"cost": "{week}", "step_name": "week"}
BY_THE_WEEK = {"cost": "{week}", "every": "{week}"}
ROLLED = {"method": "table", "skills": "{skills}", "cost": "{week}"}
SAFER_DEGREES = [_row(-9, 0, "Nothing new."), _row(0, 1, "A solid lead."), _row(10, 2, "A breakthrough.")]
FOUR_DEGREES = {
    "method": "table",
    "step_name": "step",
    "against_dc": True,
    "naturals": True,
    "outcomes": [_row(None, -1, "A false trail."), *SAFER_DEGREES],
}

STARTING_POINTS = {
    "language": StartingPoint(
        "Learn a language or a tool",
        "language",
        "Ten weeks with a tutor, and fewer for the clever. Each character starts when they like, and learns it once.",
        {
            "skills": Ask(
                "What they learn", "Such as Elvish. The last lesson adds 1 to it.", "", ("gives", "title"), True
            ),
            "fee": FEE,
        },
        {
            **WEEKLY,
            "title": "Learn {subjects}",
            "description": "Lessons in {subjects}, a week at a time. A quick mind needs fewer.",
            "method": "steady",
            "goal": 10,
            "fee": "{fee}",
            "template": True,
            "once": True,
            "less_intelligence": True,
        },
        Ending("The last lesson in {subjects}", "The lessons are over. From here on, it is a matter of practice.", "1"),
    ),
    "craft": StartingPoint(
        "Craft or scribe",
        "craft",
        "A player names the thing and its price, which sets the weeks at the bench and the cost of materials.",
        {
            "project_title": TITLE._replace(usual="Craft an item"),
            "size_step": Ask(
                "A week's work is worth", "Go by the full price of what is made.", "50 gp", ("size",), True
            ),
            "size_share": Ask("Materials cost this percent of the price", "They are paid for at the start.", 50),
        },
        {**WEEKLY, "title": "{project_title}", "method": "steady", "goal": 4, "size": "{size}", "template": True},
    ),
    "forbidden": StartingPoint(
        "Study a forbidden tome",
        "forbidden",
        "Eight weeks of reading, alone and once only. The last page teaches 1d6 points, and takes its toll.",
        {
            "project_title": TITLE,
            "skills": Ask("Skills that it teaches", "With commas between them.", "Mythos", ("gives",), True),
            "toll": Ask("Its toll", "It goes on each reader's tab.", "2d6 SAN", ("gives",)),
        },
        {**WEEKLY, "title": "{project_title}", "method": "steady", "goal": 8, "template": True, "once": True},
        Ending("The last page", "The book is closed at last. What was read in it cannot be unread.", "1d6", "{toll}"),
    ),
    "lore": StartingPoint(
        "Dig for lore",
        "lore",
        "A week in the archives turns up as many as three facts, and gold buys a better chance. "
        "One week in ten brings trouble that only you hear of.",
        {
            "project_title": TITLE,
            "skills": SKILLS,
            "facts": Ask("What there is to find", "One fact on each line, in order.", "", ("goal", "body")),
        },
        {
            **ROLLED,
            "title": "{project_title}",
            "step_name": "fact",
            "complication": 10,
            "approaches": [
                {"name": "Search alone"},
                {"name": "Tip the archivist", "bonus": 2, "fee": "25 gp"},
                {"name": "Hire a sage", "bonus": 5, "fee": "100 gp"},
            ],
            "outcomes": [
                _row(None, 0, "Dust and dead ends."),
                _row(6, 1, "One thread is worth pulling."),
                _row(11, 2, "A good week's reading."),
                _row(21, 3, "The right shelf, at last."),
            ],
        },
    ),
    "wages": StartingPoint(
        "Work for wages",
        "wages",
        "Anyone can take a week's work, as often as they like. A better roll pays more.",
        {"skills": SKILLS, "coin": Ask("Paid in", "A week pays 2 to 25 of these.", "gp", ("outcomes",))},
        {
            **ROLLED,
            "title": "Work for wages",
            "show_rows": True,
            "endless": True,
            "outcomes": [
                _row(None, 0, "Odd jobs, and few of those.", "2 {coin}"),
                _row(10, 0, "An honest week.", "7 {coin}"),
                _row(15, 0, "Skilled work, fairly paid.", "14 {coin}"),
                _row(21, 0, "A patron pays over the odds.", "25 {coin}"),
            ],
        },
    ),
    "carouse": StartingPoint(
        "Carouse",
        "carouse",
        "A week on the town. You are told when someone makes a friend or an enemy.",
        {"skills": SKILLS, "fee": FEE._replace(usual="10 gp")},
        {
            **ROLLED,
            "title": "Carouse",
            "endless": True,
            "fee": "{fee}",
            "outcomes": [
                _row(None, 0, "Someone will remember that insult.", tell_gm=True),
                _row(6, 0, "A fine time, and nothing to show for it."),
                _row(14, 0, "A new friend, who knows people.", tell_gm=True),
                _row(21, 0, "Someone who matters owes a favour.", tell_gm=True),
            ],
        },
    ),
    "degrees": StartingPoint(
        "Research with four degrees of success",
        "degrees",
        "Six steps against a DC. Ten over counts twice, ten under loses ground, and a natural 1 or 20 tips the result.",
        {"project_title": TITLE, "skills": SKILLS, "dc": Ask(help="If left empty: 15.", usual=15)},
        {**FOUR_DEGREES, "title": "{project_title}", "skills": "{skills}", "goal": 6, "dc": "{dc}"},
    ),
    "library": StartingPoint(
        "A library with several sections",
        "library",
        "With each roll, one chooses where to look. Each section has its own checks, and only so much to give.",
        {
            "project_title": TITLE,
            "section_lines": Ask("Its sections", f"One on each line, such as “{EXAMPLE}”.", "", ("approaches",)),
            "goal": Ask("Steps needed", usual=10),
        },
        {
            **FOUR_DEGREES,
            "title": "{project_title}",
            "goal": "{goal}",
            "approaches": "{section_lines}",
            # No step is lost: a section gives none back, so the library could run dry before the goal.
            "outcomes": [_row(None, 0, "Something goes badly wrong.", tell_gm=True), *SAFER_DEGREES],
        },
    ),
    "points": StartingPoint(
        "A project counted in points",
        "points",
        "Each week, roll a d20 and add a skill. The whole total counts towards the goal.",
        {"project_title": TITLE, "skills": SKILLS, "goal": Ask("Points needed", "A week brings about 15.", 100)},
        {
            **ROLLED,
            "title": "{project_title}",
            "goal": "{goal}",
            "step_name": "point",
            "counts_total": True,
            "outcomes": [_row(None, 0, "Heavy going."), _row(10, 0, "A fair week."), _row(20, 0, "Inspired work.")],
        },
    ),
    "under": StartingPoint(
        "Roll under a percentage",
        "under",
        "Each week, roll a d100. At or under the skill is one step, and 30 or more under is two.",
        {"project_title": TITLE, "skills": SKILLS, "goal": Ask("Steps needed", usual=6)},
        {
            **ROLLED,
            "title": "{project_title}",
            "goal": "{goal}",
            "step_name": "step",
            "roll": "1d100",
            "roll_under": True,
            "outcomes": [
                _row(None, 0, "The trail goes cold."),
                _row(0, 1, "Something turns up."),
                _row(30, 2, "The pieces fit together."),
            ],
        },
    ),
    "clock": StartingPoint(
        "A long-term clock",
        "clock",
        "Roll a d6 for each point of skill. The best die fills 1, 2 or 3 segments, and two sixes fill 5.",
        {"project_title": TITLE, "skills": SKILLS, "goal": Ask("Segments", "Usually 4, 6 or 8.", 6)},
        {
            **ROLLED,
            "title": "{project_title}",
            "goal": "{goal}",
            "step_name": "segment",
            "roll": "1d6",
            "pool": True,
            "outcomes": [
                _row(None, 1, "Slow going."),
                _row(4, 2, "Fair headway."),
                _row(6, 3, "It goes well."),
                _row(7, 5, "Everything falls into place."),
            ],
        },
    ),
    "living": StartingPoint(
        "Living costs",
        "living",
        "Bed and board go on every character's tab as time passes, even while they are away. Newcomers pay too.",
        {
            "fee": Ask("What each character pays", usual="7 gp", required=True),
            "every": Ask("Once in this many {unit}", "Counted from today.", "{week}", required=True),
        },
        {
            "title": "Living costs",
            "method": "steady",
            "endless": True,
            "step_name": "payment",
            "fee": "{fee}",
            "cost": "{every}",
            "every": "{every}",
            "whole_party": True,
        },
        done="Living costs go on the tabs as time passes. Anyone who joins the party will pay them too.",
    ),
    "faction": StartingPoint(
        "A faction's clock",
        "faction",
        "Eight segments, which fill by themselves as the weeks pass. You are told when the last one does.",
        {
            "faction": Ask(
                "The faction",
                "It becomes an NPC, as secret as its clock. An active NPC of yours with that name is used.",
                complaints=("name",),
            ),
            "project_title": TITLE._replace(label="What it is working towards", help="Such as: Seize the harbour."),
            "shown": Ask("Show the clock to the players", "Otherwise only GMs know of it, or of a new faction."),
        },
        {
            **BY_THE_WEEK,
            "title": "{project_title}",
            "private": "{secret}",
            "method": "table",
            "goal": 8,
            "step_name": "segment",
            "roll": "1d6",
            "adds_mod": False,
            "outcomes": [
                _row(None, 0, "They bide their time."),
                _row(3, 1, "Their plans move on."),
                _row(6, 2, "A bold stroke pays off."),
            ],
        },
        done="The clock is running. Add a discovery at any segment where something should happen.",
    ),
    "stronghold": StartingPoint(
        "A stronghold's order",
        "stronghold",
        "A character gives the order, and their people carry it out while they get on with their own work.",
        {
            "project_title": TITLE._replace(help="Such as: Raise a watchtower."),
            "goal": Ask("Weeks that it takes", usual=4),
            "fee": FEE,
        },
        {
            **BY_THE_WEEK,
            "title": "{project_title}",
            "method": "steady",
            "goal": "{goal}",
            "step_name": "week",
            "fee": "{fee}",
            "template": True,
        },
    ),
}


# How the list of them is laid out, with a few words on each.
GROUPS = {
    "A character's own time": {
        "language": "Ten weeks with a tutor",
        "craft": "The price sets the time",
        "forbidden": "Knowledge, at a cost",
        "wages": "A better roll pays more",
        "carouse": "Friends and enemies",
    },
    "Research and long work": {
        "lore": "Facts, and gold for a bonus",
        "library": "Choose where to look",
        "degrees": "Ten over counts twice",
        "under": "A d100 against a skill",
        "points": "The whole total counts",
        "clock": "A pool of d6s fills it",
    },
    "What runs by itself": {
        "living": "Bed and board, on the tab",
        "faction": "Their plans move on",
        "stronghold": "Others do the work",
    },
}


def _filled(part: Any, answers: Mapping[str, Any]) -> Any:
    if isinstance(part, str):
        return answers[part[1:-1]] if part[:1] == "{" and part[1:-1] in answers else part.format_map(answers)
    if isinstance(part, Mapping):
        return {name: _filled(value, answers) for name, value in part.items()}
    return [_filled(each, answers) for each in part] if isinstance(part, list) else part


def _of_the_campaign(unit: str) -> dict[str, Any]:
    return {"unit": unit, "week": WEEK.get(unit.casefold(), 1)}


def asked(point: StartingPoint, unit: str) -> dict[str, Ask]:
    """Its questions, in the campaign's unit of time."""
    known = _of_the_campaign(unit)
    return {
        name: ask._replace(label=_filled(ask.label, known), usual=_filled(ask.usual, known))
        for name, ask in point.asks.items()
    }


def filled_in(point: StartingPoint, answers: Mapping[str, Any], unit: str) -> tuple[Any, list[Any]]:
    """The project's settings, and its discoveries."""
    derived: dict[str, Any] = {"subjects": and_list(answers.get("skills", [])), "secret": not answers.get("shown")}
    if "size_step" in answers:
        derived["size"] = typed_sizing(answers["size_step"], answers["size_share"])
    answers = {**answers, **_of_the_campaign(unit), **derived}
    settings = {**_filled(point.settings, answers), "mark": point.mark}
    if facts := [line.strip() for line in answers.get("facts", "").splitlines() if line.strip()]:
        found = [
            {"at": at, "title": _shortened(fact), "body": fact * (fact != _shortened(fact))}
            for at, fact in enumerate(facts, start=1)
        ]
        return settings | {"goal": len(facts)}, found
    if not point.ending:
        return settings, []
    title, body, amount, tab = point.ending
    gives = [{"skill": skill, "amount": amount} for skill in answers["skills"]]
    gives += [{"tab": _filled(tab, answers)}] if tab else []
    return settings, [
        {"at": settings["goal"], "title": _shortened(_filled(title, answers)), "body": body, "gives": gives}
    ]


def _shortened(fact: str) -> str:
    return fact if len(fact) <= 80 else cut_short(fact, 61)
