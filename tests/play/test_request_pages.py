"""Asking the GM, and being answered, on the pages."""

from tests import work_pages
from tests.cast import id_of
from tests.work_pages import follow, read

ilse = work_pages.ilse


def test_an_answer_reaches_only_its_player_and_names_a_project_once_they_may_know_of_it(game, ilse):
    follow(game.anna, "", "Ask the GM").save(text="A spell of my own?")
    assert "yet to answer" in read(game.anna)
    project = game.project(title="Ilse's Ward", draft=True)
    follow(game.gm, "", "Answer").save(text="Gladly.", project=id_of(project))
    assert "The GM answers: Gladly." in read(game.anna)
    assert "Ward" not in read(game.anna)
    game.gm.patch(project, draft=False)
    for path in ("", "/", f"characters/{ilse}/"):
        assert "Ilse's Ward came of it" in read(game.anna, path)
        assert "Gladly" not in read(game.bert, path)
