"""The turns of a project that runs by itself, and how they are told."""

import html

import pytest

from campaigns.models import TabLine
from campaigns.models.fields import range_of
from tests.cast import id_of
from tests.forms import form_at
from tests.transfer.saga import download, upload

RENT = {"title": "Rent", "method": "steady", "endless": True, "fee": "7 gp", "every": 7}
WAGE = [{"from": None, "steps": 0, "text": "Paid.", "gives": [{"tab": "3 sp"}]}]


@pytest.fixture
def ilse(game):
    return game.character(game.anna, downtime=0)


@pytest.fixture
def twelve(game, ilse):
    return [ilse, *(game.character(game.bert, f"Lodger {number}", downtime=0) for number in range(11))]


def advance(game, amount, **options):
    return game.gm.post("advance/", amount=amount, **options)


def turns(game, project):
    """The day of each attempt that stands, and whose it was."""
    entries = game.gm.list("log/", project=id_of(project), kind="attempt", after=0, count=500)
    return [(each["today"], *each["characters"]) for each in entries if not each["voided"]]


def days(game, project):
    return [day for day, _ in turns(game, project)]


def owed(game, character):
    return -sum(line["amount"] for line in game.sheet(character)["tab"])


def page(person, path=""):
    return " ".join(html.unescape(person.browser().get(person.page(path), follow=True).text).split())


def test_each_participant_takes_a_turn_for_a_fee_and_no_time(game, ilse):
    npc, _ = game.character(name="The Red Hand", npc=True), game.character(game.bert, "Bo")
    advance(game, 3)
    project = game.project(**RENT, cost=5, pace=1, participants=[npc, ilse])
    advance(game, 30)
    assert turns(game, project) == [(day, who) for day in (10, 17, 24, 31) for who in (ilse, npc)]
    assert (owed(game, ilse), game.sheet(ilse)["downtime"]) == (28, 33)
    assert all(each["auto"] and each["by_itself"] for each in game.anna.list("log/", kind="attempt"))


def test_it_goes_on_while_someone_is_away_the_table_is_closed_and_nobody_gains_time(game, ilse):
    project = game.project(**RENT, participants=[ilse])
    game.gm.patch(f"characters/{ilse}/", away=True), game.gm.patch("", rolls_open=False)
    advance(game, 14, downtime=False)
    assert days(game, project) == [7, 14]


@pytest.mark.parametrize("switch", ["paused", "archived"])
def test_a_turn_that_is_missed_is_not_made_up(game, ilse, switch):
    project = game.project(**RENT, participants=[ilse], **{switch: True})
    advance(game, 14)
    game.gm.patch(project, **{switch: False})
    advance(game, 7)
    assert days(game, project) == [21]


def test_it_stops_at_a_roadblock_its_deadline_its_limit_and_its_goal(game, ilse):
    stops = {
        "blocked": {},
        "due": {"deadline": 14},
        "limited": {"limit": "fixed", "limit_base": 3},
        "short": {"goal": 4},
    }
    projects = [game.project(method="steady", every=7, participants=[ilse], **each) for each in stops.values()]
    game.gm.post(f"{projects[0]}roadblocks/", title="Rain", at=1)
    advance(game, 60)
    assert [len(days(game, each)) for each in projects] == [1, 2, 3, 4]
    assert [each["kind"] for each in game.gm.list("needs/")] == ["roadblock", "complete"]


def test_its_turn_comes_after_the_days_other_rolls_which_may_unlock_it(game, ilse):
    first = game.project(method="steady", goal=1, cost=14)
    project = game.project(**RENT, participants=[ilse], prerequisites=[id_of(first)])
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(first), auto=True)
    advance(game, 21)
    assert days(game, project) == [14, 21]


def test_undoing_an_advance_takes_its_turns_back_and_they_come_again(game, ilse):
    project = game.project(**RENT, participants=[ilse])
    advance(game, 10)
    game.void(advance(game, 20), cascade=True)
    assert owed(game, ilse) == 7
    advance(game, 5)
    assert days(game, project) == [7, 14]


