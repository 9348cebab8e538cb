from django.urls import include, path

from campaigns.views import characters, lessons, library, people, plans, schedule, settings, skills, time, undo, work
from campaigns.web import fees, skill_fields
from campaigns.web.acting import act

in_a_campaign = [
    path("settings/rules/", act(settings.CampaignForm), name="campaign-edit"),
    path("settings/open/", act(settings.OpenTableForm), name="table-open"),
    path("settings/delete/", act(settings.DeleteCampaignForm), name="campaign-delete"),
    path("settings/clock/", act(schedule.ScheduleForm), name="schedule"),
    path("settings/clock/stop/", act(schedule.StopScheduleForm), name="schedule-stop"),
    path("invites/new/", act(people.InviteForm), name="invite-new"),
    path("invites/<id:invite_id>/", people.invite_page, name="invite"),
    path("invites/<id:invite_id>/revoke/", act(people.RevokeInviteForm), name="invite-revoke"),
    path("members/<id:member_id>/name/", act(people.RenameMemberForm), name="member-rename"),
    path("members/<id:member_id>/role/", act(people.RoleForm), name="member-role"),
    path("members/<id:member_id>/pass-on/", act(people.PassOnForm), name="member-pass-on"),
    path("members/<id:member_id>/remove/", act(people.RemoveMemberForm), name="member-remove"),
    path("characters/", characters.party_page, name="party"),
    path("characters/new/", act(characters.CharacterForm), name="character-new"),
    path("characters/<id:character_id>/edit/", act(characters.CharacterForm), name="character-edit"),
    path("characters/<id:character_id>/state/", act(characters.StateForm), name="character-state"),
    path("characters/<id:character_id>/decline/", act(characters.DeclineForm), name="character-decline"),
    path("characters/<id:character_id>/plan/", plans.plan_page, name="reading-plan"),
    path("characters/<id:character_id>/delete/", act(characters.DeleteCharacterForm), name="character-delete"),
    path("skills/rename/", act(skills.RenameSkillForm), name="skill-rename"),
    path("skills/merge/", act(skills.MergeSkillsForm), name="skill-merge"),
    path("characters/<id:character_id>/keep-at/", act(work.KeepAtForm), name="keep-at"),
    path("characters/<id:character_id>/keep-at/stop/", act(work.StopWorkForm), name="work-stop"),
    path("characters/<id:character_id>/settle/", act(work.SettleForm), name="settle"),
    path("characters/<id:character_id>/away/", act(work.AwayForm), name="away"),
    path("skills/reading/", skill_fields.skill_reading, name="skill-reading"),
    path("check/", act(characters.CheckForm), name="check"),
    path("advance/", act(time.TimeForm), name="advance"),
    path("spend/", act(time.SpendForm), name="spend"),
    path("library/", library.library_page, name="library"),
    path("texts/new/", act(library.TextForm), name="text-new"),
    path("texts/<id:text_id>/", library.text_page, name="text"),
    path("texts/<id:text_id>/edit/", act(library.TextForm), name="text-edit"),
    path("texts/<id:text_id>/switch/", act(library.TextSwitchForm), name="text-switch"),
    path("texts/<id:text_id>/duplicate/", act(library.CopyTextForm), name="text-duplicate"),
    path("texts/<id:text_id>/delete/", act(library.DeleteTextForm), name="text-delete"),
    path("texts/<id:text_id>/study/", act(library.StudyForm), name="study"),
    path("lessons/new/", act(lessons.OfferForm), name="lesson-new"),
    path("lessons/<id:lesson_id>/edit/", act(lessons.OfferForm), name="lesson-edit"),
    path("lessons/<id:lesson_id>/withdraw/", act(lessons.WithdrawForm), name="lesson-withdraw"),
    path("lessons/<id:lesson_id>/attend/", act(lessons.AttendForm), name="attend"),
    path("log/<id:entry_id>/void/", act(undo.VoidForm), name="void"),
]

urlpatterns = [
    path("campaigns/<id:campaign_id>/", include(in_a_campaign)),
    path("fee/", fees.fee_reading, name="fee"),
]
