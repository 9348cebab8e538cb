"""Duplicating something, here or into another campaign."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest

from campaigns.queries.viewer import viewers_for
from campaigns.web import inputs
from campaigns.web.forms import ActionForm


class CopyForm(ActionForm):
    button = "Duplicate"
    gm_only = True
    campaign = inputs.OneOf(label="Put the copy in")

    @classmethod
    def writes_to(cls, campaign_id: int, data: Mapping[str, Any]) -> int:
        return cls.base_fields["campaign"].clean(data.get("campaign"))

    def before_showing(self, request: HttpRequest) -> None:
        runs = [viewer.campaign for viewer in viewers_for(request.user) if viewer.is_gm]
        self.choose("campaign", [(campaign.pk, campaign.name) for campaign in runs])
        self.initial["campaign"] = self.viewer.campaign.pk
