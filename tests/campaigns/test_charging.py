import pytest

from campaigns.rules.dice import SYSTEM_RANDOM
from tests.cast import Game
from tests.forms import form_at
from tests.transfer.saga import download, exported, upload


class Inn(Game):
    def __init__(self):
        super().__init__()
        self.ilse = self.character(self.anna, "Ilse", downtime=0)
        self.odo = self.character(self.bert, "Odo", downtime=0)

    def charge(self, tab, *characters, **more):
        return self.gm.post("tabs/", characters=characters or [self.odo, self.ilse], tab=tab, **more)

    def tabs(self):
        return [{line["unit"]: line["amount"] for line in self.sheet(each)["tab"]} for each in (self.ilse, self.odo)]


@pytest.fixture
def inn(db):
    return Inn()


@pytest.fixture
def faces(monkeypatch):
    """The server's dice show 1, 2, 3 and so on."""
    shown = iter(range(1, 100))
    monkeypatch.setattr(SYSTEM_RANDOM, "randint", lambda low, high: next(shown))


def test_a_charge_and_a_payment_go_on_each_tab_and_can_be_undone(inn):
    rent = inn.charge("-25 gp", note="Rent")
    assert (rent["summary"], rent["note"]) == ("gm charged Odo and Ilse 25 gp each.", "Rent")
    assert inn.charge("2.50 GP", inn.ilse)["summary"] == "gm paid Ilse 2.5 GP."
    assert inn.tabs() == [{"gp": -22.5}, {"gp": -25}]
    inn.void(rent)
    assert inn.tabs() == [{"gp": 2.5}, {}]


def test_dice_are_rolled_for_each_and_a_player_is_told_only_their_own(inn, faces):
    entry = inn.charge("-2d6 SAN")
    assert inn.tabs() == [{"SAN": -7}, {"SAN": -3}]
    assert (
        entry["summary"] == "gm charged Odo 3 SAN and charged Ilse 7 SAN. 2d6 SAN: Odo rolled 1, 2; Ilse rolled 3, 4."
    )
    seen = inn.anna.get(f"log/{entry['id']}/")
    assert (seen["summary"], seen["characters"]) == ("gm charged Ilse 7 SAN. 2d6 SAN: Ilse rolled 3, 4.", [inn.ilse])


@pytest.mark.parametrize("undone", [False, True])
def test_a_players_part_reads_the_same_whoever_else_was_charged(inn, undone):
    entries = [inn.charge("-5 gp", inn.ilse), inn.charge("-5 gp")]
    voids = [inn.void(each) for each in entries if undone]
    alone, shared = ({**inn.anna.get(f"log/{each['id']}/"), "id": 0, "created": 0} for each in entries)
    assert alone == shared
    for void in voids:
        inn.anna.get(f"log/{void['id']}/", expect=404)


def test_one_charge_may_be_in_several_units(inn, faces):
    entry = inn.charge("-(1d4+1) gp, 3 sp", inn.ilse)
    assert entry["summary"].startswith("gm charged Ilse 2 gp and 3 sp.")
    assert inn.tabs() == [{"gp": -2, "sp": -3}, {}]


def test_nobody_else_learns_of_it(inn):
    cass = inn.join("cass")
    entry = inn.charge("-5 gp", note="Bribes")
    cass.get(f"log/{entry['id']}/", expect=404)
    assert "Bribes" in str(inn.anna.list("log/", character=inn.ilse))
    assert "Bribes" not in str(inn.anna.list("log/", character=inn.odo))
    assert b"Bribes" not in download(inn.anna, "log/csv/", character=inn.odo)
    for person, path in [(inn.anna, f"log/?character={inn.odo}"), (inn.anna, f"characters/{inn.odo}/"), (cass, "")]:
        assert "Bribes" not in person.browser().get(person.page(path)).text
    assert "Bribes" not in inn.gm.browser().get(inn.gm.page("table/")).text


def test_a_recap_has_only_its_readers_parts(inn):
    for _ in range(2):
        inn.charge("-5 gp", note="Rent")
    for player, own in ((inn.anna, "Ilse"), (inn.bert, "Odo")):
        assert player.get("recap/")["markdown"].endswith(
            f"Ilse and Odo\n- **{own}**\n  - Was charged 5 gp: “Rent” (2 times)\n"
        )
    readers = [(inn.anna, "me"), (inn.gm, "me"), (inn.gm, "everyone")]
    assert [each.get("recap/", audience=to)["markdown"].count("Rent") for each, to in readers] == [1, 2, 0]


def test_a_part_stays_with_its_character_through_a_deletion_and_an_import(inn, faces):
    inn.charge("1d6 gp")
    inn.gm.delete(f"characters/{inn.odo}/")
    inn.gm.campaign = upload(inn.gm, exported(inn.gm))["id"]
    [entry] = inn.gm.list("log/", kind="tab")
    assert entry["summary"] == "gm paid Ilse 2 gp. 1d6 gp: Ilse rolled 2."
    inn.void(entry)
    assert inn.gm.list("characters/")[0]["tab"] == []


@pytest.mark.parametrize("tab", ["", "25", "a horse", "0 gp", "10-20 gp", "11d6 gp", "9999999999 gp"])
def test_what_is_no_amount_is_refused(inn, tab):
    assert list(inn.charge(tab, expect=400)) == ["tab"]


def test_it_is_for_a_gm_and_for_player_characters(inn):
    inn.anna.post("tabs/", characters=[inn.ilse], tab="5 gp", expect=403)
    for characters in ([], [inn.ilse, inn.ilse], [inn.ilse, inn.character(name="Pellam", npc=True)], [inn.ilse, 9999]):
        assert list(inn.gm.post("tabs/", characters=characters, tab="5 gp", expect=400)) == ["characters"]
    assert inn.tabs() == [{}, {}]


@pytest.mark.parametrize(
    ("way", "tab", "line"),
    [("charge", "1d4+1 gp", {"gp": -2}), ("pay", "$5", {"$": 5}), ("charge", "1d6-2 gp", {}), ("pay", "1d6-2 gp", {})],
)
def test_on_the_page_the_choice_in_words_gives_the_whole_amount_its_sign(inn, faces, way, tab, line):
    form_at(inn.gm, f"tabs/?character={inn.ilse}").save(way=way, tab=tab)
    assert inn.tabs() == [line, {}]


def test_the_form_says_back_what_it_read_and_takes_no_sign(inn):
    said = inn.gm.browser().get(inn.gm.page("tabs/reading/"), {"way": "pay", "tab": "1,000gp"}).text
    assert said == "Pays each character 1,000 gp."
    assert "Leave out the sign" in form_at(inn.gm, f"tabs/?character={inn.ilse}").fail(tab="-5 gp").complaints


@pytest.mark.parametrize(
    ("gives", "shown"),
    [
        ({"tab": "-(1d4+1) SAN"}, "(1d4+1 SAN: rolled"),
        ({"tab": "-2d6x10 gp"}, "(2d6x10 gp: rolled"),
        ({"tab": "-1d4+3 gp"}, "(-1d4+3 gp: rolled"),
        ({"skill": "Lore", "amount": "-1d4"}, "(1d4: rolled"),
    ],
)
def test_a_rewards_small_print_has_no_minus_unless_it_could_go_either_way(game, gives, shown):
    project = game.project(method="table", outcomes=[{"steps": 1, "gives": [gives]}])
    assert shown in game.gm.post(f"{project}attempts/", character=game.character(Lore=9))["summary"]
