from django.urls import URLPattern, URLResolver, include, path

from yaosc_web.accounts import urls as accounts
from yaosc_web.calculator.api import Calculator
from yaosc_web.calculator.views import calculator
from yaosc_web.host_page import urls as host
from yaosc_web.hosting import errors
from yaosc_web.hosting.health import healthz
from yaosc_web.notices.discord import urls as discord
from yaosc_web.notices.push import urls as push
from yaosc_web.play import urls as play
from yaosc_web.reference import SchemaFile, reference_page
from yaosc_web.server.pulse import pulse
from yaosc_web.sheets import urls as sheets
from yaosc_web.transfer import urls as transfer

endpoints: list[URLPattern | URLResolver] = [
    path("", include("research.api.urls")),
    path("", include("campaigns.api.urls")),
    *play.endpoints,
    *sheets.endpoints,
    *discord.endpoints,
    *transfer.endpoints,
    *accounts.endpoints,
    path("odds/", Calculator.as_view()),
    path("schema/", SchemaFile.as_view(), name="schema"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("api/v1/", include(endpoints)),
    *play.pages,
    path("", include("research.views.urls")),
    path("", include("campaigns.views.urls")),
    *sheets.pages,
    *discord.pages,
    *push.pages,
    *transfer.pages,
    *accounts.pages,
    *host.pages,
    path("docs/api/", reference_page, name="api-docs"),
    path("odds/", calculator, name="calculator"),
    path("pulse/", pulse, name="pulse"),
    path("healthz", healthz, name="healthz"),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
