"""The dashboard and a player's page in a campaign with more than fits on them."""

import re

import pytest
from django.db import connection
from django.template import engines
from django.test.utils import CaptureQueriesContext

from campaigns.web.paging import CARDS, ROWS


def listed(game, what, **query):
    rows = game.gm.browser().get(game.gm.page(), query).context[what]
    return [row.get("title") or row["name"] for row in rows]


def test_the_dashboard_searches_filters_and_sorts(game):
    game.character(game.anna, "Ilse", Arcana=3, downtime=5)
    game.character(game.bert, "Odo", downtime=9)
    game.character(name="Abbot", npc=True)
    game.project(title="Codex", skills=["Arcana"])
    game.project(title="Bells", draft=True)
    game.gm.post(f"{game.project(title='Antidote', goal=1)}adjust/", successes=1)

    assert listed(game, "projects") == ["Bells", "Codex"]
    assert listed(game, "projects", show="all", sort="new") == ["Antidote", "Bells", "Codex"]
    assert listed(game, "projects", show="done") == ["Antidote"]
    assert listed(game, "projects", q="ARCANA") == ["Codex"]
    assert listed(game, "characters", q="arcana anna") == ["Ilse"]
    assert listed(game, "characters", sort="most") == ["Odo", "Ilse", "Abbot"]
    assert listed(game, "characters", show="secret") == ["Abbot"]


def test_a_long_list_is_shown_a_page_at_a_time(game):
    for number in range(ROWS + 2):
        game.project(title=f"Project {number:02}")
    assert f"1 to {ROWS} of {ROWS + 2}" in game.gm.browser().get(game.gm.page()).text
    assert listed(game, "projects", projects=2) == [f"Project {ROWS}", f"Project {ROWS + 1}"]
    assert listed(game, "projects", q=f"{ROWS + 1}") == [f"Project {ROWS + 1}"]


def test_many_projects_do_not_crowd_study_off_a_players_page(game):
    game.character(game.anna)
    for number in range(20):
        game.project(title=f"Project {number}")
    game.text(title="The only primer")
    for path in ("/", game.anna.page()):
        assert "The only primer" in game.anna.browser().get(path).text


def test_the_library_is_searched_by_title_and_skill_and_every_text_is_on_some_page(game):
    for number in range(CARDS + 1):
        game.text(title=f"Volume {number:02}", skills=["Arcana" if number == 7 else "Lore"])
    game.text(title="Volume of secrets", skills=["Arcana"], hidden=True)
    browser, library = game.anna.browser(), game.anna.page("library/")

    def titles(query):
        return [text["title"] for text in browser.get(library + query).context["texts"]]

    onward = browser.get(library).context["texts"].next
    assert titles("") + titles(onward) == [f"Volume {number:02}" for number in range(CARDS + 1)]
    assert titles("?q=volume+ARCANA") == ["Volume 07"]
    assert titles("?texts=99") == titles(onward)
    assert titles("?texts=x") == titles("")


def test_a_players_search_does_not_go_by_an_npcs_skills_or_find_a_draft(game):
    game.character(name="Abbot", npc=True, Poison=5)
    game.project(title="Hemlock", skills=["Poison"], draft=True)
    for page, name in (("characters/", "Abbot"), ("projects/", "Hemlock")):
        assert name in game.gm.browser().get(game.gm.page(page), {"q": "poison"}).text
        assert name not in game.anna.browser().get(game.anna.page(page), {"q": "poison"}).text


def test_following_next_misses_no_project_when_an_earlier_one_is_deleted(game, monkeypatch):
    monkeypatch.setattr("research.api.projects.MOST_LINES", 4)
    game.character(game.anna)
    game.character(game.bert, "Odo")
    first, *_ = [game.project(title=title, draft=title == "C") for title in "ABCDE"]
    page = game.anna.get("projects/")
    game.gm.delete(first)
    last = game.anna.api.get(page["next"]).json()
    assert [each["title"] for each in page["results"] + last["results"]] == list("ABDE")
    assert last["next"] is None


def test_a_remembered_row_follows_its_view_sees_nothing_else_and_gets_new_keys():
    source = "{% remembered row %}{{ row.name }}|{{ secret }}|{% keys %}{% endremembered %}"
    template = engines["django"].from_string(source)
    first, again, changed = (
        template.render({"row": {"name": name}, "secret": "hemlock", "csrf_token": token})
        for name, token in (("<keys>", "annas"), ("<keys>", "berts"), ("Odo", "berts"))
    )
    assert first.startswith("&lt;keys&gt;||")
    assert changed.startswith("Odo||")
    assert ["annas" in first, "annas" in again, "berts" in again] == [True, False, True]
    assert len({re.search(r'name="key" value="(.+?)"', each)[1] for each in (first, again, changed)}) == 3


def test_pages_that_refresh_together_load_the_campaign_once_and_again_after_a_change(game):
    ilse, project = game.character(game.anna, downtime=5), game.project(title="Codex")
    game.character(game.bert, "Odo", downtime=5)

    def refresh(person):
        browser = person.browser()
        with CaptureQueriesContext(connection) as queries:
            page = browser.get(person.page(), headers={"HX-Request": "true"}).text
        return page, sum("research_project" in query["sql"] for query in queries)

    assert refresh(game.anna)[1] > 0
    assert refresh(game.bert)[1] == 0
    game.anna.post(f"{project}attempts/", character=ilse)
    assert "Ilse worked on “Codex”" in refresh(game.bert)[0]
    game.gm.patch(project, draft=True)
    assert "Codex" not in refresh(game.anna)[0]


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Éowyn", "eowyn"), ("Emile", "ÉMILE"), ("Søren Łęk", "lek soren"), ("Straße", "strasse"), ("O'Næs", "o’naes")],
)
def test_every_search_ignores_accents(game, name, typed):
    reader = game.character(game.anna, name, Lore=1)
    (
        game.character(game.anna, "Odo"),
        game.text(title=f"{name} I"),
        game.text(),
        game.project(title=name),
        game.project(),
    )

    def found(path):
        return game.gm.browser().get(game.gm.page(path), {"q": typed}).context

    assert listed(game, "projects", q=typed) == listed(game, "characters", q=typed) == [name]
    assert [each["name"] for _, group in found("characters/")["groups"] for each in group] == [name]
    assert [each["title"] for each in found("library/")["texts"]] == [f"{name} I"]
    assert len(found(f"characters/{reader}/options/")["options"]) == 2
