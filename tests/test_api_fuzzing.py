"""Schemathesis makes requests from the schema, valid and not, and checks each reply against it."""

import re
from collections import Counter
from pathlib import Path

import hypothesis
import pytest
import schemathesis
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.pictures import image_file
from tests.servers import PASSWORD

pytestmark = pytest.mark.server

CAMPAIGN = Path(__file__).parent / "fixtures/1.0.0/campaign.json"
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
EXAMPLES = {GenerationMode.POSITIVE: 5, GenerationMode.NEGATIVE: 3}
# With a webhook's address, the server would post to it.
NEVER = ("PATCH /api/v1/campaigns/{campaign_id}/discord/",)
NAMES_A_CHARACTER = ("character", "teacher", "characters", "holders", "participants")


def real_ids(site, server):
    """A campaign in mid-play. The member and the token are spares, so that the run keeps its own."""
    gm, guest = server.api("gm"), server.api("guest")
    # That fee was once misread, so the GM is asked about it.
    file = CAMPAIGN.read_bytes().replace(b'"fee":"2 sp"', b'"fee":"2d6x10 sp"')
    campaign = gm.post("campaigns/import/", files={"file": file}).json()["id"]

    def rows(path):
        return gm.get(f"campaigns/{campaign}/{path}/").json()["results"]

    invite = gm.post(f"campaigns/{campaign}/invites/", json={}).json()
    guest.post(f"invites/{invite['code']}/accept/")
    gm.post("tokens/", json={"username": "gm", "password": PASSWORD, "name": "spare"})
    project = next(each["id"] for each in rows("projects") if each["title"] == "A cure")
    story = f"campaigns/{campaign}/projects/{project}"
    first, second, _ = (each["id"] for each in rows("characters"))
    done = gm.post(f"campaigns/{campaign}/projects/", json={"title": "Done", "goal": 1}).json()["id"]
    gm.post(f"campaigns/{campaign}/projects/{done}/adjust/", json={"successes": 1})
    ids = {
        "rereading_id": next(each["rereading"] for each in rows("needs") if "rereading" in each),
        "reminder_id": next(each["reminder"] for each in rows("needs") if "reminder" in each),
        "request_id": gm.post(f"campaigns/{campaign}/requests/", json={"character": first, "text": "?"}).json()["id"],
        "skill_id": rows("skills")[0]["id"],
        "campaign_id": campaign,
        "project_id": project,
        "character_id": first,
        "other_character_id": second,
        "invite_id": invite["id"],
        "code": invite["code"],
        "member_id": rows("members")[1]["id"],
        "text_id": rows("texts")[0]["id"],
        "lesson_id": rows("lessons")[0]["id"],
        "entry_id": rows("log")[0]["id"],
        "token_id": next(each["id"] for each in gm.get("tokens/").json()["results"] if each["name"] == "spare"),
        "discovery_id": gm.post(f"{story}/discoveries/", json={"at": 9, "title": "Found"}).json()["id"],
        "roadblock_id": gm.post(f"{story}/roadblocks/", json={"at": 9, "title": "Stuck"}).json()["id"],
        "note_id": gm.post(f"{story}/notes/", json={"body": "A hunch"}).json()["id"],
    }
    for owner in (story, f"{story}/discoveries/{ids['discovery_id']}", f"campaigns/{campaign}/texts/{ids['text_id']}"):
        assert gm.post(f"{owner}/picture/", files={"file": image_file()}).status_code == 201
    return ids


def in_turn(operation):
    """Reads, then rolls and other POSTs, then what could put a stop to them. Deletions go from the inside out."""
    rank = ["get", "post", "patch", "delete"].index(operation.method)
    return rank, -len(operation.path) if operation.method in ("patch", "delete") else 0


def point_at(ids, case):
    case.path_parameters = {name: ids[name] for name in re.findall(r"{(\w+)}", case.operation.path)}
    for values in (case.body, case.query):
        if isinstance(values, dict):
            values.pop("is_owner", None)
            for name, value in values.items():
                if name in NAMES_A_CHARACTER and value and type(value) in (int, list):
                    values[name] = ids["character_id"] if type(value) is int else [ids["character_id"]]
                elif name in ("helping", "student") and type(value) is int:
                    values[name] = ids["other_character_id"]


def test_no_request_gives_a_server_error_or_a_reply_that_breaks_the_schema(sqlite_site):
    server = sqlite_site.serve(YAOSC_RATE_LIMIT="0")
    sqlite_site.add_users("gm", "guest")
    ids, statuses, failures = real_ids(sqlite_site, server), Counter(), {}
    schema = schemathesis.openapi.from_url(f"{server.url}/api/v1/schema/?format=json")
    headers = {"Authorization": f"Bearer {sqlite_site.tokens['gm']}"}

    def fuzz(operation, mode):
        @hypothesis.seed(1)
        @hypothesis.settings(
            max_examples=EXAMPLES[mode],
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
            database=None,
            deadline=None,
        )
        @hypothesis.given(operation.as_strategy(generation_mode=mode))
        def send(case):
            point_at(ids, case)
            response = case.call(headers=headers)
            statuses[operation.label, response.status_code] += 1
            try:
                case.validate_response(response, checks=CHECKS)
            except BaseExceptionGroup as group:
                failures[operation.label] = f"{group.exceptions[0]!s:.600}\n{case.query} {case.body!r:.300}"

        send()

    operations = sorted((result.ok() for result in schema.get_all_operations()), key=in_turn)
    for operation in operations:
        if operation.label not in NEVER:
            fuzz(operation, GenerationMode.POSITIVE)
            if operation.method != "delete" and (list(operation.body) or list(operation.query)):
                fuzz(operation, GenerationMode.NEGATIVE)

    assert not failures, "\n\n".join(f"{label}: {failure}" for label, failure in failures.items())
    assert "Traceback" not in server.log
    reached = {label for label, status in statuses if status not in (401, 404)}
    assert {operation.label for operation in operations} - reached - set(NEVER) <= {"POST /api/v1/tokens/"}
    assert len({label for label, status in statuses if status < 300}) > len(operations) * 3 // 4
