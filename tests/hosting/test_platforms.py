"""Platforms, and the files that deploy to them."""

import os
import re
from pathlib import Path

import pytest
import yaml
from django.core.exceptions import ImproperlyConfigured

from yaosc_web.hosting import platforms
from yaosc_web.hosting.environment import POSTGRESQL, SQLITE

CHECKOUT = Path(__file__).parents[2]
RENDER = {"RENDER": "true", "RENDER_EXTERNAL_URL": "https://thule.onrender.com"}
FLY = {"FLY_MACHINE_ID": "1", "FLY_APP_NAME": "thule"}
RAILWAY = {"RAILWAY_REPLICA_ID": "1", "RAILWAY_PUBLIC_DOMAIN": "thule.up.railway.app"}


@pytest.fixture
def platform_of(monkeypatch):
    def platform_of(variables):
        monkeypatch.setattr(platforms, "text", lambda name: variables.get(name, ""))
        return platforms.current()

    return platform_of


@pytest.mark.parametrize(
    ("variables", "url", "header"),
    [
        (RENDER, "https://thule.onrender.com", "CF-Connecting-IP"),
        (FLY, "https://thule.fly.dev", "Fly-Client-IP"),
        (RAILWAY, "https://thule.up.railway.app", "X-Real-IP"),
        ({"RAILWAY_REPLICA_ID": "1"}, "", "X-Real-IP"),
        ({}, "", ""),
    ],
)
def test_the_image_takes_its_platforms_address_and_header_and_has_none_of_its_own(platform_of, variables, url, header):
    platform = platform_of({"YAOSC_IMAGE": "1", **variables})
    assert (platform.url, platform.client_ip_header) == (url, header)


@pytest.mark.parametrize("variables", [RENDER, FLY, RAILWAY, {"YAOSC_IMAGE": "1"}])
def test_in_a_container_sqlite_must_be_on_a_disk(platform_of, monkeypatch, tmp_path, variables):
    disk = tmp_path.resolve() / "disk"
    monkeypatch.setattr(os.path, "ismount", lambda folder: folder in (disk, Path(disk.anchor)))
    platform = platform_of(variables)
    platforms.check_data_is_kept(platform, {"ENGINE": SQLITE, "NAME": disk / "yaosc" / "yaosc.sqlite3"})
    platforms.check_data_is_kept(platform, {"ENGINE": POSTGRESQL, "NAME": "yaosc"})
    elsewhere = {"ENGINE": SQLITE, "NAME": tmp_path / "yaosc.sqlite3"}
    with pytest.raises(ImproperlyConfigured, match=f"{platform.name} throws away .* at the next deploy"):
        platforms.check_data_is_kept(platform, elsewhere)
    platforms.check_data_is_kept(platform_of({}), elsewhere)


def test_compose_passes_on_every_setting_in_the_manual():
    table = [line for line in (CHECKOUT / "docs/server.md").read_text().splitlines() if line.startswith("| `YAOSC_")]
    documented = {name for line in table for name in re.findall(r"YAOSC_\w+", line.split("|")[1])}
    read = set(re.findall(r'"(YAOSC_\w+)"', (CHECKOUT / "yaosc_web/settings.py").read_text()))
    assert read <= documented
    passed = yaml.safe_load((CHECKOUT / "docker-compose.yml").read_text())["services"]["app"]["environment"]
    for name in read - {"YAOSC_DATA_DIR"}:
        assert passed[name].startswith(f"${{{name}:-")


def test_renders_disk_is_where_the_image_keeps_its_data():
    [service] = yaml.safe_load((CHECKOUT / "render.yaml").read_text())["services"]
    assert re.search(r"YAOSC_DATA_DIR=(\S+)", (CHECKOUT / "Dockerfile").read_text())[1] == service["disk"]["mountPath"]
