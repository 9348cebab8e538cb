"""Turns what the host has set into settings. Imported by `settings`, so it may use no models."""

import os
import re
import secrets
import sqlite3
import stat
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "django.db.backends.postgresql"
SQLITE_PRAGMAS = {
    "journal_mode": "WAL",
    # These two make a commit survive a power cut. Without the second, macOS leaves it in the drive's cache.
    "synchronous": "FULL",
    "fullfsync": "ON",
    # `checkpoints.py` says why, and does it instead.
    "wal_autocheckpoint": "0",
    # In KB, for each of seventeen connections. Any write empties all the others' caches anyway.
    "cache_size": "-512",
    # Shrink the write-ahead log again after an import has made it grow.
    "journal_size_limit": str(16 * 2**20),
}
MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465, "smtps": 465}


def text(name: str) -> str:
    """Read an environment variable literally. django-environ would expand a value that begins with `$`."""
    return os.environ.get(name, "")


def private_folder(name: str | Path) -> Path:
    folder = Path(name).expanduser().resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        # A sticky folder such as /tmp belongs to everyone, and a mounted volume may belong to someone else.
        if not folder.stat().st_mode & stat.S_ISVTX:
            with suppress(PermissionError):
                folder.chmod(0o700)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write in {folder}: {error.strerror}. Make it writable, or choose another YAOSC_DATA_DIR."
        ) from error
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


def site_address(address: str, *, domain: str, platforms: str) -> str:
    """The site's public origin: the address that the host gave, or else their domain's, or else the platform's."""
    origin, domain = public_origin(address), domain.strip()
    if not domain:
        return origin or public_origin(platforms)
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", domain):
        raise ImproperlyConfigured(f"YAOSC_DOMAIN must be a name alone, such as downtime.example.org, not {domain!r}.")
    if origin not in ("", of_domain := public_origin(f"https://{domain}")):
        raise ImproperlyConfigured(f"YAOSC_DOMAIN makes the address {of_domain}, so remove YAOSC_PUBLIC_URL.")
    return of_domain


def whole_number(name: str, default: int) -> int:
    typed = text(name).strip() or str(default)
    if not typed.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, 0 or more, not {typed!r}.")
    return int(typed)


def choice(name: str, *choices: str, default: str) -> str:
    typed = text(name).strip().lower() or default
    if typed not in choices:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(choices)}, not {typed!r}.")
    return typed


def setup_code(typed: str) -> str:
    if typed.strip() and sum(map(str.isalnum, typed)) < 8:
        raise ImproperlyConfigured("YAOSC_SETUP_CODE must hold at least 8 letters or digits, or it could be guessed.")
    return typed.strip()


def discord_key(typed: str, *, site: str) -> bytes:
    if typed.strip() and not re.fullmatch("[0-9a-fA-F]{64}", typed.strip()):
        raise ImproperlyConfigured("YAOSC_DISCORD_PUBLIC_KEY must be the application's Public Key: 64 hex digits.")
    if typed.strip() and not site:
        raise ImproperlyConfigured("YAOSC_DISCORD_PUBLIC_KEY needs YAOSC_PUBLIC_URL too, where Discord can reach you.")
    return bytes.fromhex(typed)


def _check_sqlite_version() -> None:
    """Refuse SQLite before 3.35. Django accepts it, but cannot then learn the ids of rows that are saved together."""
    if sqlite3.sqlite_version_info < (3, 35):
        raise ImproperlyConfigured(
            f"This Python has SQLite {'.'.join(map(str, sqlite3.sqlite_version_info))}, and 3.35 or later is needed. "
            "`uv run --managed-python --no-dev manage.py serve` brings a newer one. Or use PostgreSQL."
        )


def database(url: str, *, password_file: str, folder: Path) -> dict[str, Any]:
    config: dict[str, Any]
    try:
        config = environ.Env.db_url_config(url) if url else {"ENGINE": SQLITE, "NAME": str(folder / "yaosc.sqlite3")}
    except ValueError:
        raise ImproperlyConfigured(
            "DATABASE_URL cannot be read. Check the port; percent-encode the password."
        ) from None
    options: dict[str, Any]
    if config.get("ENGINE") == SQLITE:
        _check_sqlite_version()
        # IMMEDIATE takes the write lock at the start, as SQLite has no row locks.
        options = {
            "transaction_mode": "IMMEDIATE",
            # For a lone statement, such as saving a session, which may have to wait out a giant action.
            "timeout": 60,
            "init_command": "; ".join(f"PRAGMA {name}={value}" for name, value in SQLITE_PRAGMAS.items()),
        }
    elif config.get("ENGINE") == POSTGRESQL:
        options = {"connect_timeout": 5}
        if password_file:
            try:
                config["PASSWORD"] = Path(password_file).read_text().strip()
            except OSError as error:
                raise ImproperlyConfigured(f"Cannot read DATABASE_PASSWORD_FILE: {error.strerror}.") from error
    else:
        raise ImproperlyConfigured("DATABASE_URL must begin with postgres:// or sqlite://.")
    # Each thread keeps its connection. The health check replaces one that a database restart has cut.
    return {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True, **config, "OPTIONS": options | config.get("OPTIONS", {})}


def mail(url: str, *, sender: str, site: str) -> dict[str, Any]:
    if not site:
        # A link built from a request's Host header would go wherever the asker liked.
        raise ImproperlyConfigured("YAOSC_EMAIL_URL needs YAOSC_PUBLIC_URL too, for the links in the messages.")
    try:
        server = urlsplit(url.strip())
        port = server.port
        if server.scheme not in MAIL_PORTS or not server.hostname or server.path.strip("/") or server.query:
            raise ValueError
    except ValueError:
        raise ImproperlyConfigured(
            "YAOSC_EMAIL_URL must be smtp://, smtp+tls://, smtp+ssl:// or smtps://, then USER:PASSWORD@HOST:PORT and "
            "no more. Percent-encode the user and password."
        ) from None
    return {
        "EMAIL_HOST": server.hostname,
        "EMAIL_PORT": port or MAIL_PORTS[server.scheme],
        "EMAIL_HOST_USER": unquote(server.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(server.password or ""),
        "EMAIL_USE_TLS": server.scheme == "smtp+tls",
        "EMAIL_USE_SSL": server.scheme in ("smtp+ssl", "smtps"),
        "EMAIL_TIMEOUT": 10,
        "DEFAULT_FROM_EMAIL": sender or f"downtime@{urlsplit(site).hostname}",
    }
