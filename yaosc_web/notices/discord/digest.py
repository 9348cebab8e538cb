"""The one message that a channel gets when time passes. Its viewer is `everyone`: a player with no characters."""

from collections.abc import Sequence

from django.conf import settings
from msgspec.structs import replace

from campaigns.entries.time import Advanced
from campaigns.models import Entry, Member
from campaigns.queries.character_info import busy_character
from campaigns.queries.characters import party
from campaigns.queries.log import with_casts
from campaigns.queries.runs import set_off_by, summed_up
from campaigns.queries.viewer import Viewer, campaign_url
from campaigns.queries.work import awaits_a_roll
from campaigns.rules.markdown import bold, plain
from campaigns.rules.words import some_names
from research.queries.own import is_shared
from research.queries.projects import project_cards
from yaosc_web.notices.discord import rules
from yaosc_web.notices.discord.models import DiscordUser
from yaosc_web.notices.discord.queries import site_url

# Each part's share of a message. What came of the time gets all that the others leave.
LONGEST_OPENING, LONGEST_NAMES, LONGEST_PROJECTS, MOST_MENTIONS = 350, 150, 400, 25


def to_mention(everyone: Viewer) -> list[str]:
    if not settings.DISCORD_PUBLIC_KEY:
        return []
    members = Member.objects.filter(campaign=everyone.campaign).values("user_id")
    asked = DiscordUser.objects.filter(user__in=members, mention=True).order_by("pk")
    return [each.discord_id for each in asked[:MOST_MENTIONS] if each.discord_id]


def _opening(everyone: Viewer, advances: Sequence[Entry]) -> str:
    """The digest's first line, worded as one advance. It says who gained the time only if that is the same for all."""
    last, data = with_casts(advances)[-1], [Advanced.of(each) for each in advances]
    if last.today > everyone.campaign.today:
        # An earlier advance has been undone since.
        last.today = everyone.campaign.today
    words = replace(data[-1], amount=sum(each.amount for each in data)).words(everyone, last)
    alike = len({Advanced.of(each).words(everyone, each).detail for each in advances}) == 1
    notes = " · ".join(each.note for each in advances if each.note.strip())
    return rules.clipped(rules.message_line(words.headline, words.detail if alike else "", notes), LONGEST_OPENING)


def _what_came_of_it(everyone: Viewer, advances: Sequence[Entry]) -> list[str]:
    """A line for each run of automatic rolls. Research comes first, so that a discovery is the last thing to be cut."""
    entries = set_off_by(everyone, [each.pk for each in advances])
    runs = summed_up(everyone, sorted(entries, key=lambda entry: entry.project_id is None), shown=0)
    return [f"- {plain(run['line'])}" for run in runs]


def _projects(everyone: Viewer, advances: Sequence[Entry]) -> list[str]:
    """The shared projects that are under way, and those that these advances took past their deadline."""
    start = min(each.today - Advanced.of(each).amount for each in advances)
    return [
        " · ".join(filter(None, [f"> {bold(card['title'])}: {plain(card['progress_words'])}", card["badge"]]))
        for card in project_cards(everyone)
        if is_shared(card) and not (card["archived"] or card["endless"])
        if card["status"] in ("open", "blocked") or (card["status"] == "expired" and (card["deadline"] or 0) >= start)
    ]


def _party(everyone: Viewer) -> list[str]:
    """Lines that say who has a roll ready and who is idle. A character whose work is a secret is listed as idle."""
    infos = [busy_character(everyone, character) for character in party(everyone) if not character.away]
    lists = {
        "A roll is ready": [info["name"] for info in infos if awaits_a_roll(info.get("work"))],
        "Idle": [info["name"] for info in infos if not info["work"]],
    }
    return [f"**{what}:** {rules.clipped(plain(some_names(who)), LONGEST_NAMES)}" for what, who in lists.items() if who]


def digest(everyone: Viewer, advances: Sequence[Entry], mentions: Sequence[str]) -> str:
    call = [rules.markdown_link("Play", site_url(campaign_url(everyone))), *(f"<@{each}>" for each in mentions)]
    projects, opening = _projects(everyone, advances), _opening(everyone, advances)
    closing = [*rules.fitted(projects, LONGEST_PROJECTS), *_party(everyone), " ".join(call).strip()]
    room = rules.LONGEST_MESSAGE - rules.length("\n".join([opening, "", *closing]))
    return "\n".join([opening, *rules.fitted(_what_came_of_it(everyone, advances), room), *closing]).strip()
