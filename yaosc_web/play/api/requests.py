"""Asking the GM, and taking what has been dealt with off Needs you."""

from rest_framework import serializers

from campaigns.queries.viewer import Viewer
from campaigns.rules.sizes import LONGEST_NOTE
from campaigns.web import fields
from campaigns.web.endpoints import Creates, Deletes, Lists, Shows
from research.actions.progress import deal_with
from research.actions.rereadings import accept_rereading
from yaosc_web.play import actions
from yaosc_web.play.queries.dashboard import NeedInfo
from yaosc_web.play.queries.requests import RequestInfo, find_request, known_requests, request_info


class AskSerializer(serializers.Serializer):
    character = fields.an_id(source="character_id")
    text = serializers.CharField(max_length=LONGEST_NOTE)


class RequestAnswerSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=LONGEST_NOTE)
    project = fields.an_id(source="project_id", default=None, allow_null=True, help_text="The one that came of it.")


class Requests(Lists, Creates):
    """Questions and proposals for the GM. Only its author and the GMs see one."""

    sends, replies = AskSerializer, RequestInfo
    does, info_of = actions.ask, request_info

    def list_all(self, viewer: Viewer) -> list[RequestInfo]:
        return [request_info(viewer, request) for request in known_requests(viewer)]


class OneRequest(Shows):
    """One request, with its answer."""

    replies = RequestInfo
    find, info_of = find_request, request_info


class AnswerRequest(Creates):
    """Answer a request, which takes it off Needs you."""

    sends, replies = RequestAnswerSerializer, RequestInfo
    find, does, info_of = find_request, actions.answer, request_info
    gms_write = True


class OneReminder(Deletes):
    """Mark a need that has a `reminder` as dealt with."""

    replies = NeedInfo
    destroy = staticmethod(deal_with)
    gms_write = True


class OneRereading(Deletes):
    """Agree to how the amount in a need that has a `rereading` is now read."""

    replies = NeedInfo
    destroy = staticmethod(accept_rereading)
    gms_write = True
