"""The site as a WSGI application. The database must be migrated first, which `serve` sees to."""

import os

from django.core.wsgi import get_wsgi_application

from yaosc_web.hosting.gate import always_utf8

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "yaosc_web.settings")
application = always_utf8(get_wsgi_application())

from yaosc_web.hosting.secret_key import share_secret_key  # noqa: E402  (needs the models loaded)

share_secret_key()
