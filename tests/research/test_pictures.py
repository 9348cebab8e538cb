import io
import json
import re
import subprocess

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from campaigns.actions import pictures, transactions
from campaigns.models import Picture, PicturePiece
from campaigns.queries.belongings import measure
from tests.cast import id_of
from tests.pictures import fetched, give_picture, image_file, noise, send_picture
from tests.uploads import IMPORT, export, upload
from yaosc_web.hosting.gate import size_limit

MEGABYTE = 2**20


def discovery_on(game, project, **values):
    return f"{project}discoveries/{game.gm.post(f'{project}discoveries/', at=1, title='A map', **values)['id']}/"


def send_form(person, owner, content=None, **fields):
    file = {"file": SimpleUploadedFile("map.png", content)} if content else {}
    return person.browser().post(person.page(f"{owner}picture/edit/"), {**file, **fields})


@pytest.fixture(params=["text", "project", "discovery"])
def owner(request, game):
    if request.param == "text":
        return game.text()
    return game.project() if request.param == "project" else discovery_on(game, game.project())


def test_a_picture_is_given_fetched_and_removed_by_api(game, owner):
    assert game.gm.get(owner)["picture"] is None
    reply = send_picture(game.gm, owner, image_file(size=(1280, 20)), alt="The coast")
    assert reply == game.gm.get(owner)
    assert (reply["picture"]["alt"], reply["picture"]["width"], reply["picture"]["height"]) == ("The coast", 1280, 20)
    assert Image.open(io.BytesIO(fetched(game.gm, owner, size="small"))).size == (640, 10)
    image = game.gm.call("get", f"{owner}picture/", headers={"Accept": "image/*"}, expect=200)
    assert (image["Content-Type"], image["Cache-Control"]) == ("image/webp", "private, no-store")
    game.gm.delete(f"{owner}picture/")
    game.gm.get(f"{owner}picture/", expect=404)
    assert not PicturePiece.objects.exists()


def test_a_picture_is_given_described_and_removed_by_page(game, owner):
    assert send_form(game.gm, owner, image_file()).status_code == 302
    before = fetched(game.gm, owner)
    send_form(game.gm, owner, alt="The coast")
    assert b"an SVG drawing" in send_form(game.gm, owner, b"<svg/>").content
    assert game.gm.get(owner)["picture"]["alt"] == "The coast"
    assert game.gm.browser().get(game.gm.page(f"{owner}picture/")).content == before
    game.gm.browser().post(game.gm.page(f"{owner}picture/remove/"))
    assert b"Choose an image" in send_form(game.gm, owner, alt="The coast").content


def test_a_picture_goes_when_it_is_replaced_or_its_owner_is_deleted(game, owner):
    give_picture(game.gm, owner)
    latest = give_picture(game.gm, owner, image_file("blue"))["picture"]
    assert Picture.objects.get().digest == latest["digest"]
    game.gm.delete(owner)
    assert not Picture.objects.exists()


def test_a_discoverys_picture_is_revealed_with_it_and_hidden_again_by_an_undo(game):
    project, ilse = game.project(method="steady"), game.character(game.anna)
    give_picture(game.gm, discovery := discovery_on(game, project))

    def statuses():
        clients = ((game.anna.api, game.anna.url), (game.anna.browser(), game.anna.page))
        asked = [client.get(at(f"{discovery}picture/{size}")) for client, at in clients for size in ("", "?size=small")]
        assert all("no-store" in each["Cache-Control"] for each in asked if each.status_code == 200)
        return {each.status_code for each in asked}

    assert statuses() == {404}
    roll = game.roll(project, ilse)
    assert statuses() == {200}
    game.void(roll)
    assert statuses() == {404}


def test_an_image_is_decoded_outside_any_transaction_and_only_for_a_gm(game, monkeypatch):
    text, during, read = game.text(), [], pictures.read_picture
    monkeypatch.setattr(pictures, "read_picture", lambda file: during.append(transactions._current.get()) or read(file))
    send_picture(game.anna, text, image_file(), expect=403)
    assert send_form(game.anna, text, image_file()).status_code == 403
    send_picture(game.gm, text, image_file())
    send_form(game.gm, text, image_file())
    assert during == [None, None]


def test_a_repeat_after_a_lost_reply_does_not_bring_back_an_older_picture(game):
    text = game.text()
    first = give_picture(game.gm, text, key="one")
    send_form(game.gm, text, image_file("green"), key="two")
    latest = give_picture(game.gm, text, image_file("blue"))
    assert give_picture(game.gm, text, key="one") == first
    assert send_form(game.gm, text, image_file("green"), key="two").status_code == 302
    assert game.gm.get(text) == latest


def test_a_decoder_that_is_killed_loses_nothing_and_says_why(game, monkeypatch):
    def killed(command, **options):
        raise subprocess.CalledProcessError(-9, command, stderr=b"")

    before = give_picture(game.gm, text := game.text())
    monkeypatch.setattr(subprocess, "run", killed)
    assert "too little memory" in send_picture(game.gm, text, image_file("blue"), expect=400)["file"][0]
    assert game.gm.get(text) == before


def test_twenty_megabytes_are_taken_at_a_pictures_address_only(game, owner):
    content = image_file().ljust(20 * MEGABYTE, b"\0")
    send_picture(game.gm, owner, content)
    assert "20 MB" in send_picture(game.gm, owner, content + b"\0", expect=413)["detail"]
    assert size_limit("multipart/form-data", game.gm.page(f"{owner}picture/edit/"))[1] > 20 * MEGABYTE
    assert size_limit("multipart/form-data", game.gm.page(f"{owner}edit/"))[1] < 11 * MEGABYTE


