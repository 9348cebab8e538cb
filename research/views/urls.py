from django.urls import URLPattern, URLResolver, include, path

from campaigns.web.acting import act
from campaigns.web.pictures import picture_pages
from research.queries.state import find_discovery, find_project
from research.views import (
    designer,
    editing,
    forecast,
    own,
    projects,
    rolls,
    running,
    size_fields,
    starting_points,
    starts,
    story,
)
from research.views.rewards import reward_reading

in_a_project: list[URLPattern | URLResolver] = [
    path("", projects.project_page, name="project"),
    path("attempt/", act(rolls.AttemptForm), name="attempt"),
    path("help/", act(rolls.HelpForm), name="help"),
    path("volunteer/", act(rolls.VolunteerForm), name="volunteer"),
    path("team-roll/", act(rolls.TeamRollForm), name="team-roll"),
    path("start/", act(own.StartForm), name="own-start"),
    path("start/quote/", own.quote_reading, name="own-quote"),
    path("give-up/", act(own.GiveUpForm), name="give-up"),
    path("print/", projects.print_page, name="project-print"),
    path("edit/", act(editing.ProjectForm), name="project-edit"),
    path("edit/odds/", designer.designer, name="project-edit-odds"),
    path("odds/", forecast.forecast_page, name="project-odds"),
    path("tune/", act(editing.TuneForm), name="project-tune"),
    path("switch/", act(running.SwitchForm), name="project-switch"),
    path("adjust/", act(running.AdjustForm), name="adjust"),
    path("extra-attempts/", act(running.ExtraAttemptsForm), name="extra-attempts"),
    path("split/", act(running.SplitForm), name="project-split"),
    path("duplicate/", act(running.CopyProjectForm), name="project-duplicate"),
    path("delete/", act(running.DeleteProjectForm), name="project-delete"),
    path("picture/", include(picture_pages("project", find_project, nav="research", shown_on="project"))),
    path("discoveries/new/", act(story.DiscoveryForm), name="discovery-new"),
    path("discoveries/<id:discovery_id>/edit/", act(story.DiscoveryForm), name="discovery-edit"),
    path("discoveries/<id:discovery_id>/delete/", act(story.DeleteDiscoveryForm), name="discovery-delete"),
    path(
        "discoveries/<id:discovery_id>/picture/",
        include(picture_pages("discovery", find_discovery, nav="research", shown_on="project")),
    ),
    path("roadblocks/new/", act(story.RoadblockForm), name="roadblock-new"),
    path("roadblocks/<id:roadblock_id>/edit/", act(story.RoadblockForm), name="roadblock-edit"),
    path("roadblocks/<id:roadblock_id>/clear/", act(story.ClearForm), name="roadblock-clear"),
    path("roadblocks/<id:roadblock_id>/delete/", act(story.DeleteRoadblockForm), name="roadblock-delete"),
    path("notes/new/", act(story.NoteForm), name="note-new"),
    path("notes/<id:note_id>/delete/", act(story.DeleteNoteForm), name="note-delete"),
]

in_research: list[URLPattern | URLResolver] = [
    path("", projects.research_page, name="research"),
    path("start/", starts.start_page, name="project-start"),
    path("ready/", act(starting_points.StartingPointForm), name="project-ready"),
    path("new/", act(editing.ProjectForm), name="project-new"),
    path("new/odds/", designer.designer, name="project-new-odds"),
    path("<id:project_id>/", include(in_a_project)),
]

urlpatterns = [
    path("step-size/", size_fields.step_reading, name="step-reading"),
    path("reward/", reward_reading, name="reward-reading"),
    path("campaigns/<id:campaign_id>/projects/", include(in_research)),
]
