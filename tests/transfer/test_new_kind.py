"""Buying a book: one kind and one model, and nothing else, are all that the rest of the product needs."""

import pytest
from django.apps import apps
from django.db import connection

from campaigns.actions.writer import open_writer
from campaigns.models import Character, Skill
from campaigns.models.figures import figures
from campaigns.queries.belongings import parents
from campaigns.queries.kinds import KINDS, ONE, Kind, Wording, subject
from campaigns.rules.refusals import Refused
from research.models import Discovery
from tests.cast import Game, Person, id_of
from tests.notices.discord.conftest import discord  # noqa: F401
from tests.notices.discord.sending import drain
from tests.notices.discord.stand_in import ADDRESS, HOOK
from tests.transfer.releases import RELEASES
from tests.transfer.saga import exported, portable, upload
from yaosc_web.transfer.layout import sections


@pytest.fixture
def shop(transactional_db, settings):
    class Traded(Kind, frozen=True):
        name, label = "trade", "Trade"
        about, roles = ("character",), {"subject": ONE}
        is_roll = True

        coins: int

        def words(self, viewer, entry):
            return Wording(f"{subject(viewer, entry).name} traded for {self.coins} coins")

    def trade(game, character_id, coins, text_id=None):
        with open_writer(game.gm.user, game.id) as writer:
            purse, _ = app.get_model("Purse").objects.get_or_create(character_id=character_id)
            writer.add(purse, "coins", coins)
            writer.set(purse, "text_id", text_id)
            return {"id": writer.log(Traded(coins), character=writer.rows.one(Character, character_id)).pk}

    settings.INSTALLED_APPS = [*settings.INSTALLED_APPS, "tests.transfer.shop"]
    app = apps.get_app_config("shop")
    app.trade = trade
    for step in ("create_model", "delete_model"):
        with connection.schema_editor() as editor:
            for model in app.get_models():
                getattr(editor, step)(model)
        figures.cache_clear()
        parents.cache_clear()
        sections.cache_clear()
        if step == "create_model":
            yield app
    del KINDS["trade"]


def test_a_new_kind_is_told_in_the_log_its_filters_the_recap_and_chat(shop, discord):  # noqa: F811
    game, said = Game(), "Ilse traded for 30 coins"
    ilse = game.character(game.anna)
    game.gm.patch("discord/", address=ADDRESS, topics=["roll"])
    shop.trade(game, ilse, 30)
    assert [entry["summary"] for entry in game.anna.list("log/", kind="trade")] == [f"{said}."]
    page = game.anna.browser().get(game.anna.page("log/?kind=trade")).text
    assert said in page
    assert 'value="trade" selected' in page
    assert said in game.anna.get("recap/")["markdown"]
    drain()
    assert said in "".join(discord.lines(HOOK))


def test_a_new_figure_is_undone_within_its_bounds_only(shop):
    game = Game()
    ilse, purses = game.character(), shop.get_model("Purse").objects.values_list("coins", "text")
    sale, purchase = shop.trade(game, ilse, 30), shop.trade(game, ilse, -20, id_of(game.text()))
    with pytest.raises(Refused):
        shop.trade(game, ilse, 91)
    refused = game.void(sale, expect=409)
    assert (refused["code"], refused["in_the_way"]) == ("out_of_range", [purchase["id"]])
    game.void(purchase)
    assert purses.get() == (30, None)


def test_new_models_and_figures_travel_and_old_exports_still_open(shop):
    Purse, Voucher, Wish = map(shop.get_model, ("Purse", "Voucher", "PurseWish"))
    # An earlier campaign, so that the server's ids are not the file's.
    Game("other-").text()
    game, heir = Game(), Person("heir")
    ilse, odo = game.character(), game.character(name="Odo")
    primer, folio = id_of(game.text()), id_of(game.text(title="Folio"))
    first = shop.trade(game, ilse, 30, primer)
    shop.trade(game, odo, 5)
    shop.trade(game, ilse, -20, folio)
    hers, his = Purse.objects.order_by("pk")
    Purse.objects.filter(pk=hers.pk).update(lender=his, opened_by=first["id"], labels=["silk"], pin="1234")
    Wish.objects.create(purse=hers, text_id=folio)
    game.gm.post(f"{game.project()}discoveries/", at=1, title="A find")
    Voucher.objects.create(discovery=Discovery.objects.get(), skill=Skill.objects.get(campaign=game.id))

    document = exported(game.gm)
    assert document["purses"][0].items() >= {"coins": 10, "text": 2, "lender": 2, "labels": ["silk"]}.items()
    assert "pin" not in document["purses"][0]
    assert document["vouchers"] == [{"id": 1, "discovery": 1, "skill": "Lore", "text": None}]
    assert ["purse.text_id", 1, 1, 2] in document["entries"][-2]["changes"]
    heir.campaign = upload(heir, document)["id"]
    assert portable(exported(heir)) == portable(document)
    heir.post(f"log/{heir.list('log/', kind='trade')[0]['id']}/void/")
    copy = Purse.objects.get(character__campaign=heir.campaign, character__name="Ilse")
    assert (copy.coins, copy.text.title, copy.text.campaign_id) == (30, "A Primer", heir.campaign)
    assert Wish.objects.get(purse=copy).text.title == "Folio"

    document["purses"][0]["labels"] = [1]
    assert "“labels”: List only words." in upload(heir, document, expect=400)["file"][0]
    heir.campaign = upload(heir, (RELEASES[0] / "campaign.json").read_bytes())["id"]
    assert exported(heir)["purses"] == []
