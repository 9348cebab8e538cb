"""What is private or typed in is marked so, and an edit that ends a wait asks first."""

from tests.forms import Form, form_at

TAG = '<span class="tag">private</span>'


def page(person, path=""):
    return person.browser().get(person.page(path)).text


def test_a_private_handout_is_tagged_when_played_and_is_left_out_of_the_book(week):
    secret = week.slog(private=True, participants=[week.ilse])
    week.gm.post(f"{secret}discoveries/", at=1, title="The Cipher")
    week.gm.post(f"{secret}adjust/", successes=1)
    assert TAG in page(week.anna, "moments/")
    assert "The Cipher" not in page(week.anna, "discoveries/book/")
    assert "The Cipher" in page(week.anna, f"{secret}print/")
    week.gm.patch(secret, private=False)
    assert TAG not in page(week.anna, "moments/")
    assert "The Cipher" in page(week.anna, "discoveries/book/")


def test_a_run_counts_its_typed_rolls_even_those_that_it_does_not_list(week):
    project = week.project(cost=1, goal=50)
    week.advance(7)
    week.gm.post(f"{project}attempts/", character=week.ilse, dice=[1])
    for _ in range(5):
        week.gm.post(f"{project}attempts/", character=week.ilse)
    assert '<span class="tag">1 typed in</span>' in page(week.gm)


def test_moving_a_passed_deadline_asks_before_it_sets_off_rolls(week):
    project = week.slog(deadline=5)
    week.keep_at(project, auto=True), week.advance(6), week.advance(1)
    week.gm.post("downtime/", characters=[week.ilse], amount=7)
    asked = form_at(week.gm, f"{project}edit/").fail(409, deadline=30)
    assert "This sets off the automatic rolls of Ilse." in asked.complaints
    assert not week.auto_rolls()
    asked.save()
    assert week.auto_rolls()


def test_resuming_asks_before_it_sets_off_rolls(week):
    project = week.slog()
    week.keep_at(project, auto=True), week.gm.patch(project, paused=True), week.advance(7)
    client, url = week.gm.browser(), week.gm.page(f"{project}switch/")
    asked = Form(client, url, client.post(url, {"switch": "resume"}))
    assert "Resume “" in asked.html
    assert not week.auto_rolls()
    asked.save()
    assert week.auto_rolls()
