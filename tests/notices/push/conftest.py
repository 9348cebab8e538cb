import pytest

from tests.notices.push.stand_in import SITE, PushService
from yaosc_web.notices.push.outbox import follow_new_campaigns, notify
from yaosc_web.notices.push.queries import subscriptions_due


@pytest.fixture
def service(settings):
    with PushService() as service:
        settings.PUBLIC_URL, settings.PUSH_ORIGIN = SITE, service.origin
        yield service


def send_all():
    follow_new_campaigns()
    for pk in subscriptions_due():
        notify(pk)


def told(phone):
    """After a round of the server, the words of each notification that is new on the phone."""
    send_all()
    shown, phone.shown = phone.shown, []
    phone.latest = shown[-1] if shown else None
    return [each["body"] for each in shown]
