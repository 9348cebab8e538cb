from django.urls import path

from campaigns.web.pages import IN_CAMPAIGN
from yaosc_web.transfer import api, views

pages = [
    path("campaigns/import/", views.import_page, name="campaign-import"),
    path(IN_CAMPAIGN + "log/csv/", views.log_as_csv, name="log-csv"),
    path(IN_CAMPAIGN + "export/", views.export, name="export"),
    path(IN_CAMPAIGN + "projects/import/", views.load_design_page, name="design-load"),
    path(IN_CAMPAIGN + "projects/<id:project_id>/design/", views.design, name="design"),
]

endpoints = [
    path("campaigns/import/", api.ImportCampaign.as_view()),
    path(IN_CAMPAIGN + "export/", api.Export.as_view()),
    path(IN_CAMPAIGN + "log/csv/", api.LogAsCsv.as_view()),
    path(IN_CAMPAIGN + "projects/import/", api.LoadDesign.as_view()),
    path(IN_CAMPAIGN + "projects/<id:project_id>/design/", api.Design.as_view()),
]