def test_living_costs_follow_the_party_as_people_join_retire_and_change_hands(game, ilse):
    form_at(game.gm, "projects/ready/?start=living").save()
    game.character(name="The innkeeper", npc=True)
    advance(game, 8)
    newcomer = game.character(game.bert, "Bo", downtime=0)
    game.gm.patch(f"characters/{ilse}/", owner="bert")
    advance(game, 7)
    game.gm.patch(f"characters/{ilse}/", state="retired")
    advance(game, 14)
    assert (owed(game, ilse), owed(game, newcomer)) == (14, 21)


def test_one_whose_last_participant_is_deleted_runs_for_nobody(game, ilse):
    npc = game.character(name="The Red Hand", npc=True)
    project = game.project(**RENT, participants=[npc])
    game.gm.delete(f"characters/{npc}/")
    advance(game, 7)
    assert turns(game, project) == []


def test_a_strongholds_order_runs_beside_its_characters_own_work_from_the_day_it_is_given(game, ilse):
    game.character(game.bert, "Bo")
    form_at(game.gm, "projects/ready/?start=stronghold").save(project_title="Raise a tower", goal=2)
    [template], work = game.gm.list("projects/"), game.project(method="steady", cost=1)
    advance(game, 2)
    copy = game.anna.post(f"projects/{template['id']}/start/", character=ilse)
    order = f"projects/{copy['id']}/"
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(work), auto=True)
    advance(game, 20)
    assert (turns(game, order), len(turns(game, work)), owed(game, ilse)) == ([(9, ilse), (16, ilse)], 22, 50)
    assert "<summary>“Raise a tower” took 2 turns for Ilse: week 0 → 2; finished it; 50 gp" in page(game.anna)


def test_an_imported_campaign_keeps_its_turns_and_goes_on_in_step(game, ilse):
    advance(game, 3)
    game.project(**RENT, whole_party=True)
    advance(game, 10)
    game.gm.campaign = upload(game.gm, download(game.gm))["id"]
    advance(game, 5)
    assert [(each["today"], each["by_itself"]) for each in game.gm.list("log/", kind="attempt")] == [
        (17, True),
        (10, True),
    ]


def test_a_secret_clock_shows_in_nothing_that_a_player_reads(game, ilse):
    form_at(game.gm, "projects/ready/?start=faction").save(faction="The Red Hand", project_title="Seize the harbour")
    advance(game, 21)
    assert "The Red Hand pursued “Seize the harbour” three times" in page(game.gm, "log/")
    read = [page(game.anna, path) for path in ("", "log/", "projects/", "recap/")]
    read += [game.anna.get(path) for path in ("log/", "news/", "recap/")] + [game.gm.get("recap/")]
    assert "Seize" not in str(read)


def test_a_newcomer_is_not_said_to_have_had_the_turns_that_came_before_them(game):
    game.character(name="Ilse")
    game.project(**RENT, whole_party=True)
    first = game.gm.post("advance/", amount=14)
    game.character(name="Pip")
    game.gm.post("advance/", amount=7)
    told = game.gm.get("recap/untold/")
    assert "**Rent**: 3 turns for Ilse; 1 for Pip." in told["markdown"]
    game.gm.post("recap/untold/", mark=told["mark"])
    game.void(first, cascade=True)
    assert "“Rent” came round up to three times for Ilse and Pip" in game.gm.get("recap/untold/")["markdown"]


def test_twelve_characters_rent_is_one_line_wherever_it_is_told(game, twelve):
    game.project(**RENT, whole_party=True)
    advance(game, 28)
    line = "“Rent” came round four times for 12 characters; 336 gp in fees"
    for person, path in ((game.gm, ""), (game.anna, ""), (game.anna, "log/")):
        shown = page(person, path)
        assert (shown.count(line), shown.count('class="run')) == (1, 1)
    assert "Rent</a> (7 gp every 7 days, next on day 35)" in page(game.anna)
    assert "“Rent” came round four times for Ilse; 28 gp in fees" in page(game.anna, f"characters/{twelve[0]}/")
    assert (
        "## Also\n\n- **Rent**: 4 turns for Ilse, Lodger 0, Lodger 1 and 9 others." in game.gm.get("recap/")["markdown"]
    )
    assert game.gm.list("needs/") == []


