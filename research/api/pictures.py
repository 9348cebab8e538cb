"""The pictures of projects and discoveries."""

from campaigns.web.pictures import PictureEndpoint
from research.queries.project_types import DiscoveryInfo, ProjectInfo
from research.queries.projects import discovery_info, project_info
from research.queries.state import find_discovery, find_project


class ProjectPicture(PictureEndpoint):
    """A project's picture. POST replies with the project."""

    replies = ProjectInfo
    find, info_of = find_project, project_info


class DiscoveryPicture(PictureEndpoint):
    """A discovery's picture, which is revealed with it. POST replies with the discovery."""

    replies = DiscoveryInfo
    find, info_of = find_discovery, discovery_info
