"""Giving a discovery, a project or a text its picture, and taking it away."""

import logging
import subprocess
import sys
from collections.abc import Iterator
from threading import Lock
from typing import IO

import msgspec
from django.apps import apps
from django.core.exceptions import ValidationError

from campaigns.actions.input import assign
from campaigns.actions.space import require_space_for_file
from campaigns.actions.writer import AFTER_ACTION, Writer
from campaigns.files import TooLarge, Unreadable
from campaigns.models import Picture, PicturePiece
from campaigns.models.pictures import PIECE_BYTES, HasPicture
from campaigns.queries.belongings import belonging_to
from campaigns.queries.pictures import PictureUse, picture_with
from campaigns.rules import pictures
from campaigns.rules.pictures import Encoded

log = logging.getLogger(__name__)

MOST_SECONDS = 120
_one_at_a_time = Lock()


def read_picture(file: IO[bytes]) -> Encoded:
    """Make a picture from an upload. It may take seconds, so call it before the campaign is locked.

    The work is done in a process of its own. If memory runs out or a decoder crashes, the server carries on.
    """
    with _one_at_a_time:
        content = file.read(pictures.MOST_BYTES + 1)
        if len(content) > pictures.MOST_BYTES:
            raise TooLarge(f"A picture may be at most {pictures.MOST_BYTES // 2**20} MB.")
        command = [sys.executable, "-P", pictures.__file__]
        try:
            done = subprocess.run(command, input=content, capture_output=True, timeout=MOST_SECONDS, check=True)
        except subprocess.TimeoutExpired:
            raise Unreadable("This image takes too long to read. Make it smaller, or save it as a JPEG.") from None
        except subprocess.CalledProcessError as error:
            log.warning("Reading a picture ended with status %s: %r", error.returncode, error.stderr[-500:])
            # A process that takes too much memory is ended by a signal.
            raise Unreadable(pictures.NO_MEMORY if error.returncode < 0 else pictures.DAMAGED) from None
    outcome: Encoded | str = msgspec.msgpack.decode(done.stdout, type=Encoded | str)
    if isinstance(outcome, str):
        raise Unreadable(outcome)
    return outcome


def pieces_of(encoded: Encoded) -> Iterator[tuple[bool, bytes]]:
    """A picture's two files in pieces, each with whether it is of the small one."""
    for small, file in ((False, encoded.full), (True, encoded.small)):
        for start in range(0, len(file), PIECE_BYTES):
            yield small, file[start : start + PIECE_BYTES]


def store_picture(writer: Writer, encoded: Encoded) -> Picture:
    """Save a picture in the campaign, unless it is there already. The same action must give it an owner."""
    digest = encoded.digest
    if picture := picture_with(writer.viewer, digest):
        return picture
    require_space_for_file(writer.campaign.pk, len(encoded.full) + len(encoded.small))
    picture = Picture(campaign=writer.campaign, digest=digest, width=encoded.width, height=encoded.height)
    writer.save(picture)
    pieces = (PicturePiece(picture=picture, small=small, content=content) for small, content in pieces_of(encoded))
    PicturePiece.objects.bulk_create(pieces, batch_size=100)
    return picture


def _give(writer: Writer, owner: HasPicture, picture: Picture | None, alt: str) -> None:
    writer.viewer.require_gm()
    assign(owner, {"picture_alt": alt}, ["picture_alt"])
    owner.picture = picture
    writer.save(owner, ["picture", "picture_alt"])


def set_picture(writer: Writer, *, owner: HasPicture, encoded: Encoded, alt: str = "") -> None:
    """Give the owner a picture, in place of any that it has. Its copies keep the one that they were made with."""
    _give(writer, owner, store_picture(writer, encoded), alt)
    _delete_unused(writer)


def describe_picture(writer: Writer, *, owner: HasPicture, alt: str) -> None:
    if not owner.picture_id:
        raise ValidationError({"file": "Choose an image."})
    _give(writer, owner, writer.rows.one(Picture, owner.picture_id), alt)


def share_picture(writer: Writer, *, owner: HasPicture, use: PictureUse | None) -> None:
    """Give a new copy the picture that its design names, if it names one. The campaign must have it already."""
    if use:
        if (picture := picture_with(writer.viewer, use["digest"])) is None:
            raise ValidationError("It names a picture that is missing.")
        _give(writer, owner, picture, use["alt"])


def remove_picture(writer: Writer, *, owner: HasPicture) -> None:
    _give(writer, owner, None, "")
    writer.deletes = True


def _delete_unused(writer: Writer) -> None:
    unused = Picture.objects.filter(campaign=writer.campaign)
    for model in apps.get_models():
        if issubclass(model, HasPicture):
            owners = belonging_to(writer.campaign.pk, model).filter(picture__isnull=False)
            unused = unused.exclude(pk__in=owners.values("picture"))
    for picture in unused:
        writer.rows.drop(picture)
        picture.delete()


def _after_deleting(writer: Writer) -> None:
    """A picture goes with its last owner."""
    if writer.deletes:
        _delete_unused(writer)


AFTER_ACTION.append(_after_deleting)
