"""What happened since the caller last looked."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.actions.news import mark_seen
from campaigns.queries.log import visible
from campaigns.queries.news import NewsInfo, news_info
from campaigns.web import fields
from campaigns.web.endpoints import Shows


class SeenSerializer(serializers.Serializer):
    seen = fields.an_id(help_text="The last entry that the caller has seen.")


class UnseenNews(Shows):
    """What others did since the caller last looked. POST moves that bookmark on, and replies with what is still new."""

    sends, replies = SeenSerializer, NewsInfo
    show = staticmethod(news_info)

    def post(self, request: Request, campaign_id: int) -> Response:
        def work() -> NewsInfo:
            viewer, seen = self.reader(campaign_id, {}), self.sent()["seen"]
            # The bookmark never moves back, so one past the end of the log would hide news for good.
            if not visible(viewer).filter(pk=seen).exists():
                raise serializers.ValidationError({"seen": ["No such entry."]})
            mark_seen(viewer, entry_id=seen)
            return news_info(self.reader(campaign_id, {}))

        return self.created(work)
