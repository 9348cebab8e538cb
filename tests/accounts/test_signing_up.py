import pytest
from django.contrib.auth import get_user

from campaigns.actions.campaign import create_campaign
from campaigns.actions.invites import create_invite
from campaigns.actions.writer import open_writer
from tests.servers import PASSWORD
from yaosc_web.accounts.forms import SignupForm
from yaosc_web.accounts.models import User

pytestmark = pytest.mark.django_db


def sign_up(client, username="brin", password=PASSWORD, **more):
    return client.post(
        "/accounts/signup/", {"username": username, "password1": password, "password2": password, **more}
    )


def test_signing_up_logs_in_and_returns_to_where_the_visitor_was_going(client):
    assert 'value="/join/abc/"' in client.get("/accounts/signup/?next=/join/abc/").text
    assert sign_up(client, next="/join/abc/").url == "/join/abc/"
    assert get_user(client).username == "brin"


def test_login_and_sign_up_hand_the_destination_to_each_other(client):
    assert "/accounts/signup/?next=/join/abc/" in client.get("/accounts/login/?next=/join/abc/").text
    assert "/accounts/login/?next=/join/abc/" in client.get("/accounts/signup/?next=/join/abc/").text


@pytest.mark.parametrize("elsewhere", ["https://elsewhere.example/", "//elsewhere.example/", "http://["])
def test_signing_up_never_leads_to_another_site(client, elsewhere):
    assert sign_up(client, next=elsewhere).url == "/"


@pytest.mark.parametrize(
    ("username", "password", "field"),
    [("ADA", PASSWORD, "username"), ("a b", PASSWORD, "username"), ("brin", "password1", "password1")],
)
def test_a_taken_name_or_a_weak_password_is_named_and_the_name_is_kept(client, ada, username, password, field):
    response = sign_up(client, username, password)
    assert list(response.context["form"].errors) == [field]
    assert f'value="{username}"' in response.text
    assert User.objects.count() == 1


def test_a_name_taken_between_the_check_and_the_save_is_an_ordinary_error(client, monkeypatch):
    save = SignupForm.save
    monkeypatch.setattr(
        SignupForm, "save", lambda form, commit: User.objects.create(username="brin") and save(form, commit)
    )
    assert "taken a moment ago" in sign_up(client).text


def test_an_address_is_asked_for_only_where_mail_can_be_sent(client, settings):
    assert 'name="email"' not in client.get("/accounts/signup/").text
    settings.SENDS_MAIL = True
    sign_up(client, email="brin@example.org")
    assert User.objects.get().email == "brin@example.org"


def test_under_invite_only_the_first_account_needs_no_invite_and_the_second_does(client, settings):
    settings.INVITE_ONLY = True
    assert sign_up(client, "first").status_code == 302
    client.logout()
    assert client.get("/accounts/signup/").status_code == 403
    assert sign_up(client, "second").status_code == 403
    assert sign_up(client, "second", next="/join/made-up/").status_code == 403
    assert User.objects.count() == 1


def test_under_invite_only_an_account_is_offered_only_to_someone_who_can_make_one(client, settings, game):
    invited = f"/accounts/login/?next=/join/{game.gm.post('invites/')['code']}/"
    for closed in (False, True):
        settings.INVITE_ONLY = closed
        offered = ["Make an account" in client.get(path).text for path in ("/", "/accounts/login/", invited)]
        assert offered == [not closed, not closed, True]


def test_under_invite_only_a_link_for_one_person_opens_one_account(client, settings, ada):
    settings.INVITE_ONLY = True
    campaign = create_campaign(user=ada, values={"name": "Thule"})
    with open_writer(ada, campaign.pk) as writer:
        link = f"/join/{create_invite(writer, values={'max_uses': 1}).code}/"
    assert "You have joined Thule" in client.get(sign_up(client, "brin", next=link).url, follow=True).text
    assert campaign.members.filter(user__username="brin").exists()
    client.logout()
    assert sign_up(client, "cass", next=link).status_code == 403
