import pytest


def offer(person, teacher, **terms):
    return f"lessons/{person.post('lessons/', **{'teacher': teacher, 'skill': 'Lore', 'die': 8, **terms})['id']}/"


def attend(game, lesson, student, *faces):
    return game.gm.post(f"{lesson}attend/", character=student, dice=list(faces))


@pytest.fixture
def teacher(game):
    return game.character(game.anna, "Ilse", Lore=6)


@pytest.fixture
def student(game):
    return game.character(game.bert, "Odo", Lore=2)


# Each lesson: the teacher's face, the student's, and then the student's score and momentum.
@pytest.mark.parametrize(
    ("start", "die", "lessons"),
    [
        (2, 8, [(7, 3, 2, 0), (6, 3, 2, 1), (7, 3, 2, 2), (6, 4, 3, 0)]),
        (0, 6, [(1, 1, 0, 1), (1, 1, 1, 0)]),
        (0, 4, [(4, 1, 1, 0)]),
        (-3, 6, [(1, 1, -3, 1), (1, 1, -2, 0)]),
    ],
)
def test_two_passes_teach_and_one_gives_momentum(game, teacher, start, die, lessons):
    odo, lesson = game.character(Lore=start), offer(game.anna, teacher, die=die, count=None)
    for *faces, score, momentum in lessons:
        attend(game, lesson, odo, *faces)
        assert game.skill(odo) == {"name": "Lore", "score": score, "ranks": score - start, "momentum": momentum}
    assert game.skill(teacher)["score"] == 6


def test_a_lesson_shows_both_dice_and_costs_both_sides(game, teacher, student):
    entry = attend(game, offer(game.anna, teacher, fee="a pie"), student, 6, 3)
    assert entry["summary"] == (
        "Ilse gave Odo a lesson in Lore. The teacher's 6 is at or under 6; the student's 3 is over 2. Momentum +1."
    )
    assert (entry["dice"], entry["fee"]) == ([{"sides": 8, "face": 6}, {"sides": 8, "face": 3}], "a pie")
    assert [game.sheet(each)["downtime"] for each in (teacher, student)] == [970, 970]


def test_momentum_carries_between_teachers_helps_in_no_text_and_ends_with_any_point(game, teacher, student):
    attend(game, offer(game.anna, teacher), student, 1, 8)
    attend(game, offer(game.gm, game.character(npc=True, Lore=7)), student, 8, 3)
    study = f"{game.text(die=8)}study/"
    assert not game.gm.post(study, character=student, dice=[3])["learned"]
    assert game.skill(student)["momentum"] == 2
    game.gm.post(study, character=student, dice=[2])
    assert game.skill(student)["momentum"] == 0


@pytest.mark.parametrize(("die", "top"), [(4, 4), (8, 6)])
def test_lessons_stop_at_the_lower_of_the_die_and_the_teachers_score(game, teacher, die, top):
    odo, lesson = game.character(Lore=top - 1), offer(game.anna, teacher, die=die, count=None)
    attend(game, lesson, odo, 1, 1)
    assert game.gm.refused(f"{lesson}attend/", character=odo) == "at_ceiling"


def test_the_count_is_one_unless_given_and_is_shared_by_all_who_attend(game, teacher, student):
    assert game.gm.get(offer(game.anna, teacher))["count"] == 1
    lesson = offer(game.anna, teacher, count=2)
    for each in (student, game.character()):
        attend(game, lesson, each, 8, 8)
    assert game.bert.refused(f"{lesson}attend/", character=student) == "no_lessons_left"


def test_only_the_teachers_player_or_a_gm_offers_or_changes_and_only_a_gm_sets_the_cost(game, teacher, student):
    terms = {"teacher": teacher, "skill": "Lore", "die": 8}
    game.bert.post("lessons/", 403, **terms)
    game.anna.post("lessons/", 403, cost=0, **terms)
    lesson = offer(game.anna, teacher, student=student)
    game.bert.patch(lesson, 403, count=50)
    game.anna.patch(lesson, 403, teacher=game.character(game.bert))
    game.gm.patch(lesson, cost=0)
    game.anna.patch(lesson, 403, count=50)
    game.bert.post(f"{lesson}attend/")
    assert game.sheet(teacher)["downtime"] == 1000


def test_an_offer_to_one_student_is_theirs_alone_to_take(game, teacher, student):
    lesson = offer(game.anna, teacher, student=student)
    game.anna.post(f"{lesson}attend/", 403)
    assert "character" in game.bert.post(f"{lesson}attend/", 400, character=game.character(game.bert))


def test_an_offer_to_anyone_asks_who_attends_and_nobody_teaches_themselves(game, teacher):
    assert "student" in game.anna.post("lessons/", 400, teacher=teacher, student=teacher, skill="Lore", die=8)
    lesson = offer(game.anna, teacher)
    assert "character" in game.anna.post(f"{lesson}attend/", 400)
    assert "character" in game.anna.post(f"{lesson}attend/", 400, character=teacher)
    assert "die" in game.anna.patch(lesson, 400, die=7)


def test_either_side_may_withdraw_and_nobody_else(game, teacher, student):
    game.bert.delete(offer(game.anna, teacher), 403)
    for side in (game.anna, game.bert):
        lesson = offer(game.anna, teacher, student=student)
        side.delete(lesson)
        game.bert.post(f"{lesson}attend/", 404)
    assert len(game.gm.list("lessons/")) == 1


def test_refusals_come_in_order_and_bind_teacher_and_student_alike(game):
    ilse, odo = game.character(game.anna, downtime=30, Lore=3), game.character(game.bert, downtime=30, Lore=2)
    lesson = offer(game.anna, ilse, student=odo)
    attend(game, lesson, odo, 1, 1)
    for character in (ilse, odo):
        game.gm.patch(f"characters/{character}/", state="retired")
    game.gm.patch("", rolls_open=False)
    for code, send, path, remedy in (
        ("table_closed", game.gm.patch, "", {"rolls_open": True}),
        ("not_active", game.gm.patch, f"characters/{odo}/", {"state": "active"}),
        ("not_active", game.gm.patch, f"characters/{ilse}/", {"state": "active"}),
        ("no_lessons_left", game.gm.patch, lesson, {"count": 2}),
        ("at_ceiling", game.gm.patch, f"characters/{ilse}/", {"skills": [{"name": "Lore", "score": 4}]}),
        ("no_downtime", game.gm.post, "downtime/", {"characters": [odo], "amount": 30}),
        ("no_downtime", game.gm.post, "downtime/", {"characters": [ilse], "amount": 30}),
    ):
        assert game.bert.refused(f"{lesson}attend/") == code
        send(path, **remedy)
    game.bert.post(f"{lesson}attend/")


def test_an_npc_teaches_free_and_keeps_its_score_to_itself(game, student):
    lesson = offer(game.gm, game.character(name="Sage", npc=True, Lore=17), die=20)
    [option] = game.bert.list(f"characters/{student}/options/")
    assert "chance" not in option
    attend(game, lesson, student, 5, 1)
    assert "The teacher's 5 is at or under the target;" in game.bert.list("log/")[0]["summary"]
