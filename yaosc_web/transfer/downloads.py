"""The files as replies, for the pages and the API alike."""

import gzip
import io
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import IO, Any, cast

from django.http import HttpResponse, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from campaigns.queries.viewer import Viewer
from campaigns.rules.refusals import Refused
from research.queries.state import find_project
from yaosc_web.transfer.designs import design_file
from yaosc_web.transfer.exporting import export_campaign
from yaosc_web.transfer.spreadsheets import log_as_csv

# For one user. Each takes up a thread while it is made, and then disk or memory until it has been read.
MOST_AT_ONCE = 2
PIECE = 64 * 1024
_downloading: list[int | None] = []


def _attachment(title: str, ending: str) -> dict[str, Any]:
    name = f"{slugify(title, allow_unicode=True)[:50] or 'downtime'}-{ending}"
    return {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "private, no-store"}


def _exported(viewer: Viewer) -> Any:
    try:
        with ExitStack() as unless_it_works:
            file = unless_it_works.enter_context(tempfile.TemporaryFile())
            export_campaign(viewer, file)
            file.flush()
            unless_it_works.pop_all()
            return file
    except OSError:
        # The disk is full, which is just when an export is wanted. Compressed, it fits in memory.
        with gzip.GzipFile(mode="wb", compresslevel=1, fileobj=(packed := io.BytesIO())) as packing:
            export_campaign(viewer, cast(IO[bytes], packing))
        packed.seek(0)
        return gzip.GzipFile(fileobj=packed)


def _campaign_file(viewer: Viewer) -> Iterator[Any]:
    """Yield the headers, and then the campaign's file in pieces.

    It is written to a temporary file first, so a slow download holds no transaction open, and a cut one is noticed.
    """
    with _exported(viewer) as file:
        yield {"Content-Length": file.seek(0, io.SEEK_END)}
        file.seek(0)
        yield from iter(partial(file.read, PIECE), b"")


def _counted(user_id: int | None, parts: Iterable[Any]) -> Iterator[Any]:
    _downloading.append(user_id)
    try:
        if _downloading.count(user_id) > MOST_AT_ONCE:
            detail = f"You have {MOST_AT_ONCE} downloads under way. Let one finish, or cancel it, and try again."
            raise Refused("too_many_downloads", detail)
        yield from parts
    finally:
        _downloading.remove(user_id)


def _download(viewer: Viewer, ending: str, media_type: str, parts: Iterable[Any]) -> StreamingHttpResponse:
    """A streaming download. `parts` yields some headers, and then the bytes. nginx is told not to buffer it."""
    parts = _counted(viewer.user_id, parts)
    headers = next(parts) | _attachment(viewer.campaign.name, ending) | {"X-Accel-Buffering": "no"}
    return StreamingHttpResponse(parts, media_type, headers=headers)


def campaign_download(viewer: Viewer) -> StreamingHttpResponse:
    return _download(viewer, f"{timezone.now():%Y-%m-%d}.json", "application/json", _campaign_file(viewer))


def design_download(viewer: Viewer, project_id: int) -> HttpResponse:
    headers = _attachment(find_project(viewer, project_id).title, "design.json")
    return HttpResponse(design_file(viewer, project_id), "application/json", headers=headers)


def log_download(viewer: Viewer, **filters: Any) -> StreamingHttpResponse:
    return _download(viewer, "log.csv", "text/csv; charset=utf-8", chain([{}], log_as_csv(viewer, **filters)))
