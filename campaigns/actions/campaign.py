"""Starting, setting up and ending a campaign."""

from typing import Any

from django.core.exceptions import ValidationError

from campaigns.actions.clearing import discard
from campaigns.actions.input import Values, assign, require_room
from campaigns.actions.joining import add_member, require_password
from campaigns.actions.lessons import keep_offers_at
from campaigns.actions.space import require_space_for_campaign
from campaigns.actions.transactions import writing
from campaigns.actions.writer import Writer
from campaigns.models import Campaign, Member
from campaigns.queries.campaign import SETTINGS
from campaigns.rules.sheets import tidy_name

MOST_CAMPAIGNS = 1000


def require_may_add_campaign(user: Any, field: str = "name") -> None:
    """Before someone who has an account starts, imports or joins a campaign."""
    require_password(user)
    require_room(field, Member.objects.filter(user=user).count(), MOST_CAMPAIGNS, "campaigns for one person")


def create_campaign(*, user: Any, values: Values) -> Campaign:
    campaign = Campaign()
    assign(campaign, values, SETTINGS)
    with writing() as current:
        require_may_add_campaign(user)
        require_space_for_campaign(user.pk)
        campaign.save()
        current.campaign_id = campaign.pk
        add_member(campaign, user, role="gm", is_owner=True)
    return campaign


def update_campaign(writer: Writer, *, values: Values) -> Campaign:
    writer.viewer.require_gm()
    study_cost = writer.campaign.study_cost
    writer.save(writer.campaign, assign(writer.campaign, values, SETTINGS))
    if writer.campaign.study_cost != study_cost:
        keep_offers_at(writer, study_cost)
    return writer.campaign


def delete_campaign(writer: Writer, *, name: str) -> None:
    """`name` is the campaign's name, typed out to show that this is meant."""
    writer.viewer.require_owner()
    if tidy_name(name) != tidy_name(writer.campaign.name):
        raise ValidationError({"name": "That is not the campaign's name, so nothing was deleted."})
    discard(writer.campaign.pk)
    writer.campaign.pk = None
