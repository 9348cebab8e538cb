from django.urls import URLPattern, URLResolver, include, path

from yaosc_web.hosting.health import healthz

urlpatterns: list[URLPattern | URLResolver] = [
    path("healthz", healthz, name="healthz"),
    path("accounts/", include("yaosc_web.accounts.urls")),
    path("api/v1/", include("yaosc_web.accounts.api_urls")),
]
