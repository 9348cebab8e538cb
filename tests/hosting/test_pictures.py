import pytest

from tests.pictures import noise

pytestmark = pytest.mark.server


def test_a_large_picture_passes_the_server_and_is_backed_up_from_each_database_to_the_other(postgres_site, sqlite_site):
    server = postgres_site.serve()
    postgres_site.add_users("gm")
    sqlite_site.tokens, api = postgres_site.tokens, server.api("gm")
    texts = f"campaigns/{api.post('campaigns/', json={'name': 'Thule'}).json()['id']}/texts/"
    path = f"{texts}{api.post(texts, json={'title': 'Atlas', 'skills': ['Lore'], 'die': 4}).json()['id']}/picture/"
    assert api.post(path, files={"file": noise().ljust(20 * 2**20, b"\0")}).status_code == 201
    image = api.get(path).content
    assert image.startswith(b"RIFF")

    for source, target in ((postgres_site, sqlite_site), (sqlite_site, postgres_site)):
        server.stop()
        source.run("backup", file := source.folder / "night.sqlite3")
        target.run("restore", file, "--replace")
        server = target.serve()
        assert server.api("gm").get(path).content == image
