"""What heads a campaign on Home: what was found, what the viewer's work did, and what is ready."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypedDict

from campaigns.models import Entry
from campaigns.queries.kinds import KINDS, Feat, News
from campaigns.queries.news import ShortNews, reported_entries
from campaigns.queries.options import Option
from campaigns.queries.runs import RunSummary
from campaigns.queries.viewer import Viewer
from campaigns.queries.work import awaits_a_roll
from yaosc_web.play.queries.characters import PlayerCard
from yaosc_web.play.queries.requests import RequestInfo, requests_in_the_news

LABELS: dict[News, str] = {"discovery": "Discovered", "completion": "Complete", "roadblock": "Roadblock"}
# For what a faction's clock has reached: the label of one, and of several.
OMINOUS_LABELS: dict[News, tuple[str, str]] = {
    "discovery": ("A development", "Developments"),
    "completion": ("The clock is full", "The clocks are full"),
    "roadblock": ("Held up", "Held up"),
}
# So that several campaigns fit on a phone's first screen. The rest is folded beneath.
TITLES_SHOWN, RUNS_SHOWN = 3, 2


class Banner(TypedDict):
    """The latest feats of one sort."""

    news: News
    ominous: bool
    label: str
    shown: list[Feat]
    more: int


class Headlines(TypedDict):
    banners: list[Banner]
    runs: list[RunSummary]
    earlier_runs: list[RunSummary]
    answers: list[RequestInfo]
    # The first roll that one of their characters could make.
    ready: Option | None


def _own_feats(viewer: Viewer) -> list[Feat]:
    runs: dict[object, list[Entry]] = defaultdict(list)
    for each in viewer.cached(reported_entries):
        runs[each.kind, each.project_id].append(each)
    return [each for run in runs.values() for each in KINDS[run[0].kind].feats(viewer, run)]


def _banners(feats: Sequence[Feat]) -> list[Banner]:
    oldest_first = sorted(feats, key=lambda each: each["entry"])
    once = {(each["news"], each["title"], each["page"]): each for each in oldest_first}.values()
    return [
        {
            "news": news,
            "ominous": ominous,
            "label": OMINOUS_LABELS[news][len(found) > 1] if ominous else label,
            "shown": found[-TITLES_SHOWN:],
            "more": len(found[:-TITLES_SHOWN]),
        }
        for ominous in (False, True)
        for news, label in LABELS.items()
        if (found := [each for each in once if (each["news"], each.get("ominous", False)) == (news, ominous)])
    ]


def _first_roll(cards: Sequence[PlayerCard]) -> Option | None:
    """Standing work that is ready or, failing that, the first option that is worth a roll."""
    works = [work for card in cards if (work := card.get("work")) and awaits_a_roll(work) and not work["auto"]]
    options = [*(work["option"] for work in works if "option" in work), *(o for card in cards for o in card["options"])]
    return next((each for each in options if not (each["refusal"] or each["hopeless"] or each["short"])), None)


def headlines(viewer: Viewer, news: ShortNews, cards: Sequence[PlayerCard]) -> Headlines:
    # A project that runs by itself has one run for all its characters, which is on each of their cards.
    runs = list({id(run): run for card in cards for run in card["runs"]}.values())
    return {
        "banners": _banners([*news["feats"], *_own_feats(viewer)]),
        "runs": runs[-RUNS_SHOWN:],
        "earlier_runs": runs[:-RUNS_SHOWN],
        "answers": [each for each in viewer.cached(requests_in_the_news) if each["answer"]],
        "ready": _first_roll(cards),
    }
