"""A character's standing work on the GM's dashboard."""

from tests.markup import words


def characters(week):
    return week.gm.browser().get(week.gm.page("")).text.partition('id="characters"')[2].partition("</section>")[0]


def test_work_at_a_project_shows_its_steps_as_they_stand(week):
    project = week.slog(title="Elvish", goal=7, step_name="week")
    week.keep_at(project)
    assert "Elvish · week 0 of 7" in words(characters(week))
    week.gm.post(f"{project}adjust/", successes=5)
    shown = characters(week)
    assert "Elvish · week 5 of 7" in words(shown)
    assert '<rect class="kept" width="5"' in shown
    assert "<progress" not in shown


def test_other_work_shows_the_time_toward_its_roll(week):
    week.keep_at(week.offer())
    assert "<progress" in characters(week)
