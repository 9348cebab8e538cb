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
from campaigns.models.fields import as_validation_error
from campaigns.queries.campaign import SETTINGS
from campaigns.rules.calendar import days_in, read_calendar
from campaigns.rules.sheets import tidy_name
from campaigns.rules.time import span

MOST_CAMPAIGNS = 1000


def require_may_add_campaign(user: Any, field: str = "name") -> None:
    """Refuse unless this user may start, import or join one more campaign."""
    require_password(user)
    require_room(field, Member.objects.filter(user=user).count(), MOST_CAMPAIGNS, "campaigns for one person")


def _assign(campaign: Campaign, values: Values) -> list[str]:
    """A calendar is given as of today, and is stored with today's reading of the clock."""
    if values.get("calendar") is not None:
        today, unit = campaign.today, values.get("time_unit", campaign.time_unit)
        with as_validation_error("calendar"):
            calendar = read_calendar(values["calendar"], today, days_in(unit))
        values = {**values, "calendar": {**calendar.fields_at(today), "reading": today}}
    return assign(campaign, values, SETTINGS)


def _warn_of_calendar(writer: Writer) -> None:
    calendar, unit = writer.campaign.calendar, writer.campaign.time_unit
    if calendar and calendar["days"] != days_in(unit):
        counts = f"The calendar still counts {span(1, unit)} as {span(calendar['days'], 'days')}."
        writer.warnings.append(f"{counts} You can change that under Setup.")


def create_campaign(*, user: Any, values: Values) -> Campaign:
    campaign = Campaign()
    _assign(campaign, values)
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
    writer.save(writer.campaign, changed := _assign(writer.campaign, values))
    if "time_unit" in changed and "calendar" not in changed:
        _warn_of_calendar(writer)
    if writer.campaign.study_cost != study_cost:
        keep_offers_at(writer, study_cost)
    return writer.campaign


def delete_campaign(writer: Writer, *, name: str) -> None:
    """Delete the campaign for good. `name` is its name, typed out as confirmation."""
    writer.viewer.require_owner()
    if tidy_name(name) != tidy_name(writer.campaign.name):
        raise ValidationError({"name": "That is not the campaign's name, so nothing was deleted."})
    discard(writer.campaign.pk)
    writer.campaign.pk = None
