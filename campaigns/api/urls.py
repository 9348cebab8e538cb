from django.urls import include, path

from campaigns.api import campaigns, characters, charging, lessons, log, news, plans, schedule, skills, texts, work

in_a_campaign = [
    path("", campaigns.OneCampaign.as_view()),
    path("members/", campaigns.Members.as_view()),
    path("members/<id:member_id>/", campaigns.OneMember.as_view()),
    path("invites/", campaigns.Invites.as_view()),
    path("invites/<id:invite_id>/", campaigns.OneInvite.as_view()),
    path("characters/", characters.Characters.as_view()),
    path("characters/<id:character_id>/", characters.OneCharacter.as_view()),
    path("characters/<id:character_id>/reading-plan/", plans.ReadingPlan.as_view()),
    path("characters/<id:character_id>/keep-at/", work.KeepAt.as_view()),
    path("characters/<id:character_id>/settle/", work.Settle.as_view()),
    path("tabs/", charging.Tabs.as_view()),
    path("skills/", skills.Skills.as_view()),
    path("skills/<id:skill_id>/", skills.OneSkill.as_view()),
    path("skills/<id:skill_id>/merge/", skills.MergeSkill.as_view()),
    path("library-gaps/", plans.LibraryGaps.as_view()),
    path("downtime/", characters.Downtime.as_view()),
    path("advance/", characters.Advance.as_view()),
    path("schedule/", schedule.OneSchedule.as_view()),
    path("checks/", characters.Checks.as_view()),
    path("texts/", texts.Texts.as_view()),
    path("texts/<id:text_id>/", texts.OneText.as_view()),
    path("texts/<id:text_id>/picture/", texts.TextPicture.as_view()),
    path("texts/<id:text_id>/study/", texts.Study.as_view()),
    path("texts/<id:text_id>/study/run/", texts.StudyRun.as_view()),
    path("texts/<id:text_id>/duplicate/", texts.DuplicateText.as_view()),
    path("lessons/", lessons.Lessons.as_view()),
    path("lessons/<id:lesson_id>/", lessons.OneLesson.as_view()),
    path("lessons/<id:lesson_id>/attend/", lessons.Attend.as_view()),
    path("lessons/<id:lesson_id>/odds/", plans.LessonOdds.as_view()),
    path("news/", news.UnseenNews.as_view()),
    path("log/", log.Log.as_view()),
    path("log/<id:entry_id>/", log.OneEntry.as_view()),
    path("log/<id:entry_id>/note/", log.AddLine.as_view()),
    path("log/<id:entry_id>/void/", log.Void.as_view()),
]

urlpatterns = [
    path("campaigns/", campaigns.Campaigns.as_view()),
    path("campaigns/<id:campaign_id>/", include(in_a_campaign)),
    path("invites/<slug:code>/accept/", campaigns.AcceptInvite.as_view()),
]
