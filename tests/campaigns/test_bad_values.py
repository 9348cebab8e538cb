"""Every field of every body, sent values of the wrong kind or size."""

import pytest

ODD = (None, "", "x" * 20_001, "a\0b", True, -(10**30), 2**31, 2**63 - 1, [], [None], [2**63], [[]], {"a": 1})


def bodies(game):
    """Each path, with a body that it accepts."""
    ilse, odo = game.character(downtime=100_000, Lore=100), game.character(downtime=100_000)
    project, text = game.project(method="percentile", skills=["Lore"]), game.text(cost=0)
    lesson = f"lessons/{game.gm.post('lessons/', teacher=ilse, skill='Lore', die=100, count=None)['id']}/"
    roadblock = game.gm.post(f"{project}roadblocks/", at=90, title="Wall")["id"]
    discovery = game.gm.post(f"{project}discoveries/", at=90, title="Map")["id"]
    unrolled, made = game.project(), {"title": "New", "at": 95, "body": ""}
    return {
        "campaign": [("patch", "", game.gm.get("")), ("post", "invites/", {"role": "gm", "days": 1, "max_uses": 1})],
        "people": [
            ("patch", f"members/{game.gm.list('members/')[1]['id']}/", {"role": "gm", "is_owner": True}),
            ("patch", f"characters/{odo}/", game.sheet(odo)),
            ("post", "downtime/", {"characters": [ilse], "amount": 1, "note": ""}),
            ("post", "advance/", {"amount": 1, "note": ""}),
            ("post", "checks/", {"character": ilse, "skill": "Lore", "die": 6, "modifier": 0, "dice": None}),
        ],
        "library": [
            ("patch", text, game.gm.get(text)),
            ("post", f"{text}study/run/", {"character": odo, "skill": "Lore", "times": 1}),
            ("post", f"{text}duplicate/", {"campaign": game.id}),
            ("patch", lesson, game.gm.get(lesson)),
            ("post", f"{lesson}attend/", {"character": odo, "dice": None}),
        ],
        "project": [("patch", unrolled, game.gm.get(unrolled))],
        "research": [
            ("post", f"{project}attempts/run/", {"character": ilse, "times": 1}),
            ("post", f"{project}help/", {"character": ilse, "helping": odo, "dice": None}),
            ("post", f"{project}volunteers/", {"character": ilse, "rolls": 1}),
            ("post", f"{project}team-rolls/", {"characters": [ilse, odo], "dice": None}),
            ("post", f"{project}adjust/", {"insight": 0, "successes": 1, "note": ""}),
            ("post", f"{project}extra-attempts/", {"character": ilse, "amount": 1}),
            ("post", f"{project}roadblocks/", {**made, "announced": False}),
            ("patch", f"{project}roadblocks/{roadblock}/", made),
            ("patch", f"{project}discoveries/{discovery}/", made),
            ("post", f"{project}notes/", {"body": "Hello"}),
            ("post", f"{unrolled}split/", {"titles": ["Part"], "goal": 1}),
            ("post", f"log/{game.gm.post('advance/', amount=1)['id']}/void/", {"reason": "", "cascade": False}),
        ],
    }


READ_ONLY = {"id", "version", "today", "in_effect", "status", "exhausted", "progress", "researchers", "discoveries"}


@pytest.mark.parametrize("group", ["campaign", "people", "library", "project", "research"])
def test_a_bad_value_is_never_a_server_error_and_a_400_names_its_field(game, group):
    for method, path, body in bodies(game)[group]:
        game.gm.call(method, path, body, expect=200 if method == "patch" else 201)
        for field in sorted(body.keys() - READ_ONLY):
            for value in ODD:
                response = game.gm.call(method, path, {field: value} if method == "patch" else {**body, field: value})
                assert response.status_code in (200, 201, 400, 404, 409), (path, field, value)
                # An adjustment of nothing is blamed on the first of its two fields.
                if response.status_code == 400 and (field, value) != ("successes", None):
                    assert field in response.json(), (path, field, value, response.json())
            if method == "patch":
                game.gm.patch(path, **body)


def test_a_bad_value_inside_a_line_of_a_sheet_is_never_a_server_error(game):
    path = f"characters/{game.character()}/"
    for field in ("name", "score", "ranks", "remove"):
        for value in ODD:
            response = game.gm.call("patch", path, {"skills": [{"name": "Lore", field: value}]})
            assert response.status_code == 200 or (response.status_code, list(response.json())) == (400, ["skills"])


def test_an_id_too_large_for_any_database_is_not_found(game):
    for path in ("characters/{}/", "projects/{}/", "log/{}/", f"{game.project()}notes/{{}}/", "/api/v1/campaigns/{}/"):
        for pk in (0, 2**31, 2**63, 10**30):
            game.gm.get(path.format(pk), 404)