def test_what_turns_give_is_folded_with_them(game, twelve):
    game.project(title="Wages", method="table", outcomes=WAGE, endless=True, every=7, whole_party=True)
    advance(game, 14)
    log = page(game.anna, "log/")
    assert "and 9 others each gain 6 sp" in log
    assert 'class="headline">Lodger 5 gains' not in log
    assert page(game.anna, "log/?kind=reward_tab").count('class="headline">Lodger 5 gains') == 2


def test_rent_buries_no_news_and_a_discovery_that_it_brings_is_news(game, twelve):
    game.gm.post(f"{game.project(**RENT, whole_party=True)}discoveries/", title="A note under the door", at=1)
    game.gm.post(f"{game.project()}adjust/", insight=1)
    advance(game, 35)
    told = " ".join(each["summary"] for each in game.anna.get("news/")["entries"])
    assert "A note under the door" in told
    assert "adjusted" in told
    assert "discovered “A note under the door”" in page(game.anna)


def test_let_time_pass_counts_only_the_turns_that_can_be_taken(game, ilse):
    tower = game.project(title="A tower", method="steady", goal=4, every=1, fee="25 gp", participants=[ilse])
    game.project(title="A moat", every=50_000, participants=[ilse], prerequisites=[id_of(tower)])
    ahead = html.unescape(form_at(game.gm, "advance/").fail(409, amount=100_000).html)
    assert "“A tower” falls due four times for Ilse: 100 gp in all." in ahead
    assert "If other work unlocks “A moat”, it falls due up to twice for Ilse." in ahead
    advance(game, 100_000)
    assert owed(game, ilse) == 100


def test_let_time_pass_names_locked_fees_only_if_the_work_meanwhile_may_unlock_them(game, ilse):
    vault = game.project(title="A vault", method="steady", goal=1, cost=1)
    game.project(**RENT, whole_party=True, prerequisites=[id_of(vault)])
    game.project(**{**RENT, "title": "Board"}, whole_party=True)
    assert "Rent" not in form_at(game.gm, "advance/").fail(409, amount=14).complaints
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(vault), auto=True)
    ahead = form_at(game.gm, "advance/").fail(409, amount=14)
    assert "If other work unlocks “Rent”, it falls due up to twice for Ilse: up to 14 gp in all." in ahead.complaints
    ahead.save()
    assert owed(game, ilse) == 28


def test_no_next_turn_is_promised_once_its_only_runner_has_retired(game, ilse):
    npc = game.character(name="The Red Hand", npc=True)
    project = game.project(every=7, participants=[npc])
    assert "Its next turn is on day 7" in page(game.anna, project)
    game.gm.patch(f"characters/{npc}/", state="retired")
    assert [each.get(project)["next_turn"] for each in (game.gm, game.anna)] == [None, None]
    assert "no turn to come" in page(game.anna, project)


def test_no_next_turn_is_promised_to_one_who_is_out_of_attempts(game, ilse):
    project = game.project(**RENT, whole_party=True, limit="fixed", limit_base=1)
    advance(game, 7)
    assert game.gm.get(project)["next_turn"] is None
    game.character(game.bert, "Bo")
    assert ("no turn to come" in page(game.anna), "next on day 14" in page(game.bert)) == (True, True)


def test_a_turn_that_would_overflow_a_tab_pauses_the_project_and_tells_the_gm(game, ilse):
    project = game.project(**RENT, participants=[ilse])
    advance(game, 7)
    TabLine.objects.update(hundredths=range_of(TabLine._meta.get_field("hundredths"))[0])
    advance(game, 14)
    assert game.gm.get(project)["paused"]
    assert "It has been paused" in game.gm.list("needs/")[0]["text"]


def test_let_time_pass_gives_a_fee_in_dice_as_an_estimate(game, ilse):
    game.project(**{**RENT, "fee": "1d3 gp"}, participants=[ilse])
    wages = game.project(title="Digging", method="steady", endless=True, cost=7, fee="2d6 sp")
    game.anna.post(f"characters/{ilse}/keep-at/", project=id_of(wages), auto=True)
    ahead = html.unescape(form_at(game.gm, "advance/").fail(409, amount=7).html)
    assert "“Rent” falls due once for Ilse: about 2 gp in all." in ahead
    assert "Ilse rolls at “Digging” once, for about 7 sp." in ahead


