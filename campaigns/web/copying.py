"""Duplicating something, here or into another campaign."""

from collections.abc import Mapping
from typing import Any

from campaigns.queries.campaign import campaigns_run_by
from campaigns.web import inputs
from campaigns.web.forms import ActionForm


class CopyForm(ActionForm):
    button = "Duplicate"
    gm_only = True
    campaign = inputs.OneOf(label="Put the copy in")

    @classmethod
    def writes_to(cls, campaign_id: int, data: Mapping[str, Any]) -> int:
        return cls.base_fields["campaign"].clean(data.get("campaign"))

    def before_showing(self) -> None:
        self.choose("campaign", campaigns_run_by(self.viewer))
        self.initial["campaign"] = self.viewer.campaign.pk
