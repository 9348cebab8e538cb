import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import call_command
from django.urls import reverse
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator

from tests.secrets.plot import routes
from yaosc_web.accounts.tokens import issue_token

ROOT = Path(__file__).parent.parent
MANUAL = (ROOT / "docs/api.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def schema():
    return SchemaGenerator().get_schema(request=None, public=True)


def operations(schema):
    return [(path, method, each) for path, methods in schema["paths"].items() for method, each in methods.items()]


def test_the_schema_is_valid_and_has_no_warnings(tmp_path):
    GENERATOR_STATS.reset()
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert (tmp_path / "schema.yml").read_text(encoding="utf-8").startswith("openapi: 3")


def test_the_schema_is_served_in_the_form_that_is_asked_for(client, db, schema):
    assert client.get(reverse("schema")).text.startswith("openapi: 3")
    assert client.get(reverse("schema"), headers={"Accept": "application/json"}).json() == schema


def test_the_schema_describes_every_endpoint(schema):
    served = {"/" + re.sub(r"<\w+:(\w+)>", r"{\1}", route) for route in routes() if route.startswith("api/")}
    assert set(schema["paths"]) == served - {"/api/v1/schema/"}
    assert [(path, method) for path, method, each in operations(schema) if not each.get("description")] == []


def test_the_reference_page_has_every_operation_and_needs_nothing_from_elsewhere(client, db, schema):
    page = client.get(reverse("api-docs")).text
    ids = re.findall(r' id="([^"]+)"', page)
    assert {each["operationId"] for _, _, each in operations(schema)} <= set(ids)
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(ids)
    assert len(set(ids)) == len(ids)
    assert re.findall(r'(?:src|href)="(?:https?:)?//| style=|<style|<script>', page) == []


def test_the_account_page_links_to_the_reference(game):
    assert f'href="{reverse("api-docs")}"' in game.gm.browser().get("/accounts/").text


def test_the_manual_lists_every_endpoint_with_its_methods(schema):
    listed = {}
    for paths, methods in re.findall(r"^\| (`[^|]+`) \| ([A-Z ]+) \|", MANUAL, re.MULTILINE):
        listed |= dict.fromkeys(re.findall("`(.+?)`", paths), frozenset(methods.lower().split()))
    served = {}
    for path, methods in schema["paths"].items():
        short = path.replace("/api/v1/campaigns/{campaign_id}/", "C/").replace("C/projects/{project_id}/", "P/")
        served[re.sub(r"{\w+}", "ID", short.replace("{code}", "CODE")).removeprefix("/api/v1/")] = set(methods)
    assert listed == served


def test_the_manual_explains_every_refusal():
    sources = (file for app in ("campaigns", "research", "yaosc_web") for file in (ROOT / app).rglob("*.py"))
    # The host's page has no API.
    sources = (file for file in sources if file.parent.name != "host_page")
    codes = {code for file in sources for code in re.findall(r'Refused\(\s*"(\w+)"', file.read_text(encoding="utf-8"))}
    assert "no_downtime" in codes
    assert [code for code in sorted(codes) if f"`{code}`" not in MANUAL] == []


def test_the_manuals_script_rolls_for_a_character(game, live_server):
    [script] = re.findall(r"```python\n(.+?)```", MANUAL, re.DOTALL)
    game.character(game.anna, downtime=1)
    project = game.project()
    environment = {"YAOSC_URL": live_server.url, "YAOSC_TOKEN": issue_token(user=game.anna.user, name="bot")[1]}

    def run():
        command = [sys.executable, "-c", script, "Saltmarket", "Ilse", "The Codex"]
        settings = os.environ | environment | {"no_proxy": "*", "PYTHONUTF8": "1"}
        return subprocess.run(command, env=settings, capture_output=True, encoding="utf-8", timeout=60)

    assert run().stdout.strip() == game.gm.list("log/", kind="attempt")[0]["summary"]
    refused = run()
    assert refused.returncode == 1
    assert "Ask the GM for more." in refused.stderr
    assert game.gm.get(project)["researchers"][0]["attempts_used"] == 1
