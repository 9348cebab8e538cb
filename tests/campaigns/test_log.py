import pytest

from campaigns.models import Character, Text
from campaigns.queries.log import read_log
from campaigns.queries.viewer import viewer_for
from research.models import Project
from tests.cast import id_of


def every_page(person, **query):
    page = person.get("log/", **query)
    pages = [page["results"]]
    while page["next"]:
        page = person.api.get(page["next"]).json()
        pages.append(page["results"])
    return [[entry["id"] for entry in results] for results in pages]


def check(game, character):
    return game.gm.post("checks/", character=character, skill="Lore")["id"]


def test_the_log_is_paged_newest_first_and_followed_oldest_first(game):
    ilse = game.character()
    a, b, c, d, e = (check(game, ilse) for _ in range(5))
    assert every_page(game.anna, kind="check", count=2) == [[e, d], [c, b], [a]]
    assert every_page(game.anna, after=a, count=2) == [[b, c], [d, e]]
    assert every_page(game.anna, after=e) == [[]]


def test_a_page_is_full_however_many_secrets_lie_between(game):
    ilse, draft, seen = game.character(), game.project(draft=True), []
    for _ in range(3):
        seen.insert(0, check(game, ilse))
        game.gm.post(f"{draft}adjust/", insight=1)
    assert game.anna.list("log/", count=3) == game.anna.list("log/", kind="check")
    assert every_page(game.anna, character=ilse, kind="check", count=2) == [seen[:2], seen[2:]]
    assert game.anna.list("log/", project=id_of(draft)) == []


def test_the_log_is_filtered_by_anyone_who_took_part_by_project_and_by_text(game):
    ilse, odo, project, text = game.character(Lore=3), game.character(), game.project(), game.text()
    offer = game.gm.post("lessons/", teacher=ilse, student=odo, skill="Lore", die=4)["id"]
    attempt, study = game.roll(project, odo, 1), game.gm.post(f"{text}study/", character=odo)
    lesson = game.gm.post(f"lessons/{offer}/attend/")
    assert [entry["kind"] for entry in game.anna.list("log/", character=ilse)] == ["lesson", "grant", "character"]
    assert game.anna.list("log/", character=odo, count=3) == [lesson, study, attempt]
    assert game.anna.list("log/", project=id_of(project)) == [attempt]
    assert game.anna.list("log/", text=id_of(text)) == [study]


@pytest.mark.parametrize("query", [{"count": 0}, {"count": 501}, {"before": "x"}, {"after": 10**30}, {"character": -1}])
def test_a_senseless_filter_is_named(game, query):
    assert game.gm.get("log/", 400, **query).keys() == query.keys()


@pytest.mark.parametrize("who", ["gm", "anna"])
@pytest.mark.parametrize("newcomer", ["character", "text", "project"])
def test_a_read_that_is_overtaken_by_a_write_is_whole_and_keeps_new_secrets(game, who, newcomer):
    ilse = game.character()
    viewer = viewer_for(getattr(game, who).user, game.id)
    for model in (Character, Text, Project):
        viewer.rows.all(model)
    if newcomer == "character":
        game.character()
    elif newcomer == "text":
        game.gm.post(f"{game.text(hidden=True)}study/", character=ilse)
    else:
        game.gm.post(f"{game.project(draft=True)}adjust/", insight=1)
    fresh = read_log(viewer_for(getattr(game, who).user, game.id), count=3)
    if (who, newcomer) == ("anna", "character"):
        # A character whom her read has not met may be a secret NPC, so their arrival is left out.
        assert fresh.pop(1)["kind"] == "character"
    assert read_log(viewer, count=2) == fresh[:2]
