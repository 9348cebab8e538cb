"""Requests and completed projects, under Needs you."""

from tests.cast import id_of
from tests.forms import Button, form_at
from tests.transfer.saga import exported, upload


def needs(week, kind):
    return [need for need in week.gm.list("needs/") if need["kind"] == kind]


def ask(week, text="A spell of my own?"):
    return f"requests/{week.anna.post('requests/', character=week.ilse, text=text)['id']}/"


def test_a_request_needs_the_gm_until_it_is_answered_once(week):
    request, project = ask(week), week.slog(draft=True)
    assert [need["request"] for need in needs(week, "request")] == [id_of(request)]
    week.anna.post(f"{request}answer/", expect=403, text="Yes.")
    week.gm.post(f"{request}answer/", expect=400, text="Yes.", project=id_of(project) + 1)
    assert week.gm.post(f"{request}answer/", text="Yes.", project=id_of(project))["project"] == id_of(project)
    assert week.gm.refused(f"{request}answer/", text="No.") == "already_answered"
    assert (needs(week, "request"), week.anna.get("news/")["entries"][0]["note"]) == ([], "Yes.")
    assert week.anna.get(request)["project"] is None
    week.gm.patch(project, draft=False)
    assert week.anna.get(request)["project"] == id_of(project)


def test_a_player_asks_in_words_for_their_own_character_and_not_without_end(week):
    week.bert.post("requests/", expect=403, character=week.ilse, text="Hello?")
    week.anna.post("requests/", expect=400, character=week.ilse, text="  ")
    for _ in range(20):
        ask(week)
    week.anna.post("requests/", expect=400, character=week.ilse, text="One more?")


def test_an_answer_rests_on_its_own_request(week):
    first, second = ask(week), ask(week)
    asked_second, asked_first = week.gm.list("log/", kind="request")
    week.gm.post(f"{second}answer/", text="No.")
    week.void(week.gm.list("log/")[0])
    assert (week.anna.get(second)["answer"], len(needs(week, "request"))) == (None, 2)
    week.gm.post(f"{second}answer/", text="Yes.")
    week.void(asked_first)
    week.anna.get(first, 404)
    assert week.gm.refused(f"log/{asked_second['id']}/void/") == "not_latest"
    week.void(asked_second, cascade=True)
    assert week.gm.list("requests/") == []
    week.assert_whole()


def page(person, path=""):
    return person.browser().get(person.page(path)).text


def texts(person):
    return [each["text"] for each in person.list("requests/")]


def test_a_request_and_its_answer_stay_with_whoever_wrote_it(week):
    request = ask(week)
    week.gm.patch(week.ILSE, owner="bert")
    assert "anna wrote this, and does not play Ilse" in page(week.gm)
    assert "yet to answer" in page(week.anna)
    week.gm.post(f"{request}answer/", text="Xenon.")
    assert (texts(week.anna), texts(week.bert)) == (["A spell of my own?"], [])
    assert (week.anna.get(request)["author"], week.anna.get("news/")["entries"][0]["note"]) == ("anna", "Xenon.")
    for url in (*map(week.anna.page, ("", "log/", week.ILSE)), "/"):
        assert ["Xenon" in each.browser().get(url).text for each in (week.anna, week.bert)] == [True, False], url


def test_whoever_no_longer_plays_the_character_is_not_told_to_start_on_their_project(week):
    request = ask(week)
    assert "You can start" in page(week.gm, f"{request}project/")
    week.gm.patch(week.ILSE, owner="bert")
    assert "You can start" not in page(week.gm, f"{request}project/")


def test_an_answer_for_a_character_with_no_card_stays_until_it_is_put_away(week):
    request = ask(week)
    week.anna.patch(week.ILSE, state="retired")
    week.gm.post(f"{request}answer/", text="Xenon.")
    assert "The GM answers:</b> Xenon." in page(week.anna)
    Button(week.anna, "", "Got it").tap()
    assert "The GM answers" not in page(week.anna)


def test_the_last_players_open_requests_take_none_of_the_next_ones_room(week):
    for _ in range(20):
        ask(week)
    week.gm.patch(week.ILSE, owner="bert")
    week.bert.post("requests/", character=week.ilse, text="Mine?")
    assert texts(week.bert) == ["Mine?"]


def test_after_an_import_a_request_goes_back_only_to_the_player_who_wrote_it(week):
    ask(week)
    week.bert.post("requests/", character=week.odo, text="Odo's?")
    week.gm.campaign = upload(week.gm, exported(week.gm))["id"]
    for person in (week.anna, week.bert):
        code = week.gm.post("invites/", role="player")["code"]
        person.campaign = person.post(f"/api/v1/invites/{code}/accept/")["id"]
    assert (texts(week.anna), texts(week.bert)) == ([], [])
    for character in week.gm.list("characters/"):
        week.gm.patch(f"characters/{character['id']}/", owner="anna")
    assert (texts(week.anna), texts(week.bert)) == (["A spell of my own?"], [])
    assert [each["note"] for each in week.anna.list("log/", kind="request")] == ["A spell of my own?"]


def make_project(week, **typed):
    form_at(week.gm, f"{ask(week)}project/").save(**{"heading": "A longbow", "cost": 7, **typed})
    return f"projects/{week.gm.list('requests/')[-1]['project']}/"


def test_a_project_made_of_a_request_has_a_price_and_none_of_its_words(week):
    form = form_at(week.gm, f"{ask(week)}project/")
    assert "An attempt takes: Fill this in" in form.fail(heading="A longbow").complaints
    project = week.bert.get(make_project(week, fee="10 gp", private=False))
    assert (project["title"], project["description"], project["cost"], project["fee"]) == ("A longbow", "", 7, "10 gp")


def test_undoing_the_answer_takes_its_project_out_of_play_with_all_that_was_done_at_it(week):
    week.advance(7)
    project = make_project(week)
    [answer] = week.gm.list("log/", kind="answer")
    week.keep_at(project)
    week.anna.post(f"{project}attempts/", character=week.ilse)
    assert week.gm.refused(f"log/{answer['id']}/void/") == "not_latest"
    effects = week.gm.browser().get(week.gm.page(f"log/{answer['id']}/void/")).context["extra"]["effects"]
    assert {"whose": "A longbow (Ilse)", "figure": "archived", "now": "no", "then": "yes"} in effects
    week.void(answer, cascade=True)
    week.anna.get(project, 404)
    assert (week.gm.get(project)["archived"], week.work(), week.time()) == (True, None, (7, 0))
    assert len(needs(week, "request")) == 1
    week.assert_whole()


def test_undoing_an_answer_leaves_a_project_that_it_only_linked_to(week):
    project = week.slog()
    week.gm.post(f"{ask(week)}answer/", text="See this.", project=id_of(project))
    week.void(week.gm.list("log/")[0])
    assert week.anna.get(project)["status"] == "open"


def test_a_completed_project_needs_the_gm_until_dealt_with_or_undone(week):
    project = week.slog(goal=1, cost=0)
    roll = week.anna.post(f"{project}attempts/", character=week.ilse)
    [need] = needs(week, "complete")
    week.anna.delete(f"reminders/{need['reminder']}/", 403)
    for _ in range(2):
        week.gm.delete(f"reminders/{need['reminder']}/")
    assert needs(week, "complete") == []
    week.void(week.gm.list("log/")[0])
    assert needs(week, "complete") == [need]
    week.void(roll)
    assert needs(week, "complete") == []
