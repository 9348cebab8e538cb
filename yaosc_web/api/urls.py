from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from yaosc_web.api import table

in_a_campaign = [
    path("needs/", table.Needs.as_view()),
    path("characters/<id:character_id>/options/", table.Options.as_view()),
    path("characters/<id:character_id>/journal/", table.Journal.as_view()),
]

urlpatterns = [
    path("", include("research.api.urls")),
    path("", include("campaigns.api.urls")),
    path("campaigns/<id:campaign_id>/", include(in_a_campaign)),
    path("campaigns/demo/", table.Demo.as_view()),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
]
