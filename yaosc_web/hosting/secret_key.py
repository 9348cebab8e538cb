from django.conf import settings
from django.db import connection

from yaosc_web.hosting.models import SharedKey


def share_secret_key() -> None:
    """Makes every copy on one PostgreSQL sign with the same key, so that a login made by one is good at the others."""
    if connection.vendor == "postgresql" and not settings.SECRET_KEY_IS_GIVEN:
        shared, _ = SharedKey.objects.get_or_create(pk=1, defaults={"secret": settings.SECRET_KEY})
        settings.SECRET_KEY = shared.secret
