import pytest

from tests.notices.push.stand_in import SITE, PushService


@pytest.fixture
def service(settings):
    with PushService() as service:
        settings.PUBLIC_URL, settings.PUSH_ORIGIN = SITE, service.origin
        yield service
