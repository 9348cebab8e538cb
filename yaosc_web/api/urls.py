from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from yaosc_web.api import calculator, files, recap, table

in_a_campaign = [
    path("recap/", recap.Recap.as_view()),
    path("export/", files.Export.as_view()),
    path("log/csv/", files.LogAsCsv.as_view()),
    path("projects/import/", files.LoadDesign.as_view()),
    path("projects/<id:project_id>/design/", files.Design.as_view()),
    path("needs/", table.Needs.as_view()),
    path("characters/<id:character_id>/options/", table.Options.as_view()),
    path("characters/<id:character_id>/journal/", table.Journal.as_view()),
]

urlpatterns = [
    path("", include("research.api.urls")),
    path("", include("campaigns.api.urls")),
    path("campaigns/<id:campaign_id>/", include(in_a_campaign)),
    path("campaigns/import/", files.ImportCampaign.as_view()),
    path("campaigns/demo/", table.Demo.as_view()),
    path("odds/", calculator.Calculator.as_view()),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
]