def test_what_ran_by_itself_is_credited_in_turns(game, ilse):
    odo = game.character(game.bert, "Odo", downtime=0)
    game.project(title="A tower", method="steady", goal=6, every=7, participants=[ilse, odo])
    advance(game, 21)
    assert "The work of Ilse and Odo: 3 turns." in page(game.anna, "moments/")


def test_a_recap_tells_why_a_clock_was_set_back_although_it_has_since_moved_on(game, ilse):
    tower = game.project(title="A tower", method="steady", goal=8, every=1, participants=[ilse])
    advance(game, 3)
    game.gm.post(f"{tower}adjust/", successes=-2, note="Sappers")
    advance(game, 3)
    assert "  - Set back: “Sappers”" in game.anna.get("recap/", start=0)["markdown"]


@pytest.mark.parametrize(("story", "left"), [("", [7, 14]), ("discoveries/", [0, 0]), ("roadblocks/", [0, 0])])
def test_one_old_turn_of_rent_is_undone_alone_unless_it_leads_to_a_story(game, ilse, story, left):
    odo = game.character(game.bert, "Odo", downtime=0)
    rent = game.project(**RENT, whole_party=True)
    if story:
        game.gm.post(f"{rent}{story}", at=9, title="The landlord calls")
    passed = advance(game, 14)
    first, *_ = game.gm.list("log/", project=id_of(rent), kind="attempt", after=0)
    game.void(first, cascade=True)
    assert [owed(game, each) for each in (ilse, odo)] == left
    game.void(passed, cascade=True)
    assert ([owed(game, each) for each in (ilse, odo)], turns(game, rent)) == ([0, 0], [])


def test_lately_looks_past_the_turns_of_a_long_advance_that_was_undone(game, ilse):
    game.gm.post(f"{game.project(title='The Codex')}adjust/", insight=1)
    game.project(**RENT, participants=[ilse])
    game.gm.post(f"log/{advance(game, 700)['id']}/void/", cascade=True)
    assert "adjusted “The Codex”" in page(game.anna)


@pytest.mark.parametrize(("mark", "said"), [("faction", "The clock is full"), ("stronghold", "Complete!")])
def test_only_a_factions_finish_is_not_celebrated(game, ilse, mark, said):
    npc = game.character(name="The Red Hand", npc=True)
    game.project(method="steady", goal=1, every=1, participants=[npc], mark=mark)
    advance(game, 1)
    assert (said in page(game.anna, "moments/"), said in page(game.gm, "table/")) == (True, True)


def retiring(person, character):
    return form_at(person, f"characters/{character}/state/")


def test_a_gm_is_asked_before_retiring_the_last_one_for_whom_something_runs(game, ilse):
    npc = game.character(name="The Red Hand", npc=True)
    clock = game.project(title="The coup", method="steady", every=7, participants=[npc])
    game.project(title="The siege", method="steady", every=7, participants=[npc])
    game.project(title="The truce", method="steady", every=7, participants=[npc, ilse])
    game.project(title="The raid", method="steady", every=7, participants=[npc], archived=True)
    asked = retiring(game.gm, npc).fail(409)
    assert "“The coup” and “The siege” will stop running" in asked.complaints
    assert game.sheet(npc)["state"] == "active"
    asked.save()
    advance(game, 7)
    assert days(game, clock) == []


@pytest.mark.parametrize("change", [{"npc": True}, {"state": "pending"}, {"state": "retired"}])
def test_a_gm_is_asked_before_an_edit_leaves_nobody_to_take_turns(game, ilse, change):
    game.project(**RENT, whole_party=True)
    assert "“Rent” will stop running" in form_at(game.gm, f"characters/{ilse}/edit/").fail(409, **change).complaints


def test_a_player_who_retires_their_character_is_told_of_no_clock(game, ilse):
    game.project(**RENT, participants=[ilse], hide_numbers=True)
    retiring(game.anna, ilse).save()


def test_a_turn_that_takes_no_time_is_not_offered_for_all_my_time(week):
    for every, offered in ((None, True), (7, False)):
        project = week.slog(every=every, participants=[week.ilse])
        assert ("All my time" in week.gm.browser().get(week.gm.page(f"{project}attempt/")).text) == offered
