"""What the pages say before and after time passes."""

import pytest

from tests.cast import id_of
from tests.forms import form_at
from tests.markup import words


def ask(week, amount, **typed):
    return form_at(week.gm, "advance/").fail(409, amount=amount, **typed)


def told(form, **typed):
    return words(form.client.get(form.save(**typed).url).text)


def test_with_nothing_going_on_time_passes_at_one_press(week):
    form = form_at(week.gm, "advance/")
    form.save(amount=30)
    assert ("open_table" in form.html, week.time()) == (False, (30, 0))


def test_the_form_first_says_what_will_be_rolled_expire_and_be_lost_and_then_what_came_of_it(week):
    week.gm.patch("", downtime_cap=14)
    week.keep_at(week.slog(cost=5, fee="25 gp", deadline=28), auto=True)
    asked = ask(week, 30)
    assert "Ilse rolls at “The Codex” five times, for 125 gp in all." in asked.complaints
    assert "“The Codex” expires after day 28" in asked.complaints
    assert "Odo would lose 16 days: the cap is 14 days, and they keep at nothing." in asked.complaints
    assert week.gm.get("")["today"] == 0
    said = told(asked)
    assert all(each in said for each in ("“The Codex” has expired", "Odo lost 16 days", "Fees came to 125 gp"))
    assert said.partition("Fees came to")[0].count("Odo lost 16 days") == 1


def test_the_form_offers_to_open_a_closed_table_and_the_waiting_rolls_come_first(week):
    week.gm.patch("", downtime_cap=14, rolls_open=False)
    week.keep_at(week.slog(cost=5), auto=True), week.advance(5)
    asked = ask(week, 60)
    assert "Ilse makes no rolls while the table is closed." in asked.complaints
    assert "Ilse would lose 46 days" in asked.complaints
    asked.fail(409, open_table=True).save()
    assert ([each["today"] for each in week.auto_rolls()], week.time()) == (list(range(5, 66, 5)), (0, 0))
    assert week.gm.get("")["rolls_open"]


def test_what_came_of_an_advance_is_one_report(week):
    week.keep_at(week.slog(fee="25 gp"), auto=True)
    asked = ask(week, 14)
    flashes = asked.client.get(asked.save().url).text.partition('class="flashes"')[2].partition("<main")[0]
    assert (flashes.count("<li>"), 'class="notice"' in flashes) == (2, False)


def test_work_on_a_book_that_is_put_away_shows_no_chance_of_learning(week):
    week.keep_at(book := week.text()), week.gm.patch(book, archived=True)
    assert "to learn" not in words(week.anna.browser().get(week.anna.page()).text)


def test_those_who_lose_the_same_time_are_named_together(week):
    week.gm.patch("", downtime_cap=14)
    assert "Ilse and Odo each lost 6 days to the cap" in told(ask(week, 20))


def test_someone_who_comes_back_loses_only_from_the_time_since(week):
    week.gm.patch("", downtime_cap=14), week.gm.patch(week.ILSE, away=True, away_until=4)
    said = told(ask(week, 20))
    assert ("Ilse lost 2 days" in said, "Odo lost 6 days" in said) == (True, True)


def test_work_that_is_sure_to_be_finished_sets_nothing_aside_and_its_finish_is_told_once(week):
    week.gm.patch("", downtime_cap=14)
    week.keep_at(week.slog(cost=5, goal=2), auto=True)
    asked = ask(week, 40)
    assert "Ilse would lose 16 days: the cap is 14 days, and their work will be finished." in asked.complaints
    said = told(asked).partition("Dashboard Needs")[0]
    assert ("Ilse lost 16 days" in said, "finished it" in said, "no longer keeps at" in said) == (True, True, False)


@pytest.mark.parametrize(
    ("settings", "days", "warned"),
    [
        ({"method": "table", "goal": 2}, 40, True),
        ({"method": "table", "goal": 2}, 19, False),
        ({"method": "table", "endless": True}, 40, False),
        ({"goal": 20}, 40, False),
    ],
)
def test_whoever_would_pass_the_cap_if_their_work_ended_early_is_named(week, settings, days, warned):
    week.gm.patch("", downtime_cap=14)
    week.keep_at(week.slog(cost=5, **settings), auto=True)
    assert ("Ilse may lose up to" in ask(week, days).complaints) == warned


