"""Turning an uploaded image into a picture: upright, without its metadata, and encoded afresh in two sizes.

Run as a program, it reads an image from its input, and writes the `Encoded` picture or a complaint as MessagePack.
It therefore imports nothing else of ours.
"""

import hashlib
import io
import math
import re
import sys
from contextlib import suppress

import msgspec
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

MOST_BYTES = 20 * 2**20
MOST_PIXELS = 50_000_000
# JPEG's and GIF's own limit. A far longer strip would take more memory than its pixels suggest.
LONGEST_SIDE = 65_535
FULL_SIDE, SMALL_SIDE = 4000, 640
MEDIA_TYPE = "image/webp"
FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
# Shrinking works on this many rows at a time, so that the whole image is in memory only once.
BAND = 128

ADVICE = "Use a JPEG, PNG, WebP or GIF."
DAMAGED = "This image is damaged or cut short. Save it again, and send that."
TOO_MANY_PIXELS = f"A picture may have {MOST_PIXELS // 10**6} million pixels, and {LONGEST_SIDE:,} along one side."
NO_MEMORY = "The server has too little memory for an image this large. Make it smaller, or save it as a JPEG."
DAMAGED_OR_NO_MEMORY = "This image is damaged, or too large for the server's memory. Send a smaller copy."
OURS = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8|RIFF....WEBP", re.DOTALL)
OTHER_FILES = {
    rb".*<svg": "an SVG drawing",
    rb"%PDF": "a PDF document",
    rb"....ftypavi": "an AVIF image",
    rb"....ftyp(hei|hev|mif1|msf1)": "a HEIC photograph",
    rb"....ftyp|\x1aE\xdf\xa3": "a video",
    rb"II\*\0|MM\0\*": "a TIFF image",
    rb"BM....\0\0": "a BMP image",
    rb"\0\0\x01\0": "an ICO icon",
    rb"8BPS": "a Photoshop file",
    rb"\xff\x0a|....JXL ": "a JPEG XL image",
    rb"PK\x03\x04": "a ZIP archive or an office document",
    rb".*<(!doctype )?html": "a web page",
    rb"[^\0-\x08]+\Z": "text",
}


class BadPicture(ValueError):
    """A file that cannot be made into a picture. Its message says why, and what to do."""


class Encoded(msgspec.Struct, frozen=True):
    """A picture as two WebP files. `width` and `height` are the full one's."""

    full: bytes
    small: bytes
    width: int
    height: int

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.full + self.small).hexdigest()[:32]


def _why_not_opened(content: bytes) -> str:
    if OURS.match(content):
        return DAMAGED
    for pattern, name in OTHER_FILES.items():
        if re.match(pattern, content[:2048], re.DOTALL | re.IGNORECASE):
            return f"This file is {name}. {ADVICE}"
    return f"This file is {'not an image of any known kind' if content else 'empty'}. {ADVICE}"


def _opened(content: bytes) -> Image.Image:
    """Read an image's header, and refuse one that is too large. No pixel is decoded yet."""
    try:
        image = Image.open(io.BytesIO(content), formats=FORMATS)
    except UnidentifiedImageError:
        raise BadPicture(_why_not_opened(content)) from None
    except Image.DecompressionBombError:
        raise BadPicture(f"This image is far too large. {TOO_MANY_PIXELS}") from None
    if image.width * image.height > MOST_PIXELS or max(image.size) > LONGEST_SIDE:
        raise BadPicture(f"This image is {image.width:,} by {image.height:,} pixels. {TOO_MANY_PIXELS}")
    return image


def fitted(width: int, height: int, side: int) -> tuple[int, int]:
    """The size at which an image fits in a square of this side. It is never enlarged."""
    scale = min(1, side / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))


