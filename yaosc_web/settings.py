"""Settings. Everything that a host may change comes from the environment, and docs/server.md lists it."""

from pathlib import Path

import environ
import platformdirs
from django.http.request import split_domain_port

from campaigns.files import MOST_BYTES
from yaosc_web.hosting import environment, platforms, proxies
from yaosc_web.hosting.environment import text

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries the templates and static files inside this package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
COMMAND = "yaosc" if ASSETS_DIR == PACKAGE_DIR else "uv run manage.py"
DATA_DIR = environment.private_folder(text("YAOSC_DATA_DIR") or platformdirs.user_data_dir("yaosc", appauthor=False))
# Where `serve` notes the address at which it was last reached, for commands that print a link.
ADDRESS_FILE = DATA_DIR / "address"

SECRET_KEY_IS_GIVEN = bool(text("YAOSC_SECRET_KEY"))
SECRET_KEY = text("YAOSC_SECRET_KEY") or environment.stored_secret_key(DATA_DIR)
DEBUG = environ.Env.parse_value(text("YAOSC_DEBUG"), bool)

PLATFORM = platforms.current()
PUBLIC_URL = environment.site_address(
    text("YAOSC_PUBLIC_URL"), domain=text("YAOSC_DOMAIN"), platforms=PLATFORM.url if PLATFORM else ""
)
LAN_URL = ""  # Set by `serve` when it listens on the home network.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(PUBLIC_URL.partition("://")[2])[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

# The server speaks plain HTTP, so an https address means that a proxy stands in front of it.
BEHIND_TLS_PROXY = PUBLIC_URL.startswith("https://")
PLATFORM_IP_HEADER = PLATFORM.client_ip_header if PLATFORM else ""
CLIENT_IP_HEADER = proxies.header_name(text("YAOSC_CLIENT_IP_HEADER") or PLATFORM_IP_HEADER or "X-Forwarded-For")
# On a platform, only its own proxy can reach the port.
TRUSTED_PROXIES = proxies.networks(text("YAOSC_TRUSTED_PROXY") or ("*" if PLATFORM_IP_HEADER else ""))
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_TLS_PROXY
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_TLS_PROXY else 0
# Browsers ignore this header over plain HTTP, and complain of it in the console.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if BEHIND_TLS_PROXY else None
# These two ask for HSTS on every subdomain and in browsers' preload lists. That would bind the host's other sites.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

RATE_LIMIT = environment.whole_number("YAOSC_RATE_LIMIT", 600)
STORAGE_LIMIT = environment.whole_number("YAOSC_STORAGE_LIMIT", 1000) * 1024 * 1024
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # An import's preview has a field for each total.
MAX_UPLOAD_BYTES = MOST_BYTES
MAX_DESIGN_UPLOAD_BYTES = 50 * 1024 * 1024
MAX_CAMPAIGN_UPLOAD_BYTES = 200 * 1024 * 1024

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "template_partials",
    "rest_framework",
    "drf_spectacular",
    "yaosc_web",
    "yaosc_web.accounts",
    "yaosc_web.hosting",
    "yaosc_web.notices",
    "campaigns",
    "research",
    "yaosc_web.transfer",
    "yaosc_web.sheets",
]

MIDDLEWARE = [
    "csp.middleware.CSPMiddleware",
    "yaosc_web.hosting.gate.GateMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "yaosc_web.hosting.outages.SessionMiddleware",
    "yaosc_web.accounts.renewal.RenewalMiddleware",
    "django.middleware.common.CommonMiddleware",
    "campaigns.web.pages.redirects_for_fetched_forms",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "yaosc_web.hosting.outages.OutageMiddleware",
    "yaosc_web.hosting.throttles.ThrottleMiddleware",
    "campaigns.web.replays.word_of_undone_results",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "yaosc_web.urls"
CSRF_FAILURE_VIEW = "yaosc_web.accounts.views.stale_or_repeated_form"
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["template_partials.templatetags.partials", "campaigns.web.tags", "campaigns.web.fragments"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "yaosc_web.notices.push.views.offer",
            ],
        },
    }
]

DATABASES = {
    "default": environment.database(text("DATABASE_URL"), password_file=text("DATABASE_PASSWORD_FILE"), folder=DATA_DIR)
}
ON_SQLITE = DATABASES["default"]["ENGINE"] == environment.SQLITE
DAILY_BACKUPS = environment.choice("YAOSC_BACKUPS", "daily", "off", default="daily" if ON_SQLITE else "off") == "daily"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
SESSION_COOKIE_AGE = 365 * 24 * 3600
SIGNUP = environment.choice("YAOSC_SIGNUP", "open", "invite", default="invite" if BEHIND_TLS_PROXY else "open")
INVITE_ONLY = SIGNUP == "invite"
SETUP_CODE = environment.setup_code(text("YAOSC_SETUP_CODE"))
PASSWORD_RESET_TIMEOUT = 24 * 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]

SENDS_MAIL = bool(text("YAOSC_EMAIL_URL"))
if SENDS_MAIL:
    vars().update(environment.mail(text("YAOSC_EMAIL_URL"), sender=text("YAOSC_EMAIL_FROM"), site=PUBLIC_URL))

DISCORD_PUBLIC_KEY = environment.discord_key(text("YAOSC_DISCORD_PUBLIC_KEY"), site=PUBLIC_URL)
DISCORD_APP_ID, DISCORD_SECRET = text("YAOSC_DISCORD_APP_ID").strip(), text("YAOSC_DISCORD_SECRET").strip()
# Where Discord is called. Only the tests change it.
DISCORD_ORIGIN = "https://discord.com"
# Where a push service is called, once its host has been checked. Only the tests change it.
PUSH_ORIGIN = "https://{host}"

USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
STATIC_ROOT = environment.private_folder(DATA_DIR / "static")
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "yaosc_web.hosting.static_files.Storage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
WHITENOISE_USE_FINDERS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "secret_free": {
            "class": "yaosc_web.hosting.logs.SecretFreeFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "secret_free"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.server": {"handlers": [], "level": "INFO", "propagate": True},
        # A refused roll or a wrong address is the visitor's business.
        "django.request": {"level": "ERROR"},
        # Below this level it names every address that it calls.
        "httpx": {"level": "WARNING"},
    },
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["yaosc_web.accounts.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["yaosc_web.hosting.throttles.UserThrottle"],
    "DEFAULT_PARSER_CLASSES": ["yaosc_web.hosting.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "campaigns.web.schema.Schema",
    "EXCEPTION_HANDLER": "campaigns.web.errors.handle",
    "URL_FORMAT_OVERRIDE": None,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "YAOSC Downtime",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    # What the caller may not see is left out of a reply.
    "COMPONENT_NO_READ_ONLY_REQUIRED": True,
    "PATH_CONVERTER_OVERRIDES": {"id": int},
    "POSTPROCESSING_HOOKS": [],
    "SERVE_INCLUDE_SCHEMA": False,
}