def test_those_who_share_steady_work_are_warned_that_it_may_end_sooner(week):
    week.gm.patch("", downtime_cap=14)
    week.keep_at(work := week.slog(cost=5, goal=6), auto=True), week.keep_at(work, odo=True, auto=True)
    asked = ask(week, 40)
    assert "Ilse and Odo may each lose up to 26 days, depending on which rolls are made." in asked.complaints
    assert "Ilse and Odo each lost 11 days" in told(asked)


def test_a_loss_that_is_sure_but_for_its_size_is_given_as_a_range(week):
    week.gm.patch("", downtime_cap=14)
    week.keep_at(week.slog(cost=5, method="table", goal=2, deadline=10), auto=True)
    assert "Ilse would lose 11 to 21 days, depending on how the rolls go." in ask(week, 40).complaints


def test_work_paid_for_from_time_above_the_cap_may_end_and_leave_nothing_to_set_time_aside_for(week):
    week.gm.patch("", downtime_cap=4), week.gm.patch(week.ILSE, away=True, away_until=6)
    week.gm.post("downtime/", characters=[week.ilse, week.odo], amount=20)
    week.keep_at(week.offer(cost=3, count=2), auto=True)
    asked = ask(week, 7)
    assert ("Ilse may lose up to 1 day" in asked.complaints, "Ilse lost 1 day" in told(asked)) == (True, True)


def test_a_student_is_foreseen_to_lose_time_while_the_teacher_saves_up(week):
    week.gm.patch("", downtime_cap=14)
    week.keep_at(offer := week.offer(cost=30), auto=True), week.advance(35), week.keep_at(offer, odo=True)
    asked = ask(week, 70)
    assert ("Ilse would lose 1 to 61 days" in asked.complaints, "Ilse lost 7 days" in told(asked)) == (True, True)


def test_the_form_says_that_locked_work_may_be_unlocked_meanwhile(week):
    week.gm.patch("", downtime_cap=14)
    week.keep_at(first := week.slog(cost=5, goal=1), odo=True, auto=True)
    week.keep_at(week.slog(title="The Key", cost=5, prerequisites=[id_of(first)]), auto=True)
    said = ask(week, 30).complaints
    assert "Ilse makes no rolls at “The Key”. Other work must be finished before this can begin." in said
    assert "If other rolls change that, they roll up to six times." in said


def test_nobody_is_promised_a_roll_that_falls_after_the_deadline(week):
    late, timely = week.slog(cost=10, deadline=9), week.slog(cost=10, deadline=10)
    for project, said in ((late, "It expires after day 9, before"), (timely, "It must be finished by day 10.")):
        assert said in form_at(week.anna, f"{week.ILSE}keep-at/?project={id_of(project)}").html
    week.keep_at(late, auto=True)
    assert "Too late: it expires after day 9" in words(week.anna.browser().get(week.anna.page()).text)
    assert "expires before the next roll" in words(week.gm.browser().get(week.gm.page()).text)
    assert "which expires before there is time for one" in ask(week, 14).complaints


@pytest.mark.parametrize(
    ("back", "said", "rolls", "lost"), [(7, "” twice.", 2, 0), (8, "expires before there is time for one", 0, 8)]
)
def test_nobody_is_promised_a_roll_who_comes_back_after_the_deadline(week, back, said, rolls, lost):
    week.gm.patch("", downtime_cap=14), week.advance(14, characters=[week.ilse])
    week.gm.patch(week.ILSE, away=True, away_until=14 + back), week.keep_at(week.slog(deadline=21), auto=True)
    asked = ask(week, 23)
    assert said in asked.complaints
    assert ("Ilse would lose 8 days" in asked.complaints) == bool(lost)
    assert (f"Ilse lost {lost} days" in told(asked), len(week.auto_rolls())) == (bool(lost), rolls)


