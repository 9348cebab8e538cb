"""What a GM who wants only the notecard meets on the way to a first invite."""

from html.parser import HTMLParser

import pytest

from campaigns.models import Campaign
from tests.forms import form_at


class Face(HTMLParser):
    """Gathers the fields and the folds that a page shows before anything is opened."""

    def __init__(self, html):
        super().__init__()
        self.fields, self.folds, self.open_tags = [], 0, []
        self.feed(html.partition("<main")[2].partition("</main>")[0])

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if not any(hides for _, hides in self.open_tags):
            self.folds += tag == "details"
            if tag in ("input", "select", "textarea") and attrs.get("type") != "hidden":
                self.fields.append(attrs["name"])
        if tag in ("div", "fieldset", "details"):
            self.open_tags.append((tag, "hidden" in attrs or (tag == "details" and "open" not in attrs)))

    def handle_endtag(self, tag):
        if self.open_tags and self.open_tags[-1][0] == tag:
            self.open_tags.pop()


def test_the_way_to_a_first_invite_has_eight_fields(game):
    paths = ["/campaigns/new/", *map(game.gm.page, ("projects/start/", "projects/new/?start=tome", "invites/new/"))]
    faces = [Face(game.gm.browser().get(path).text) for path in paths]
    assert [face.fields for face in faces] == [
        ["name", "time_unit", "starting_downtime"],
        [],
        ["project_title", "description", "goal", "cost", "die"],
        [],
    ]
    assert max(face.folds for face in faces) == 2


def test_a_fault_in_a_folded_field_opens_the_folds_around_it(game):
    form = form_at(game.gm, "projects/new/?start=tome").fail(project_title="The Codex", becomes="new")
    assert "book_skills" in Face(form.html).fields


@pytest.mark.parametrize(("unit", "period"), [("days", 30), ("Weeks", 4), ("months", 1), ("years", 1), ("watches", 30)])
def test_a_new_campaigns_period_of_study_is_about_a_month_in_its_own_unit(game, unit, period):
    game.gm.browser().post("/campaigns/new/", {"name": "Arkham", "time_unit": unit, "starting_downtime": 2, "key": "1"})
    assert Campaign.objects.get(name="Arkham").study_cost == period
