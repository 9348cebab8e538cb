from django.urls import URLPattern, URLResolver, include, path

from yaosc_web.hosting.health import healthz
from yaosc_web.views import calculator, characters, dashboard, errors, files, home, log, recap, reference

in_a_campaign = [
    path("", dashboard.campaign_home, name="campaign"),
    path("play/", dashboard.play_page, name="play"),
    path("table/", dashboard.table_page, name="table"),
    path("recap/", recap.recap_page, name="recap"),
    path("log/", log.log_page, name="log"),
    path("log/csv/", files.log_as_csv, name="log-csv"),
    path("export/", files.export, name="export"),
    path("projects/import/", files.load_design_page, name="design-load"),
    path("projects/<id:project_id>/design/", files.design, name="design"),
    path("characters/<id:character_id>/", characters.character_page, name="character"),
    path("characters/<id:character_id>/options/", characters.options_page, name="options"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("", home.home, name="home"),
    path("api/v1/", include("yaosc_web.api.urls")),
    path("campaigns/<id:campaign_id>/", include(in_a_campaign)),
    path("", include("research.views.urls")),
    path("", include("campaigns.views.urls")),
    path("campaigns/new/", home.new_campaign, name="campaign-new"),
    path("campaigns/import/", files.import_page, name="campaign-import"),
    path("docs/api/", reference.reference_page, name="api-docs"),
    path("campaigns/demo/", home.demo, name="demo"),
    path("odds/", calculator.throttled_calculator, name="calculator"),
    path("healthz", healthz, name="healthz"),
    path("accounts/", include("yaosc_web.accounts.urls")),
    path("api/v1/", include("yaosc_web.accounts.api_urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
