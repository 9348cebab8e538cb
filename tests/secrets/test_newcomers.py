"""What the holder of an invite, and a player who has no password, are shown."""

import pytest
from django.db import transaction

from tests.copies import copy_of
from tests.newcomers import Phone, gms_code, newcomer, with_code
from tests.secrets.plot import NONCES, SECRET, Plot
from tests.secrets.roles import MEMBER, PAGES


@pytest.fixture
def plot(db):
    return copy_of(Plot)


def test_an_invites_page_is_the_same_whatever_is_secret(plot):
    def page():
        return NONCES.sub(b"", Phone().get(plot.url("join/<slug:code>/")).content)

    before = page()
    plot.text(skills=["Necromancy", "Lore"], hidden=True)
    plot.character(name="A spy", npc=True, Poisons=3)
    for hidden in ({"draft": True}, {"private": True, "participants": [plot.odo]}):
        plot.project(skills=["Treason"], secondary_skills=["Lies"], limit="intelligence", **hidden)
    plot.set_secret_numbers(1)
    assert page() == before
    assert b'value="Lore"' in before
    assert [name for name in (SECRET, "anna", "Ilse") if name.encode() in before] == []


def test_a_skill_that_a_newcomer_guesses_tells_them_nothing(plot):
    def welcome(secret):
        with transaction.atomic():
            plot.text(skills=[secret], hidden=True)
            phone = newcomer(plot, skills_name="necromancy", skills_score=3)
            page = phone.get(plot.gm.page("characters/")).text
            transaction.set_rollback(True)
        return "necromancy 3" in page, "NecroMancy" in page

    assert welcome("NecroMancy") == welcome("Poisons") == (True, False)


def test_whoever_comes_in_by_a_gms_code_sees_only_what_a_player_does(plot):
    cass = newcomer(plot)
    phone, wrong = with_code(gms_code(plot.gm, cass)), []
    unspent = gms_code(plot.gm, cass)
    for route, level in PAGES.items():
        response = phone.get(plot.url(route, member_id=cass.member) if "/code/" in route else plot.url(route))
        body = response.getvalue().decode(errors="replace")
        leaks = [marker for marker in (SECRET, plot.invite["code"], unspent) if marker in body]
        if leaks or response.status_code >= 500 or (level > MEMBER and response.status_code == 200):
            wrong.append((route, response.status_code))
    assert wrong == []
    assert phone.get(plot.gm.page()).status_code == 200
