import io
import random
import struct
import zlib

import pytest
from PIL import ExifTags, Image, ImageChops, ImageCms, ImageFile

from campaigns.rules import pictures
from campaigns.rules.pictures import BadPicture, already_encoded, convert
from campaigns.web.tags import markdown
from tests.pictures import image_file


def opened(content):
    return Image.open(io.BytesIO(content))


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def near(pixel, wanted):
    return all(abs(a - b) < 12 for a, b in zip(pixel, wanted, strict=True))


def png_claiming(width, height):
    content = image_file()
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize(
    ("kind", "mode", "colour", "seen"),
    [
        ("JPEG", "RGB", (200, 30, 30), (200, 30, 30)),
        ("JPEG", "CMYK", (0, 255, 255, 0), (255, 0, 0)),
        ("PNG", "I;16", 32896, (128, 128, 128)),
        ("PNG", "1", 1, (255, 255, 255)),
        ("PNG", "LA", (90, 128), (90, 90, 90, 128)),
        ("WEBP", "RGBA", (200, 30, 30, 128), (200, 30, 30, 128)),
        ("GIF", "RGB", (0, 0, 255), (0, 0, 255)),
    ],
)
def test_every_sort_of_image_keeps_its_colours_and_can_be_imported(kind, mode, colour, seen):
    encoded = convert(image_file(colour, kind=kind, mode=mode))
    assert near(opened(encoded.full).getpixel((3, 3)), seen)
    assert already_encoded(encoded.full, encoded.small) == encoded


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photograph_is_turned_upright_and_loses_its_metadata(kind):
    image, exif = Image.new("RGB", (80, 40), "blue"), Image.Exif()
    image.paste("red", (0, 0, 40, 40))
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.ImageDescription: "xsecretx"})
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    encoded = convert(saved(image, kind, exif=exif, icc_profile=profile, xmp=b"xsecretx") + b"xsecretx")
    for content in (encoded.full, encoded.small):
        assert opened(content).size == (40, 80)
        assert near(opened(content).getpixel((20, 10)), (255, 0, 0))
        assert b"xsecretx" not in content
        assert not {"exif", "icc_profile", "xmp"} & opened(content).info.keys()


def test_a_large_image_is_shrunk_and_a_small_one_is_not_enlarged():
    encoded = convert(image_file(size=(5000, 100)))
    assert (opened(encoded.full).size, opened(encoded.small).size) == ((4000, 80), (640, 13))
    assert opened(convert(image_file(size=(8, 6))).small).size == (8, 6)


def test_shrinking_in_bands_leaves_no_seam():
    image = Image.frombytes("RGB", (50, 1001), random.Random(1).randbytes(50 * 1001 * 3))
    whole = image.resize((15, 300), Image.Resampling.LANCZOS)
    assert max(high for _, high in ImageChops.difference(pictures._shrunk(image, whole.size), whole).getextrema()) <= 1


@pytest.mark.parametrize("size", [(10_000, 5001), (100_000, 100_000), (1, 70_000)])
def test_too_many_pixels_are_refused_before_any_is_decoded(size, monkeypatch):
    content = png_claiming(*size)
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda image: pytest.fail("It was decoded."))
    with pytest.raises(BadPicture, match="50 million pixels"):
        convert(content)


@pytest.mark.parametrize(
    ("content", "called"),
    [
        (b'<?xml version="1.0"?>\n<svg/>', "SVG"),
        (b"%PDF-1.7", "PDF"),
        (b"\0\0\0\x18ftypheic", "HEIC"),
        (image_file(kind="BMP"), "BMP"),
        (image_file(kind="TIFF"), "TIFF"),
        (b"<!DOCTYPE html>", "web page"),
        (b"A map", "is text"),
        (b"\0\1\2", "not an image"),
        (b"", "empty"),
        (image_file(size=(200, 200))[:-60], "damaged"),
        (image_file(kind="JPEG")[:30], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_other_file_is_refused_by_name(content, called):
    with pytest.raises(BadPicture, match=called):
        convert(content)


def test_an_imported_picture_holds_nothing_but_an_image():
    good = convert(image_file())
    with_notes = image_file(kind="WEBP", xmp=b"notes")
    for bad in (image_file(), with_notes, good.full + b"more", good.full[:-2], image_file(size=(4001, 1), kind="WEBP")):
        with pytest.raises(BadPicture):
            already_encoded(bad, good.small)


@pytest.mark.parametrize(
    ("typed", "address", "words"),
    [
        ("![the *map*](https://example.org/a.png)", "https://example.org/a.png", "the map"),
        ("![](https://example.org/a.png)", "https://example.org/a.png", "https://example.org/a.png"),
        ("[![map](https://example.org/a.png)](https://example.org/b)", "https://example.org/b", "map"),
    ],
)
def test_a_markdown_image_is_a_plain_link(typed, address, words):
    assert markdown(typed) == f'<p><a href="{address}" rel="noopener noreferrer">{words}</a></p>\n'