def _shrunk(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """A copy of the pixels alone, in RGB or RGBA, at this size."""
    result = Image.new("RGBA" if image.has_transparency_data else "RGB", size)
    scale = image.height / result.height
    # The filter reads this far beyond a band's own rows.
    margin = math.ceil(3 * scale) + 1
    for row in range(0, result.height, BAND):
        rows = min(BAND, result.height - row)
        top, bottom = row * scale, min((row + rows) * scale, image.height)
        first = max(0, int(top) - margin)
        band = image.crop((0, first, image.width, min(image.height, int(bottom) + margin)))
        if band.mode == "I;16":
            # Converting 16-bit grey would clip it to white.
            band = band.point(lambda value: value / 257)
        box = (0, top - first, image.width, bottom - first)
        result.paste(band.convert(result.mode).resize((result.width, rows), Image.Resampling.LANCZOS, box), (0, row))
    return result


def _upright(content: bytes) -> Image.Image:
    """The image at no more than its full size, the right way up and in sRGB."""
    source = _opened(content)
    size = fitted(*source.size, FULL_SIDE)
    source.draft(None, size)
    try:
        image = _shrunk(source, size)
    except OSError:
        # The JPEG decoder reports a lack of memory as a broken file.
        raise BadPicture(DAMAGED if size == source.size else DAMAGED_OR_NO_MEMORY) from None
    image.getexif()[ExifTags.Base.Orientation] = source.getexif().get(ExifTags.Base.Orientation, 1)
    profile = source.info.get("icc_profile")
    source.close()
    ImageOps.exif_transpose(image, in_place=True)
    if profile:
        # One that is damaged, or is not for RGB, is ignored.
        with suppress(ImageCms.PyCMSError):
            ImageCms.profileToProfile(image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), inPlace=True)
    return image


def _webp(image: Image.Image, quality: int) -> bytes:
    try:
        image.save(file := io.BytesIO(), "WEBP", quality=quality, method=2)
    except ValueError:
        # The pixels are our own, so the encoder has no other reason to fail.
        raise MemoryError from None
    return file.getvalue()


def encode(image: Image.Image) -> Encoded:
    """Encode an RGB or RGBA image that is no larger than the full size."""
    return Encoded(_webp(image, 82), _webp(_shrunk(image, fitted(*image.size, SMALL_SIDE)), 72), *image.size)


def convert(content: bytes) -> Encoded:
    """Make a picture from an uploaded file. Of an animation, it takes the first frame."""
    try:
        return encode(_upright(content))
    except BadPicture:
        raise
    except MemoryError:
        raise BadPicture(NO_MEMORY) from None
    except (OSError, SyntaxError, ValueError):
        raise BadPicture(DAMAGED) from None


def _size_of_plain_webp(content: bytes) -> tuple[int, int]:
    """The size of a WebP file that holds one image and nothing else. Any other file is refused."""
    at, chunks = 12, list[bytes]()
    while at < len(content) and len(chunks) < 4:
        length = int.from_bytes(content[at + 4 : at + 8], "little")
        chunks.append(content[at : at + 4])
        at += 8 + length + length % 2
    if at == len(content) and chunks in ([b"VP8 "], [b"VP8X", b"ALPH", b"VP8 "]):
        with suppress(OSError, Image.DecompressionBombError):
            return Image.open(io.BytesIO(content), formats=["WEBP"]).size
    raise BadPicture("it is damaged, or is not a picture as this site writes them")


def already_encoded(full: bytes, small: bytes) -> Encoded:
    """A picture from an export or a design, once it is seen to have the form that `encode` gives.

    Encoding it again would blur it a little more with every move.
    """
    size = _size_of_plain_webp(full)
    if max(size) > FULL_SIDE or max(_size_of_plain_webp(small)) > SMALL_SIDE:
        raise BadPicture("it is larger than a picture can be")
    return Encoded(full, small, *size)


if __name__ == "__main__":
    try:
        outcome: Encoded | str = convert(sys.stdin.buffer.read())
    except BadPicture as error:
        outcome = str(error)
    sys.stdout.buffer.write(msgspec.msgpack.encode(outcome))