@pytest.mark.parametrize("obstacle", ["roadblock", "archived book"])
def test_nobody_is_promised_a_roll_who_comes_back_to_work_that_is_held_up(week, obstacle):
    week.keep_at(work := week.slog() if obstacle == "roadblock" else week.text(cost=7), auto=True)
    if obstacle == "roadblock":
        week.gm.post(f"{work}roadblocks/", at=0, title="A golem")
    else:
        week.gm.patch(work, archived=True)
    week.gm.patch(week.ILSE, away=True, away_until=1)
    asked = ask(week, 30)
    assert ("Ilse makes no rolls" in asked.complaints, "away until" in asked.complaints) == (True, False)
    asked.save()
    assert week.auto_rolls() == []


def test_the_preview_of_an_undo_counts_what_ran_by_itself_and_lists_the_rest(week):
    week.keep_at(week.slog(goal=1), auto=True)
    week.slog(title="Rent", every=1, whole_party=True, endless=True, fee="1 gp")
    said = words(form_at(week.gm, f"log/{week.advance(30)['id']}/void/").html)
    assert ("Ilse worked on" in said, "came round" in said, "Ran by itself60" in said) == (True, False, True)


def test_a_date_that_is_refused_is_not_said_back_beside_its_complaint(week):
    week.gm.patch("", calendar={"date": "1925-01-15"})
    refused = form_at(week.gm, "advance/").fail(until="1 January 1920")
    assert 'id="until-reading" aria-live="polite"></p>' in refused.html


def test_the_form_says_when_the_limit_of_one_advance_is_reached(week):
    week.keep_at(week.slog(cost=1, endless=True), auto=True)
    assert "” 1,000 times. That is the most in one advance." in ask(week, 1200).complaints


def test_a_gm_who_ends_a_wait_is_told_whose_rolls_that_set_off(week):
    week.keep_at(week.slog(), auto=True), week.gm.patch(week.ILSE, away=True)
    week.gm.post("downtime/", characters=[week.ilse], amount=7)
    assert "That set off the automatic rolls of Ilse." in told(form_at(week.gm, f"{week.ILSE}away/"))


@pytest.mark.parametrize("make", ["text", "slog", "offer"])
def test_a_form_that_raises_a_price_says_whose_automatic_rolls_it_turns_off(week, make):
    week.keep_at(path := getattr(week, make)(cost=7), auto=True)
    form_at(week.gm, f"{path}edit/").save(cost=6)
    asked = form_at(week.gm, f"{path}edit/").fail(409, cost=9)
    assert ("turns off the automatic rolls of Ilse" in asked.complaints, week.work()["auto"]) == (True, True)
    asked.save()
    assert not week.work()["auto"]


@pytest.mark.parametrize("saved_up", [False, True])
@pytest.mark.parametrize("change", ["withdraw", "ceiling", "student"])
def test_a_form_that_ends_someones_work_asks_first_if_time_is_set_aside_for_it(week, change, saved_up):
    week.gm.patch("", downtime_cap=10)
    week.keep_at(path := week.text(cost=30) if change == "ceiling" else week.offer(cost=30))
    week.advance(14 if saved_up else 10)
    if change == "withdraw":
        form, typed = form_at(week.bert, f"{path}withdraw/"), {}
    else:
        typed = {"ceiling": 2} if change == "ceiling" else {"student": week.character(week.gm, "Wren")}
        form = form_at(week.gm, f"{path}edit/")
    if saved_up:
        form = form.fail(409, **typed)
        assert "ends what Ilse keeps at, and the 4 days set aside for it will be lost" in form.complaints
        assert week.time() == (10, 4)
    form.save(**typed)
    assert (week.work(), week.time()) == (None, (10, 0))


def test_the_log_tells_keeping_at_teaching_from_keeping_at_lessons(week):
    week.keep_at(offer := week.offer()), week.keep_at(offer, odo=True), week.gm.delete(offer)
    assert {each["summary"].partition(".")[0] for each in week.gm.list("log/")[:4]} == {
        "Ilse keeps at lessons in Lore from Odo",
        "Odo keeps at teaching Lore",
        "Ilse no longer keeps at lessons in Lore from Odo",
        "Odo no longer keeps at teaching Lore",
    }
    week.assert_whole()


