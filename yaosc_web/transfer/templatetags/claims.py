"""Template tags that list characters to claim, for the pages of `play`, which may not import this app."""

from django import template

from campaigns.queries.rows import Rows
from campaigns.queries.viewer import viewer_for
from yaosc_web.transfer.claims import ClaimInfo, claim_infos
from yaosc_web.transfer.models import FormerPlayer

register = template.Library()


@register.simple_tag(takes_context=True)
def characters_to_ask_for(context: template.Context, campaign_id: int, *, retired: bool = False) -> list[ClaimInfo]:
    """The characters with no player, starting with those that seem to be the viewer's.

    Other people's retired ones are left out, unless `retired` is set.
    """
    claims = claim_infos(viewer_for(context["request"].user, campaign_id))
    shown = (each for each in claims if retired or each["theirs"] or not each["retired"])
    return sorted(shown, key=lambda each: not each["theirs"])


@register.simple_tag(takes_context=True)
def more_characters_to_ask_for(context: template.Context, campaign_id: int) -> list[ClaimInfo]:
    """For someone who has a character already: those still in play that seem to be theirs too."""
    if not Rows(campaign_id).where(FormerPlayer):
        return []
    return [each for each in characters_to_ask_for(context, campaign_id) if each["theirs"] and not each["retired"]]
