"""What another player, and the chat, learn of work, tabs and requests."""

from campaigns.models import Entry
from campaigns.queries.kinds import KINDS
from tests.cast import id_of
from tests.notices.discord.conftest import discord  # noqa: F401
from tests.notices.discord.sending import drain
from tests.notices.discord.stand_in import ADDRESS
from tests.transfer.saga import download
from yaosc_web.notices.discord.models import Post


def all_that_bert_reads(week):
    paths = ["characters/", "log/", "log/csv/", "news/", "recap/", "requests/", f"{week.ILSE}journal/"]
    queries = [{"character": week.ilse}, *({"kind": kind} for kind in KINDS)]
    replies = [download(week.bert, path) for path in paths] + [download(week.bert, "log/", **each) for each in queries]
    return b"".join(replies).decode()


def test_work_is_shown_to_those_who_know_of_what_it_is(week):
    week.keep_at(text := week.text(title="Xenon", cost=7), auto=True)
    assert week.bert.get(week.ILSE)["work"]["text"] == id_of(text)
    week.gm.patch(text, hidden=True)
    week.advance(7)
    assert (week.anna.get(week.ILSE)["work"], week.work()["ready"], week.auto_rolls()) == (None, False, [])
    assert "out of reach" in week.anna.browser().get(week.anna.page()).text
    week.gm.patch(text, cost=8)
    week.anna.delete(f"{week.ILSE}keep-at/")
    assert "Xenon" not in all_that_bert_reads(week)
    assert [each["kind"] for each in week.bert.list("log/", count=2)] == ["advance", "character"]


def test_another_player_learns_nothing_of_private_work_a_tab_or_a_request(week):
    week.gm.patch("", downtime_cap=1)
    project = week.slog(title="Xenon", fee="1d4 Xenon", goal=2, private=True, participants=[week.ilse])
    week.keep_at(project, auto=True)
    seen = week.bert.get(week.ILSE)
    assert (seen["work"], seen["set_aside"], "tab" in seen) == (None, 0, False)
    week.advance(30)
    settled = week.anna.post(f"{week.ILSE}settle/")
    request = week.anna.post("requests/", character=week.ilse, text="Xenon?")
    week.gm.post(f"requests/{request['id']}/answer/", text="Xenon!")
    week.bert.get(f"requests/{request['id']}/", 404)
    assert "Xenon" not in all_that_bert_reads(week)
    for entry in (week.gm.list("log/")[0], settled, week.gm.list("log/", kind="work")[0]):
        week.void(entry, cascade=True, reason="Xenon")
    assert "Xenon" not in all_that_bert_reads(week)
    assert {each["kind"] for each in week.bert.list("log/")} <= {"character", "advance"}


def keep_at_a_secret(week):
    """Ilse has 20 days set aside for it."""
    week.gm.patch("", downtime_cap=10)
    project = week.slog(cost=40, private=True, participants=[week.ilse])
    week.keep_at(project)
    week.advance(30)
    return project


def test_a_player_is_told_what_became_of_their_own_secret_work(week):
    project = keep_at_a_secret(week)
    week.gm.patch(project, cost=15, paused=True)
    week.keep_at(project, auto=True), week.keep_at(week.slog(), odo=True, auto=True), week.advance(7)
    assert "time_lost" not in {each["kind"] for each in week.bert.list("log/")}
    week.gm.delete(project)
    assert week.news()[:2] == [
        "Ilse no longer keeps at something that has been deleted. 15 days set aside went unused.",
        "Ilse lost 12 days to the cap.",
    ]
    assert "15 days set aside went unused" in week.anna.browser().get(week.anna.page()).text
    week.assert_whole()


def test_taking_up_public_work_tells_nothing_of_the_secret_work_before_it(week):
    keep_at_a_secret(week)
    week.keep_at(week.slog())
    assert week.bert.list("log/")[0]["summary"] == "Ilse keeps at “The Codex”."
    assert "20 days set aside went unused" in week.gm.list("log/")[0]["summary"]


def test_the_chat_and_the_recap_tell_of_automatic_rolls_and_of_nothing_private(week, discord):  # noqa: F811
    week.gm.patch("discord/", address=ADDRESS, topics=["discovery", "completion", "gain", "roll", "downtime"])
    week.keep_at(week.slog(fee="2 gp"), auto=True)
    week.advance(14)
    week.void(week.anna.post(f"{week.ILSE}settle/"))
    week.gm.post(f"requests/{week.anna.post('requests/', character=week.ilse, text='Why?')['id']}/answer/", text="So.")
    posts = list(Post.objects.order_by("pk"))
    assert {Entry.objects.get(pk=post.entry_id).kind for post in posts} == {"advance", "attempt"}
    drain()
    told = " ".join(discord.lines())
    assert ("The Codex" in told, "Why?" in told, "settled" in told) == (True, False, False)
    recap = week.bert.get("recap/")["markdown"]
    assert ("2 attempts by Ilse" in recap, "4 gp in all" in recap, "Why?" in recap) == (True, True, False)