def test_away_takes_a_day_of_return_which_can_be_changed(week):
    assert "later" in form_at(week.gm, f"{week.ILSE}away/").fail(away_until=0).complaints
    form_at(week.gm, f"{week.ILSE}away/").save(away_until=10)
    form_at(week.gm, f"{week.ILSE}away/?open=away_until").save(away_until=12)
    for person in (week.anna, week.gm):
        assert "until day 12" in words(person.browser().get(person.page()).text)
    assert week.keep_at(week.slog())["work"]["waiting"]["detail"] == "Ilse is away until day 12."
    asked = ask(week, 20)
    assert ("Ilse comes back on day 12." in asked.complaints, "Ilse is back" in told(asked)) == (True, True)


def test_roll_for_me_offers_a_most_number_of_rolls_only_where_there_is_a_fee(week):
    week.advance(70)
    assert 'name="times"' not in form_at(week.anna, f"{week.ILSE}keep-at/?project={id_of(week.slog())}").html
    form = form_at(week.anna, f"{week.ILSE}keep-at/?project={id_of(week.slog(fee='25 gp'))}")
    assert "3 rolls: 75 gp" in form.html
    assert "no longer rolls automatically" in told(form, rolls="auto", times=3)
    assert (week.tab(), week.time()) == ({"gp": -75}, (49, 0))


def test_a_teacher_whom_the_cap_holds_down_is_told_and_can_save_up(week):
    week.gm.patch("", downtime_cap=14)
    offer = week.offer(cost=30)

    def library():
        return words(week.bert.browser().get(week.bert.page("library/")).text)

    assert "only by keeping at teaching" in library()
    assert "Keep at teaching" in library()
    form_at(week.bert, f"{week.ODO}keep-at/?lesson={id_of(offer)}").save()
    week.advance(30)
    assert "keeping at teaching" not in library()
    assert "Ready for a student" in words(week.bert.browser().get(week.bert.page()).text)


def test_one_characters_steady_work_is_foreseen_exactly(week):
    week.gm.patch("", downtime_cap=14)
    week.keep_at(week.slog(cost=5, goal=3), auto=True)
    said = ask(week, 40).complaints
    assert "” three times." in said
    assert "Ilse would lose 11 days: the cap is 14 days, and their work will be finished." in said


def test_an_offer_whose_lessons_are_all_given_can_only_be_changed_or_withdrawn(week):
    week.gm.patch("", downtime_cap=14)
    offer = week.offer(count=1)
    week.advance(7)

    def offered():
        library = words(week.gm.browser().get(week.gm.page("library/")).text)
        return ["Attend" in library, "Keep at teaching" in library]

    assert offered() == [True, True]
    week.gm.post(f"{offer}attend/", character=week.ilse)
    assert offered() == [False, False]
    assert "counting the 1 already given" in form_at(week.gm, f"{offer}edit/").html


def test_work_that_dice_may_finish_sooner_is_foreseen_as_a_bound(week):
    week.keep_at(week.slog(cost=5, method="table", goal=2, deadline=10), auto=True)
    assert "” up to twice." in ask(week, 40).complaints


@pytest.mark.parametrize("plan", [False, True])
@pytest.mark.parametrize(
    ("cap", "score", "held", "days", "rolls", "left"),
    [(14, 8, 3, 38, "once", (14, 6)), (7, 6, 17, 28, "twice", (3, 0))],
)
def test_study_that_cannot_reach_its_end_is_foreseen_exactly(week, plan, cap, score, held, days, rolls, left):
    week.gm.patch("", downtime_cap=14), week.gm.patch(week.ILSE, skills=[{"name": "Lore", "score": score}])
    book = week.text(die=10, cost=21)
    week.keep_at(skill="Lore", wanted=10, auto=True) if plan else week.keep_at(book, auto=True)
    week.advance(held), week.gm.patch("", downtime_cap=cap)
    asked = ask(week, days)
    assert (f"” {rolls}." in asked.complaints, "Ilse may lose" in asked.complaints) == (True, False)
    assert ("Ilse lost" in told(asked), week.time()) == (False, left)