def test_pictures_count_as_storage(game, settings):
    text, before = game.text(), measure(game.id)
    give_picture(game.gm, text, noise())
    stored = len(fetched(game.gm, text)) + len(fetched(game.gm, text, size="small"))
    assert stored < measure(game.id) - before < stored + 3000
    settings.STORAGE_LIMIT = 50_000
    assert b"may take up" in send_form(game.gm, text, noise(301)).content
    game.gm.delete(f"{text}picture/")


def test_copies_share_a_picture_and_keep_it_when_the_original_loses_it(game):
    template, text = game.project(template=True, method="steady"), game.text()
    owners = (template, discovery_on(game, template), text)
    for each in owners:
        give_picture(game.gm, each, alt="A map")
    image, ilse = fetched(game.gm, text), game.character(game.anna)
    own = f"projects/{game.anna.post(f'{template}start/', character=ilse)['id']}/"
    copy = f"projects/{game.gm.post(f'{template}duplicate/')['id']}/"
    copies = [own, copy, f"texts/{game.gm.post(f'{text}duplicate/')['id']}/"]
    copies += [f"{each}discoveries/{game.gm.get(each)['discoveries'][0]['id']}/" for each in (own, copy)]
    for each in owners:
        game.gm.delete(f"{each}picture/")
    assert {(fetched(game.gm, each), game.gm.get(each)["picture"]["alt"]) for each in copies} == {(image, "A map")}
    assert Picture.objects.count() == 1
    game.anna.get(f"{copies[3]}picture/", expect=404)


@pytest.fixture
def illustrated(game):
    """A project whose discovery gives a text, each with a picture of its own."""
    project, text = game.project(), game.text(hidden=True)
    discovery = discovery_on(game, project, gives=[{"text": id_of(text)}])
    for each, content in ((project, image_file()), (discovery, noise()), (text, image_file("blue"))):
        give_picture(game.gm, each, content, alt=each[0])
    return project


def all_pictures(gm):
    [project], [text] = gm.list("projects/"), gm.list("texts/")
    path = f"projects/{project['id']}/"
    owners = (path, f"{path}discoveries/{project['discoveries'][0]['id']}/", f"texts/{text['id']}/")
    return [(gm.get(each)["picture"], fetched(gm, each), fetched(gm, each, size="small")) for each in owners]


@pytest.mark.parametrize("way", ["export", "design", "duplicate"])
def test_pictures_travel_unchanged_and_outlive_their_first_campaign(game, illustrated, way):
    gm, before = game.gm, all_pictures(game.gm)
    design = gm.call("get", f"{illustrated}design/").content
    elsewhere = upload(gm, IMPORT, export(gm)) if way == "export" else gm.post("/api/v1/campaigns/", name="New")
    if way == "duplicate":
        gm.post(f"{illustrated}duplicate/", campaign=elsewhere["id"])
    gm.delete("")
    gm.campaign = elsewhere["id"]
    if way == "design":
        upload(gm, "projects/import/", design)
    assert all_pictures(gm) == before
    assert Picture.objects.count() == 3


def test_a_text_takes_its_picture_to_another_campaign(game):
    give_picture(game.gm, text := game.text())
    image, elsewhere = fetched(game.gm, text), game.gm.post("/api/v1/campaigns/", name="New")["id"]
    copy = game.gm.post(f"{text}duplicate/", campaign=elsewhere)
    assert fetched(game.gm, f"/api/v1/campaigns/{elsewhere}/texts/{copy['id']}/") == image


@pytest.mark.parametrize("damage", [lambda pieces: pieces[:-1], lambda pieces: [], lambda pieces: pieces[:-2]])
def test_a_file_with_a_damaged_picture_is_refused(game, illustrated, damage):
    for source, path in (("export/", IMPORT), (f"{illustrated}design/", "projects/import/")):
        document = json.loads(game.gm.call("get", source).getvalue())
        document["picture_pieces"] = damage(document["picture_pieces"])
        assert "damaged" in upload(game.gm, path, json.dumps(document), expect=400)["file"][0]


def test_a_design_too_large_to_load_is_not_saved(game, illustrated, settings):
    settings.MAX_DESIGN_UPLOAD_BYTES = 20_000
    assert "A design holds at most" in game.gm.get(f"{illustrated}design/", expect=400)["project"][0]


def test_the_demo_has_a_map_that_has_been_found(game):
    gm = game.gm
    gm.campaign = gm.post("/api/v1/campaigns/demo/")["id"]
    [(project, found)] = [(p, each) for p in gm.list("projects/") for each in p["discoveries"] if each["picture"]]
    assert found["revealed"]
    assert len(fetched(gm, f"projects/{project['id']}/discoveries/{found['id']}/", size="small")) < 40_000


def test_lists_load_only_small_pictures_and_a_printout_the_full_one(game):
    project, text, ilse = game.project(method="steady"), game.text(), game.character(game.anna)
    for each in (project, text, discovery_on(game, project)):
        give_picture(game.gm, each)
    game.roll(project, ilse)

    def small(page):
        html = game.anna.browser().get(game.anna.page(page)).text
        return ["size=small" in each for each in re.findall(r'<img[^>]* src="([^"]*/picture/[^"]*)"', html)]

    assert [set(small(page)) for page in ("", "projects/", "library/", project, text)] == [{True}] * 5
    assert small(f"{project}print/") == [False]


def test_a_roll_shows_the_picture_of_what_it_found(game):
    project, ilse = game.project(method="steady"), game.character(game.anna)
    give_picture(game.gm, discovery := discovery_on(game, project))
    roll = game.anna.page(f"{project}attempt/")
    assert (
        f"{discovery}picture/"
        in game.anna.browser().post(roll, {"character": ilse}, headers={"HX-Request": "true"}).text
    )
