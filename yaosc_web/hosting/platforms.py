"""Recognising the hosting platform, if any. Imported by `settings`, so it may use no models."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from yaosc_web.hosting.environment import SQLITE, text


@dataclass(frozen=True)
class Platform:
    """Somewhere that runs the server in a container, whose own files are thrown away at the next deploy."""

    name: str
    # How to keep a folder there, with {folder} for its path.
    keeping: str
    # The address that it gives the site, and the header in which its proxy names the visitor.
    url: str = ""
    client_ip_header: str = ""


def current() -> Platform | None:
    """Each is known by a variable that it sets in every container."""
    if text("RENDER"):
        keeping = "Add a disk to the service, mounted at {folder}; the free plan has none"
        return Platform("Render", keeping, text("RENDER_EXTERNAL_URL"), "CF-Connecting-IP")
    volume = "Mount a volume at {folder}"
    if text("FLY_MACHINE_ID"):
        return Platform("Fly", volume, f"https://{text('FLY_APP_NAME')}.fly.dev", "Fly-Client-IP")
    if text("RAILWAY_REPLICA_ID"):
        domain = text("RAILWAY_PUBLIC_DOMAIN")
        return Platform("Railway", volume, domain and f"https://{domain}", "X-Real-IP")
    # Our Dockerfile sets this one.
    if text("YAOSC_IMAGE"):
        return Platform("Docker", volume + ", as with `docker run -v yaosc:{folder}`")
    return None


def check_data_is_kept(platform: Platform | None, database: dict[str, Any]) -> None:
    """Refuses a SQLite database that lies among a container's own files, and not on a disk or a volume."""
    if not platform or database["ENGINE"] != SQLITE:
        return
    file = Path(database["NAME"]).resolve()
    if not any(os.path.ismount(folder) for folder in file.parents[:-1]):
        raise ImproperlyConfigured(
            f"{platform.name} throws away {file.parent} at the next deploy, and every campaign would go with it. "
            f"{platform.keeping.format(folder=file.parent)}. Or set DATABASE_URL, for PostgreSQL."
        )
