"""What every endpoint shares: who is asking, the campaign's lock, idempotency keys and the shape of replies."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar

from django.db.models import Model
from rest_framework import serializers
from rest_framework.fields import empty
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from campaigns.actions.space import require_space_for_file
from campaigns.actions.transactions import Key, KeyReused, run_once
from campaigns.actions.writer import Writer, open_writer
from campaigns.files import TooLarge, Unreadable
from campaigns.models import Receipt
from campaigns.queries.log import EntryInfo, entry_info
from campaigns.queries.viewer import Viewer, viewer_for
from campaigns.web.fields import Settings
from campaigns.web.replies import reply_of

Data = dict[str, Any]
Info = Mapping[str, object]


@cache
def shared(serializer: type[serializers.Serializer], *, partial: bool = False) -> serializers.Serializer:
    """One shared instance of a serializer. Building its fields costs more than using them, and it holds no data."""
    return serializer(partial=partial)


@cache
def with_defaults(serializer: type[serializers.Serializer]) -> list[str]:
    return [name for name, field in shared(serializer).fields.items() if field.default is not empty]


class Endpoint(APIView):
    # The body of a POST or PATCH, the query string of a GET, and the TypedDict of the reply.
    sends: ClassVar[type[serializers.Serializer] | None] = None
    asks: ClassVar[type[serializers.Serializer] | None] = None
    replies: ClassVar[type]

    def sent(self) -> Data:
        if self.sends is None:
            return {}
        data = self.request.data
        # For a field that has a default, null is the same as leaving it out.
        if nulls := {name for name in with_defaults(self.sends) if name in data and data[name] is None}:
            data = {name: value for name, value in data.items() if name not in nulls}
        return dict(shared(self.sends, partial=self.request.method == "PATCH").run_validation(data))

    def asked(self) -> Data:
        return dict(shared(self.asks or serializers.Serializer).run_validation(self.request.query_params.dict()))

    def shape(self, info: Info) -> Data:
        return shared(reply_of(self.replies)).to_representation(info)

    def listed(self, infos: Iterable[Info], onward: str | None = None) -> Response:
        return Response({"results": [self.shape(info) for info in infos], "next": onward})

    def idempotency_key(self) -> Key | None:
        key = self.request.headers.get("Idempotency-Key", "")
        if len(key) > Receipt.LONGEST_KEY or not key.isprintable():
            message = f"Use at most {Receipt.LONGEST_KEY} printable characters."
            raise serializers.ValidationError({"Idempotency-Key": [message]})
        return Key(f"api:{key}", self.request.path) if key else None

    def created(self, work: Callable[[], Info]) -> Response:
        """Reply to a POST, doing its work only once for each idempotency key."""
        return Response(run_once(self.request.user, self.idempotency_key(), lambda: self.shape(work())), status=201)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, KeyReused):
            message = "This key has been used on another path, so nothing was done. Use a new one."
            exc = serializers.ValidationError({"Idempotency-Key": [message]})
        return super().handle_exception(exc)


class CampaignEndpoint(Endpoint):
    """An endpoint within a campaign.

    Its methods, and the functions that it names, get the URL's other ids as keywords.
    """

    # Finds what the URL names, so that 404 comes before 403, and 403 before any complaint about the body.
    find: ClassVar[Callable[..., object]] = lambda viewer, **ids: None
    # The action of a POST or PATCH. It gets the body's fields too: as `values`, if they are a row's settings.
    does: ClassVar[Callable[..., Any]]
    # Gives the reply, from the viewer and what was found or what the action returned.
    info_of: ClassVar[Callable[..., Info]]
    gms_write = False

    def admit(self, viewer: Viewer, ids: dict[str, int]) -> Viewer:
        self.found = type(self).find(viewer, **ids)
        if self.gms_write and self.request.method not in ("GET", "HEAD"):
            viewer.require_gm()
        return viewer

    def reader(self, campaign_id: int, ids: dict[str, int]) -> Viewer:
        return self.admit(viewer_for(self.request.user, campaign_id), ids)

    def write(self, campaign_id: int, ids: dict[str, int]) -> Info:
        with open_writer(self.request.user, campaign_id) as writer:
            self.admit(writer.viewer, ids)
            return self.perform(writer, self.sent(), **ids)

    def perform(self, writer: Writer, data: Data, *args: Any, **ids: Any) -> Info:
        fields = {"values": data} if self.sends and issubclass(self.sends, Settings) else data
        return type(self).info_of(writer.viewer, type(self).does(writer, **ids, **fields))


class Lists(CampaignEndpoint):
    """GET lists everything, in one page."""

    list_all: Callable[..., Sequence[Info]]

    def get(self, request: Request, campaign_id: int, **ids: int) -> Response:
        return self.listed(self.list_all(self.reader(campaign_id, ids), **ids))


class AfterSerializer(serializers.Serializer):
    after = serializers.IntegerField(min_value=0, default=0, help_text="Only those with a higher id. `next` sets it.")


class ListsInPages(CampaignEndpoint):
    """GET lists in pages, by id, so that a row which is added or deleted meanwhile makes no other be missed."""

    asks = AfterSerializer
    # In order of id.
    list_all: Callable[..., Sequence[Model]]

    def page_size(self, viewer: Viewer) -> int:
        return 500

    def get(self, request: Request, campaign_id: int, **ids: int) -> Response:
        viewer = self.reader(campaign_id, ids)
        after, size = self.asked()["after"], self.page_size(viewer)
        rows = [row for row in self.list_all(viewer, **ids) if row.pk > after]
        onward = replace_query_param(request.build_absolute_uri(), "after", rows[size - 1].pk) if rows[size:] else None
        return self.listed((type(self).info_of(viewer, row) for row in rows[:size]), onward)


class Shows(CampaignEndpoint):
    def show(self, viewer: Viewer, *args: Any, **ids: Any) -> Info:
        return type(self).info_of(viewer, self.found)

    def get(self, request: Request, campaign_id: int, **ids: int) -> Response:
        return Response(self.shape(self.show(self.reader(campaign_id, ids), **ids)))


class Creates(CampaignEndpoint):
    def post(self, request: Request, campaign_id: int, **ids: int) -> Response:
        return self.created(lambda: self.write(campaign_id, ids))


class Logs(Creates):
    """POST performs an action that logs an entry, and replies with that entry."""

    replies, info_of = EntryInfo, entry_info


class Updates(CampaignEndpoint):
    def patch(self, request: Request, campaign_id: int, **ids: int) -> Response:
        return Response(self.shape(self.write(campaign_id, ids)))


class Deletes(CampaignEndpoint):
    destroy: Callable[..., None]

    def delete(self, request: Request, campaign_id: int, **ids: int) -> Response:
        with open_writer(request.user, campaign_id) as writer:
            self.admit(writer.viewer, ids)
            writer.deletes = True
            self.destroy(writer, **ids)
        return Response(status=204)


class Uploads(CampaignEndpoint):
    """Takes a file. It is read before the campaign is locked, so that a slow workbook holds up nobody's roll."""

    parser_classes = [MultiPartParser]

    def created(self, work: Callable[[], Info]) -> Response:
        def if_there_is_space() -> Info:
            require_space_for_file(self.kwargs["campaign_id"], self.request.FILES["file"].size)
            return work()

        return super().created(if_there_is_space)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, TooLarge):
            return Response({"code": "too_large", "detail": str(exc)}, status=413)
        if isinstance(exc, Unreadable):
            return Response({"file": exc.problems}, status=400)
        return super().handle_exception(exc)
