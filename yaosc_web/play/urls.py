from django.urls import path

from campaigns.web.acting import act
from campaigns.web.pages import IN_CAMPAIGN
from yaosc_web.play.api import options, requests
from yaosc_web.play.api.recap import Recap, TakeBack, Untold
from yaosc_web.play.api.story import AllDiscoveries, Moments
from yaosc_web.play.views import characters, dashboard, home, log, news, outcomes, recap, screen, setup, story
from yaosc_web.play.views.requests import AnswerForm, AskForm, DealtWithForm, RequestProjectForm, RereadingForm

pages = [
    path(IN_CAMPAIGN + "requests/new/", act(AskForm), name="ask"),
    path(IN_CAMPAIGN + "requests/<id:request_id>/answer/", act(AnswerForm), name="answer"),
    path(IN_CAMPAIGN + "requests/<id:request_id>/project/", act(RequestProjectForm), name="request-project"),
    path(IN_CAMPAIGN + "reminders/<id:reminder_id>/done/", act(DealtWithForm), name="dealt-with"),
    path(IN_CAMPAIGN + "rereadings/<id:rereading_id>/done/", act(RereadingForm), name="rereading"),
    path("", home.home, name="home"),
    path("outcome/", outcomes.outcome, name="outcome"),
    path("campaigns/new/", home.new_campaign, name="campaign-new"),
    path("campaigns/demo/", home.demo, name="demo"),
    path(IN_CAMPAIGN, dashboard.campaign_home, name="campaign"),
    path(IN_CAMPAIGN + "play/", dashboard.play_page, name="play"),
    path(IN_CAMPAIGN + "seen/", act(news.SeenForm), name="seen"),
    path(IN_CAMPAIGN + "dismiss/", act(news.DismissForm), name="dismiss"),
    path(IN_CAMPAIGN + "looked/", news.looked, name="looked"),
    path(IN_CAMPAIGN + "table/", screen.table_page, name="table"),
    path(IN_CAMPAIGN + "table/moment/", screen.spotlight_page, name="spotlight"),
    path(IN_CAMPAIGN + "moments/", story.moments_page, name="moments"),
    path(IN_CAMPAIGN + "discoveries/", story.discoveries_page, name="discoveries"),
    path(IN_CAMPAIGN + "discoveries/book/", story.book_page, name="book"),
    path(IN_CAMPAIGN + "recap/", recap.recap_page, name="recap"),
    path(IN_CAMPAIGN + "recap/told/", act(recap.ToldForm), name="recap-told"),
    path(IN_CAMPAIGN + "recap/take-back/", act(recap.TakeBackForm), name="recap-take-back"),
    path(IN_CAMPAIGN + "settings/", setup.setup_page, name="settings"),
    path(IN_CAMPAIGN + "log/", log.log_page, name="log"),
    path(IN_CAMPAIGN + "log/<id:entry_id>/note/", act(log.LineForm), name="describe"),
    path(IN_CAMPAIGN + "characters/<id:character_id>/", characters.character_page, name="character"),
    path(IN_CAMPAIGN + "characters/<id:character_id>/options/", characters.options_page, name="options"),
]

endpoints = [
    path("campaigns/demo/", options.Demo.as_view()),
    path(IN_CAMPAIGN + "recap/", Recap.as_view()),
    path(IN_CAMPAIGN + "recap/untold/", Untold.as_view()),
    path(IN_CAMPAIGN + "recap/take-back/", TakeBack.as_view()),
    path(IN_CAMPAIGN + "discoveries/", AllDiscoveries.as_view()),
    path(IN_CAMPAIGN + "moments/", Moments.as_view()),
    path(IN_CAMPAIGN + "requests/", requests.Requests.as_view()),
    path(IN_CAMPAIGN + "requests/<id:request_id>/", requests.OneRequest.as_view()),
    path(IN_CAMPAIGN + "requests/<id:request_id>/answer/", requests.AnswerRequest.as_view()),
    path(IN_CAMPAIGN + "reminders/<id:reminder_id>/", requests.OneReminder.as_view()),
    path(IN_CAMPAIGN + "rereadings/<id:rereading_id>/", requests.OneRereading.as_view()),
    path(IN_CAMPAIGN + "needs/", options.Needs.as_view()),
    path(IN_CAMPAIGN + "characters/<id:character_id>/options/", options.Options.as_view()),
    path(IN_CAMPAIGN + "characters/<id:character_id>/journal/", options.Journal.as_view()),
]
