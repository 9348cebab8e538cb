"""Turns what the host has set into settings. Imported by `settings`, so it may use no models."""

import secrets
import stat
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "django.db.backends.postgresql"


def private_folder(name: str | Path) -> Path:
    folder = Path(name).expanduser().resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot make the folder {folder}: {error.strerror}.") from error
    # A sticky folder such as /tmp belongs to everyone, and a mounted volume may belong to someone else.
    if not folder.stat().st_mode & stat.S_ISVTX:
        with suppress(PermissionError):
            folder.chmod(0o700)
    return folder


def stored_secret_key(folder: Path) -> str:
    """The key kept in `folder`, made on first use. Processes that start together all get the same one."""
    file = folder / "secret-key"
    try:
        with FileLock(folder / "secret-key.lock", mode=0o600):
            if not file.exists() or not file.stat().st_size:
                file.touch(mode=0o600)
                file.write_text(secrets.token_urlsafe(50))
            return file.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot use the data folder {folder}: {error.strerror}.") from error


def public_origin(address: str) -> str:
    """The address as a browser writes it in an Origin header: lower case, no default port, no closing slash."""
    if not address.strip():
        return ""
    try:
        url = urlsplit(address.strip())
        port, host = url.port, (url.hostname or "").encode("idna").decode()
        if url.scheme not in ("http", "https") or not host or url.path.strip("/") or url.query or url.username:
            raise ValueError(address)
    except ValueError:
        raise ImproperlyConfigured(
            f"YAOSC_PUBLIC_URL must be an address with no path, such as https://downtime.example.org, not {address!r}."
        ) from None
    if ":" in host:
        host = f"[{host}]"
    if port not in (None, 443 if url.scheme == "https" else 80):
        host = f"{host}:{port}"
    return f"{url.scheme}://{host}"


def whole_number(name: str, default: int) -> int:
    text = environ.Env().str(name, "").strip() or str(default)
    if not text.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, 0 or more, not {text!r}.")
    return int(text)


def choice(name: str, default: str, *others: str) -> str:
    text = environ.Env().str(name, "").strip().lower() or default
    if text not in (default, *others):
        raise ImproperlyConfigured(f"{name} must be {' or '.join((default, *others))}, not {text!r}.")
    return text


def database(url: str, *, password_file: str, folder: Path) -> dict[str, Any]:
    config: dict[str, Any]
    config = environ.Env.db_url_config(url) if url else {"ENGINE": SQLITE, "NAME": str(folder / "yaosc.sqlite3")}
    options: dict[str, Any]
    if config.get("ENGINE") == SQLITE:
        # IMMEDIATE takes the write lock at the start, as SQLite has no row locks. FULL keeps a roll in a power cut.
        options = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        }
    elif config.get("ENGINE") == POSTGRESQL:
        options = {"connect_timeout": 5}
        if password_file:
            config["PASSWORD"] = Path(password_file).read_text().strip()
    else:
        raise ImproperlyConfigured("DATABASE_URL must begin with postgres:// or sqlite://.")
    # Each thread keeps its connection. The health check replaces one that a database restart has cut.
    return {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True, **config, "OPTIONS": options | config.get("OPTIONS", {})}


def mail(url: str, *, sender: str, site: str) -> dict[str, Any]:
    if not site:
        # A link built from a request's Host header would go wherever the asker liked.
        raise ImproperlyConfigured("YAOSC_EMAIL_URL needs YAOSC_PUBLIC_URL too, for the links in the messages.")
    config = environ.Env.email_url_config(url)
    if "EMAIL_BACKEND" not in config:
        raise ImproperlyConfigured("YAOSC_EMAIL_URL must begin with smtp://, smtp+tls:// or smtp+ssl://.")
    usual_port = 465 if config.get("EMAIL_USE_SSL") else 587 if config.get("EMAIL_USE_TLS") else 25
    return config | {
        "EMAIL_PORT": config["EMAIL_PORT"] or usual_port,
        "EMAIL_TIMEOUT": 10,
        "DEFAULT_FROM_EMAIL": sender or f"downtime@{urlsplit(site).hostname}",
    }
