"""What a character can do now. There may be thousands of options, so only those that are shown are built."""

from collections.abc import Iterator
from typing import TypedDict

from campaigns.models import Character
from campaigns.queries.lessons import lesson_leads
from campaigns.queries.options import Lead, Option
from campaigns.queries.texts import study_leads, study_options
from campaigns.queries.viewer import Viewer
from research.queries.options import research_leads

KINDS = (research_leads, lesson_leads, study_leads)
# With any other refusal, an option is folded away.
WORTH_SHOWING = ("no_downtime", "table_closed", "away", "team_only")
IN_THE_FOLD = 4
# How far down the list to look for options that are worth showing.
MOST_TRIED = 40

# An option's kind, and its place among those.
Place = tuple[int, int]


class Shortlist(TypedDict):
    options: list[Option]
    # How many more they have; the first few of those; and how many that leaves.
    more: int
    folded: list[Option]
    unlisted: int


def options(viewer: Viewer, character: Character) -> list[Option]:
    """Research, then lessons, then study, skill by skill. An option that would be refused says why."""
    found = (*research_leads(viewer, character), *lesson_leads(viewer, character))
    return [*(lead.build() for lead in found), *study_options(viewer, character)]


def leads(viewer: Viewer, character: Character) -> list[Lead]:
    return [lead for kind in KINDS for lead in kind(viewer, character)]


def _in_turn(viewer: Viewer, character: Character, planned: int | None) -> Iterator[tuple[int, Place, Lead]]:
    """Yield each lead with its rank within its kind, and its `Place`. The character's standing work is left out."""
    for number, kind in enumerate(KINDS):
        ranked = sorted(enumerate(kind(viewer, character)), key=lambda each: each[1].rank)
        others = (each for each in ranked if not each[1].is_work and not (planned and each[1].text == planned))
        yield from ((turn, (number, place), lead) for turn, (place, lead) in enumerate(others))


def is_worth_showing(option: Option) -> bool:
    if option["hopeless"] or option.get("obstacle"):
        return False
    return not option["refusal"] or option["refusal"]["code"] in WORTH_SHOWING


def shortlist(viewer: Viewer, character: Character, most: int, *, planned: int | None = None) -> Shortlist:
    """The few options for a character's card: some of each kind, preferring those that can be rolled now.

    They stay in their usual order, so buttons do not jump about. Standing work heads the card and is not listed again,
    nor is the text that a reading plan has `planned` next.
    """
    every = sorted(_in_turn(viewer, character, planned), key=lambda each: each[:2])
    good: list[tuple[Place, Option]] = []
    rest: list[tuple[Place, Option]] = []
    for _, place, lead in every[:MOST_TRIED]:
        if len(good) >= most and len(good) + len(rest) >= most + IN_THE_FOLD:
            break
        option = lead.build()
        (good if is_worth_showing(option) else rest).append((place, option))
    good.sort(key=lambda each: bool(each[1]["refusal"]))
    shown, folded = dict(good[:most]), dict([*good[most:], *rest][:IN_THE_FOLD])
    return {
        "options": [shown[place] for place in sorted(shown)],
        "more": len(every) - len(shown),
        "folded": [folded[place] for place in sorted(folded)],
        "unlisted": len(every) - len(shown) - len(folded),
    }
