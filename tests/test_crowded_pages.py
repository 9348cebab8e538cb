"""The dashboard and a player's page in a campaign with more than fits on them."""

from yaosc_web.play.views.dashboard import ROWS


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


def test_a_long_list_is_cut_short_until_all_of_it_is_asked_for(game):
    for number in range(ROWS + 2):
        game.project(title=f"Project {number:02}")
    assert "Show 2 more" in game.gm.browser().get(game.gm.page()).text
    assert len(listed(game, "projects", all="projects")) == ROWS + 2
    assert listed(game, "projects", q=f"{ROWS + 1}") == [f"Project {ROWS + 1}"]


def test_many_projects_do_not_crowd_study_off_a_players_page(game):
    game.character(game.anna)
    for number in range(20):
        game.project(title=f"Project {number}")
    game.text(title="The only primer")
    for path in ("/", game.anna.page()):
        assert "The only primer" in game.anna.browser().get(path).text
