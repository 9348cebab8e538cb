from django.urls import path

from campaigns.web.acting import act
from campaigns.web.pages import IN_CAMPAIGN
from yaosc_web.transfer import api, views

CLAIM = IN_CAMPAIGN + "characters/<id:character_id>/claim/"

pages = [
    path(CLAIM, act(views.ClaimForm), name="claim"),
    path(CLAIM + "answer/", act(views.AnswerClaimForm), name="claim-answer"),
    path("campaigns/import/", views.import_page, name="campaign-import"),
    path(IN_CAMPAIGN + "log/csv/", views.log_as_csv, name="log-csv"),
    path(IN_CAMPAIGN + "export/", views.export, name="export"),
    path(IN_CAMPAIGN + "projects/import/", views.load_design_page, name="design-load"),
    path(IN_CAMPAIGN + "projects/<id:project_id>/design/", views.design, name="design"),
]

endpoints = [
    path(IN_CAMPAIGN + "claims/", api.Claims.as_view()),
    path(CLAIM, api.OneClaim.as_view()),
    path(CLAIM + "answer/", api.AnswerClaim.as_view()),
    path("campaigns/import/", api.ImportCampaign.as_view()),
    path(IN_CAMPAIGN + "export/", api.Export.as_view()),
    path(IN_CAMPAIGN + "log/csv/", api.LogAsCsv.as_view()),
    path(IN_CAMPAIGN + "projects/import/", api.LoadDesign.as_view()),
    path(IN_CAMPAIGN + "projects/<id:project_id>/design/", api.DesignFile.as_view()),
]
