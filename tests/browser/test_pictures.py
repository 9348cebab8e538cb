import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import LOOKS, faults
from tests.browser.chromium import PHONE
from tests.pictures import give_picture, image_file

pytestmark = pytest.mark.browser

HAND_OVER = """(target, [name, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "map.png", { type: "image/png" }));
    const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
    target.dispatchEvent(new (name === "drop" ? DragEvent : ClipboardEvent)(name, options));
}"""


@pytest.fixture
def project(game):
    project = game.project(method="steady")
    game.discovery = f"{project}discoveries/{game.gm.post(f'{project}discoveries/', at=1, title='A map')['id']}/"
    return project


def test_an_image_is_dropped_on_a_handout_and_replaced_by_pasting(game, project, visit):
    page = visit(game.gm, project)
    page.locator(".handout").evaluate(HAND_OVER, ["drop", list(image_file(size=(30, 20)))])
    expect(page.locator(".picture-well")).to_contain_text("map.png is ready")
    assert faults(page, LOOKS[-1:]) == []
    page.get_by_role("button", name="Save the picture").click()
    expect(page.locator(".handout img")).to_have_js_property("naturalWidth", 30)

    page.get_by_role("link", name="Change the picture").click()
    expect(page.locator("#panel")).to_be_visible()
    page.get_by_label("What it shows").evaluate(HAND_OVER, ["paste", list(image_file(size=(40, 20)))])
    expect(page.locator(".picture-well")).to_contain_text("map.png is ready")
    page.get_by_role("button", name="Save the picture").click()
    expect(page.locator(".handout img")).to_have_js_property("naturalWidth", 40)


def test_a_picture_is_given_without_a_script(game, project, visit):
    page = visit(game.gm, project, java_script_enabled=False)
    page.locator(".handout").get_by_role("link", name="Add a picture").click()
    page.get_by_label("Image").set_input_files({"name": "map.png", "mimeType": "image/png", "buffer": image_file()})
    page.get_by_role("button", name="Save the picture").click()
    expect(page.locator(".handout img")).to_be_visible()


def test_a_phone_opens_and_enlarges_a_picture_until_an_undo_takes_it_back(game, project, visit):
    give_picture(game.gm, game.discovery, image_file(size=(2000, 1000)))
    roll = game.roll(project, game.character(game.anna))
    game.anna.post("moments/", played=[each["key"] for each in game.anna.get("moments/")["waiting"]])
    page = visit(game.anna, project, viewport=PHONE)
    page.locator("#discoveries .picture").click()
    image = page.locator(".zoom img")
    expect(image).to_have_js_property("naturalWidth", 2000)
    assert image.bounding_box()["width"] == PHONE["width"]
    assert faults(page, LOOKS[:1]) == []
    image.click()
    assert image.bounding_box()["width"] == 2000
    game.void(roll)
    expect(page.locator("img[src*='/picture/']")).to_have_count(0)


def test_a_phone_offers_its_camera(game, project, visit):
    page = visit(game.gm, f"{project}picture/edit/", viewport=PHONE, has_touch=True, is_mobile=True)
    with page.expect_file_chooser() as asked:
        page.get_by_role("button", name="Take a photograph").click()
    assert asked.value.element.get_attribute("capture") == "environment"
    asked.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": image_file(kind="JPEG")})
    page.get_by_role("button", name="Save the picture").click()
    expect(page.locator(".frontispiece img")).to_be_visible()


def test_a_tall_picture_leaves_room_on_a_phone_for_its_words_and_buttons(game, project, visit):
    game.gm.patch(game.discovery, body="It shows a door.")
    give_picture(game.gm, game.discovery, image_file(size=(600, 2400)))
    game.character(game.anna), game.character(game.bert, "Odo")
    roller = visit(game.anna, viewport=PHONE)
    roller.get_by_role("button", name="Ilse, The Codex").click()
    expect(roller.locator("#tray-body .prose")).to_be_in_viewport(ratio=1)
    other = visit(game.bert, viewport=PHONE, moments=True)
    expect(other.get_by_role("button", name="Carry on")).to_be_in_viewport(ratio=1)
    for path in (project, "discoveries/"):
        roller.goto(game.anna.page(path))
        assert roller.locator("main .picture img").bounding_box()["height"] <= PHONE["height"] / 2


def test_a_tall_picture_has_no_bars_beside_it_and_no_buttons_over_it(game, project, visit):
    give_picture(game.gm, game.discovery, image_file(size=(600, 2400)))
    game.roll(project, game.character(game.anna))
    game.character(game.bert, "Odo")
    page = visit(game.bert, viewport=PHONE, moments=True, reduced_motion="reduce", color_scheme="dark")
    small = page.locator("#moments .picture img")
    expect(small).to_have_class("loaded")
    box = small.bounding_box()
    assert box["width"] == pytest.approx(box["height"] / 4, abs=1)
    small.click()
    expect(page.locator(".zoom img")).to_have_js_property("complete", True)
    box = page.locator(".zoom img").bounding_box()
    assert 0 <= box["y"] < box["y"] + box["height"] <= page.get_by_role("button", name="Zoom in").bounding_box()["y"]
