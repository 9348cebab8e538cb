from django import template

from campaigns.queries.viewer import viewer_for
from yaosc_web.transfer.claims import ClaimView, claim_views

register = template.Library()


@register.simple_tag(takes_context=True)
def characters_to_ask_for(context: template.Context, campaign_id: int) -> list[ClaimView]:
    """For the pages of `play`, which may not import this app. Whoever had the viewer's username comes first."""
    user = context["request"].user
    return sorted(claim_views(viewer_for(user, campaign_id)), key=lambda each: each["player"] != user.username)
