"""The addresses of a picture, by page and by API. Each sort of owner supplies the query that finds it."""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.actions import pictures
from campaigns.actions.writer import Writer, open_writer
from campaigns.files import Unreadable
from campaigns.models.pictures import LONGEST_ALT, HasPicture
from campaigns.queries.pictures import picture_file, picture_info
from campaigns.queries.viewer import Viewer, campaign_url, viewer_for
from campaigns.rules.pictures import MEDIA_TYPE, MOST_BYTES, Encoded
from campaigns.web.acting import act
from campaigns.web.endpoints import Deletes, Info, Uploads
from campaigns.web.forms import ActionForm, Done
from campaigns.web.pages import campaign_page
from campaigns.web.schema import PROBLEMS


def image_reply(owner: HasPicture, size: str | None) -> HttpResponse:
    """The image. No cache may keep it, since an undo can make it a secret again, and a phone may be shared."""
    headers = {"Cache-Control": "private, no-store", "Cross-Origin-Resource-Policy": "same-origin"}
    return HttpResponse(picture_file(owner, small=size == "small"), MEDIA_TYPE, headers=headers)


class OnPicture(ActionForm):
    gm_only = True

    def prepare(self, **ids: Any) -> None:
        super().prepare(**ids)
        self.picture = self.extra["picture"] = picture_info(self.viewer, self.found)

    def back(self) -> str:
        """The page that shows the owner. A discovery's is its project's."""
        return campaign_url(self.viewer, self.back_to, self.found.url_ids[0])


class PictureForm(OnPicture):
    preface = "parts/picture_preview.html"
    button = "Save the picture"

    file = forms.FileField(
        label="Image",
        required=False,
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp,image/gif", "data-most": MOST_BYTES}),
        help_text=f"A JPEG, PNG, WebP or GIF of up to {MOST_BYTES // 2**20} MB. On a phone, you can take a photograph.",
    )
    alt = forms.CharField(
        label="What it shows", max_length=LONGEST_ALT, required=False, help_text="For players who cannot see it."
    )

    @classmethod
    def read_upload(cls, user: Any, campaign_id: int, ids: dict[str, int], files: Mapping[str, Any]) -> Encoded | None:
        # Making the form checks the person's rights, so that no work is done for anyone else.
        cls(viewer_for(user, campaign_id), ids)
        try:
            return pictures.read_picture(files["file"]) if "file" in files else None
        except Unreadable as error:
            raise ValidationError({"file": error.problems}) from None

    def before_showing(self) -> None:
        self.title = f"A picture for “{self.found.title}”"
        self.initial["alt"] = self.found.picture_alt
        self.extra["remove_url"] = campaign_url(
            self.viewer, f"{self.found._meta.model_name}-picture-remove", *self.found.url_ids
        )

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        if self.upload:
            pictures.set_picture(writer, owner=self.found, encoded=self.upload, alt=data["alt"])
        else:
            pictures.describe_picture(writer, owner=self.found, alt=data["alt"])
        return Done(f"The picture for “{self.found.title}” is saved.")


class RemovePictureForm(OnPicture):
    intro = "It cannot be brought back, except by sending the image again."
    button = "Remove the picture"
    dangerous = True
    changed = "Someone has changed the picture since you looked, so nothing was done."

    def before_showing(self) -> None:
        self.title = f"Remove the picture of “{self.found.title}”"
        self.obstacle = "" if self.picture else "It has no picture."

    def terms(self) -> object:
        return self.picture["digest"] if self.picture else ""

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        pictures.remove_picture(writer, owner=self.found)
        return Done("The picture is removed.", goto=self.back())


def picture_pages(name: str, find: Callable[..., HasPicture], *, nav: str, shown_on: str) -> list[URLPattern]:
    """The pages under an owner's `picture/`. `name` is its model's, and `shown_on` that of the page which shows it."""

    @require_safe
    @campaign_page
    def image(request: HttpRequest, viewer: Viewer, **ids: int) -> HttpResponse:
        return image_reply(find(viewer, **ids), request.GET.get("size"))

    owner = {"find": find, "nav": nav, "back_to": shown_on}
    edit, remove = (act(type(form.__name__, (form,), owner)) for form in (PictureForm, RemovePictureForm))
    return [
        path("", image, name=f"{name}-picture"),
        path("edit/", edit, name=f"{name}-picture-edit"),
        path("remove/", remove, name=f"{name}-picture-remove"),
    ]


class PictureUploadSerializer(serializers.Serializer):
    file = serializers.FileField(help_text=f"A JPEG, PNG, WebP or GIF of up to {MOST_BYTES // 2**20} MB.")
    alt = serializers.CharField(max_length=LONGEST_ALT, allow_blank=True, default="", help_text="What it shows.")


class PictureSizeSerializer(serializers.Serializer):
    size = serializers.ChoiceField(["full", "small"], default="full", help_text="Up to 4,000 or 640 pixels a side.")


class PictureEndpoint(Uploads, Deletes):
    sends, asks = PictureUploadSerializer, PictureSizeSerializer
    gms_write = True
    found: HasPicture

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Ignore the Accept header, since the image has only one type."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        responses={(200, MEDIA_TYPE): OpenApiResponse({"type": "string", "format": "binary"}, "The image."), **PROBLEMS}
    )
    def get(self, request: Request, campaign_id: int, **ids: int) -> HttpResponse:
        self.reader(campaign_id, ids)
        return image_reply(self.found, self.asked()["size"])

    def post(self, request: Request, campaign_id: int, **ids: int) -> Response:
        self.reader(campaign_id, ids)
        sent = self.sent()
        encoded = pictures.read_picture(sent["file"])

        def work() -> Info:
            with open_writer(request.user, campaign_id) as writer:
                self.admit(writer.viewer, ids)
                pictures.set_picture(writer, owner=self.found, encoded=encoded, alt=sent["alt"])
                return type(self).info_of(writer.viewer, self.found)

        return self.created(work)

    def destroy(self, writer: Writer, **ids: int) -> None:
        pictures.remove_picture(writer, owner=self.found)
