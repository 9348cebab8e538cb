"""The picture of a discovery, a project or a text. Each query takes an owner that the viewer is known to know of."""

from typing import Annotated, TypedDict

from django.http import Http404

from campaigns.models import Picture, PicturePiece
from campaigns.models.pictures import HasPicture
from campaigns.queries.viewer import PageOnly, Viewer, campaign_url
from campaigns.rules.pictures import SMALL_SIDE, Encoded, fitted


class PictureInfo(TypedDict):
    """The image itself is at its owner's path, followed by `picture/`."""

    alt: Annotated[str, "What it shows, for those who cannot see it."]
    width: int
    height: int
    digest: Annotated[str, "Changes when the image does."]
    url: PageOnly[str]
    small_url: PageOnly[str]
    small_size: PageOnly[tuple[int, int]]


class PictureUse(TypedDict):
    """How a copy or a design names a picture."""

    digest: str
    alt: str


class MayUsePicture(TypedDict, total=False):
    picture: PictureUse


def picture_info(viewer: Viewer, owner: HasPicture) -> PictureInfo | None:
    # A page holds no lock, so the picture may just have been deleted.
    picture = viewer.rows.get(Picture, owner.picture_id) if owner.picture_id else None
    if picture is None:
        return None
    # The digest makes an open page fetch a picture that has been replaced.
    url = f"{campaign_url(viewer, f'{owner._meta.model_name}-picture', *owner.url_ids)}?v={picture.digest[:8]}"
    return {
        "alt": owner.picture_alt,
        "width": picture.width,
        "height": picture.height,
        "digest": picture.digest,
        "url": url,
        "small_url": f"{url}&size=small",
        "small_size": fitted(picture.width, picture.height, SMALL_SIDE),
    }


def picture_use(viewer: Viewer, owner: HasPicture) -> MayUsePicture:
    """The owner's picture as a part of its design, which is empty if it has none."""
    if not owner.picture_id:
        return {}
    return {"picture": {"digest": viewer.rows.one(Picture, owner.picture_id).digest, "alt": owner.picture_alt}}


def _file(picture_id: int | None, *, small: bool) -> bytes:
    pieces = PicturePiece.objects.filter(picture_id=picture_id or 0, small=small).order_by("pk")
    if content := b"".join(pieces.values_list("content", flat=True)):
        return content
    raise Http404("There is no picture.")


def picture_file(owner: HasPicture, *, small: bool) -> bytes:
    return _file(owner.picture_id, small=small)


def picture_with(viewer: Viewer, digest: str) -> Picture | None:
    viewer.require_gm()
    return next((picture for picture in viewer.rows.all(Picture) if picture.digest == digest), None)


def encoded_picture(viewer: Viewer, digest: str) -> Encoded:
    """One of the campaign's pictures, whole, to be taken elsewhere."""
    if (picture := picture_with(viewer, digest)) is None:
        raise Http404("This picture has just been deleted.")
    return Encoded(_file(picture.pk, small=False), _file(picture.pk, small=True), picture.width, picture.height)
