"""The files as replies, for the pages and the API alike."""

import gzip
import io
import tempfile
from contextlib import ExitStack
from typing import IO, Any, cast

from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from campaigns.queries.viewer import Viewer
from research.queries.state import find_project
from yaosc_web.transfer.designs import design_file
from yaosc_web.transfer.exporting import export_campaign
from yaosc_web.transfer.spreadsheets import log_as_csv


def _attachment(title: str, ending: str) -> dict[str, Any]:
    name = f"{slugify(title, allow_unicode=True)[:50] or 'downtime'}-{ending}"
    return {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "private, no-store"}


def _exported(viewer: Viewer) -> Any:
    try:
        with ExitStack() as unless_it_works:
            file = unless_it_works.enter_context(tempfile.TemporaryFile())
            export_campaign(viewer, file)
            file.seek(0)
            unless_it_works.pop_all()
            return file
    except OSError:
        # A full disk is just when an export is wanted. Packed, it fits in memory.
        with gzip.GzipFile(mode="wb", compresslevel=1, fileobj=(packed := io.BytesIO())) as packing:
            export_campaign(viewer, cast(IO[bytes], packing))
        packed.seek(0)
        return gzip.GzipFile(fileobj=packed)


def campaign_download(viewer: Viewer) -> FileResponse:
    """Written out first, so that a slow download holds nothing open in the database, and a cut one is noticed."""
    response = FileResponse(_exported(viewer), content_type="application/json")
    for name, value in _attachment(viewer.campaign.name, f"{timezone.now():%Y-%m-%d}.json").items():
        response[name] = value
    return response


def design_download(viewer: Viewer, project_id: int) -> HttpResponse:
    headers = _attachment(find_project(viewer, project_id).title, "design.json")
    return HttpResponse(design_file(viewer, project_id), "application/json", headers=headers)


def log_download(viewer: Viewer, **filters: Any) -> StreamingHttpResponse:
    headers = _attachment(viewer.campaign.name, "log.csv")
    return StreamingHttpResponse(log_as_csv(viewer, **filters), "text/csv; charset=utf-8", headers=headers)