def test_study_that_one_roll_may_end_is_foreseen_as_a_bound(week):
    week.gm.patch("", downtime_cap=14), week.keep_at(week.text(die=10, ceiling=3, cost=21), auto=True)
    assert "Ilse may lose up to 6 days, depending on how the rolls go." in ask(week, 41).complaints


def test_a_text_with_points_is_foreseen_to_run_out(week):
    week.gm.patch("", downtime_cap=14), week.keep_at(week.text(die=None, points=2, cost=5), auto=True)
    asked = ask(week, 40)
    assert "” twice." in asked.complaints
    assert "Ilse would lose 16 days: the cap is 14 days, and their work will be finished." in asked.complaints
    assert "Ilse lost 16 days" in told(asked)


@pytest.mark.parametrize(("days", "said"), [(10, "” once."), (40, "” up to 40 times, for up to 200 gp in all.")])
def test_a_plans_later_text_counts_only_if_there_is_time_to_reach_it(week, days, said):
    week.text(die=4, cost=10), week.text(title="Deeper", die=100, cost=1, fee="5 gp")
    week.keep_at(skill="Lore", wanted=6, auto=True)
    assert said in ask(week, days).complaints


def test_time_does_not_limit_a_plans_rolls_at_a_text_that_takes_none(week):
    week.text(die=None, points=1, ceiling=3, cost=2, fee="5 gp")
    week.gm.patch(week.ILSE, skills=[{"name": "Lore", "score": 0}])
    week.text(title="A Tract", die=20, cost=0)
    week.keep_at(skill="Lore", wanted=8, auto=True)
    asked = ask(week, 2)
    asked.save()
    assert len(week.auto_rolls()) >= 8
    assert "Ilse rolls at “Lore to 8” up to 1,000 times, for up to 5 gp in all." in asked.complaints


@pytest.mark.parametrize(
    ("goal", "said"),
    [(99, "three times, for 15 gp in all per character."), (4, "up to three times, for up to 15 gp in all per")],
)
def test_fees_are_foreseen_as_one_characters_total_and_as_a_bound_if_the_rolls_are(week, goal, said):
    week.keep_at(project := week.slog(goal=goal, fee="5 gp"), auto=True), week.keep_at(project, odo=True, auto=True)
    assert f"each roll at “The Codex” {said}" in ask(week, 21).complaints


@pytest.mark.parametrize(
    ("settings", "fewest"),
    [
        ({"method": "tally"}, 12),
        ({"method": "falling_dc", "dc": 15}, 12),
        ({"method": "falling_dc", "dc": 15, "double_margin": 10}, 6),
        ({"method": "doubling"}, 6),
        ({"method": "extra_rolls", "dc": 15}, 4),
        ({"method": "table"}, 6),
    ],
)
def test_rolls_at_a_project_are_exact_until_the_best_dice_could_finish_it(week, settings, fewest):
    week.keep_at(week.slog(cost=1, goal=12, **settings), auto=True)
    assert ["up to" in ask(week, days).complaints for days in (fewest, fewest + 1)] == [False, True]


@pytest.mark.parametrize(("count", "said"), [(None, "” three times."), (7, "” three times."), (5, "” up to three")])
def test_lessons_from_an_npc_are_exact_while_there_are_enough_for_everyone(week, count, said):
    offer = week.offer(teacher=week.character(week.gm, "Sage", npc=True, Lore=20), count=count)
    week.keep_at(offer, auto=True), week.keep_at(offer, odo=True, auto=True)
    assert said in ask(week, 21).complaints


@pytest.mark.parametrize("count", [1, 2, None])
def test_a_teacher_is_not_warned_of_losing_the_time_that_the_lesson_takes(week, count):
    week.gm.patch("", downtime_cap=14)
    week.keep_at(offer := week.offer(cost=21, count=count), auto=True), week.keep_at(offer, odo=True)
    week.advance(14), week.advance(3, characters=[week.odo])
    asked = ask(week, 7)
    assert "lose" not in asked.complaints
    assert ("lost" in told(asked), week.time(week.odo)) == (False, (3, 0))
