from django.urls import include, path

from research.api import odds, pictures, projects, rolls, story

in_a_project = [
    path("", projects.OneProject.as_view()),
    path("attempts/", rolls.Attempts.as_view()),
    path("attempts/run/", rolls.AttemptRun.as_view()),
    path("help/", rolls.Help.as_view()),
    path("volunteers/", rolls.Volunteers.as_view()),
    path("volunteers/<id:character_id>/", rolls.OneVolunteer.as_view()),
    path("team-rolls/", rolls.TeamRolls.as_view()),
    path("odds/", odds.Odds.as_view()),
    path("outlook/", odds.OutlookOfProject.as_view()),
    path("start/", projects.StartOwn.as_view()),
    path("give-up/", projects.GiveUp.as_view()),
    path("adjust/", projects.Adjust.as_view()),
    path("extra-attempts/", projects.ExtraAttempts.as_view()),
    path("split/", projects.Split.as_view()),
    path("duplicate/", projects.DuplicateProject.as_view()),
    path("picture/", pictures.ProjectPicture.as_view()),
    path("discoveries/", story.Discoveries.as_view()),
    path("discoveries/<id:discovery_id>/", story.OneDiscovery.as_view()),
    path("discoveries/<id:discovery_id>/picture/", pictures.DiscoveryPicture.as_view()),
    path("roadblocks/", story.Roadblocks.as_view()),
    path("roadblocks/<id:roadblock_id>/", story.OneRoadblock.as_view()),
    path("roadblocks/<id:roadblock_id>/clear/", story.Clear.as_view()),
    path("notes/", story.Notes.as_view()),
    path("notes/<id:note_id>/", story.OneNote.as_view()),
]

urlpatterns = [
    path("campaigns/<id:campaign_id>/designer/", odds.Designer.as_view()),
    path("campaigns/<id:campaign_id>/projects/", projects.Projects.as_view()),
    path("campaigns/<id:campaign_id>/projects/<id:project_id>/", include(in_a_project)),
]
