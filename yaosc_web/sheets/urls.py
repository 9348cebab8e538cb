from django.urls import path

from campaigns.web.pages import IN_CAMPAIGN
from yaosc_web.sheets import api, views

pages = [
    path(IN_CAMPAIGN + "characters/import/", views.CharacterImportPage.as_view(), name="character-import"),
    path(IN_CAMPAIGN + "texts/import/", views.TextImportPage.as_view(), name="text-import"),
]

endpoints = [
    path(IN_CAMPAIGN + "characters/import/", api.ImportCharacters.as_view()),
    path(IN_CAMPAIGN + "texts/import/", api.ImportTexts.as_view()),
]
