"""Requests and completed projects, under Needs you."""

from tests.cast import id_of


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
