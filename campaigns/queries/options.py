"""What a character could roll, as their player sees it beforehand. An option carries its own action and wording."""

import hashlib
from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple, NotRequired, TypedDict
from urllib.parse import urlencode

from campaigns.models import Character
from campaigns.models.work import Target
from campaigns.queries.characters import set_aside_for, work_row
from campaigns.queries.pictures import PictureInfo
from campaigns.queries.sketches import Track
from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import PageOnly, RefusalInfo, Viewer, campaign_url, refusal_info
from campaigns.rules.refusals import Refused
from campaigns.rules.time import span

# The codes of refusals that are temporary, so that standing work can wait for them to end.
PASSING = ("no_downtime", "table_closed", "away", "not_open", "too_soon", "out_of_attempts")


class Button(TypedDict):
    """With `fields`, one tap posts them to `url`. Without, it opens `url`: in a panel, unless it `leaves` the page."""

    label: str
    url: str
    fields: NotRequired[dict[str, int | str]]
    leaves: NotRequired[bool]


class ApproachOption(TypedDict):
    """One of the ways in which an option can be rolled."""

    name: str
    fee: str
    used_up: bool
    chance: NotRequired[Annotated[float, "Of gaining steps."]]

    # In words: its fee, its bonus and its chances.
    terms: PageOnly[list[str]]
    # Null where it cannot be rolled now, or cannot be kept at.
    action: PageOnly[Button | None]
    keep: PageOnly[Button | None]
    is_work: PageOnly[bool]


class Option(TypedDict):
    kind: Literal["research", "lesson", "study"]
    title: str
    project: NotRequired[int]
    lesson: NotRequired[int]
    text: NotRequired[int]
    skill: NotRequired[str]
    cost: int
    fee: str
    attempts_left: NotRequired[int | None]
    chance: NotRequired[Annotated[float, "Of a success, or of a point."]]
    insight_chance: NotRequired[float]
    momentum_chance: NotRequired[float]
    approaches: NotRequired[Annotated[list[ApproachOption], "If there are any, the roll names one of these."]]
    refusal: Annotated[RefusalInfo | None, "Why it would be refused now."]

    key: PageOnly[str]
    character_name: PageOnly[str]
    page: PageOnly[str]
    mark: NotRequired[PageOnly[str]]
    # In words: where things stand, the die, the price, and each chance with what it is the chance of.
    status: PageOnly[str]
    die: PageOnly[int | None]
    terms: PageOnly[list[str]]
    odds: PageOnly[list[tuple[str, str]]]
    action: PageOnly[Button]
    more: PageOnly[list[Button]]
    # Takes it up as standing work, unless it `is_work` already. `short` says that time is all that it lacks.
    keep: PageOnly[Button | None]
    is_work: PageOnly[bool]
    short: PageOnly[str]
    due: NotRequired[PageOnly[str]]
    # It is their work, but could not be taken up now, so neither can its way of rolling be changed.
    is_stuck: NotRequired[PageOnly[bool]]
    # Why the player can see that it would gain nothing; and, the first time, what odd-looking chances mean.
    hopeless: PageOnly[str]
    hint: PageOnly[str]
    # While the table is closed or they are away, which is then the refusal: why they could not usefully roll anyway.
    obstacle: NotRequired[PageOnly[str]]
    track: PageOnly[Track | None]
    picture: NotRequired[PageOnly[PictureInfo | None]]
    # The other skills that the same text teaches them.
    also: PageOnly[list[Button]]


class Again(TypedDict):
    """The button that makes the same roll once more, and its price in words."""

    action: Button
    price: list[str]


class Lead(NamedTuple):
    """A cheap summary of an option, enough to count and rank it. `build` makes the whole option, if it is shown."""

    title: str
    # A sort key. The lower, the likelier to be wanted.
    rank: tuple[bool, ...]
    is_work: bool
    build: Callable[[], Option]
    text: int | None = None


def fingerprint(terms: object) -> str:
    """A short hash of some terms. A form or button sends it back, so that the action can tell if they have changed."""
    return hashlib.sha256(repr(terms).encode()).hexdigest()[:16]


def _with_query(url: str, **query: int | str | None) -> str:
    given = {name: value for name, value in query.items() if value is not None}
    return f"{url}?{urlencode(given)}" if given else url


def link(label: str, url: str, **query: int | str) -> Button:
    return {"label": label, "url": _with_query(url, **query)}


def keep_url(viewer: Viewer, character: Character, target: Target, approach: str | None = None) -> str:
    return _with_query(
        campaign_url(viewer, "keep-at", character.pk),
        text=target.text_id,
        skill=skill_name(viewer, target.skill_id) or None,
        lesson=target.lesson_id,
        project=target.project_id,
        approach=approach,
        wanted=target.wanted,
    )


def price_in_words(viewer: Viewer, cost: int, fee: str) -> list[str]:
    return [span(cost, viewer.campaign.time_unit) if cost else "No time", *([f"fee: {fee}"] if fee else [])]


def again(viewer: Viewer, option: Option, approach: str = "") -> Again | None:
    """The option's own button, or its approach's, unless the roll would be refused or could gain nothing."""
    action: Button | None = option["action"]
    fee = option["fee"]
    for each in option.get("approaches", ()):
        if each["name"] == approach:
            action, fee = each["action"], each["fee"]
    if option["refusal"] or option["hopeless"] or not action or "fields" not in action:
        return None
    return {"action": action, "price": price_in_words(viewer, option["cost"], fee)}


def roll_option(
    viewer: Viewer,
    character: Character,
    kind: Literal["research", "lesson", "study"],
    *,
    key: str,
    title: str,
    page: str,
    cost: int,
    fee: str,
    refusal: Refused | None,
    action: Button,
    agreed: object,
    target: Target,
    several: bool = True,
) -> Option:
    """Build the fields that all options share. `agreed` must equal the `terms` of the action's form."""
    fields = {"character": character.pk, **action.get("fields", {})}
    label = "Own dice…" if not several else "More…" if viewer.may_enter_dice else "Several…"
    is_work = work_row(viewer, character).target == target
    may_keep = cost and not character.npc and (not refusal or refusal.code in PASSING)
    short = refusal.cause if refusal and refusal.code == "no_downtime" and may_keep else ""
    # Otherwise it is their teacher who lacks the time.
    if short and (lack := cost - character.downtime - set_aside_for(viewer, character, target)) > 0:
        short = f"{character.name} is {span(lack, viewer.campaign.time_unit)} short."
    return {
        "keep": link("Keep at it", keep_url(viewer, character, target)) if may_keep and not is_work else None,
        "is_work": is_work,
        "short": short,
        "hopeless": "",
        "hint": "",
        "track": None,
        "also": [],
        "kind": kind,
        "key": f"{key}-{character.pk}",
        "title": title,
        "character_name": character.name,
        "page": page,
        "cost": 0 if character.npc else cost,
        "fee": fee,
        "refusal": refusal_info(refusal),
        "status": "",
        "die": None,
        "terms": price_in_words(viewer, 0 if character.npc else cost, fee),
        "odds": [],
        "action": {**action, "fields": {**fields, "agreed": fingerprint(agreed)}},
        "more": [link(label, action["url"], **fields)] if not refusal and (several or viewer.may_enter_dice) else [],
    }
