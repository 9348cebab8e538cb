"""The site as a WSGI application. The database must be migrated first, which `serve` sees to."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "yaosc_web.settings")
django_application = get_wsgi_application()

# These import models, which Django has only now loaded.
from yaosc_web.hosting.gate import always_utf8  # noqa: E402
from yaosc_web.hosting.secret_key import share_secret_key  # noqa: E402

application = always_utf8(django_application)
share_secret_key()
