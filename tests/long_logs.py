"""Campaign files with logs of any length, made from one round of play on a real server."""

import json


def made(response):
    return response.raise_for_status().json()


def one_round(api):
    """The export of a campaign that has played one round: time passes, and five characters each roll three times."""
    at = f"campaigns/{made(api.post('campaigns/', json={'name': 'Long', 'study_cost': 1}))['id']}/"
    sheet = {"name": "Scholar", "skills": [{"name": "Lore", "score": 3}]}
    party = [made(api.post(f"{at}characters/", json=sheet))["id"] for _ in range(5)]
    text = made(api.post(f"{at}texts/", json={"title": "A Primer", "skills": ["Lore"], "die": 20}))["id"]
    project = made(api.post(f"{at}projects/", json={"title": "The Codex", "method": "two_dc", "skills": ["Lore"]}))[
        "id"
    ]
    made(api.post(f"{at}advance/", json={"amount": 3}))
    for character in party:
        for path, face in ((f"texts/{text}/study/", 20), *[(f"projects/{project}/attempts/", 1)] * 2):
            made(api.post(at + path, json={"character": character, "dice": [face]}))
    made(api.post(f"{at}log/{made(api.post(f'{at}advance/', json={'amount': 1}))['id']}/void/"))
    return made(api.get(f"{at}export/"))


def write_long(document, entries, file):
    """That round over and over. Its rolls all miss, so each round differs from the last only by the clock."""
    start = next(place for place, entry in enumerate(document["entries"]) if entry["kind"] == "advance")
    opening, turn = document["entries"][:start], document["entries"][start:]
    rounds = -(-(entries - start) // len(turn))
    steps = {"campaign.today": 3, "researcher.attempts_used": 2}

    def log():
        yield from opening
        for count in range(rounds):
            for entry in turn:
                shift = {name: entry[name] + count * len(turn) for name in ("id", "voided_by") if name in entry}
                changes = [
                    [figure, row, *(value + count * steps.get(figure, 0) for value in values)]
                    for figure, row, *values in entry["changes"]
                ]
                yield {**entry, **shift, "today": entry["today"] + 3 * count, "changes": changes}

    rest = {
        **{name: value for name, value in document.items() if name != "entries"},
        "campaign": {**document["campaign"], "today": 3 * rounds},
        "researchers": [{**row, "attempts_used": 2 * rounds} for row in document["researchers"]],
    }
    with file.open("w") as out:
        out.write(json.dumps(rest)[:-1] + ',"entries":[')
        out.writelines(("," if each["id"] > 1 else "") + json.dumps(each, separators=",:") for each in log())
        out.write("]}")
    return start + rounds * len(turn)
