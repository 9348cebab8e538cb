"""What is done in private changes nothing that another player is sent, not even by a line that has no secret word."""

from campaigns.models import Campaign
from tests.cast import id_of
from tests.copies import copy_of
from tests.secrets.plot import NONCES, Plot
from tests.secrets.roles import TABLE


class SecretWork(Plot):
    """Odo keeps at a private project, and has time set aside for it."""

    def __init__(self):
        super().__init__()
        self.gm.patch("", downtime_cap=10)
        self.work, self.ODO = self.project(private=True, participants=[self.odo], cost=5000), f"characters/{self.odo}/"
        self.bert.post(f"{self.ODO}keep-at/", project=id_of(self.work))
        self.gm.post("advance/", amount=30)

    def all_that_anna_reads(self):
        routes = [route for route in TABLE if "campaign_id" in route and TABLE[route][0] is not None]
        urls = [self.url(route, character_id=self.odo) for route in routes]
        pages = self.anna.browser()
        replies = {url: (self.anna.api if url.startswith("/api/") else pages).get(url) for url in urls}
        return {url: NONCES.sub(b"", reply.getvalue()) for url, reply in replies.items()}


def test_what_becomes_of_secret_work_or_a_request_changes_no_byte_for_another_player(db):
    plot = copy_of(SecretWork)
    gm, campaign = plot.gm, Campaign.objects.filter(pk=plot.id)
    version, before = campaign.get().version, plot.all_that_anna_reads()
    gm.patch(plot.work, cost=20)
    assert gm.get(plot.ODO)["set_aside"] == 30
    gm.delete(plot.work)
    request = plot.bert.post("requests/", character=plot.odo, text="May I?")
    gm.post(f"requests/{request['id']}/answer/", text="No.")
    plot.void(gm.list("log/")[0])
    # That something has changed is all that a page is told.
    campaign.update(version=version)
    after = plot.all_that_anna_reads()
    assert [url for url in before if before[url] != after[url]] == []
