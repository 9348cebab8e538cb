"""Images to upload, and ways to give them to an owner."""

import io
import random
from unittest.mock import patch

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from campaigns.rules.pictures import convert


def image_file(colour="red", size=(8, 6), kind="PNG", mode="RGB", **options):
    Image.new(mode, size, colour).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def noise(side=300):
    """An image that takes several pieces to store."""
    Image.frombytes("RGB", (side, side), random.Random(1).randbytes(3 * side * side)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def send_picture(person, owner, content, *, expect=201, key="", **fields):
    body = {"file": SimpleUploadedFile("map.png", content), **fields}
    options = {"format": "multipart", "headers": {"Idempotency-Key": key}}
    return person.call("post", f"{owner}picture/", body, expect=expect, **options).json()


def give_picture(person, owner, content=None, **fields):
    """Like `send_picture`, but quicker, since it starts no process."""
    with patch("campaigns.actions.pictures.read_picture", lambda file: convert(file.read())):
        return send_picture(person, owner, content or image_file(), **fields)


def fetched(person, owner, **query):
    return person.call("get", f"{owner}picture/", query, expect=200).content
